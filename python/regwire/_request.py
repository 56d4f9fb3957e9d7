"""Validates the arguments of a command, and normalises them to a picklable request."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from regwire import _core, _spreadsheets
from regwire._anndata import is_anndata, read_anndata
from regwire._errors import UsageError
from regwire._expression import ExpressionData, read_array, read_frame
from regwire._result import Result
from regwire._scalars import CONVERTER_BY_KIND, is_path, to_integer, to_path_string
from regwire._tables import convert_matrix_to_edges, is_matrix, to_core_table, to_frame, to_names

MAX_SEED = 2**64 - 1


@dataclass
class Input:
    """A file, or in-memory `data`, for which `path` is only a label for messages."""

    path: str
    data: ExpressionData | pd.DataFrame | Result | None = None

    def to_core(self) -> tuple[str, Any]:
        if isinstance(self.data, ExpressionData):
            return self.path, self.data.to_core()
        if isinstance(self.data, pd.DataFrame):
            return self.path, to_core_table(self.data)
        return self.path, None if self.data is None else self.data._handle


@dataclass
class Request:
    """Everything that determines a result. It references the expression without copying it."""

    command: str
    seed: int
    options: dict[str, Any] = field(default_factory=dict)

    def list_inputs(self) -> list[Input]:
        lists = (value if isinstance(value, list) else [value] for value in self.options.values())
        return [item for items in lists for item in items if isinstance(item, Input)]

    def to_core(self) -> _core.Command:
        def to_core_value(value: Any) -> Any:
            if isinstance(value, list):
                return [to_core_value(item) for item in value]
            return value.to_core() if isinstance(value, Input) else value

        command = _core.make_command(self.command)
        for option in command.options:
            if option.name in self.options:
                option.set_value(to_core_value(self.options[option.name]))
        return command


@dataclass
class RequestBuilder:
    """Builds one request, and owns its temporary files until `close` is called."""

    var_names: Any = None
    obs_names: Any = None
    tf_names: Any = None
    warnings: list[str] = field(default_factory=list)
    original_paths: dict[str, str] = field(default_factory=dict)  # By temporary path.
    _temporary_directories: list[tempfile.TemporaryDirectory[str]] = field(default_factory=list)
    _expression: ExpressionData | None = None
    _has_prior_array: bool = False

    def build_request(self, command_name: str, arguments: dict[str, Any], seed: int) -> Request:
        request = Request(command_name, to_integer("seed", seed, 0, MAX_SEED))
        command = _core.make_command(command_name)
        arguments = _add_layout_of_run(_add_activities_of_result(_resolve_obs_column(arguments)))
        # The expression is converted first, since other inputs may refer to its genes.
        for option in sorted(command.options, key=lambda option: option.kind != "expression"):
            if (value := arguments[option.name]) is not None:
                request.options[option.name] = self._convert_argument(option, value, arguments)
        if is_matrix(arguments.get("expression")):
            request.options.pop("orientation", None)  # `read_array` has applied it.
        if self.tf_names is not None and not self._has_prior_array:
            raise UsageError("`tf_names` applies only to a prior that is an array")
        return request

    def close(self) -> None:
        for directory in self._temporary_directories:
            directory.cleanup()

    def _convert_argument(self, option: _core.Option, value: Any, arguments: dict[str, Any]) -> Any:
        name, kind = option.name, option.kind
        if kind == "expression":
            value = value.activities if isinstance(value, Result) else value
            return self._make_expression_input(value, arguments)
        if kind == "table":
            return self._make_table_input(name, value)
        if kind == "tables":
            items = _split_inputs(value)
            labels = [name] if len(items) == 1 else [f"{name}{i + 1}" for i in range(len(items))]
            return list(map(self._make_table_input, labels, items, strict=True))
        if kind == "result":
            return Input(name, value) if isinstance(value, Result) else Input(to_path_string(value))
        if kind in ("floats", "names"):
            convert = CONVERTER_BY_KIND["float" if kind == "floats" else "str"]
            items = value if pd.api.types.is_list_like(value) else [value]
            return [convert(name, item) for item in items]
        return CONVERTER_BY_KIND[kind](name, value)

    def _make_file_input(self, value: Any, convert_frame: Callable[[pd.DataFrame], Any]) -> Input:
        path = to_path_string(value)
        if _spreadsheets.is_parquet(Path(path)):
            return Input(path, convert_frame(_spreadsheets.read_parquet(Path(path))))
        if not _spreadsheets.is_workbook(Path(path)):
            return Input(path)
        directory = tempfile.TemporaryDirectory(prefix="regwire-")
        self._temporary_directories.append(directory)
        text_path = Path(directory.name) / Path(path).name
        if warning := _spreadsheets.convert_workbook_to_text(Path(path), text_path):
            self.warnings.append(warning)
        self.original_paths[str(text_path)] = path
        return Input(str(text_path))

    def _make_expression_input(self, value: Any, arguments: dict[str, Any]) -> Input:
        has_labels = is_path(value) or is_anndata(value) or isinstance(value, pd.DataFrame)
        if has_labels and (self.var_names is not None or self.obs_names is not None):
            raise UsageError(
                "`var_names` and `obs_names` apply only to arrays; `expression` has its own names"
            )
        orientation = arguments.get("orientation")
        if is_path(value):
            return self._make_file_input(value, lambda frame: read_frame(frame, orientation))
        layer, use_raw = arguments.get("layer"), bool(arguments.get("use_raw"))
        if is_anndata(value):
            self._expression = read_anndata(value, layer, use_raw)
        elif layer or use_raw:
            raise UsageError(
                "`layer` and `use_raw` require an AnnData object or a file with layers"
            )
        elif isinstance(value, pd.DataFrame):
            self._expression = read_frame(value, orientation)
        else:
            prior = arguments.get("prior")
            gene_count = prior.shape[0] if prior is not None and is_matrix(prior) else None
            self._expression = read_array(
                value, self.var_names, self.obs_names, gene_count, orientation
            )
            if self.var_names is None and prior is not None and gene_count is None:
                raise UsageError("`var_names` is required to match an expression array to `prior`")
        return Input(self._expression.label, self._expression)

    def _make_table_input(self, name: str, value: Any) -> Input:
        if is_path(value):
            return self._make_file_input(value, lambda frame: to_frame(frame, name))
        if isinstance(value, Result):
            return Input(name, value.edges)
        if is_matrix(value):
            return Input(name, self._convert_array_to_edges(name, value))
        return Input(name, to_frame(value, name))

    def _convert_array_to_edges(self, name: str, array: Any) -> pd.DataFrame:
        if self._expression is None or not self._expression.is_orientation_known:
            raise UsageError(
                f"`{name}` can be an array only if `expression` is an array or an AnnData object, "
                "which defines the gene order; pass a labelled DataFrame"
            )
        self._has_prior_array = True
        tfs = None if self.tf_names is None else to_names(self.tf_names)
        return convert_matrix_to_edges(array, self._expression.genes, tfs)


def _resolve_obs_column(arguments: dict[str, Any]) -> dict[str, Any]:
    """With an AnnData object, `groups` may be the name of a column of `.obs`."""
    adata: Any = arguments.get("expression")
    groups = arguments.get("groups")
    if not (is_anndata(adata) and isinstance(groups, str) and groups in adata.obs):
        return arguments
    if arguments.get("column") not in (None, groups):
        raise UsageError(
            f"`groups` ({groups!r}) and `column` ({arguments['column']!r}) name different columns"
        )
    return arguments | {"groups": None, "column": groups}


def _add_activities_of_result(arguments: dict[str, Any]) -> dict[str, Any]:
    """In `evaluate`, a `Result` provides the default for `activities`, as a run directory does."""
    run = arguments.get("edges")
    is_needed = arguments.get("perturbations") is not None and arguments.get("activities") is None
    return arguments | {"activities": run} if is_needed and isinstance(run, Result) else arguments


def _add_layout_of_run(arguments: dict[str, Any]) -> dict[str, Any]:
    """A command that analyses a run reads the same matrix of an AnnData object as that run did."""
    run = arguments.get("run")
    if run is None or not is_anndata(arguments.get("expression")):
        return arguments
    if arguments.get("layer") or arguments.get("use_raw"):
        return arguments
    if isinstance(run, Result):
        settings = run.record["settings"]
    else:
        settings = json.loads(_core.read_run_metadata(to_path_string(run)))["settings"]
    return arguments | {name: settings.get(name) for name in ("layer", "use_raw")}


def _split_inputs(value: Any) -> list[Any]:
    """A list or tuple is several inputs, unless its items are the edges of one network."""
    is_input_list = isinstance(value, list | tuple) and not any(
        isinstance(item, tuple | list) and item and isinstance(item[0], str) for item in value
    )
    return list(value) if is_input_list else [value]
