"""The result of a run, as labelled DataFrames."""

from __future__ import annotations

import importlib
import json
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from regwire import _core

if TYPE_CHECKING:
    from regwire._types import PathLike

REPORT_FILE = "report.html"


class Result:
    """The output of a command: the content of a run directory, in memory.

    Every table and matrix is an attribute under the name of its file, such as `edges` or
    `tf_differences`, and so is every top-level metric of `record`, such as `aupr` or `score`.
    Matrices have samples in rows, so they are the transpose of their files.
    """

    def __init__(self, handle: _core.Result) -> None:
        self._handle = handle
        self._frames: dict[str, pd.DataFrame] = {}

    @cached_property
    def record(self) -> dict[str, Any]:
        """Settings, input checksums, convergence and other metrics: the content of `run.json`."""
        return dict(json.loads(self._handle.get_record_json()))

    @property
    def command(self) -> str:
        return str(self.record["command"])

    @property
    def summary(self) -> str:
        """The main results, as text."""
        return str(self.record["summary"])

    @property
    def notes(self) -> list[str]:
        """The detected layout and scale of the inputs, and the preprocessing steps."""
        return list(self.record["notes"])

    @property
    def warnings(self) -> list[str]:
        return list(self.record["warnings"])

    @property
    def group(self) -> str:
        """The group of samples that this result is for; empty without `by`."""
        return str(self.record.get("group", ""))

    @cached_property
    def groups(self) -> dict[str, Result]:
        """With `by`, the result of each group."""
        return {result.group: result for result in map(Result, self._handle.get_groups())}

    @property
    def edges(self) -> pd.DataFrame:
        """The network, best edge first, with the columns of `edges.tsv`."""
        return self._get_frame("edges")

    @property
    def activities(self) -> pd.DataFrame:
        """Samples x TFs."""
        return self._get_frame("activities")

    @property
    def regulators(self) -> pd.DataFrame:
        """One row for each TF."""
        return self._get_frame("regulators")

    @property
    def removed(self) -> pd.DataFrame:
        """The prior's edges that the data do not support."""
        return self._get_frame("removed")

    @property
    def dropped(self) -> pd.DataFrame:
        """Every gene, TF, sample and prior edge that was excluded, with the reason."""
        return self._get_frame("dropped")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: self._get_frame(name) for name in self._handle.list_tables()}

    @property
    def matrices(self) -> dict[str, pd.DataFrame]:
        return {name: self._get_frame(name) for name in self._handle.list_matrices()}

    @property
    def files(self) -> dict[str, str | bytes]:
        """The content of the other files, by their full names: text, but bytes for a workbook."""
        contents = {name: self._handle.get_file(name) for name in self._handle.list_files()}
        return {
            name: content if name.endswith(".xlsx") else content.decode(errors="replace")
            for name, content in contents.items()
        }

    def report(self) -> str | None:
        """The text of `report.html`, if the command has one."""
        self._handle.attach_report()
        if REPORT_FILE not in self._handle.list_files():
            return None
        return self._handle.get_file(REPORT_FILE).decode(errors="replace")

    def save(self, output: PathLike, *, overwrite: bool = False) -> None:
        """Writes the command line's output to `output`: a run directory, or export's file."""
        self._handle.save(Path(output).expanduser(), overwrite)

    def _get_frame(self, name: str) -> pd.DataFrame:
        if name not in self._frames:
            if name in self._handle.list_tables():
                self._frames[name] = _to_table_frame(self._handle.get_table(name))
            elif name in self._handle.list_matrices():
                self._frames[name] = _to_matrix_frame(*self._handle.get_matrix(name))
            else:
                raise AttributeError(
                    f"this result of {self.command} has no {name!r}; {self._describe_contents()}"
                )
        return self._frames[name]

    def _list_frames(self) -> list[str]:
        return [*self._handle.list_tables(), *self._handle.list_matrices()]

    def _describe_contents(self) -> str:
        if self.groups:
            return f"see .groups, which has a result for each of: {', '.join(self.groups)}"
        return f"its tables are: {', '.join(self._list_frames()) or 'none'}"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "record":
            raise AttributeError(name)
        if name not in self._list_frames() and name in self.record:
            return self.record[name]
        return self._get_frame(name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._list_frames(), *self.record})

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        return _from_bytes, (self._handle.to_bytes(),)

    def __repr__(self) -> str:
        header = f"<regwire.Result of {self.command}; {self._describe_contents()}>"
        return f"{header}\n{self.summary}".rstrip()

    def _repr_html_(self) -> str:
        return str(importlib.import_module("regwire._notebook").render_summary_html(self))


def load(folder: PathLike) -> Result:
    """Reads the run directory `folder`, which the command line or `Result.save` wrote."""
    return Result(_core.Result.load(os.fspath(Path(folder).expanduser())))


def _from_bytes(serialized: bytes) -> Result:
    return Result(_core.Result.from_bytes(serialized))


def _to_table_frame(columns: list[tuple[str, Any]]) -> pd.DataFrame:
    def to_column(values: Any) -> Any:
        if not isinstance(values, tuple):
            return values
        levels, codes = values
        return np.array(levels, dtype=object)[codes]

    frame = pd.DataFrame({index: to_column(values) for index, (_, values) in enumerate(columns)})
    frame.columns = pd.Index([name for name, _ in columns])
    return frame


def _to_matrix_frame(
    index_name: str, rows: list[str], columns: list[str], values: Any
) -> pd.DataFrame:
    """A view, not a copy: the activities of single cells can take gigabytes."""
    return pd.DataFrame(
        values.reshape(len(rows), len(columns)).T,
        index=pd.Index(columns),
        columns=pd.Index(rows, name=index_name or None),
        copy=False,
    )
