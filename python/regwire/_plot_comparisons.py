"""Figures of `compare`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.lines import Line2D

from regwire import _core
from regwire._errors import UsageError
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
    get_row_axes,
    validate_count,
    validate_name,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from regwire._result import Result

# A dot's area grows linearly with -log10 of its adjusted p-value, up to this.
_MAX_DOT_SCORE = 6
_MIN_P_VALUE = 1e-300
_LABELS = {
    "score": "Marker score",
    "target_score": "Targets (z)",
    "mrna_score": "Own mRNA (z)",
    "effect": "Effect",
    "mrna_effect": "Effect on its mRNA",
}


def differences(
    result: Result,
    contrast: str | None = None,
    count: int = 20,
    *,
    stratum: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The TFs of a contrast with the smallest p-values, with intervals; grey if not significant.

    `contrast`, and `stratum` for a comparison with `by`, default to those of the first row.
    """
    validate_count("count", count)
    rows, title = _select_rows(result, "tf_differences", contrast=contrast, stratum=stratum)
    rows = rows.dropna(subset="p_value").nsmallest(count, "p_value")
    rows = rows.sort_values("effect", ascending=False)
    colors = _get_direction_colors(result, rows)
    ax = get_row_axes(ax, rows["tf"])
    row_indices = np.arange(len(rows))
    ax.axvline(0, color="black", linewidth=0.8)
    ax.hlines(row_indices, rows["low"], rows["high"], colors=colors)
    ax.scatter(rows["effect"], row_indices, s=22, color=colors)
    ax.set_xlabel(f"Effect: {title}")
    return ax


def volcano(
    result: Result,
    contrast: str | None = None,
    count: int = 10,
    *,
    stratum: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Effect against -log10 p for each TF. Up to `count` significant TFs are labelled.

    A label that would cover another is omitted. `contrast` and `stratum` are as in `differences`.
    """
    rows, title = _select_rows(result, "tf_differences", contrast=contrast, stratum=stratum)
    rows = rows.dropna(subset=["effect", "p_value"]).sort_values("p_value", kind="stable")
    rows = rows.assign(height=-np.log10(rows["p_value"].clip(lower=_MIN_P_VALUE)))
    ax = get_axes(ax, height=4.2)
    ax.scatter(rows["effect"], rows["height"], s=12, color=_get_direction_colors(result, rows))
    limit = 1.25 * rows["effect"].abs().max()
    if limit > 0:
        ax.set_xlim(-limit, limit)
    ax.set(xlabel=f"Effect: {title}", ylabel="\N{MINUS SIGN}log10 p")
    boxes: list[Any] = []
    for _, row in rows[_is_significant(result, rows)].head(count).iterrows():
        label = ax.annotate(
            escape_label(row["tf"]),
            (row["effect"], row["height"]),
            xytext=(4 if row["effect"] > 0 else -4, 0),
            textcoords="offset points",
            ha="left" if row["effect"] > 0 else "right",
            va="center",
            fontsize="small",
        )
        box = label.get_window_extent()
        if box.count_overlaps(boxes):
            label.remove()
        else:
            boxes.append(box)
    return ax


def ranks(
    result: Result,
    group: str | None = None,
    count: int = 20,
    *,
    stratum: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The scores of the best `count` marker TFs of `group`, by rank; needs `reference="rest"`."""
    validate_count("count", count)
    rows, title = _select_rows(result, "markers", group=group, stratum=stratum)
    rows = rows.dropna(subset="score").nsmallest(count, "rank")
    ax = get_axes(ax, width=1.5 + 0.2 * max(len(rows), 10))
    ax.scatter(rows["rank"], rows["score"], s=14, color=COLORS["primary"])
    for tf, rank, score in zip(rows["tf"], rows["rank"], rows["score"], strict=True):
        ax.annotate(
            escape_label(tf),
            (rank, score),
            xytext=(0, 5),
            textcoords="offset points",
            rotation=90,
            ha="center",
            va="bottom",
            fontsize="small",
        )
    ax.margins(y=0.3)
    ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    ax.set(xlabel=f"Rank in {title}", ylabel=_LABELS["score"])
    return ax


def dotplot(
    result: Result,
    tfs: int | Sequence[str] = 5,
    *,
    color: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """TFs by groups, contrasts or strata. A dot's area shows its p-value; a rim, significance.

    `tfs` names the TFs, or says how many of the best to take from each row. `color` is a column
    of the tests, such as "target_score" or "mrna_score"; by default the marker score or the effect.
    """
    count = tfs if isinstance(tfs, int) else 1
    validate_count("tfs", count)
    selection = _core.select_dot_plot(result._handle, count)
    if selection is None:
        raise UsageError(f"this result of {result.command} has no tests; pass one of `compare`")
    table = get_frame(result, selection.table_name).assign(row_index=selection.row_conditions)
    color = color or ("score" if "score" in table else "effect")
    validate_name(color, table.select_dtypes("number").columns, "numeric column of the tests")
    all_tfs = pd.Index(table["tf"].unique())
    names = all_tfs[
        find_tf_indices(selection.tfs if isinstance(tfs, int) else tfs, all_tfs)
    ].unique()
    dots = table[table["tf"].isin(names)].dropna(subset=color)
    conditions = selection.conditions

    ax = get_axes(ax, width=4 + 0.25 * len(names), height=2.4 + 0.27 * len(conditions))
    limit = dots[color].abs().max() or 1
    collection = ax.scatter(
        names.get_indexer(pd.Index(dots["tf"])),
        dots["row_index"],
        s=_get_dot_areas(dots["adjusted_p_value"]),
        c=dots[color],
        cmap=DIVERGING_COLORMAP,
        vmin=-limit,
        vmax=limit,
        edgecolors="black",
        linewidths=list(np.where(_is_significant(result, dots), 1, 0.15)),
    )
    ax.set_xticks(range(len(names)), escape_labels(names), rotation=90)
    ax.set_yticks(range(len(conditions)), escape_labels(conditions))
    ax.set(xlim=(-0.7, len(names) - 0.3), ylim=(len(conditions) - 0.3, -0.7))
    ax.figure.colorbar(collection, ax=ax, label=_LABELS.get(color, color), pad=0.02)
    p_values = pd.Series([1, 0.01, 10.0**-_MAX_DOT_SCORE])
    handles = [
        Line2D(
            [], [], ls="", marker="o", ms=area**0.5, color=COLORS["neutral"], label=f"{p_value:g}"
        )
        for p_value, area in zip(p_values, _get_dot_areas(p_values), strict=True)
    ]
    ax.legend(
        handles=handles,
        title="Adjusted p",
        ncols=3,
        frameon=False,
        loc="lower left",
        bbox_to_anchor=(0, 1),
    )
    return ax


def trends(
    result: Result,
    tfs: int | Sequence[str] = 6,
    *,
    stratum: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The fitted curves of `compare` with `trend`; dashed if not significant.

    `tfs` names the TFs, or says how many of those with the smallest p-values to show. A single
    TF is drawn with its samples.
    """
    rows, title = _select_rows(result, "tf_trends", stratum=stratum)
    curves, _ = _select_rows(result, "trend_curves", stratum=rows.iloc[0].get("stratum"))
    if isinstance(tfs, int):
        validate_count("tfs", tfs)
        rows = rows.dropna(subset="p_value").nsmallest(tfs, "p_value")
    else:
        rows = rows.iloc[find_tf_indices(tfs, pd.Index(rows["tf"]))]
    settings = result.record["settings"]

    ax = get_axes(ax, width=6)
    if len(rows) == 1:
        samples = get_frame(result, "samples").set_index("sample")
        if "stratum" in rows:
            samples = samples[samples[settings["by"]].astype(str) == rows["stratum"].iloc[0]]
        values = pd.to_numeric(samples[settings["trend"]], errors="coerce")
        activity = result.activities.loc[samples.index, rows["tf"].iloc[0]]
        ax.scatter(values, activity, s=10, color=COLORS["neutral"])
    significance = _is_significant(result, rows)
    for index, (tf, is_significant) in enumerate(zip(rows["tf"], significance, strict=True)):
        curve = curves[curves["tf"] == tf]
        style = {"color": get_group_style(index)["color"], "ls": "-" if is_significant else "--"}
        ax.plot(curve["value"], curve["activity"], label=escape_label(tf), **style)
    ax.set(xlabel=escape_label(settings["trend"]), ylabel="Activity", title=title)
    add_side_legend(ax)
    return ax


def _select_rows(result: Result, name: str, **values: str | None) -> tuple[pd.DataFrame, str]:
    """Filters the table `name` by `values`, and returns the rows with an escaped title.

    A value of None stands for that of the first remaining row.
    """
    rows = get_frame(
        result, name, *(column for column, value in values.items() if value is not None)
    )
    if rows.empty:
        raise UsageError(f"this result of {result.command} has no rows in its {name}")
    labels = []
    for column, value in values.items():
        if column in rows:
            label = rows[column].iloc[0] if value is None else str(value)
            rows = rows[rows[column] == validate_name(label, rows[column], column)]
            labels.append(label)
    return rows, escape_label(" in ".join(labels))


def _is_significant(result: Result, rows: pd.DataFrame) -> pd.Series:
    return rows["adjusted_p_value"] <= _core.get_significance_level(result._handle)


def _get_direction_colors(result: Result, rows: pd.DataFrame) -> list[str]:
    directions = np.where(rows["effect"] > 0, COLORS["up"], COLORS["down"])
    return list(np.where(_is_significant(result, rows), directions, COLORS["neutral"]))


def _get_dot_areas(p_values: pd.Series) -> NDArray[np.float64]:
    """In square points."""
    scores = -np.log10(p_values.fillna(1).clip(lower=10.0**-_MAX_DOT_SCORE).to_numpy(np.float64))
    return np.asarray(12 + 150 * scores / _MAX_DOT_SCORE)
