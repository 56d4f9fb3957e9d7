"""The page's section on simulated data."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import pandas as pd
from scipy.stats import ttest_rel

from bench.reproduce import simulated_runs as runs
from bench.reproduce.config import ReproductionConfig
from bench.reproduce.rendering import format_claim, format_paragraph, format_table, write_plot

CELL_COLUMNS = ["noise", "true share"]
SIGNIFICANCE_LEVEL = 0.05
MIN_CLEAR_GAIN = 0.02
MIN_MODULE_SCORE = 0.8


def compute_paired_p_values(scores: pd.DataFrame) -> pd.Series:
    """One-sided paired t-tests of NetREX against each baseline, over one cell's data sets."""
    baselines = ("prior", *runs.VARIANTS[1:])
    tests = (
        ttest_rel(scores.NetREX, scores[baseline], alternative="greater") for baseline in baselines
    )
    p_values = pd.Series(
        [test.pvalue for test in tests], [f"p, {baseline}" for baseline in baselines]
    )
    return p_values.fillna(1)  # Equal scores leave the test undefined.


def explain_missing_gain(config: ReproductionConfig) -> str:
    alternatives = (
        config.load_or_measure("remedies", partial(runs.measure_alternative_settings, config))
        .groupby("alternative")
        .f
    )
    found = ", and ".join(f"{f:.3f} for {name}" for name, f in alternatives.mean().items())
    return f"""
        with 100 TFs and 60 samples, exact updates can fit even a mostly wrong prior, and
        the paper's ridges are too weak to prevent it. Stronger ridges or PALM's small steps gain
        more. At {runs.WEAK_PRIOR_CELL}, F is {found}."""


def describe_failing_cells(holds: pd.Series) -> str:
    failures = ", ".join(
        f"({noise:g}, {true_fraction:g})" for noise, true_fraction in holds.index[~holds]
    )
    if not failures:
        return f"it holds in all {len(holds)} cells."
    return f"""it fails in {(~holds).sum()} of {len(holds)} cells, given as (noise, true share):
        {failures}. It holds in the other {holds.sum()}."""


def render_random_networks(config: ReproductionConfig) -> Iterator[str]:
    scale = config.scale
    cells = product(scale.noises, scale.true_fractions)
    rows = pd.concat([runs.load_cell(config, *cell) for cell in cells])
    scores = rows.pivot_table(index=[*CELL_COLUMNS, "seed"], columns="variant", values="f")
    scores = scores[list(runs.VARIANTS)]
    scores.insert(0, "prior", scores.index.get_level_values("true share"))
    means = scores.groupby(CELL_COLUMNS).mean()
    tests = scores.groupby(CELL_COLUMNS).apply(compute_paired_p_values)
    stages = (
        "For l1, prices are searched first and ridges next." if scale.is_l1_search_staged else ""
    )
    yield "## Random networks\n"
    yield format_paragraph(f"""
        The [random design](methods/simulate.md#designs), fitted once, unscaled, in the price form
        with the **{config.solver} solver**. In each cell, NetREX and its l1 variant are tuned for F
        over {len(runs.make_grid(scale, "NetREX"))} points of the paper's grid on one data set, and
        the no-prior variant over {len(runs.make_grid(scale, "no prior"))}. {stages} F is the mean
        over {scale.test_set_count} new sets. Each p is a one-sided paired t-test that NetREX is
        better. The paper shows these results only as plots, so we test its claims in words.""")
    panels = {f"noise {noise:g}": subset.droplevel(0) for noise, subset in means.groupby("noise")}
    yield write_plot(config, "random-networks", panels, "F")
    yield format_table(means.join(tests.map("{:.1g}".format)))

    true_fraction = means.index.get_level_values("true share")
    gains = (means.NetREX - means.prior > MIN_CLEAR_GAIN)[true_fraction >= 0.3]
    yield format_claim(
        "NetREX clearly improves on the prior from a true share of 0.3, and barely below that.",
        gains.all(),
        f"as a gain in F of more than {MIN_CLEAR_GAIN}, {describe_failing_cells(gains)}",
        explain_missing_gain(config),
    )
    wins = tests["p, no prior"][true_fraction > 0.1] < SIGNIFICANCE_LEVEL
    gap = (means.NetREX - means["no prior"])[wins.index[~wins]].abs().max()
    yield format_claim(
        "it beats the no-prior variant above 0.1.",
        wins.all(),
        describe_failing_cells(wins),
        f"""these are ties, within {gap:.3f}. Both variants start from the prior. At low noise the
        fit then decides each edge, and a discount on the prior's edges adds nothing.""",
    )
    wins = tests["p, l1"] < SIGNIFICANCE_LEVEL
    low_noise_wins = wins[means.index.get_level_values("noise") <= 0.5]
    yield format_claim(
        "it beats the l1 variant, except in some cells of high noise.",
        low_noise_wins.all(),
        describe_failing_cells(wins),
        """where neither variant learns the network, F rewards a long list, and l1 gives one.
        Listing every pair scores 0.18, which is more than a prior with a true share of 0.1.""",
    )


def render_sensitivity(config: ReproductionConfig) -> Iterator[str]:
    rows = config.load_or_measure("sensitivity", partial(runs.measure_sensitivity, config))
    scores = rows.pivot_table(index="value", columns="parameter", values="f")
    yield "## Sensitivity\n"
    yield format_paragraph("""
        One parameter at a time, at noise 0.2 and true share 0.8, with the others as tuned. Since
        `change_price` may not exceed `edge_price`, the one of them that is not varied gives
        way.""")
    yield write_plot(config, "sensitivity", {"noise 0.2, true share 0.8": scores}, "F", log_x=True)
    largest = scores.iloc[-1][["edge_price", "activity_ridge", "strength_ridge"]]
    yield format_claim(
        "a very large eta, mu or xi empties the network.",
        (largest == 0).all(),
        "at 10,000, F is "
        + ", ".join(f"{f:.3f} for `{name}`" for name, f in largest.items())
        + ".",
    )


def render_rewired_module(config: ReproductionConfig) -> Iterator[str]:
    rows = config.load_or_measure("module", partial(runs.measure_module_recovery, config))
    means = rows.groupby(["noise", "share moved"]).mean()
    yield "## The rewired module\n"
    yield format_paragraph(f"""
        Recall and precision over all pairs of a TF and a module gene, as means of
        {len(rows) // len(means)} data sets. The settings are those tuned for a true share of 0.8
        at the same noise.""")
    panels = {name: means[name].unstack("noise").add_prefix("noise ") for name in means.columns}
    yield write_plot(config, "module", panels, "Score")
    moved = means.xs(1.0, level="share moved")
    failures = moved.index[(moved <= MIN_MODULE_SCORE).any(axis=1)]
    failing_noises = ", ".join(f"noise {noise:g}" for noise in failures) or "no noise level"
    yield format_claim(
        "the module comes back even when all its edges are moved.",
        failures.empty,
        "with all moved, recall / precision is "
        + ", ".join(f"{r:.2f} / {p:.2f} at noise {noise:g}" for noise, r, p in moved.itertuples())
        + f". It fails, with a score of {MIN_MODULE_SCORE} or less, at {failing_noises}.",
        """at noise 1, an edge carries only a third of the noise's variance, and false TFs
        compete with true ones. A lower price then buys recall only with precision.""",
    )
