"""Shared benchmark utilities: data location, process timing, scoring and Markdown output."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("REGWIRE_BINARY", ROOT / "build" / "regwire"))


def get_data_directory() -> Path:
    """Returns REGWIRE_DATA, the directory of public data sets. Exits if it is not set."""
    if not os.environ.get("REGWIRE_DATA"):
        sys.exit("Set REGWIRE_DATA to the directory of benchmark data sets.")
    return Path(os.environ["REGWIRE_DATA"]).resolve()


@dataclass(frozen=True)
class Measurement:
    """The wall time, CPU time, peak resident memory and standard output of one process."""

    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str


def measure_command(*command: object, environment: Mapping[str, str] | None = None) -> Measurement:
    """Runs `command` once with `environment` added to ours. Exits if the command fails."""
    with tempfile.NamedTemporaryFile("r") as usage_file:
        # GNU time is the parent, because a direct child inherits this process's peak memory.
        timer = ["/usr/bin/time", "-o", usage_file.name, "-f", "%U %S %M"]
        start_time = time.perf_counter()
        process = subprocess.run(
            [*timer, *map(str, command)],
            capture_output=True,
            text=True,
            env={**os.environ, **(environment or {})},
        )
        seconds = time.perf_counter() - start_time
        if process.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{process.stderr}")
        user_seconds, system_seconds, peak_kb = map(float, usage_file.read().split())
    return Measurement(seconds, user_seconds + system_seconds, peak_kb / 1024, process.stdout)


def run_regwire(*arguments: object, repeats: int = 1) -> Measurement:
    """Runs the executable `repeats` times and returns the run with the minimum wall time."""
    runs = [measure_command(BINARY, *arguments, "--quiet", "--overwrite") for _ in range(repeats)]
    return min(runs, key=lambda run: run.seconds)


def run_evaluate(*arguments: object) -> dict[str, Any]:
    """Runs `regwire evaluate` and returns its JSON record."""
    return dict(json.loads(run_regwire("evaluate", *arguments, "--json").output))


def run_reference_scorer(*arguments: object, script: str = "referee.py") -> dict[str, float]:
    """Runs a script in `tools` beside REGWIRE_DATA and returns the metrics that it prints."""
    script_path = get_data_directory().parent / "tools" / script
    output = measure_command(sys.executable, script_path, *arguments).output
    return dict(json.loads(output)) if output.strip() else {}


def make_noisy_prior(
    gold: Path, directory: Path, true_share: float = 0.5, errors: str = "uniform", seed: int = 1
) -> Path:
    """Returns the path of an unsigned, corrupted copy of `gold`, cached in `directory`."""
    path = directory / f"{gold.parent.name}-{errors}-{true_share}-{seed}.tsv"
    if not path.exists():
        options = ("--true-share", true_share, "--errors", errors, "--seed", seed)
        with tempfile.TemporaryDirectory() as output_directory:
            unsigned_gold = ("--gold", gold, "--gold-sign-column", "none")
            run_regwire("simulate", *unsigned_gold, *options, "-o", output_directory)
            shutil.copyfile(Path(output_directory) / "prior.tsv", path)
    return path


def format_markdown_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Formats a table, with three decimals for floats."""

    def format_row(values: Sequence[object]) -> str:
        fields = (f"{value:.3f}" if isinstance(value, float) else str(value) for value in values)
        return f"| {' | '.join(fields)} |"

    return (
        "\n".join([format_row(header), "|" + "---|" * len(header), *map(format_row, rows)]) + "\n"
    )


def print_sections(sections: Mapping[str, Callable[[Path], str]]) -> None:
    """Runs the sections named on the command line, or all, each in a temporary directory."""
    for name in sys.argv[1:] or sections:
        with tempfile.TemporaryDirectory() as directory:
            print(f"## {name}\n\n{sections[name](Path(directory))}", flush=True)
