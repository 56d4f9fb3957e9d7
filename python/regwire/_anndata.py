"""Reads expression from AnnData objects, and annotates them with a result."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from regwire._errors import InputError, UsageError
from regwire._expression import ExpressionData
from regwire._result import Result
from regwire._tables import to_names

if TYPE_CHECKING:
    from anndata import AnnData

UNS_TABLE_NAMES = ["edges", "regulators"]


def is_anndata(value: Any) -> bool:
    anndata = sys.modules.get("anndata")
    return anndata is not None and isinstance(value, anndata.AnnData)


def read_anndata(adata: AnnData, layer: str | None, use_raw: bool) -> ExpressionData:
    label, values, var = _select_matrix(adata, layer, use_raw)
    if hasattr(values, "to_memory"):  # A backed sparse matrix.
        values = values.to_memory()
    elif hasattr(values, "compute"):  # A Dask array.
        values = values.compute()
    return ExpressionData(
        label,
        values,
        _make_unique_cell_names(adata),
        to_names(var.index),
        sample_annotations=adata.obs,
        gene_annotations=var,
    )


def _make_unique_cell_names(adata: AnnData) -> list[str]:
    """Barcodes often repeat in merged data, but results are joined to the cells by name."""
    from anndata.utils import make_index_unique

    return to_names(make_index_unique(pd.Index(to_names(adata.obs_names), dtype=object)))


def _select_matrix(adata: AnnData, layer: str | None, use_raw: bool) -> tuple[str, Any, Any]:
    """Returns the matrix's label for messages, the matrix, and its gene annotations."""
    layer_names = ", ".join(name for name in adata.layers if name) or "none"
    if layer and use_raw:
        raise UsageError(f"`layer` ({layer!r}) and `use_raw` are mutually exclusive")
    if use_raw:
        if adata.raw is None:
            raise InputError("`use_raw` is set, but the AnnData object has no .raw")
        return "AnnData.raw.X", adata.raw.X, adata.raw.var
    if layer:
        if layer not in adata.layers:
            raise InputError(
                f"`layer` ({layer!r}) is not in the AnnData object; its layers: {layer_names}"
            )
        return f"AnnData.layers[{layer!r}]", adata.layers[layer], adata.var
    if adata.X is None:
        raise InputError(f"the AnnData object has no X; set `layer` to one of: {layer_names}")
    return "AnnData.X", adata.X, adata.var


def copy_anndata(adata: AnnData) -> AnnData:
    return adata.to_memory(copy=True) if adata.isbacked else adata.copy()


def annotate_anndata(adata: AnnData, result: Result, key: str) -> list[str]:
    """Stores per-cell activities in `.obsm[key]`, and all else in `.uns[key]`. Returns warnings."""
    if adata.isbacked and adata.is_view:
        return [
            "a view of a backed AnnData object cannot be annotated; use the returned result, "
            "or set `copy` to get an annotated copy in memory"
        ]
    runs = list(result.groups.values()) or [result]
    settings = result.record["settings"]
    entry: dict[str, Any] = {
        "command": result.command,
        "summary": result.summary,
        "params": {name: value for name, value in settings.items() if value not in (None, "", [])},
    }
    for name in UNS_TABLE_NAMES:
        if all(hasattr(run, name) for run in runs):
            entry[name] = _concatenate_tables(runs, name)

    if key in adata.obsm and key in adata.uns:
        del adata.obsm[key]  # Stale: it belongs to the previous run with this key.
    messages = []
    has_activities = all(hasattr(run, "activities") for run in runs)
    if has_activities and result.groups:
        entry["activities"] = {_to_hdf5_name(run.group): _get_activities(run) for run in runs}
        messages.append(
            f"`by` fits each group on its own scale, so the activities are in "
            f".uns[{key!r}]['activities'], not in .obsm; for one scale, omit `by`"
        )
    elif has_activities and settings.get("pseudobulk"):
        entry["activities"] = _get_activities(result)
    elif has_activities:
        # Unless the run excluded cells, this is a view of the result's matrix.
        activities = _get_activities(result).reindex(_make_unique_cell_names(adata))
        adata.obsm[key] = activities.set_axis(adata.obs_names)
    adata.uns[key] = entry
    return messages


def _get_activities(run: Result) -> pd.DataFrame:
    return run.activities.rename(columns=_to_hdf5_name).rename_axis(columns=None)


def _concatenate_tables(runs: list[Result], name: str) -> pd.DataFrame:
    tables = [getattr(run, name) for run in runs]
    if runs[0].group:
        tables = [table.assign(group=run.group) for table, run in zip(tables, runs, strict=True)]
    concatenated: pd.DataFrame = pd.concat(tables, ignore_index=True)
    # Categoricals are small and, unlike empty or partly missing text, can be written to h5ad.
    text_columns = concatenated.select_dtypes(exclude=np.number).columns
    return concatenated.astype(dict.fromkeys(text_columns, "category"))


def _to_hdf5_name(name: str) -> str:
    """In an h5ad file a column name is a path component, so it cannot contain a slash."""
    return name.replace("/", "_")
