"""The stored runs of regwire 0.1.0 in tests/compatibility."""

from pathlib import Path

STORED_DIRECTORY = Path(__file__).resolve().parents[1] / "compatibility" / "format_1"

# Each run's name, with the arguments of its command up to `-o`.
STORED_COMMANDS = {
    line.split()[-1]: line.split()[:-2]
    for line in (STORED_DIRECTORY / "commands.txt").read_text().splitlines()
}
assert STORED_COMMANDS
