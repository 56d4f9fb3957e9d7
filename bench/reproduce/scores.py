"""The page's sections on the paper's measures of quality."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import pandas as pd
import regwire

from bench.reproduce import published
from bench.reproduce.config import ReproductionConfig, Row, read_tsv
from bench.reproduce.ecoli_runs import EcoliExperiment
from bench.reproduce.rendering import format_claim, format_paragraph, format_table, write_plot

NETWORK_SIZES = (3000, 5000, 10_000, 20_000)
TRUE_EDGE_COUNTS = (0, 500, 1000, 1500, 2000)


def compute_residuals(expression: pd.DataFrame, network: pd.DataFrame) -> pd.DataFrame:
    """The residuals of the standardised genes after NCA with PriorBoost's ridge penalties."""
    fixed = regwire.netrex(
        expression,
        network,
        keep=[1],
        total=1,
        bootstraps=0,
        graph_weight=0,
        strength_ridge=0.5,
        activity_ridge=0.5,
    )
    strengths = fixed.edges.pivot_table(index="source", columns="target", values="weight").fillna(0)
    fitted = fixed.activities[strengths.index] @ strengths
    return ((expression - expression.mean()) / expression.std(ddof=0)).sub(fitted, fill_value=0)


def measure_misfits(config: ReproductionConfig) -> Iterator[Row]:
    ecoli = EcoliExperiment(config)
    # Genes outside the universe have no edges, and would add the same to every misfit.
    evaluated_expression = ecoli.expression.filter(sorted({*ecoli.gold.source, *ecoli.gold.target}))
    sizes, seeds = NETWORK_SIZES[:: config.scale.stride], range(config.scale.repeat_count)
    for size, true_count, seed in product(sizes, TRUE_EDGE_COUNTS, seeds):
        network = regwire.simulate(
            gold=ecoli.gold,
            universe="genes",
            true_share=1 / len(ecoli.gold),
            ratio=f"{true_count}:{size - true_count}",
            seed=seed,
        ).prior
        misfit = (compute_residuals(evaluated_expression, network) ** 2).sum().sum() ** 0.5
        yield {"size": size, "true edges": true_count, "misfit": misfit}


def render_misfit(config: ReproductionConfig) -> Iterator[str]:
    rows = config.load_or_measure("misfit", partial(measure_misfits, config))
    lines = rows.pivot_table(index="true edges", columns="size", values="misfit")
    yield "## Misfit and the number of true edges\n"
    yield format_paragraph(f"""
        Means of {config.scale.repeat_count} random E. coli networks of each size. The misfit is the
        norm of what NCA with a ridge of 1 leaves of the standardised expression.""")
    yield write_plot(config, "misfit", {"E. coli": lines.add_suffix(" edges")}, "Misfit")
    decreases = lines.diff().dropna() < 0
    increases = "; ".join(
        f"at {size:,} edges, in the step to {true_count:,} true ones"
        for true_count, size in product(decreases.index, decreases.columns)
        if not decreases.loc[true_count, size]
    )
    drop = 1 - lines.iloc[-1] / lines.iloc[0]
    standard_deviation = rows.groupby(["size", "true edges"]).misfit.std().mean()
    yield format_claim(
        "the misfit falls as true edges replace false ones.",
        decreases.all(axis=None),
        f"""it falls in {decreases.sum().sum()} of {decreases.size} steps, by {drop.min():.0%} to
        {drop.max():.0%} in all. {f"It rises {increases}." if increases else ""}""",
        f"""the largest rise is {lines.diff().max(axis=None):.1f}, while random networks differ by
        about {standard_deviation:.1f}. Among many false edges, a few true ones leave no trace.""",
    )


def read_annotations(config: ReproductionConfig) -> tuple[pd.DataFrame, pd.DataFrame]:
    directory = config.data_directory / "yeast_annotations"
    return read_tsv(directory / "ppi.tsv.gz"), read_tsv(directory / "go.tsv.gz")


def measure_corrupted_networks(config: ReproductionConfig) -> Iterator[Row]:
    gold = read_tsv(config.data_directory / "yeast_gasch/gold.tsv")
    ppi, go = read_annotations(config)
    genes = sorted(set(gold.target))
    for tenths, seed in product(
        range(0, 11, config.scale.stride), range(config.scale.repeat_count)
    ):
        network = regwire.simulate(gold=gold, true_share=tenths / 10, seed=seed).prior
        record = regwire.evaluate(network, ppi=ppi, go=go, genes=genes).record
        for source, measure in product(("ppi", "go"), ("score", "fold_enrichment")):
            labels = {"true share": tenths / 10, "seed": seed, "source": source.upper()}
            yield {**labels, "measure": measure.replace("_", " "), "value": record[source][measure]}


def render_coregulation(config: ReproductionConfig) -> Iterator[str]:
    rows = config.load_or_measure("corrupted", partial(measure_corrupted_networks, config))
    values = rows.pivot_table(
        index=["true share", "seed"], columns=["source", "measure"], values="value"
    )
    true_fraction = pd.Series(values.index.get_level_values("true share"), index=values.index)
    correlations = values.corrwith(true_fraction, method="spearman").unstack("measure")
    means = values.groupby("true share").mean()
    yield "## PPI and GO scores of corrupted networks\n"
    yield format_paragraph(f"""
        The paper does this on E. coli, for which we have no annotations, so we corrupt a yeast gold
        standard (YEASTRACT), {len(values) // len(means)} times at each share, and judge pairs of
        its targets. Interactions are from Collins et al. 2007, Gavin et al. 2006 and Krogan et al.
        2006, and GO slim terms from SGD. The table has Spearman's correlation with the true
        share.""")
    panels = {source: (means / means.max())[source] for source in ("PPI", "GO")}
    yield write_plot(config, "corrupted", panels, "Share of the largest mean")
    yield format_table(correlations)
    better = correlations["score"] > correlations["fold enrichment"]
    yield format_claim(
        "the scores follow a network's quality better than the older fold enrichment does.",
        better.all(),
        f"the score's correlation is higher for {better.sum()} of the two sources.",
    )


def compute_dsx_p_value(confirmed: int, predicted: int) -> float:
    genes = [f"g{n}" for n in range(published.DSX_GENE_COUNT)]
    first = published.DSX_TARGET_COUNT - confirmed
    edges = pd.DataFrame({"source": "dsx", "target": genes[first : first + predicted]})
    test = regwire.evaluate(
        edges, tf="dsx", reference=genes[: published.DSX_TARGET_COUNT], genes=genes
    )
    return float(10 ** -test.record["targets"]["listed"]["score"])


def render_doublesex(_config: ReproductionConfig) -> Iterator[str]:
    columns = ["Confirmed", "Predicted", "Published p"]
    tests = pd.DataFrame.from_dict(published.DSX_TESTS, orient="index", columns=columns)
    tests["Our p"] = [compute_dsx_p_value(*counts[:2]) for counts in published.DSX_TESTS.values()]
    agrees = (tests["Our p"] / tests["Published p"] - 1).abs() < 0.02
    yield "## The p-values of Table 11\n"
    yield format_paragraph(f"""
        From the paper's counts of doublesex targets, with {published.DSX_TARGET_COUNT:,} known
        among {published.DSX_GENE_COUNT:,} genes. Its text says "more than" the confirmed count, but
        its values are for "at least", as ours are.""")
    yield format_table(tests.map("{:.3g}".format).rename_axis("Method"))
    yield format_paragraph(f"{agrees.sum()} of {len(agrees)} agree within 2%.")
    for name in tests.index[~agrees]:
        confirmed, predicted, _ = published.DSX_TESTS[name]
        yield format_paragraph(f"""
            For "{name}", one confirmed target fewer gives
            {compute_dsx_p_value(confirmed - 1, predicted):.3g}, which suggests a slip in the
            printed count.""")
