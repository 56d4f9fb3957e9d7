"""The page's section on E. coli."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from bench.reproduce import ecoli_runs, published
from bench.reproduce.config import ReproductionConfig
from bench.reproduce.ecoli_runs import EcoliExperiment
from bench.reproduce.rendering import format_claim, format_paragraph, format_table, write_plot

METHODS = ("prior", "genie3", "netrex", "infer")
MAX_GRAPH_EFFECT = 0.005  # Four times the largest published change of AUPR.


def format_true_fractions(levels: pd.Index) -> str:
    return f"a true share of {', '.join(levels)}" if len(levels) else "no share"


def format_areas(means: pd.DataFrame, method: str) -> pd.Series:
    return means["auroc"][method].map("{:.4f} / ".format) + means["aupr"][method].map(
        "{:.4f}".format
    )


def format_comparison(means: pd.DataFrame, levels: list[str], label: str) -> str:
    published_scores = partial(format_areas, published.ECOLI)
    columns = {
        "Prior, published": published_scores("prior"),
        "Prior": format_areas(means, "prior"),
        "MERLIN+P, published": published_scores("MERLIN+P"),
        "Inferelator, published": published_scores("Inferelator"),
        "NetREX, published": published_scores("NetREX"),
        "`netrex`": format_areas(means, "netrex"),
        "`infer`": format_areas(means, "infer"),
    }
    return format_table(pd.DataFrame(columns).loc[levels].rename_axis(label))


def render_introduction(ecoli: EcoliExperiment) -> Iterator[str]:
    samples, genes = ecoli.expression.shape
    scale = ecoli.config.scale
    yield "## E. coli\n"
    caveat = """**This is only part of the paper's expression** (4,511 genes, 805 samples). The
        priors' scores need no expression and must match the paper; all others are indicative."""
    yield format_paragraph(f"""
        The DREAM5 gold standard (Marbach et al. 2012), with {genes:,} genes in {samples} samples.
        {"" if ecoli.config.dream5_paths else caveat}""")
    yield format_paragraph(f"""
        Cells are AUROC / AUPR over the paper's universe (`--universe genes`), as means of
        {scale.repeat_count} random priors. As in the paper, `netrex` has 5 bootstraps and is tuned
        for AUPR against this same gold standard, on one further prior of the same quality (`keep`
        among {ecoli_runs.KEEPS} and `total` among {ecoli_runs.TOTALS}). `infer` is not tuned, and
        ranks its best {ecoli_runs.RANKED_EDGE_COUNT:,} pairs. The defaults of both were developed
        partly on these data. GENIE3 has {scale.tree_count} trees and the gold standard's TFs as
        candidates.""")


def render_claims(ecoli: EcoliExperiment, means: pd.DataFrame) -> Iterator[str]:
    true_fractions = ecoli.true_fractions
    measured_scores = means.xs("prior", axis=1, level=1)
    gaps = (measured_scores - published.ECOLI.xs("prior", axis=1, level=1)).abs().max()
    yield format_claim(
        "the priors' scores.",
        gaps.auroc < 2e-4 and gaps.aupr < 0.002,
        f"they differ by at most {gaps.auroc:.4f} in AUROC and {gaps.aupr:.4f} in AUPR.",
    )
    aupr = means["aupr"].loc[true_fractions]
    deficit = (published.ECOLI["aupr"]["NetREX"] - aupr.netrex).dropna()
    fewer_samples = f"""we have {ecoli.expression.shape[0]} of the paper's 805 samples and a coarser
        grid. Its own figures vary by up to 0.02 between priors."""
    yield format_claim(
        "NetREX's AUPR at each share.",
        (deficit <= 0).all(),
        f"""`netrex` differs from it by {-deficit.max():+.3f} to {-deficit.min():+.3f}, and is lower
        at {format_true_fractions(deficit.index[deficit > 0])}.""",
        "" if ecoli.config.dream5_paths else fewer_samples,
    )
    winning_levels = list(aupr.index[aupr.netrex > aupr.genie3])
    yield format_claim(
        "NetREX beats methods that see only expression from a true share of 0.2.",
        set(winning_levels) >= set(true_fractions) - {"0.1"},
        f"""GENIE3 scores {format_areas(means, "genie3").iloc[0]} whatever the prior, and `netrex`
        has the higher AUPR from {min(winning_levels, default="no share")}.""",
    )


def render_graph_term(config: ReproductionConfig) -> Iterator[str]:
    ecoli = EcoliExperiment(config)
    rows = config.load_or_measure("ecoli-graph-netrex", ecoli.measure_graph_term)
    aupr = rows.pivot_table(index="level", columns="kappa", values="aupr")
    published_aupr = published.ECOLI["aupr"]
    columns = {
        "Published, kappa 0": published_aupr["NetREX, no graph"],
        "Published, kappa 1": published_aupr["NetREX"],
        **{f"`netrex`, kappa {kappa}": aupr[kappa] for kappa in aupr.columns},
    }
    pair_count = rows.graph_pairs.max()
    yield "## The graph term\n"
    yield format_paragraph(f"""
        E. coli, as the mean AUPR of {config.scale.repeat_count} priors, with untuned budgets
        (`keep` {ecoli_runs.GRAPH_KEEP}, `total` {ecoli_runs.GRAPH_TOTAL}). No pair of these genes
        reaches the default correlation threshold, so it is lowered to
        {ecoli_runs.GRAPH_THRESHOLD}, which gives a graph of {pair_count:,} pairs. The last column
        is a positive control.""")
    table = pd.DataFrame(columns).loc[ecoli.true_fractions].rename_axis("True share")
    yield format_table(table.map("{:.4f}".format))
    changes = aupr.sub(aupr[0], axis=0)
    failures = changes.index[changes[1].abs() >= MAX_GRAPH_EFFECT]
    strongest = aupr.columns[-1]
    yield format_claim(
        "the term hardly changes AUPR.",
        pair_count > 0 and failures.empty,
        f"""kappa 1 changes it by {changes[1].min():+.4f} to {changes[1].max():+.4f}, and kappa
        {strongest} by {changes[strongest].min():+.4f} to {changes[strongest].max():+.4f}. With
        kappa 1 the change reaches {MAX_GRAPH_EFFECT} at {format_true_fractions(failures)}.""",
    )


def render_novel_edges(rows: pd.DataFrame, true_fractions: list[str]) -> Iterator[str]:
    def format_counts(subset: pd.DataFrame) -> str:
        distinct = len(set().union(*subset.pairs))
        return f"{subset.found.mean():.0f}, {subset['false'].mean():.0f}, {distinct}"

    columns = {
        "NetREX, published": {s: str(published.NOVEL_EDGES[s])[1:-1] for s in true_fractions}
    }
    for method in ("genie3", "netrex", "infer"):
        method_rows = rows[rows.method == method]
        columns[f"`{method}`"] = {
            true_fraction: format_counts(method_rows[method_rows.level == true_fraction])
            for true_fraction in true_fractions
        }
    yield "### Novel edges\n"
    yield format_paragraph(f"""
        RegulonDB has {rows.edges.max():.0f} strongly supported edges in this universe that DREAM5
        lacks; the paper's older release had 230. Cells give, among each method's best
        {ecoli_runs.NOVEL_SEARCH_EDGE_COUNT:,} edges (about the length of the paper's lists), the
        mean number of these, the mean number of edges that neither source holds, and the distinct
        novel edges over all priors.""")
    yield format_table(pd.DataFrame(columns).rename_axis("True share"))


def render_sample_counts(ecoli: EcoliExperiment) -> Iterator[str]:
    config = ecoli.config
    rows = pd.concat(
        config.load_or_measure(
            f"ecoli-samples-{method}", partial(ecoli.measure_sample_counts, method)
        )
        for method in METHODS
    )
    aupr = rows.pivot_table(index="samples", columns="method", values="aupr", sort=False)
    yield "### Number of samples\n"
    yield format_paragraph(f"""
        One prior with a true share of 0.2, and {config.scale.repeat_count} random subsets of each
        size ({min(config.scale.repeat_count, ecoli_runs.GENIE3_SUBSET_COUNT)} for GENIE3).""")
    yield write_plot(config, "ecoli-samples", {"true share 0.2": aupr}, "AUPR")
    gain = aupr.netrex - aupr.prior
    early_gain_fraction = gain.loc[:100].iloc[-1] / gain.iloc[-1]
    yield format_claim(
        "AUPR climbs up to about 100 samples and then levels off; even few samples beat the prior.",
        early_gain_fraction > 0.8 and (gain > 0).all(),
        f"""`netrex` has {early_gain_fraction:.0%} of its gain over the prior by 100 samples. With
        {aupr.index[0]} it scores {aupr.netrex.iloc[0]:.3f}, and the prior
        {aupr.prior.iloc[0]:.3f}.""",
    )


def render_section(config: ReproductionConfig) -> Iterator[str]:
    ecoli = EcoliExperiment(config)
    rows = pd.concat(
        config.load_or_measure(f"ecoli-series-{method}", partial(ecoli.measure_series, method))
        for method in METHODS
    )
    means = rows.pivot_table(index="level", columns="method", values=["auroc", "aupr"])
    yield from render_introduction(ecoli)
    lines = means["aupr"].loc[ecoli.true_fractions, ["prior", "genie3", "netrex", "infer"]]
    lines["NetREX, published"] = published.ECOLI["aupr"]["NetREX"]
    lines = lines.rename(index=float).rename_axis("true share")
    yield write_plot(config, "ecoli-shares", {"E. coli": lines}, "AUPR")
    yield format_comparison(means, ecoli.true_fractions, "True share")
    yield format_comparison(means, ecoli.ratios, "True : false")
    yield from render_claims(ecoli, means)
    yield from render_novel_edges(rows, ecoli.true_fractions)
    yield from render_sample_counts(ecoli)
