import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# A shell's background jobs inherit SIG_IGN for SIGINT, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def binary():
    """The path of the executable under test; REGWIRE_BINARY overrides it."""
    return Path(os.environ.get("REGWIRE_BINARY", ROOT / "build" / "regwire"))


@pytest.fixture(scope="session")
def cli(binary):
    """A function that runs the executable and asserts that its exit code equals `code`."""

    def run_command(*arguments, code=0, **subprocess_options):
        process = subprocess.run(
            [binary, *map(str, arguments)], capture_output=True, text=True, **subprocess_options
        )
        assert process.returncode == code, process.stderr
        return process

    return run_command


@pytest.fixture(scope="session")
def real_data():
    """The directory of public data sets. Skips the test if REGWIRE_DATA is not set."""
    if not os.environ.get("REGWIRE_DATA"):
        pytest.skip("REGWIRE_DATA is not set")
    return Path(os.environ["REGWIRE_DATA"])
