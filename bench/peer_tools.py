"""Runs other people's programs on one thread, and lays out the files that they read."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from harness import Measurement, measure_command

PROGRAMS = Path(__file__).resolve().parent / "peer_programs"
SINGLE_THREAD_ENVIRONMENT = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")
}
SINGLE_THREAD_ENVIRONMENT["LOKY_MAX_CPU_COUNT"] = "1"  # joblib's processes


def run_peer(interpreter: object, program: str, *arguments: object) -> Measurement:
    return measure_command(
        interpreter, PROGRAMS / program, *arguments, environment=SINGLE_THREAD_ENVIRONMENT
    )


def read_table(path: Path, index_col: int | None = None) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", index_col=index_col, keep_default_na=False)


def write_names(path: Path, names: Iterable[str]) -> None:
    path.write_text("".join(f"{name}\n" for name in names))
