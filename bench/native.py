"""The portable build's time, as a ratio to that of a build with -march=native.

cmake -S . -B build-native -GNinja -DCMAKE_CXX_FLAGS=-march=native && cmake --build build-native
"""

import tempfile
from pathlib import Path

import pandas as pd
from harness import (
    BINARY,
    ROOT,
    format_markdown_table,
    get_data_directory,
    make_noisy_prior,
    measure_command,
)

NATIVE_BINARY = ROOT / "build-native" / "regwire"
REPEAT_COUNT = 5


def build_jobs(directory: Path) -> dict[str, list[object]]:
    bacteria, yeast = get_data_directory() / "bsubtilis", get_data_directory() / "yeast_gasch"
    expression, gold = ["-e", bacteria / "expression.tsv.gz"], bacteria / "gold.tsv"
    inputs = [*expression, "-p", make_noisy_prior(gold, directory)]
    motifs = ["-e", yeast / "expression.tsv.gz", "-p", yeast / "prior_motif_atac.tsv.gz"]
    tfs = pd.read_csv(gold, sep="\t").source.drop_duplicates()
    tfs.to_csv(directory / "tfs.txt", index=False, header=False)
    return {
        "infer": ["infer", *inputs],
        "infer, yeast": ["infer", *motifs],
        "netrex": ["netrex", *inputs],
        "activity": ["activity", *inputs],
        "nca": ["activity", *expression, "-p", gold, "--method", "nca"],
        "genie3": ["genie3", *expression, "--tfs", directory / "tfs.txt", "--trees", 10],
    }


def main(directory: Path) -> None:
    rows = []
    for label, job in build_jobs(directory).items():
        arguments = [*job, "-o", directory / label, "--threads", 1, "--quiet", "--overwrite"]
        timings = [
            [measure_command(program, *arguments).seconds for program in (BINARY, NATIVE_BINARY)]
            for _ in range(REPEAT_COUNT)
        ]
        portable, native = map(min, zip(*timings, strict=True))
        rows.append([label, portable, native, f"{portable / native:.2f}"])
    print(format_markdown_table(["Job", "Portable, s", "Native, s", "Ratio"], rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
