"""Simulated experiments whose groups do not differ in any TF's mean activity."""

import numpy as np
import pandas as pd

# The number of samples of each design.
NULL_DESIGNS = {"paired batches": 12, "unequal variances": 40, "unequal depth": 16}


def apply_null_design(
    design: str, expression: pd.DataFrame, prior: pd.DataFrame, seed: int
) -> pd.DataFrame:
    """Adds the design's nuisance to `expression` in place, and returns the table of samples."""
    sample_count, rng = expression.shape[1], np.random.default_rng(seed)
    indices = np.arange(sample_count)
    is_treated = indices < 6 if design == "unequal variances" else indices % 2 == 1
    samples = pd.DataFrame({"sample": expression.columns})
    samples["group"] = np.where(is_treated, "treated", "control")
    if design == "paired batches":
        samples["batch"] = indices // 2
        expression += rng.normal(size=(len(expression), sample_count))[:, indices // 2]
    elif design == "unequal variances":
        expression *= np.where(is_treated, 3, 1)
    else:
        # Curated priors favour highly expressed genes, whose logarithms depend least on depth.
        degrees = prior.target.value_counts().reindex(expression.index, fill_value=0)
        levels = degrees.to_numpy() + rng.normal(0, 2, len(expression))
        rates = 2 ** (levels[:, None] + rng.normal(0, 0.3, expression.shape))
        expression[:] = rng.poisson(rates / rates.sum(axis=0) * np.where(is_treated, 5e4, 1e6))
    return samples
