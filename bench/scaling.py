"""Every command, through each interface, as genes, samples and TFs grow tenfold."""

import argparse
import json
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from harness import format_markdown_table, measure_command, run_regwire

DEFAULT_SIZE = {"genes": 2000, "samples": 100, "tfs": 50}
SIZES = {
    "small": {"genes": 300, "samples": 30, "tfs": 10},
    "default": DEFAULT_SIZE,
    **{f"{axis} x10": {**DEFAULT_SIZE, axis: 10 * size} for axis, size in DEFAULT_SIZE.items()},
}
# Not the default seed, which the tests and the demo use.
SEED = 77

# The import is left out, as a notebook pays for it once.
TIME_FUNCTION = """
import json, sys, time, regwire
options = json.loads(sys.argv[2])
positional = options.pop("", [])
start = time.perf_counter()
getattr(regwire, sys.argv[1])(*positional, **options, quiet=True, overwrite=True)
print(time.perf_counter() - start)
"""

Options = Mapping[str, object]


def list_jobs(directory: Path, size: Options) -> dict[str, Options]:
    """Each command's options, in an order in which each finds its inputs. "" is positional."""
    data, run = directory / "simulate", directory / "infer"
    expression = {"expression": data / "expression.tsv"}
    both = {**expression, "prior": data / "prior.tsv"}
    return {
        "simulate": {**size, "seed": SEED},
        "check": both,
        "infer": both,
        "netrex": both,
        "activity": both,
        "genie3": {**expression, "tfs": data / "tfs.txt", "trees": 10},
        "priorboost": {**both, "trees": 10},
        "compare": {"": [run], **expression, "groups": data / "samples.tsv"},
        "explain": {"": [run], **expression},
        "evaluate": {"": [run / "edges.tsv"], "gold": data / "gold.tsv"},
        "export": {"": [run], "format": "graphml"},
    }


def to_arguments(options: Options) -> list[object]:
    arguments: list[object] = []
    for name, value in options.items():
        arguments += value if isinstance(value, list) else [f"--{name}", value]
    return arguments


def main(directory: Path, commands: list[str], with_python: bool) -> None:
    cells: dict[str, list[str]] = {}
    for label, size in SIZES.items():
        for command, given in list_jobs(directory / label, size).items():
            if commands and command not in [*commands, "simulate", "infer"]:
                continue
            options = {**given, "output": directory / label / command}
            if command == "explain":
                edges = (directory / label / "infer/edges.tsv").read_text().splitlines()
                options["tf"] = edges[1].split("\t")[0]
            run = run_regwire(command, *to_arguments(options))
            cell = f"{run.seconds:.2f}"
            if with_python:
                text = json.dumps(options, default=str)
                timed = measure_command(sys.executable, "-c", TIME_FUNCTION, command, text)
                cell += f" / {float(timed.output):.2f}"
            # The record holds the time of the C++ function alone, before its result is saved.
            if (record := directory / label / command / "run.json").exists():
                cell += f" / {json.loads(record.read_text())['seconds']:.2f}"
            cells.setdefault(command, []).append(f"{cell} s, {run.peak_mb:.0f} MB")
    print(format_markdown_table(["Command", *SIZES], ([name, *row] for name, row in cells.items())))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", help="only these (default: all)")
    parser.add_argument("--no-python", action="store_true", help="time the command line alone")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory), arguments.commands, not arguments.no_python)
