"""Times the readers beside pandas.read_csv and anndata.read_h5ad.

  python bench/reading.py [matrix] [edges] [cells]

Each time is one library call that loads the whole file.
"""

import gzip
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from harness import BINARY, format_markdown_table, measure_command
from scipy import sparse

REPEAT_COUNT = 5


def write_matrix_files(directory: Path) -> Iterator[tuple[str, Path]]:
    gene_count, sample_count = 20_000, 1_000
    path = directory / "matrix.tsv"
    random = np.random.default_rng(1)
    numbers = np.array([f"{value:.4f}" for value in random.normal(8, 2, 100_000)], dtype=object)
    with path.open("w") as file:
        file.write("\t".join(["gene", *(f"s{index}" for index in range(sample_count))]) + "\n")
        for gene in range(gene_count):
            file.write("\t".join([f"g{gene}", *random.choice(numbers, sample_count)]) + "\n")
    yield "20,000 x 1,000", path
    compressed = directory / "matrix.tsv.gz"
    compressed.write_bytes(gzip.compress(path.read_bytes(), 1))
    yield "20,000 x 1,000, gzipped", compressed


def write_edge_files(directory: Path) -> Iterator[tuple[str, Path]]:
    tf_count, gene_count = 500, 20_000
    path = directory / "edges.tsv"
    pairs = np.random.default_rng(1).permutation(tf_count * gene_count).tolist()
    with path.open("w") as file:
        file.write("source\ttarget\tscore\n")
        file.writelines(
            f"tf{pair % tf_count}\tg{pair // tf_count}\t0.{99_999_999 - rank}\n"
            for rank, pair in enumerate(pairs)
        )
    yield "10 million edges", path


def write_cell_files(directory: Path) -> Iterator[tuple[str, Path]]:
    """Repeats a block of 1,000 random cells, which is longer than a compressed chunk."""
    random = np.random.default_rng(1)
    block = sparse.csr_matrix(random.poisson(0.05, (1_000, 20_000)), dtype=np.float32)
    cells = anndata.AnnData(sparse.vstack([block] * 100, format="csr"))
    for compression in (None, "gzip"):
        path = directory / f"{compression}.h5ad"
        cells.write_h5ad(path, compression=compression, compression_opts=compression and 1)
        yield f"h5ad, 100,000 x 20,000, {compression or 'uncompressed'}", path


FILE_WRITERS = {"matrix": write_matrix_files, "edges": write_edge_files, "cells": write_cell_files}


def time_peer(path: Path) -> float:
    start = time.perf_counter()
    if path.suffix == ".h5ad":
        anndata.read_h5ad(path)
    else:
        pd.read_csv(path, sep="\t")
    return time.perf_counter() - start


def compare_readers(label: str, path: Path) -> list[object]:
    """Alternates between the programs, so that background load affects both alike."""
    kind = "network" if path.stem == "edges" else "expression"
    measurements = []
    for _ in range(REPEAT_COUNT):
        peer_seconds = time_peer(path)
        measurement = measure_command(BINARY.with_name("time_reading"), kind, path)
        seconds = float(measurement.output)
        measurements.append((peer_seconds, seconds, peer_seconds / seconds))
    peer_seconds, seconds, speedup = np.median(measurements, axis=0)
    return [label, peer_seconds, seconds, f"{speedup:.1f}"]


def main() -> None:
    rows = []
    for name in sys.argv[1:] or FILE_WRITERS:
        with tempfile.TemporaryDirectory() as directory:
            rows += [compare_readers(*file) for file in FILE_WRITERS[name](Path(directory))]
    print(format_markdown_table(["Input", "Peer (s)", "regwire (s)", "Times as fast"], rows))


if __name__ == "__main__":
    main()
