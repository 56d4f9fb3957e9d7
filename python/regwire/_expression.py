"""Converts DataFrames and arrays to the C++ library's expression type."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from regwire import _core
from regwire._errors import UsageError
from regwire._tables import has_row_labels, is_matrix, is_sparse, to_core_table, to_names

BORROWED_VALUE_TYPES = (np.float32, np.float64, np.int32, np.int64)
# A block of this many samples is transposed within the CPU cache.
SAMPLES_PER_BLOCK = 256


@dataclass
class ExpressionData:
    """A reference to the caller's array, as samples x genes, with its labels."""

    label: str  # Identifies the input in messages.
    values: Any
    samples: list[str]
    genes: list[str]
    is_orientation_known: bool = True
    index_name: str = ""  # The name of the axis in `genes`, which hints at the orientation.
    sample_annotations: pd.DataFrame | None = None
    gene_annotations: pd.DataFrame | None = None

    def to_core(self) -> _core.Expression:
        expression = _core.Expression()
        expression.genes = self.genes
        expression.samples = self.samples
        expression.is_orientation_known = self.is_orientation_known
        expression.index_name = self.index_name
        if self.sample_annotations is not None:
            expression.sample_annotations = to_core_table(self.sample_annotations)
        if self.gene_annotations is not None:
            expression.gene_annotations = to_core_table(self.gene_annotations)
        if is_sparse(self.values):
            _borrow_sparse_values(self.values, expression)
        else:
            _copy_dense_values(self.values, expression)
        return expression


def read_frame(frame: pd.DataFrame, orientation: str | None) -> ExpressionData:
    """The C++ library detects the gene axis and the roles of the columns, as it does in a file."""
    frame = frame.infer_objects()
    rows, columns = frame.index, frame.columns
    kinds = [dtype.kind for dtype in frame.dtypes]
    # Integer ids, such as Entrez's, would lose digits in single precision.
    may_have_id_column = _is_default_index(rows) and kinds[:1] in (["i"], ["u"])
    if may_have_id_column or not set(kinds) <= set("biuf"):
        has_row_numbers = not has_row_labels(frame) and kinds[0] not in "biuf"
        return ExpressionData(
            "expression",
            np.empty((0, 0), np.float32),
            samples=[],
            genes=[] if has_row_numbers else _get_axis_labels(rows),
            is_orientation_known=False,
            index_name=str(rows.name or ""),
            gene_annotations=frame,
        )
    values = _to_numeric_array(frame)
    if orientation is None and rows.name is None and columns.name is not None:
        values, rows, columns = values.T, columns, rows
    return ExpressionData(
        "expression",
        values.T,
        _get_axis_labels(columns),
        _get_axis_labels(rows),
        is_orientation_known=False,
        index_name=str(rows.name or ""),
    )


def _is_default_index(axis: pd.Index[Any]) -> bool:
    return axis.name is None and isinstance(axis, pd.RangeIndex) and axis.start == 0


def _get_axis_labels(axis: pd.Index[Any]) -> list[str]:
    return [""] * len(axis) if _is_default_index(axis) else to_names(axis)


def read_array(
    array: Any, genes: Any, samples: Any, gene_count: int | None, orientation: str | None
) -> ExpressionData:
    """Reads samples x genes, unless only the transpose fits the names or `gene_count`."""
    if not is_matrix(array):
        raise TypeError(
            "`expression` must be a path, a DataFrame, an AnnData object or a two-dimensional "
            f"numeric array, not this {type(array).__name__}"
        )
    gene_names = None if genes is None else to_names(genes)
    sample_names = None if samples is None else to_names(samples)
    expected_shape = (
        None if sample_names is None else len(sample_names),
        gene_count if gene_names is None else len(gene_names),
    )
    candidates = {"genes-in-columns": array, "genes-in-rows": array.T}
    for values in [candidates[orientation]] if orientation in candidates else candidates.values():
        sizes = zip(expected_shape, values.shape, strict=True)
        if all(expected in (None, actual) for expected, actual in sizes):
            rows, columns = (to_names(range(size)) for size in values.shape)
            return ExpressionData("expression", values, sample_names or rows, gene_names or columns)
    axes = zip(expected_shape, ["samples", "genes"], strict=True)
    expected_text = " and ".join(f"{size} {axis}" for size, axis in axes if size)
    raise UsageError(
        f"shape mismatch: the `expression` array is {array.shape[0]} x {array.shape[1]}, "
        f"which does not fit {expected_text or 'empty lists of names'}"
    )


def _to_numeric_array(frame: pd.DataFrame) -> Any:
    dtypes = set(frame.dtypes)
    if len(dtypes) == 1 and all(isinstance(t, np.dtype) and t.kind in "biuf" for t in dtypes):
        return frame.to_numpy()
    if dtypes and all(isinstance(t, pd.SparseDtype) and t.fill_value == 0 for t in dtypes):
        accessor: Any = frame.sparse
        return accessor.to_coo()
    return frame.to_numpy(np.float32, na_value=np.nan)


def _copy_dense_values(values: Any, expression: _core.Expression) -> None:
    sample_count, gene_count = values.shape
    target = expression.allocate_dense().reshape(gene_count, sample_count).T
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(np.float32), np.nan)
    if isinstance(values, np.ndarray) and values.flags.f_contiguous:
        target[:] = values
        return
    for start in range(0, sample_count, SAMPLES_PER_BLOCK):
        target[start : start + SAMPLES_PER_BLOCK] = values[start : start + SAMPLES_PER_BLOCK]


def _borrow_sparse_values(values: Any, expression: _core.Expression) -> None:
    """Does not copy a CSR matrix of 32-bit or 64-bit values, unless it has duplicate entries."""
    matrix = values.tocsr()
    value_type = matrix.dtype if matrix.dtype in BORROWED_VALUE_TYPES else np.float32
    index_type = np.promote_types(matrix.indptr.dtype, matrix.indices.dtype)
    is_borrowed = expression.borrow_sparse(
        np.ascontiguousarray(matrix.indptr, index_type),
        np.ascontiguousarray(matrix.indices, index_type),
        np.ascontiguousarray(matrix.data, value_type),
    )
    if not is_borrowed:
        summed = matrix.copy()  # The caller's matrix must not change.
        summed.sum_duplicates()
        _borrow_sparse_values(summed, expression)
