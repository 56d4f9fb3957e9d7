"""Markdown formatting and SVG plots."""

import textwrap
from collections.abc import Mapping
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from bench.harness import format_markdown_table
from bench.reproduce.config import ReproductionConfig

MARKERS = "os^Dv<>"


def format_paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 100, break_on_hyphens=False) + "\n"


def format_table(frame: pd.DataFrame) -> str:
    """Formats `frame` as Markdown, with its index as the leading columns."""
    labels = frame.index.to_frame(index=False).map(lambda x: x if isinstance(x, str) else f"{x:g}")
    cells = pd.concat([labels, frame.reset_index(drop=True)], axis=1)
    return format_markdown_table(list(cells.columns), cells.astype(object).to_numpy().tolist())


def format_claim(published: str, holds: Any, evidence: str, explanation: str = "") -> str:
    status = "Holds" if holds else "Falls short"
    text = format_paragraph(f"**Published:** {published} **{status}:** {evidence}")
    return (
        text
        if holds or not explanation
        else f"{text}\n{format_paragraph(f'**Why:** {explanation.strip()}')}"
    )


def write_plot(
    config: ReproductionConfig,
    name: str,
    panels: Mapping[str, pd.DataFrame],
    y_label: str,
    log_x: bool = False,
) -> str:
    """Writes one panel per table and one line per column. Returns the Markdown image link."""
    figure = Figure(figsize=(1.6 + 2.4 * len(panels), 2.7), layout="constrained")
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axis, (title, lines) in zip(axes, panels.items(), strict=True):
        for column, marker in zip(lines.columns, MARKERS, strict=False):
            style = "--" if "published" in str(column) else "-"
            axis.plot(lines[column], linestyle=style, marker=marker, markersize=3, label=column)
        axis.set(xlabel=lines.index.name, xscale="log" if log_x else "linear")
        axis.set_title(title, fontsize="medium")
        axis.spines[["top", "right"]].set_visible(False)
    axes[0].set_ylabel(y_label)
    axes[-1].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    path = config.docs_directory / "figures" / f"{name}.svg"
    path.parent.mkdir(parents=True, exist_ok=True)
    # Unoutlined text keeps the file small; a fixed salt makes the element IDs reproducible.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": name}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
    return f"![{y_label}: {', '.join(panels)}](figures/{name}.svg)\n"
