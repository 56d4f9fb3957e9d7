"""Compares the scalings and solvers of `netrex` with recorded results of the original program."""

import argparse
import sys
import tempfile
from pathlib import Path

from harness import (
    format_markdown_table,
    get_data_directory,
    make_noisy_prior,
    measure_command,
    run_evaluate,
    run_regwire,
)

# The original, measured once on this input. Its time is kept in reference products, so that it
# carries over to other machines.
ORIGINAL_PRODUCT_COUNT = 23_000
ORIGINAL_PEAK_MB = 1028
ORIGINAL_AUPR = 0.548
ORIGINAL_NOVEL_AUPR = 0.291
ORIGINAL_SETTINGS = ["-t", 1.8, "-k", 0.6, 0.7, 0.8, 0.9, "--bootstraps", 2]

TIME_PRODUCT = """
import sys, timeit, numpy as np
rows, inner, columns = map(int, sys.argv[2:])
left, right = np.ones((rows, inner), sys.argv[1]), np.ones((inner, columns), sys.argv[1])
print(min(timeit.repeat(lambda: left @ right, number=1, repeat=7)))
"""


def time_matrix_product(precision: str, *shape: int) -> float:
    one_thread = {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", TIME_PRODUCT, precision, *shape]
    return float(measure_command(*command, environment=one_thread).output)


def main(directory: Path, with_palm: bool) -> None:
    data = get_data_directory() / "bsubtilis"
    prior = make_noisy_prior(data / "gold.tsv", directory)
    inputs = ["-e", data / "expression.tsv.gz", "-p", prior, "-o", directory / "run"]
    original_seconds = ORIGINAL_PRODUCT_COUNT * time_matrix_product("float64", 4218, 4218, 153)

    cases: dict[str, list[object]] = {
        "the original's settings, 1 thread": [*ORIGINAL_SETTINGS, "--threads", 1],
        "defaults, 1 thread": ["--threads", 1],
        "defaults, 2 threads": ["--threads", 2],
        "defaults with `--scaling samples`, 2 threads": ["--scaling", "samples", "--threads", 2],
    }
    if with_palm:
        cases["`--preset original`, 2 threads"] = ["--preset", "original", "--threads", 2]

    recorded = [f"{original_seconds:.0f}", "1", ORIGINAL_PEAK_MB]
    rows = [["the original program", ORIGINAL_AUPR, ORIGINAL_NOVEL_AUPR, "", *recorded]]
    seconds = {}
    for name, options in cases.items():
        run = run_regwire("netrex", *inputs, *options, repeats=1 if "--preset" in options else 5)
        score = run_evaluate(
            directory / "run/edges.tsv", "--gold", data / "gold.tsv", "--prior", prior
        )
        seconds[name] = run.seconds
        cost = [f"{run.seconds:.2f}", f"{run.cpu_seconds:.2f}"]
        speed_ratio = f"{original_seconds / run.cpu_seconds:.0f}"
        rows.append(
            [name, score["aupr"], score["novel_aupr"], *cost, speed_ratio, f"{run.peak_mb:.0f}"]
        )

    header = ["Run", "AUPR", "New edges", "Seconds", "CPU seconds", "Times faster", "Peak MB"]
    print(format_markdown_table(header, rows))
    speedup = seconds["defaults, 1 thread"] / seconds["defaults, 2 threads"]
    print(f"Two threads are {speedup:.2f} times as fast as one.")
    for label, shape in {"our block": (256, 266, 153), "a large square": (2000,) * 3}.items():
        rate = 2 * shape[0] * shape[1] * shape[2] / time_matrix_product("float32", *shape) / 1e9
        print(f"A single-precision product of {label} {shape} runs at {rate:.0f} GFLOP/s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-palm", action="store_true", help="skip the slow published solver")
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory), not parser.parse_args().no_palm)
