"""`genie3` against rustscenic's GRNBoost2, both with their defaults, in CPU seconds on one thread.

Both read the same log-scale values and TFs. regwire is timed as a whole command, and rustscenic's
fit alone. bench/forests.py measures the published settings.
"""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import format_markdown_table, get_data_directory, run_evaluate, run_regwire
from peer_tools import read_table, run_peer, write_names

BEELINE_GOLD_FILES = ("gold.tsv", "gold_nonspecific.tsv", "gold_string.tsv")


@dataclass(frozen=True)
class DatasetConfig:
    gold_files: tuple[str, ...] = ("gold.tsv",)
    has_counts: bool = False
    # If set, only the TFs and a seeded subset of the gold standards' targets are fitted.
    target_count: int | None = None


DATASETS = {
    "mouse_dc_single_cell": DatasetConfig(BEELINE_GOLD_FILES),
    "human_hep_single_cell": DatasetConfig(BEELINE_GOLD_FILES),
    # It has no gold standard, so curated networks serve as references.
    "human_pbmc_ifnb": DatasetConfig(("prior.tsv", "prior_dorothea.tsv"), has_counts=True),
    "bsubtilis": DatasetConfig(target_count=700),
    "ecoli_dream5": DatasetConfig(),
    "mouse_esc_single_cell": DatasetConfig(
        ("gold_chip_and_perturbation.tsv", "prior.tsv"), target_count=700
    ),
    "human_lcl_rnaseq": DatasetConfig(("gold_knockdown.tsv", "prior.tsv"), target_count=700),
}


def write_inputs(name: str, directory: Path) -> None:
    """Writes the expression, the measured TFs and the gold standards restricted to them."""
    config, source = DATASETS[name], get_data_directory() / name
    expression = read_table(source / "expression.tsv.gz", index_col=0)
    if config.has_counts:
        depths = expression.sum()
        expression = (expression / depths * depths.median()).apply(np.log1p)
    tfs = sorted(set((source / "tfs.txt").read_text().split()) & set(expression.index))
    golds = {file: read_table(source / file)[["source", "target"]] for file in config.gold_files}
    golds = {file: gold[gold.source.isin(tfs)] for file, gold in golds.items()}
    targets = sorted(
        {gene for gold in golds.values() for gene in gold.target} & {*expression.index}
    )
    if config.target_count:
        targets = list(np.random.default_rng(1).permutation(targets)[: config.target_count])
        expression = expression.loc[sorted({*tfs, *targets})]
    expression.to_csv(directory / "expression.tsv", sep="\t", float_format="%.5g")
    write_names(directory / "tfs.txt", tfs)
    for file, gold in golds.items():
        gold[gold.target.isin(targets)].to_csv(directory / file, sep="\t", index=False)


def compare_programs(name: str, directory: Path, python: str, seed_count: int) -> list[list[str]]:
    """Returns one table row per gold standard, with means over the seeds."""
    gold_files = DATASETS[name].gold_files
    inputs = ("-e", directory / "expression.tsv", "--tfs", directory / "tfs.txt")
    options = ("--transform", "none", "--threads", 1, "-o", directory / "run")
    edge_files = (directory / "run" / "edges.tsv", directory / "peer.tsv")
    seconds, scores = [], []
    for seed in range(1, seed_count + 1):
        measurement = run_regwire("genie3", *inputs, *options, "--seed", seed)
        peer = run_peer(python, "run_rustscenic_grn.py", seed, directory, edge_files[1])
        seconds.append([measurement.cpu_seconds, float(peer.output)])
        scores.append(
            [
                [run_evaluate(edges, "--gold", directory / file)["aupr"] for edges in edge_files]
                for file in gold_files
            ]
        )
    regwire_seconds, peer_seconds = np.mean(seconds, axis=0)
    times = [f"`{name}`", f"{regwire_seconds:.2f}", f"{peer_seconds:.1f}"]
    times.append(f"{peer_seconds / regwire_seconds:.1f}")
    rows: list[list[str]] = []
    for file, (aupr, peer_aupr) in zip(gold_files, np.mean(scores, axis=0), strict=True):
        areas = [f"{aupr:.4f}", f"{peer_aupr:.4f}", f"{aupr / peer_aupr:.2f}"]
        rows.append([*([""] * len(times) if rows else times), f"`{file}`", *areas])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs="+", choices=DATASETS, default=list(DATASETS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--rustscenic", default=sys.executable, help="a Python with rustscenic")
    options = parser.parse_args()
    rows = []
    for name in options.data:
        with tempfile.TemporaryDirectory() as temp_path:
            write_inputs(name, Path(temp_path))
            rows += compare_programs(name, Path(temp_path), options.rustscenic, options.seeds)
    time_columns = ["regwire, s", "rustscenic, s", "Speed-up"]
    aupr_columns = ["regwire AUPR", "rustscenic AUPR", "Ratio"]
    print(format_markdown_table(["Data", *time_columns, "Reference", *aupr_columns], rows))


if __name__ == "__main__":
    main()
