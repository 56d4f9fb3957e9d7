"""Single cells: time and memory at scale, the cost of the reduction, and edges caused by depth.

Name some of `scale`, `reduction` and `depth` to run only those.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from harness import format_markdown_table, run_evaluate, run_regwire
from scipy import io, sparse


def simulate_cells(
    directory: Path, cell_count: int, gene_count: int, tf_count: int, depth: int, seed: int = 1
) -> Path:
    sizes = ["--samples", cell_count, "--genes", gene_count, "--tfs", tf_count, "--depth", depth]
    run_regwire("simulate", "--counts", *sizes, "--seed", seed, "-o", directory)
    return directory


def measure_scale(work: Path) -> str:
    truth = simulate_cells(work / "truth", 100_000, 20_000, 1000, depth=2600)
    names = [
        pd.DataFrame(index=pd.read_csv(truth / name, sep="\t", header=None)[0].to_numpy())
        for name in ("barcodes.tsv", "features.tsv")
    ]
    counts = sparse.csr_matrix(io.mmread(truth / "matrix.mtx", spmatrix=False).T, dtype=np.float32)
    anndata.AnnData(counts, *names).write_h5ad(work / "cells.h5ad")
    del counts
    rows = []
    for command in (["infer"], ["activity"], ["activity", "--matrix-format", "h5ad"]):
        inputs = ["-e", work / "cells.h5ad", "-p", truth / "prior.tsv"]
        run = run_regwire(*command, *inputs, "-o", work / command[0], "--threads", 2)
        rows.append([" ".join(command), round(run.seconds, 1), round(run.peak_mb)])
    return format_markdown_table(["Command", "Seconds", "Peak MB"], rows)


def measure_reduction(work: Path) -> str:
    rows = []
    designs = [(5000, 2000, 80, 260), (6000, 5000, 250, 650), (6000, 8000, 400, 4000)]
    for seed, design in enumerate(designs, start=11):
        truth = simulate_cells(work / f"truth{seed}", *design, seed)
        command = ["infer", "-e", truth, "-p", truth / "prior.tsv", "-o", work / "run"]
        scores = []
        for options in ([], ["--components", design[0]]):
            run_regwire(*command, "--max-edges", 10 * design[1], *options)
            scores.append(
                run_evaluate(work / "run/edges.tsv", "--gold", truth / "gold.tsv")["aupr"]
            )
        rows.append([*design, *scores])
    return format_markdown_table(["Cells", "Genes", "TFs", "Depth", "Reduced", "All cells"], rows)


def measure_depth_edges(work: Path) -> str:
    """The genes are independent, and each TF's prior targets have a similar expression level."""
    cell_count, gene_count, tf_count = 5000, 2000, 40
    rng = np.random.default_rng(1)
    names = np.array([f"G{gene}" for gene in range(gene_count)])
    sources = [f"TF{gene * tf_count // gene_count}" for gene in range(gene_count)]
    prior = pd.DataFrame({"source": sources, "target": names})
    prior.sample(frac=0.6, random_state=1).to_csv(work / "prior.csv", index=False)
    means = np.outer(
        rng.lognormal(0, 0.7, cell_count), np.sort(rng.lognormal(-1.5, 1.3, gene_count))
    )
    counts = rng.poisson(means * rng.gamma(4, 1 / 4, means.shape))
    with_dropout = counts * (rng.random(counts.shape) < rng.uniform(0.4, 1, (cell_count, 1)))
    rows = []
    for label, values in (("Depth", counts), ("Depth and dropout", with_dropout)):
        logged = np.log1p(1e4 * values / values.sum(1, keepdims=True))
        edge_counts = []
        # Without zeros, the values are detected as bulk samples, and no depth trend is removed.
        for matrix in (values, logged, logged + 1):
            data = anndata.AnnData(matrix.astype(np.float32), var=pd.DataFrame(index=names))
            data.write_h5ad(work / "null.h5ad")
            run_regwire(
                "infer", "-e", work / "null.h5ad", "-p", work / "prior.csv", "-o", work / "run"
            )
            edge_counts.append(len(pd.read_csv(work / "run/edges.tsv", sep="\t")))
        rows.append([label, *edge_counts])
    return format_markdown_table(
        ["Varies by cell", "From counts", "From logged", "Uncorrected"], rows
    )


def main() -> None:
    benchmarks: dict[str, Callable[[Path], str]] = {
        "scale": measure_scale,
        "reduction": measure_reduction,
        "depth": measure_depth_edges,
    }
    for name in sys.argv[1:] or benchmarks:
        with tempfile.TemporaryDirectory() as work:
            print(benchmarks[name](Path(work)))


if __name__ == "__main__":
    main()
