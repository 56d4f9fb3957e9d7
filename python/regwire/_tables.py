"""Converts networks, sample metadata and name lists to the C++ library's table type."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from regwire import _core
from regwire._errors import InputError


def to_names(values: Any) -> list[str]:
    """Labels as strings. A missing label is empty, and a MultiIndex gives its first level."""
    if isinstance(values, pd.MultiIndex):
        values = values.get_level_values(0)
    labels = pd.Index(list(values) if not hasattr(values, "dtype") else values, dtype=object)
    return [
        "" if is_missing else _to_name(label)
        for label, is_missing in zip(labels.tolist(), labels.isna().tolist(), strict=True)
    ]


def _to_name(label: Any) -> str:
    return label.decode() if isinstance(label, bytes) else str(label)


def is_sparse(value: Any) -> bool:
    return hasattr(value, "tocsr")


def is_matrix(value: Any) -> bool:
    """True for a two-dimensional numeric NumPy or SciPy array."""
    is_array = isinstance(value, np.ndarray) or is_sparse(value)
    return is_array and value.ndim == 2 and value.dtype.kind in "biuf"


def has_row_labels(data: pd.DataFrame | pd.Series[Any]) -> bool:
    """An unnamed integer index is treated as row numbers, which may have gaps after filtering."""
    return data.index.name is not None or not pd.api.types.is_integer_dtype(data.index)


def to_frame(value: Any, option_name: str) -> pd.DataFrame:
    """The table in the layout of a file: row labels, if any, become its first columns."""
    if isinstance(value, Mapping):
        value = _convert_mapping(value)
    elif isinstance(value, pd.Series):
        value = value.to_frame(option_name if value.name is None else value.name)
    elif not isinstance(value, pd.DataFrame):
        value = _convert_collection(value, option_name)
    frame: pd.DataFrame = value
    if not has_row_labels(frame):
        return frame
    if frame.index.nlevels == 1 and frame.index.name is None:
        frame = frame.rename_axis(index="")
    return frame.reset_index(allow_duplicates=True)


def _convert_mapping(mapping: Mapping[Any, Any]) -> pd.DataFrame:
    if not all(pd.api.types.is_list_like(item) for item in mapping.values()):
        return pd.DataFrame({"sample": list(mapping), "group": list(mapping.values())})
    if {"source", "target"} <= set(mapping):
        return pd.DataFrame(mapping)
    edges = [
        (tf, gene, *([targets[gene]] if isinstance(targets, Mapping) else []))
        for tf, targets in mapping.items()
        for gene in targets
    ]
    return _make_edge_frame(edges)


def _convert_collection(collection: Any, option_name: str) -> pd.DataFrame:
    if not isinstance(collection, Collection) or isinstance(collection, bytes):
        raise TypeError(
            f"`{option_name}` cannot be a {type(collection).__name__}; pass a path or a DataFrame"
        )
    items = sorted(collection) if isinstance(collection, set | frozenset) else list(collection)
    if items and pd.api.types.is_list_like(items[0]):
        return _make_edge_frame(items)
    return pd.DataFrame({"name": to_names(items)}, dtype=object)


def _make_edge_frame(edges: list[Any]) -> pd.DataFrame:
    frame = pd.DataFrame(edges)
    return frame.rename(columns=dict(enumerate(["source", "target", "weight"])))


def convert_matrix_to_edges(matrix: Any, genes: list[str], tfs: list[str] | None) -> pd.DataFrame:
    """The entries of a genes x TFs array that are neither zero nor missing, as an edge list."""
    if tfs is None:
        # Zero-padded, so that results, which are sorted by name, keep the order of the columns.
        tf_count = matrix.shape[1]
        tfs = [f"TF{index + 1:0{len(str(tf_count))}}" for index in range(tf_count)]
    if matrix.shape != (len(genes), len(tfs)):
        raise InputError(
            f"shape mismatch: a prior array must be genes x TFs ({len(genes)} x {len(tfs)}), but "
            f"it is {matrix.shape[0]} x {matrix.shape[1]}; pass a DataFrame to match by name"
        )
    matrix = matrix.tocsr() if is_sparse(matrix) else matrix
    rows, columns = matrix.nonzero()
    weights = np.asarray(matrix[rows, columns], dtype=float).ravel()
    edges = {
        "source": np.array(tfs, dtype=object)[columns],
        "target": np.array(genes, dtype=object)[rows],
        "weight": weights,
    }
    return pd.DataFrame(edges).dropna()


def to_core_table(frame: pd.DataFrame) -> _core.Table:
    table = _core.Table()
    for name, (_, column) in zip(to_names(frame.columns), frame.items(), strict=True):
        kind = column.dtype.kind
        if kind in "iu" and not column.hasnans:
            table.add_integers(name, column.to_numpy(np.int64))
        elif column.dtype == np.float32:
            table.add_floats(name, column.to_numpy())
        elif kind in "iuf":
            table.add_doubles(name, column.to_numpy(np.float64, na_value=np.nan))
        else:
            codes, levels = _factorize_column(column)
            table.add_text(name, to_names(levels), codes.astype(np.int32))
    return table


def _factorize_column(column: pd.Series[Any]) -> tuple[Any, Any]:
    try:
        return pd.factorize(column, use_na_sentinel=False)
    except TypeError:  # Values such as lists are not hashable.
        return pd.factorize(column.astype(str), use_na_sentinel=False)
