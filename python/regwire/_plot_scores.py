"""Figures of `evaluate` and `priorboost`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from regwire._plot_support import (
    COLORS,
    add_side_legend,
    get_axes,
    get_frame,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from regwire._result import Result


def curve(result: Result, *, roc: bool = False, ax: Axes | None = None) -> Axes:
    """The precision-recall curve of `evaluate`, or its ROC curve, beside the prior and chance."""
    x, y = ("false_positive_rate", "recall") if roc else ("recall", "precision")
    points = get_frame(result, "curve", x, y)
    ax = get_axes(ax)
    ax.plot(points[x], points[y], color=COLORS["primary"], label="Network")
    if (prior := result.tables.get("prior_curve")) is not None:
        ax.plot(prior[x], prior[y], color=COLORS["secondary"], label="Prior")
    baseline = [0, 1] if roc else [result.record["chance"]] * 2
    ax.plot([0, 1], baseline, color=COLORS["neutral"], linestyle="--", label="Chance")
    ax.set(xlabel="False-positive rate" if roc else "Recall", ylabel=y.title())
    ax.set(xlim=(0, 1), ylim=(0, 1.02))
    add_side_legend(ax)
    return ax


def misfit(result: Result, *, ax: Axes | None = None) -> Axes:
    """The misfit of `priorboost`'s two networks at equal numbers of edges; lower is better."""
    table = get_frame(result, "misfit")
    ax = get_axes(ax)
    for name, color in (("network", COLORS["primary"]), ("baseline", COLORS["secondary"])):
        ax.plot(table["edges"], table[name], "o-", markersize=4, color=color, label=name.title())
    ax.set(xlabel="Edges", ylabel="Misfit")
    ax.legend(frameon=False)
    return ax
