"""Figures of a network."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, PathPatch
from matplotlib.textpath import TextPath
from matplotlib.transforms import Bbox, BboxTransform

from regwire import _core
from regwire._errors import UsageError
from regwire._plot_support import (
    COLORS,
    add_side_legend,
    escape_label,
    get_axes,
    get_frame,
    get_row_axes,
    validate_count,
    validate_name,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from regwire._result import Result

_ARROW_STYLES = {1: "-|>", 0: "-", -1: "|-|,widthA=0,widthB=0.35"}


def regulons(result: Result, count: int = 15, *, ax: Axes | None = None) -> Axes:
    """The TFs with the most targets, split into those kept from the prior and those added."""
    table = get_frame(result, "regulators")
    rows = table.assign(targets=table["kept"] + table["added"]).nlargest(count, "targets")
    ax = get_row_axes(ax, rows["tf"])
    row_indices = np.arange(len(rows))
    ax.barh(row_indices, rows["kept"], color=COLORS["kept"], label="Kept")
    ax.barh(row_indices, rows["added"], left=rows["kept"], color=COLORS["added"], label="Added")
    ax.set_xlabel("Targets")
    ax.legend(frameon=False)
    return ax


def targets(result: Result, tf: str, count: int = 25, *, ax: Axes | None = None) -> Axes:
    """The weights of a TF's best targets, best first, coloured by status."""
    edges = get_frame(result, "edges", "weight", "status")
    rows = edges[edges["source"] == validate_name(tf, edges["source"], "TF with targets")].head(
        count
    )
    ax = get_row_axes(ax, rows["target"])
    for status in ("kept", "added"):
        row_indices = np.flatnonzero(rows["status"] == status)
        if len(row_indices):
            ax.barh(
                row_indices,
                rows["weight"].iloc[row_indices],
                color=COLORS[status],
                label=status.title(),
            )
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set_xlabel(escape_label(f"Weight of the edge from {tf}"))
    add_side_legend(ax)
    return ax


def probabilities(result: Result, *, ax: Axes | None = None) -> Axes:
    """The distribution of `infer`'s probabilities, over all pairs and the prior's edges."""
    if "probability_histogram" not in result.record:
        raise UsageError(f"this result of {result.command} has no probabilities")
    ax = get_axes(ax)
    for key, name, color in (
        ("probability_histogram", "All pairs", COLORS["neutral"]),
        ("prior_probability_histogram", "Prior edges", COLORS["primary"]),
    ):
        counts = result.record[key]
        ax.stairs(counts, np.linspace(0, 1, len(counts) + 1), fill=True, color=color, label=name)
    if (cutoff := result.record.get("probability_cutoff")) is not None:
        ax.axvline(cutoff, color="black", linestyle="--", linewidth=1, label="Cut-off")
    ax.set(xlabel="Probability", ylabel="Pairs", yscale="log", xlim=(0, 1))
    ax.legend(frameon=False)
    return ax


def prior_support(result: Result, *, ax: Axes | None = None) -> Axes:
    """The fraction of each TF's prior edges that the data support, against their number."""
    table = get_frame(result, "regulators", "prior_support")
    ax = get_axes(ax)
    ax.scatter(
        table["prior_targets"], table["prior_support"], s=14, color=COLORS["primary"], alpha=0.7
    )
    ax.axhline(result.record["prior_support"], color="black", linestyle="--", linewidth=1)
    ax.set(xlabel="Targets in the prior", ylabel="Prior support", xscale="log", ylim=(-0.03, 1.03))
    ax.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 3)))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter(ticker.NullFormatter())
    return ax


def motif(result: Result, tf: str, *, ax: Axes | None = None) -> Axes:
    """The sequence logo of a TF, from `prior` or from a run that used its output."""
    table = get_frame(result, "motifs")
    table = table.assign(bits=_core.compute_information_content(result._handle))
    rows = table[table["tf"] == validate_name(tf, table["tf"], "TF with a motif")]
    ax = get_axes(ax, width=1 + 0.3 * len(rows), height=2)
    for _, row in rows.iterrows():
        bottom = 0.0
        for height, base in sorted((row[base] * row["bits"], base) for base in "ACGT"):
            if height > 0:
                glyph = TextPath((0, 0), base)
                box = Bbox.from_bounds(row["position"] - 0.47, bottom, 0.94, height)
                path = glyph.transformed(BboxTransform(glyph.get_extents(), box))
                ax.add_patch(PathPatch(path, facecolor=COLORS[base], linewidth=0, label=base))
            bottom += height
    ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    ax.set(xlim=(0.5, len(rows) + 0.5), ylim=(0, 2), xlabel="Position", ylabel="Bits")
    ax.set_title(escape_label(f"{tf}: {rows['motif'].iloc[0]}"))
    return ax


def network(
    result: Result, tfs: int | Sequence[str] = 5, count: int = 10, *, ax: Axes | None = None
) -> Axes:
    """A graph of TFs, on an inner circle, with the best `count` targets of each on an outer one.

    `tfs` names the TFs, or says how many of the leading ones to show. An arrow is a positive
    weight, and a bar a negative one. Every edge between the drawn nodes is included.
    """
    validate_count("count", count)
    edges = get_frame(result, "edges").query("source != target")
    sources = _select_sources(result, edges, tfs)
    edges = edges[edges["source"].isin(sources)]
    top_edges = edges.groupby("source", sort=False).head(count)
    # A target is next to the first of its TFs, and after the targets that no other TF shares.
    source_indices = top_edges["source"].map({tf: index for index, tf in enumerate(sources)})
    keys = source_indices.groupby(top_edges["target"], sort=False).agg(["min", "max"])
    genes = [gene for gene in keys.sort_values(["min", "max"]).index if gene not in sources]
    gene_angles = dict(zip(genes, _make_spaced_angles(len(genes)), strict=True))
    tf_radius = 0.45 if len(sources) > 1 else 0
    tf_points = tf_radius * np.exp(1j * _make_spaced_angles(len(sources)))
    points = {gene: np.exp(1j * angle) for gene, angle in gene_angles.items()}
    points |= dict(zip(sources, tf_points, strict=True))

    ax = get_axes(ax, width=7, height=6)
    edges = edges[edges["target"].isin(list(points))]
    for _, edge in edges.iterrows():
        start, end = points[edge["source"]], points[edge["target"]]
        arrow = FancyArrowPatch(
            (start.real, start.imag),
            (end.real, end.imag),
            arrowstyle=_ARROW_STYLES[int(np.sign(np.nan_to_num(edge.get("weight", 0))))],
            color=COLORS[edge.get("status", "primary")],
            mutation_scale=10,
            shrinkB=16 if edge["target"] in sources else 3,
        )
        ax.add_patch(arrow)
    _label_nodes(ax, dict(zip(sources, tf_points, strict=True)), gene_angles)
    if "status" in edges:
        statuses = sorted(set(edges["status"]), reverse=True)
        handles = [Line2D([], [], color=COLORS[name], label=name.title()) for name in statuses]
        add_side_legend(ax, handles=handles)
    ax.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), aspect="equal")
    ax.set_axis_off()
    return ax


def _select_sources(result: Result, edges: pd.DataFrame, tfs: int | Sequence[str]) -> list[str]:
    sources = [tf for tf, _ in Counter(edges["source"]).most_common()]
    if isinstance(tfs, int):
        validate_count("tfs", tfs)
        key_tfs = result.record.get("conclusions", {}).get("tfs", {}).get("tfs", [])
        selected = list(dict.fromkeys([tf for tf in key_tfs if tf in sources] + sources))[:tfs]
    else:
        names = [tfs] if isinstance(tfs, str) else dict.fromkeys(tfs)
        selected = [validate_name(tf, sources, "TF with targets") for tf in names]
    if not selected:
        raise UsageError("there is no edge to draw: the network or `tfs` is empty")
    return selected


def _make_spaced_angles(count: int) -> NDArray[np.float64]:
    """Clockwise from the top, in radians."""
    return np.pi / 2 - 2 * np.pi * (np.arange(count, dtype=np.float64) + 0.5) / max(count, 1)


def _label_nodes(ax: Axes, tf_points: dict[str, complex], gene_angles: dict[str, float]) -> None:
    box = {"boxstyle": "round", "facecolor": "white"}
    for tf, point in tf_points.items():
        ax.text(
            point.real,
            point.imag,
            escape_label(tf),
            ha="center",
            va="center",
            weight="bold",
            bbox=box,
        )
    for gene, angle in gene_angles.items():
        is_left = np.cos(angle) < 0
        ax.text(
            1.02 * np.cos(angle),
            1.02 * np.sin(angle),
            escape_label(gene),
            rotation=np.degrees(angle) + 180 * is_left,
            rotation_mode="anchor",
            ha="right" if is_left else "left",
            va="center",
            fontsize="small",
        )
