"""The HTML representation of a result in a notebook. It has no scripts and inherits its colours."""

from __future__ import annotations

import re
from html import escape
from typing import TYPE_CHECKING, Any

from regwire import _core

if TYPE_CHECKING:
    from regwire._result import Result

_PREVIEW_ROW_COUNT = 5
_PREVIEW_TABLES = (
    "markers",
    "tf_differences",
    "tf_trends",
    "screen",
    "forecasts",
    "edges",
    "misfit",
)
_EDGE_STATUSES = ("removed", "kept", "added")


def render_summary_html(result: Result) -> str:
    title = f"regwire {result.command}" + (f": {result.group}" if result.group else "")
    blocks = [
        f"<p><strong>{escape(title)}</strong></p>",
        f'<p style="white-space: pre-line">{_render_message(result.summary)}</p>',
        *map(_render_conclusion, result.record.get("conclusions", {}).values()),
    ]
    if edge_counts := _core.count_edges(result._handle):
        blocks.append(_render_edge_counts(edge_counts))
    if result.warnings:
        blocks.append(f"<p><strong>Warnings</strong></p>{_render_list(result.warnings)}")
    tables = result.tables
    if table_name := next((name for name in _PREVIEW_TABLES if name in tables), None):
        rows = tables[table_name].head(_PREVIEW_ROW_COUNT)
        blocks.append(f"<p>The first rows of <code>.{table_name}</code>:</p>")
        blocks.append(rows.to_html(index=False, border=0, float_format="{:.3g}".format))
    blocks.append(_render_contents(result))
    if result.notes:
        notes = _render_list(result.notes)
        blocks.append(f"<details><summary>How the input was read</summary>{notes}</details>")
    return f"<div>{''.join(blocks)}</div>"


def _render_message(message: str) -> str:
    """Escapes `message`, and renders its spans in backticks as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(message))


def _render_conclusion(conclusion: dict[str, Any]) -> str:
    tfs = f"{', '.join(conclusion['tfs'])}. " if "tfs" in conclusion else ""
    text = escape(tfs) + _render_message(conclusion["text"])
    return f"<p><strong>{escape(conclusion['title'])}.</strong> {text}</p>"


def _render_list(messages: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{_render_message(message)}</li>' for message in messages)}</ul>"


def _render_edge_counts(counts: dict[str, int]) -> str:
    colors = _core.Palette().colors
    bars = "".join(
        f'<span style="flex: {counts[status]}; background: {colors[status]}"></span>'
        for status in _EDGE_STATUSES
    )
    legend = " &ensp; ".join(
        f'<span style="color: {colors[status]}">■</span> {counts[status]:,} {status}'
        for status in _EDGE_STATUSES
    )
    return f'<div style="display: flex; height: 14px; max-width: 480px">{bars}</div><p>{legend}</p>'


def _render_contents(result: Result) -> str:
    frames = {**result.tables, **result.matrices}
    entries = [
        f"<code>.{escape(name)}</code> ({len(frame):,} &times; {frame.shape[1]:,})"
        for name, frame in frames.items()
    ]
    entries += [f"<code>.groups[{escape(repr(label))}]</code>" for label in result.groups]
    return f"<p>{', '.join(entries)}</p>"
