"""The time of `infer` in Python, as a ratio to the command line's on the same data.

Run as `PYTHONPATH=build/python python bench/python_overhead.py [CELLS.h5ad PRIOR]`.
"""

import resource
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import anndata
import harness
import pandas as pd
import regwire


def measure_time(function: Callable[[], object]) -> tuple[float, float]:
    """Wall and CPU seconds, including those of child processes."""

    def get_cpu_seconds() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    wall_before, cpu_before = time.perf_counter(), get_cpu_seconds()
    function()
    return time.perf_counter() - wall_before, get_cpu_seconds() - cpu_before


def compare_interfaces(
    name: str, expression: Path, prior: Path, output: Path, repeat_count: int
) -> list[object]:
    """Each interface saves a run directory. They alternate, and the minimum time is reported."""
    is_h5ad = expression.suffix == ".h5ad"
    in_memory = anndata.read_h5ad(expression) if is_h5ad else pd.read_table(expression, index_col=0)
    edges = pd.read_table(prior)
    interfaces: list[Callable[[], object]] = [
        lambda: harness.run_regwire("infer", "-e", expression, "-p", prior, "-o", output),
        lambda: regwire.infer(expression, prior, output=output, overwrite=True, quiet=True),
        lambda: regwire.infer(in_memory, edges, output=output, overwrite=True, quiet=True),
    ]
    rounds = [[measure_time(interface) for interface in interfaces] for _ in range(repeat_count)]
    command, *others = (min(times) for times in zip(*rounds, strict=True))
    ratios = (f"{wall / command[0]:.2f} ({cpu / command[1]:.2f})" for wall, cpu in others)
    return [name, f"{command[0]:.2f}", *ratios]


def main() -> None:
    warnings.simplefilter("ignore", regwire.RegwireWarning)
    rows = []
    with tempfile.TemporaryDirectory() as name:
        data, output = Path(name, "data"), Path(name, "run")
        if len(sys.argv) == 3:
            rows.append(
                compare_interfaces("single cells", Path(sys.argv[1]), Path(sys.argv[2]), output, 1)
            )
        else:
            for genes, samples, repeat_count in [(1000, 80, 7), (10_000, 500, 2)]:
                regwire.simulate(genes=genes, samples=samples, output=data, overwrite=True)
                files = data / "expression.tsv", data / "prior.tsv"
                rows.append(
                    compare_interfaces(f"{genes:,} x {samples}", *files, output, repeat_count)
                )
    header = ["Genes x samples", "Command line, s", "Paths: ratio (CPU)", "In memory: ratio (CPU)"]
    print(harness.format_markdown_table(header, rows))


if __name__ == "__main__":
    main()
