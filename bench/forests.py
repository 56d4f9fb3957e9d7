"""The forests of `genie3` against scikit-learn, ranger and arboreto, in CPU seconds on one thread.

Every forest has 100 trees and tries the square root of the TFs. The peers fit a seeded subset of
the gold standard's targets, and only their fitting is timed. regwire is timed as a whole command,
on those targets and the TFs. All get the values untransformed, and are scored on the same targets.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from harness import format_markdown_table, get_data_directory, run_evaluate, run_regwire
from peer_tools import read_table, run_peer, write_names

TREE_COUNT = 100
GOLD_FILES = {"bsubtilis": "gold.tsv", "mouse_dc_single_cell": "gold_string.tsv"}
TARGET_COUNTS = {"bsubtilis": 300, "mouse_dc_single_cell": 40}

# Takes the input directory and a seed; returns the ranked edges and the CPU seconds per gene.
Program = Callable[[Path, int], tuple[Path, float]]


def write_inputs(name: str, count: int | None, directory: Path) -> None:
    source = get_data_directory() / name
    expression = read_table(source / "expression.tsv.gz", index_col=0)
    gold = read_table(source / GOLD_FILES[name])
    tfs = sorted(set((source / "tfs.txt").read_text().split()) & set(expression.index))
    targets = gold.target.drop_duplicates().sort_values()
    if count:
        targets = targets.sample(count, random_state=1)
    expression.loc[sorted({*tfs, *targets})].to_csv(directory / "expression.tsv", sep="\t")
    gold[gold.target.isin(targets)].to_csv(directory / "gold.tsv", sep="\t", index=False)
    write_names(directory / "tfs.txt", tfs)
    write_names(directory / "targets.txt", targets)


def make_regwire_program(*options: object) -> Program:
    def run_program(directory: Path, seed: int) -> tuple[Path, float]:
        expression = directory / "expression.tsv"
        inputs = (
            "-e",
            expression,
            "--tfs",
            directory / "tfs.txt",
            "-o",
            directory / "run",
            "--transform",
            "none",
        )
        measurement = run_regwire(
            "genie3", *inputs, "--trees", TREE_COUNT, "--seed", seed, "--threads", 1, *options
        )
        return directory / "run" / "edges.tsv", measurement.cpu_seconds / len(
            read_table(expression)
        )

    return run_program


def make_peer_program(interpreter: object, program: str, is_forest: bool = True) -> Program:
    def run_program(directory: Path, seed: int) -> tuple[Path, float]:
        settings = (TREE_COUNT, seed) if is_forest else ()
        measurement = run_peer(interpreter, program, *settings, directory, directory / "peer.tsv")
        targets = len((directory / "targets.txt").read_text().split())
        return directory / "peer.tsv", float(measurement.output.split()[-1]) / targets

    return run_program


def compare_programs(programs: dict[str, Program], directory: Path, seeds: int) -> str:
    seconds: dict[str, list[float]] = {label: [] for label in programs}
    areas: dict[str, list[float]] = {label: [] for label in programs}
    for seed in range(1, seeds + 1):
        for label, program in programs.items():
            if label == "GRNBoost2" and seed > 1:
                continue
            edges, per_gene = program(directory, seed)
            seconds[label].append(per_gene)
            areas[label].append(run_evaluate(edges, "--gold", directory / "gold.tsv")["aupr"])
    rows = [
        [
            label,
            f"{1000 * mean(seconds[label]):.1f}",
            f"{mean(seconds[label]) / mean(seconds['regwire']):.1f}",
            f"{mean(areas[label]):.4f}",
            f"{min(areas[label]):.4f} to {max(areas[label]):.4f}",
        ]
        for label in programs
    ]
    return format_markdown_table(
        ["Program", "CPU ms per gene", "Ratio", "Mean AUPR", "Range"], rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs="+", choices=GOLD_FILES, default=list(GOLD_FILES))
    parser.add_argument("--all-targets", action="store_true", help="of the gold standard")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--arboreto", help="a Python that has arboreto, to add GRNBoost2")
    options = parser.parse_args()
    programs = {
        "regwire": make_regwire_program(),
        "regwire, Extra-Trees": make_regwire_program("--method", "et"),
        "ranger": make_peer_program("Rscript", "run_ranger.R"),
        "scikit-learn": make_peer_program(sys.executable, "run_sklearn.py"),
    }
    if options.arboreto:
        programs["GRNBoost2"] = make_peer_program(
            options.arboreto, "run_grnboost2.py", is_forest=False
        )
    for name in options.data:
        with tempfile.TemporaryDirectory() as temp_path:
            write_inputs(
                name,
                None if options.all_targets else TARGET_COUNTS[name],
                Path(temp_path),
            )
            print(
                f"### {name}\n\n{compare_programs(programs, Path(temp_path), options.seeds)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
