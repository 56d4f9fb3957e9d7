"""The report's main figures, drawn with matplotlib.

Each function takes a result, draws on `ax` or on a new figure, and returns the axes.
"""

from importlib.util import find_spec

if find_spec("matplotlib") is None:
    raise ImportError("regwire.pl needs matplotlib: install regwire[plot]")

from regwire._plot_activities import activities, activity
from regwire._plot_comparisons import differences, dotplot, ranks, trends, volcano
from regwire._plot_networks import (
    motif,
    network,
    prior_support,
    probabilities,
    regulons,
    targets,
)
from regwire._plot_predictions import predicted_changes, shifts
from regwire._plot_scores import curve, misfit

__all__ = [
    "activities",
    "activity",
    "curve",
    "differences",
    "dotplot",
    "misfit",
    "motif",
    "network",
    "predicted_changes",
    "prior_support",
    "probabilities",
    "ranks",
    "regulons",
    "shifts",
    "targets",
    "trends",
    "volcano",
]
