"""The speed of `evaluate` and `simulate`."""

import tempfile
from pathlib import Path

import numpy as np
from harness import (
    format_markdown_table,
    run_regwire,
)

TF_COUNT, GENE_COUNT = 500, 20_000


def write_all_pairs(path: Path) -> None:
    """Writes every TF-gene pair with a random score, so that `evaluate` has to sort them."""
    rng = np.random.default_rng(1)
    genes = [f"\tG{gene:05}\t0." for gene in range(1, GENE_COUNT + 1)]
    with path.open("w") as file:
        file.write("source\ttarget\tscore\n")
        for tf in range(1, TF_COUNT + 1):
            scores = map(str, rng.integers(10**7, 10**8, GENE_COUNT).tolist())
            line_prefix = f"\nTF{tf:03}"
            file.write(
                line_prefix[1:]
                + line_prefix.join(map(str.__add__, genes, scores, strict=True))
                + "\n"
            )


def measure_speed(directory: Path) -> str:
    data, edges = directory / "data", directory / "edges.tsv"
    write_all_pairs(edges)
    sizes = ("--genes", GENE_COUNT, "--tfs", TF_COUNT)
    references = ("--gold", data / "gold.tsv", "--prior", data / "prior.tsv")
    runs = {
        "simulate, 20,000 genes x 500 samples": run_regwire(
            "simulate", "-o", data, *sizes, "--samples", 500
        ),
        "evaluate, 10 million unsorted edges": run_regwire("evaluate", edges, *references),
    }
    rows = [(job, run.seconds, run.cpu_seconds, round(run.peak_mb)) for job, run in runs.items()]
    return format_markdown_table(["Job", "Seconds", "CPU seconds", "Peak MB"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(measure_speed(Path(scratch)))
