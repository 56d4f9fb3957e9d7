"""Expression with known TF activities, for the benchmark and the tests of `activity`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class SimulatedActivities:
    expression: pd.DataFrame
    prior: pd.DataFrame
    activities: pd.DataFrame
    strengths: pd.DataFrame

    def save(self, directory: Path) -> list[object]:
        """Writes the inputs, and returns the options that name them."""
        self.expression.to_csv(directory / "expression.tsv", sep="\t", float_format="%.6g")
        self.prior.to_csv(directory / "prior.tsv", sep="\t", index=False)
        return ["-e", directory / "expression.tsv", "-p", directory / "prior.tsv"]

    def compute_recovery(self, estimated: pd.DataFrame) -> float:
        """The mean correlation of a TF with its true activity; for one sample, across the TFs."""
        return float(
            estimated.corrwith(self.activities, axis=0 if estimated.shape[1] == 1 else 1).mean()
        )


def simulate_activities(
    seed: int,
    pattern: str = "independent",
    sample_count: int = 60,
    *,
    gene_count: int = 1000,
    tf_count: int = 50,
    true_fraction: float = 0.7,
    noise: float = 1.0,
    signed: bool = True,
) -> SimulatedActivities:
    """Each gene has two TFs on average. Odd and even samples are the two groups."""
    rng = np.random.default_rng(seed)

    def draw_signs() -> np.ndarray:
        return rng.choice([1, -1 if signed else 1], (gene_count, tf_count), p=[0.7, 0.3])

    is_edge = rng.random((gene_count, tf_count)) < 2 / tf_count
    strengths = is_edge * draw_signs() * rng.uniform(0.5, 1.5, (gene_count, tf_count))
    activities = rng.normal(size=(tf_count, sample_count))
    columns = np.arange(sample_count)
    if pattern == "correlated":
        shared_factors = rng.normal(size=(tf_count, 3)) @ rng.normal(size=(3, sample_count))
        activities = 0.5 * activities + shared_factors / np.sqrt(3)
    elif pattern == "grouped":
        activities = 0.3 * activities + rng.normal(size=(tf_count, 2))[:, columns % 2]
    elif pattern == "five differ":
        activities *= 0.5
        activities[:5] += 1.5 * (columns % 2)
    elif pattern == "screen":
        activities *= 0.3
        activities[columns % tf_count, columns] -= 3

    is_false_edge = ~is_edge & (
        rng.random((gene_count, tf_count)) < (1 - true_fraction) * 2 / tf_count
    )
    prior_signs = (
        np.sign(strengths) * (rng.random((gene_count, tf_count)) < true_fraction)
        + is_false_edge * draw_signs()
    )
    gene_names = pd.Index([f"g{index:04}" for index in range(gene_count)], name="gene")
    tf_names = pd.Index([f"TF{index:02}" for index in range(tf_count)])
    sample_names = [f"s{index:03}" for index in columns]
    rows, sources = np.nonzero(prior_signs)
    prior = pd.DataFrame({"source": tf_names[sources], "target": gene_names[rows]})
    if signed:
        prior["weight"] = prior_signs[rows, sources].astype(int)
    values = strengths @ activities + noise * rng.normal(size=(gene_count, sample_count))
    return SimulatedActivities(
        pd.DataFrame(values, gene_names, sample_names),
        prior,
        pd.DataFrame(activities, tf_names, sample_names),
        pd.DataFrame(strengths, gene_names, tf_names),
    )
