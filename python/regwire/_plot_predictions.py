"""Figures of `perturb`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from regwire._errors import UsageError
from regwire._plot_support import (
    COLORS,
    add_side_legend,
    escape_label,
    get_axes,
    get_frame,
    get_group_style,
    get_row_axes,
    validate_count,
    validate_name,
)

if TYPE_CHECKING:
    from anndata import AnnData
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from regwire._result import Result

_GRID_SIZE = 20
# The regression behind an arrow needs this many cells to be stable.
_NEIGHBOR_COUNT = 150
_CELL_STYLE: dict[str, Any] = {"s": 6, "alpha": 0.5, "linewidths": 0}


def predicted_changes(
    result: Result, perturbation: str | None = None, count: int = 20, *, ax: Axes | None = None
) -> Axes:
    """The `count` genes with the largest predicted change; by default of the first perturbation."""
    validate_count("count", count)
    table = get_frame(result, "predicted_changes")
    name = validate_name(perturbation or table.index[0], table.index, "perturbation")
    changes = pd.Series(table.loc[name])
    changes = changes[changes.abs().nlargest(count).index].sort_values(ascending=False)
    ax = get_row_axes(ax, changes.index.to_series())
    colors = list(np.where(changes > 0, COLORS["up"], COLORS["down"]))
    ax.barh(np.arange(len(changes)), changes, color=colors)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set_xlabel(escape_label(f"Predicted change (log scale): {name}"))
    return ax


def shifts(
    result: Result,
    embedding: AnnData | pd.DataFrame,
    perturbation: str | None = None,
    *,
    basis: str = "X_umap",
    groupby: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Arrows on an embedding that show where a perturbation is predicted to move the cells.

    `embedding` is an AnnData object with `obsm[basis]`, or a DataFrame that is indexed by cell and
    starts with two coordinates. `groupby` is a column of its `obs`, or of the DataFrame, to colour
    by. The negative control, from a shuffled network, is drawn in red on the same scale.
    """
    table = get_frame(result, "cell_shifts")
    name = perturbation or table["perturbation"].iloc[0]
    validate_name(name, table["perturbation"], "perturbation")
    coordinates, annotations = _read_embedding(embedding, basis)
    cells = table[table["perturbation"] == name].set_index("sample")
    cells = cells[cells.index.isin(coordinates.index)]
    if len(cells) < 3:
        raise UsageError(
            f"`embedding` must name at least 3 cells of the result, but has {len(cells)}"
        )
    points = coordinates.loc[cells.index].to_numpy(np.float64)
    origins, neighborhoods, spacing = _make_grid(points)
    fields = [
        _compute_arrows(points, cells[f"{prefix}position"], cells[f"{prefix}shift"], neighborhoods)
        for prefix in ("shuffled_", "")
    ]
    max_length = max(np.linalg.norm(field, axis=1).max() for field in fields)

    ax = get_axes(ax, width=6.5, height=5)
    if groupby is None:
        ax.scatter(coordinates["x"], coordinates["y"], color=COLORS["neutral"], **_CELL_STYLE)
    else:
        labels = annotations[validate_name(groupby, annotations.columns, "column of `embedding`")]
        for index, (group, members) in enumerate(coordinates.groupby(labels, observed=True)):
            style = _CELL_STYLE | get_group_style(index)
            ax.scatter(members["x"], members["y"], label=escape_label(group), **style)
    styles = [(COLORS["up"], "Shuffled network"), ("black", "Predicted")]
    for field, (color, label) in zip(fields, styles, strict=True):
        scale = max_length / (1.5 * spacing) or 1
        ax.quiver(
            *origins.T,
            *field.T,
            color=color,
            label=label,
            angles="xy",
            scale_units="xy",
            scale=scale,
            width=0.003,
        )
    ax.set(title=escape_label(name), xticks=[], yticks=[], aspect="equal")
    add_side_legend(ax, markerscale=3)
    return ax


def _read_embedding(
    embedding: AnnData | pd.DataFrame, basis: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the coordinates `x` and `y` of each cell, and the cells' annotations."""
    annotations: Any
    if isinstance(embedding, pd.DataFrame):
        coordinates, annotations = embedding.select_dtypes("number").iloc[:, :2], embedding
    else:
        values = embedding.obsm[validate_name(basis, embedding.obsm, "entry of `obsm`")]
        coordinates = pd.DataFrame(np.asarray(values)[:, :2], index=embedding.obs_names)
        annotations = embedding.obs
    if coordinates.shape[1] < 2 or not coordinates.index.is_unique:
        raise UsageError(
            "`embedding` must have two numeric columns and a unique name for each cell"
        )
    return coordinates.set_axis(["x", "y"], axis=1).dropna(), annotations


def _make_grid(
    points: NDArray[np.float64],
) -> tuple[NDArray[np.float64], list[NDArray[np.intp]], float]:
    """Returns the centres of the occupied grid squares, the cells nearest each, and the spacing."""
    spacing = float(np.ptp(points, axis=0).max()) / _GRID_SIZE or 1
    origins = (np.unique(np.floor(points / spacing), axis=0) + 0.5) * spacing
    count = min(_NEIGHBOR_COUNT, len(points))
    neighborhoods = [
        np.argpartition(((points - origin) ** 2).sum(axis=1), count - 1)[:count].copy()
        for origin in origins
    ]
    return origins, neighborhoods, spacing


def _compute_arrows(
    points: NDArray[np.float64],
    projections: pd.Series,
    distances: pd.Series,
    neighborhoods: list[NDArray[np.intp]],
) -> NDArray[np.float64]:
    """Each arrow is the local mean of `distances` times the slope of `points` on `projections`."""
    arrows = np.zeros((len(neighborhoods), 2))
    for index, cells in enumerate(neighborhoods):
        centered = projections.iloc[cells].to_numpy(np.float64, copy=True)
        centered -= centered.mean()
        if centered.any():
            slope = centered @ points[cells] / (centered @ centered)
            arrows[index] = distances.iloc[cells].mean() * slope
    return arrows
