"""Runs a fitting command on files or DataFrames, and scores its edges with `regwire evaluate`."""

import json
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from harness import get_data_directory, make_noisy_prior, run_evaluate, run_regwire

DATA = get_data_directory()
Input = Path | pd.DataFrame


def read_edges(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype={"source": str, "target": str}, keep_default_na=False)


def get_expression_path(name: str) -> Path:
    return DATA / name / "expression.tsv.gz"


def read_expression(name: str) -> pd.DataFrame:
    return pd.read_csv(get_expression_path(name), sep="\t", index_col=0, keep_default_na=False)


def corrupt_gold(gold: Path, errors: str, true_fraction: float, seed: int) -> pd.DataFrame:
    """Returns an unsigned prior in which `true_fraction` of the edges are from `gold`."""
    with tempfile.TemporaryDirectory() as directory:
        path = make_noisy_prior(gold, Path(directory), true_fraction, errors, seed)
        return read_edges(path)[["source", "target"]]


def write_tables(arguments: Iterable[object], directory: Path) -> list[object]:
    """Replaces each DataFrame among `arguments` by the path of a file in `directory`."""
    resolved = list(arguments)
    for index, table in enumerate(resolved):
        if isinstance(table, pd.DataFrame):
            path = resolved[index] = directory / f"{index}.tsv"
            has_row_names = not pd.api.types.is_integer_dtype(table.index)
            table.to_csv(path, sep="\t", index=has_row_names, float_format="%.6g")
    return resolved


@dataclass
class Run:
    edges: pd.DataFrame
    record: dict[str, Any]

    def get_confident_edges(self) -> pd.DataFrame:
        return self.edges.head(self.record["sizes"]["confident_edges"])


def fit_network(command: str, expression: Input, priors: Iterable[Input], *options: object) -> Run:
    prior_options = [argument for prior in priors for argument in ("-p", prior)]
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        arguments = write_tables(["-e", expression, *prior_options, *options], directory)
        run_regwire(command, *arguments, "-o", directory / "run")
        record = json.loads((directory / "run/run.json").read_text())
        return Run(read_edges(directory / "run/edges.tsv"), record)


def score_edges(edges: pd.DataFrame, gold: Input, *options: object) -> dict[str, Any]:
    """Returns the record of `regwire evaluate` for `edges`, which are ranked by row."""
    arguments = [edges[["source", "target"]], "--rank-by", "rows", "--gold", gold, *options]
    with tempfile.TemporaryDirectory() as directory:
        return run_evaluate(*write_tables(arguments, Path(directory)))
