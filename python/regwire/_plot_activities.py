"""Figures of TF activities."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from regwire import _core
from regwire._plot_support import (
    COLORS,
    DIVERGING_COLORMAP,
    add_side_legend,
    escape_label,
    escape_labels,
    find_tf_indices,
    get_axes,
    get_frame,
    get_group_style,
    get_groups,
    validate_name,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from regwire._result import Result

_MAX_COLUMN_LABEL_COUNT = 60


def activities(
    result: Result,
    tfs: int | Sequence[str] = 30,
    *,
    groupby: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A clustered heat map of activities, as z-scores if there are more than two samples.

    `tfs` names the TFs, or says how many to show: those that vary most, with `groupby` those
    that differ most between groups, and after `compare` those that rank first in its tests.
    `groupby` is a column of the table of samples, and makes the columns group means. Without it,
    at most 500 evenly spaced samples are drawn.
    """
    values = get_frame(result, "activities")
    if groupby is not None:
        get_groups(result, groupby)  # Raises UsageError, which lists the valid columns.
    selection = tfs if isinstance(tfs, int) else find_tf_indices(tfs, values.columns)
    heatmap = _core.make_heatmap(result._handle, selection, groupby)
    cells = np.reshape(heatmap.row_major_values, (len(heatmap.rows), -1))
    row_count, column_count = cells.shape

    ax = get_axes(ax, width=min(9, 3 + 0.4 * column_count), height=2 + 0.19 * row_count)
    limit = heatmap.color_limit
    image = ax.imshow(
        cells,
        cmap=DIVERGING_COLORMAP,
        vmin=-limit,
        vmax=limit,
        aspect="auto",
        interpolation="none",
    )
    ax.figure.colorbar(image, ax=ax, shrink=0.5, label=heatmap.value_label)
    ax.set_yticks(range(row_count), escape_labels(heatmap.rows))
    column_labels = heatmap.columns if column_count <= _MAX_COLUMN_LABEL_COUNT else []
    ax.set_xticks(range(len(column_labels)), escape_labels(column_labels), rotation=90)
    subset_prefix = f"{column_count} of " if column_count < len(values) else ""
    ax.set_xlabel(escape_label(groupby or f"{subset_prefix}{len(values):,} samples"))
    return ax


def activity(
    result: Result, tf: str, *, groupby: str | None = None, ax: Axes | None = None
) -> Axes:
    """One TF's activity against its own mRNA; across the samples if that was not measured."""
    values = get_frame(result, "activities")
    y = values[validate_name(tf, values.columns, "TF")]
    mrna = result.matrices.get("tf_expression")
    if mrna is not None and tf in mrna:
        x, x_title = mrna[tf], f"{tf} mRNA"
    else:
        x, x_title = pd.Series(range(1, len(y) + 1), index=y.index), "Sample"
    points = pd.DataFrame({"x": x, "y": y}).dropna()

    ax = get_axes(ax)
    if groupby is None:
        ax.scatter(points["x"], points["y"], s=14, color=COLORS["primary"])
    else:
        groups = points.groupby(get_groups(result, groupby), sort=False)
        for index, (group, members) in enumerate(groups):
            style = get_group_style(index)
            ax.scatter(members["x"], members["y"], s=14, label=escape_label(group), **style)
        add_side_legend(ax, title=escape_label(groupby))
    ax.set(xlabel=escape_label(x_title), ylabel=escape_label(f"{tf} activity"))
    return ax
