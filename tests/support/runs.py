"""Readers of regwire's output files that share no code with the product."""

import json
from functools import cached_property
from pathlib import Path

import pandas as pd


def read_table(path, **options):
    """Reads a TSV file in which only `NA` is missing. `options` go to `pandas.read_csv`."""
    defaults = {"sep": "\t", "keep_default_na": False, "na_values": ["NA"]}
    return pd.read_csv(path, **defaults | options)


def read_matrix(path, **options):
    """Reads a TSV file whose first column holds the row names."""
    return read_table(path, index_col=0, **options)


def write_table(table, path, *, index=False):
    """Writes a DataFrame as TSV and returns `path`."""
    table.to_csv(path, sep="\t", index=index, na_rep="NA")
    return path


def read_record(directory):
    """Parses the `run.json` of a run directory."""
    return json.loads((Path(directory) / "run.json").read_text())


def get_edge_pairs(edges):
    """Returns the (source, target) tuples of an edge table, in row order."""
    return list(zip(edges.source, edges.target, strict=True))


class Run:
    """A run directory, with the standard error output of the command that wrote it."""

    def __init__(self, directory, stderr=""):
        self.directory = Path(directory)
        self.stderr = stderr

    def read_table(self, name, **options):
        return read_table(self.directory / f"{name}.tsv", **options)

    def read_matrix(self, name, **options):
        return read_matrix(self.directory / f"{name}.tsv", **options)

    @cached_property
    def record(self):
        return read_record(self.directory)

    @cached_property
    def edges(self):
        return self.read_table("edges")

    @cached_property
    def activities(self):
        """TFs x samples."""
        return self.read_matrix("activities")
