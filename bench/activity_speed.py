"""Speed of `activity` on many cells and many edges, and the accuracy of `check`'s estimates.

Usage: PYTHONPATH=build/python python bench/activity_speed.py [SECTION...]
The section `cells` needs rustscenic and decoupler.
"""

import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from harness import format_markdown_table, get_data_directory, print_sections, run_regwire
from scipy import io, sparse

THREAD_COUNT = 2


def simulate_cells(directory: Path, repeat_count: int = 20) -> tuple[anndata.AnnData, pd.DataFrame]:
    """5,000 simulated cells x 20,000 genes, repeated, and their prior of 1,000 TFs."""
    sizes = ["--samples", 5000, "--genes", 20_000, "--tfs", 1000, "--depth", 2600]
    run_regwire("simulate", "--counts", *sizes, "-o", directory)
    counts = sparse.csr_matrix(io.mmread(directory / "matrix.mtx", spmatrix=False).T)
    cells = anndata.AnnData(sparse.vstack([counts.astype(np.float32)] * repeat_count, format="csr"))
    cells.var_names = pd.read_csv(directory / "features.tsv", sep="\t", header=None)[0].tolist()
    return cells, pd.read_csv(directory / "prior.tsv", sep="\t")


def measure_seconds(function: Callable[[], object], repeat_count: int = 2) -> float:
    seconds = []
    for _ in range(repeat_count):
        start_time = time.perf_counter()
        function()
        seconds.append(time.perf_counter() - start_time)
    return min(seconds)


def time_cells(directory: Path) -> str:
    import decoupler
    import regwire
    from rustscenic import aucell

    cells, prior = simulate_cells(directory)
    regulons = prior.groupby("source").target.agg(list).to_dict()
    # decoupler is linear in the cells, so it is timed on a twentieth, after its compilation.
    run_decoupler = partial(decoupler.mt.ulm, cells[:5000].copy(), prior)
    seconds = {
        "rustscenic AUCell": measure_seconds(partial(aucell.score, cells, regulons)),
        "decoupler ULM": measure_seconds(run_decoupler) * cells.n_obs / 5000,
    }
    peer_seconds = list(seconds.values())
    for method in "ulm", "aucell", "adaptive":
        seconds[method] = measure_seconds(
            partial(regwire.activity, cells, prior, method=method, threads=THREAD_COUNT, quiet=True)
        )
    return format_markdown_table(
        ["Method", "Seconds", "Speed-up over rustscenic", "Speed-up over decoupler"],
        [[name, own, *(peer / own for peer in peer_seconds)] for name, own in seconds.items()],
    )


def time_edges(directory: Path) -> str:
    rng = np.random.default_rng(1)
    genes, tf_count = pd.Index([f"G{gene}" for gene in range(20_000)], name="gene"), 1000
    expression = pd.DataFrame(rng.normal(10, 1, (len(genes), 50)), genes).add_prefix("s")
    expression.to_csv(directory / "expression.tsv", sep="\t", float_format="%.4f")
    rows = []
    for edge_count in 1_000_000, 5_000_000:
        tfs, targets = np.divmod(rng.choice(len(genes) * tf_count, edge_count, False), len(genes))
        prior = pd.DataFrame({"source": genes[tfs], "target": genes[targets]})
        prior.to_csv(directory / "prior.tsv", sep="\t", index=False)
        inputs = ["-e", directory / "expression.tsv", "-p", directory / "prior.tsv"]
        run = run_regwire("activity", *inputs, "-o", directory / "run", "--threads", THREAD_COUNT)
        rows.append([edge_count, run.seconds, run.cpu_seconds, round(run.peak_mb)])
    return format_markdown_table(["Edges", "Seconds", "CPU seconds", "Peak MB"], rows)


def compare_estimates(directory: Path) -> str:
    rows = []
    for name, prior in [
        ("bsubtilis", "gold.tsv"),
        ("human_tf_knockdown", "prior.tsv"),
        ("human_pbmc_ifnb", "prior.tsv"),
    ]:
        source = get_data_directory() / name
        expression = ["-e", source / "expression.tsv.gz", "--threads", 1]
        inputs = [*expression, "-p", source / prior]
        estimates = json.loads(run_regwire("check", *inputs, "--json").output)["estimates"]
        for command, estimate in estimates.items():
            arguments = {
                "nca": ["activity", "--method", "nca", *inputs],
                "genie3": ["genie3", *expression, "--tfs", source / "tfs.txt"],
            }.get(command, [command, *inputs])
            run = run_regwire(*arguments, "-o", directory / f"{name}-{command}")
            ratios = estimate["seconds"] / run.cpu_seconds, estimate["megabytes"] / run.peak_mb
            rows.append([name, command, run.cpu_seconds, round(run.peak_mb), *ratios])
    return format_markdown_table(
        ["Data", "Command", "CPU seconds", "Peak MB", "Estimate / time", "Estimate / memory"], rows
    )


SECTIONS = {"cells": time_cells, "edges": time_edges, "estimates": compare_estimates}


def main() -> None:
    print_sections(SECTIONS)


if __name__ == "__main__":
    main()
