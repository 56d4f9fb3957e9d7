"""What the figures of regwire.pl share: colours, axes, labels and argument checks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap

from regwire import _core
from regwire._errors import UsageError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from regwire._result import Result

PALETTE = _core.Palette()
COLORS = PALETTE.colors
DIVERGING_COLORMAP = LinearSegmentedColormap.from_list("regwire_diverging", PALETTE.diverging)
_GROUP_MARKERS = "os^D"


def get_frame(result: Result, name: str, *columns: str) -> pd.DataFrame:
    try:
        frame: pd.DataFrame = getattr(result, name)
    except AttributeError as error:
        raise UsageError(str(error)) from None
    for column in columns:
        if column not in frame:
            raise UsageError(f"this result of {result.command} has no {column} in its {name}")
    return frame


def validate_name(name: str, names: Iterable[str], kind: str) -> str:
    """Returns `name`; raises UsageError unless it is in `names`."""
    valid_names = list(dict.fromkeys(names))
    if name not in valid_names:
        examples = ", ".join(valid_names[:8])
        raise UsageError(f"there is no {kind} named {name!r}; some are: {examples}")
    return name


def find_tf_indices(tfs: Sequence[str], all_tfs: pd.Index) -> list[int]:
    names = [tfs] if isinstance(tfs, str) else tfs
    return [list(all_tfs).index(validate_name(tf, all_tfs, "TF")) for tf in names]


def get_groups(result: Result, column: str) -> pd.Series:
    """Each sample's group, by name; missing for a sample that has none."""
    samples = get_frame(result, "samples").set_index("sample")
    groups = samples[validate_name(column, samples.columns, "column of samples")]
    return groups.mask(groups.isin(["", "NA"]))


def get_group_style(index: int) -> dict[str, Any]:
    """The colour and marker of group `index`. The marker changes when the colours repeat."""
    cycle, color_index = divmod(index, len(PALETTE.groups))
    marker = _GROUP_MARKERS[cycle % len(_GROUP_MARKERS)]
    return {"color": PALETTE.groups[color_index], "marker": marker}


def escape_label(name: object) -> str:
    """Escapes dollar signs, which matplotlib would parse as mathtext."""
    return str(name).replace("$", r"\$")


def escape_labels(names: Iterable[object]) -> list[str]:
    return [escape_label(name) for name in names]


def get_axes(ax: Axes | None, width: float = 5, height: float = 3.6) -> Axes:
    if ax is None:
        ax = plt.figure(figsize=(width, height), layout="constrained").add_subplot()
        ax.spines[["top", "right"]].set_visible(False)
    return ax


def get_row_axes(ax: Axes | None, names: pd.Series) -> Axes:
    ax = get_axes(ax, height=1 + 0.2 * len(names))
    ax.set_yticks(range(len(names)), escape_labels(names))
    ax.set_ylim(len(names) - 0.4, -0.6)
    return ax


def validate_count(name: str, count: int) -> None:
    if count < 1:
        raise UsageError(f"`{name}` ({count}) must be at least 1")


def add_side_legend(ax: Axes, **options: Any) -> None:
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), **options)
