"""The workflow of the paper's fly study, on yeast."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import pandas as pd
import regwire

from bench.reproduce.config import ReproductionConfig, Row, read_tsv
from bench.reproduce.rendering import format_claim, format_paragraph, format_table
from bench.reproduce.scores import compute_residuals, read_annotations

NUTRIENT_SAMPLES = r"(?i)starv|nitrogen|diauxic|^YPD_|_car-|_ct-"
# Each group's best-known regulator, by its common and systematic names.
GROUP_TFS = {"shock": ("Hsf1", "YGL073W"), "growth": ("Gcn4", "YEL009C")}
METHODS = ("genie3", "netrex", "infer")
EDGE_COUNTS = (10_000, 25_000, 50_000)
TOP_K = (3, 5, 10)
EXCLUDED_FRACTION = 0.2


class YeastExperiment:
    def __init__(self, config: ReproductionConfig) -> None:
        directory = config.data_directory / "yeast_gasch"
        self.config = config
        self.prior = read_tsv(directory / "prior_motif_atac.tsv.gz")
        self.gold = read_tsv(directory / "gold.tsv")
        self.tfs = sorted(set(self.prior.source))
        expression = read_tsv(directory / "expression.tsv.gz", index_col=0).T
        self.genes = sorted(
            {*expression.columns[:: config.scale.stride], *self.tfs} & {*expression}
        )
        growth = expression.index.str.contains(NUTRIENT_SAMPLES)
        self.groups = {
            "shock": expression.loc[~growth, self.genes],
            "growth": expression.loc[growth, self.genes],
        }

    def infer_network(self, method: str, expression: pd.DataFrame) -> pd.DataFrame:
        if method == "genie3":
            result = regwire.genie3(expression, tfs=self.tfs, trees=self.config.scale.tree_count)
        elif method == "netrex":
            result = regwire.netrex(expression, self.prior, bootstraps=1, solver=self.config.solver)
        else:
            result = regwire.infer(expression, self.prior, max_edges=len(self.prior))
        return result.edges[["source", "target", "rank"]]

    def load_network(self, method: str, group: str) -> pd.DataFrame:
        measure = partial(self.infer_network, method, self.groups[group])
        return self.config.load_or_measure(f"yeast-{group}-{method}", measure)

    def measure_priorboost(self) -> Iterator[Row]:
        for group, expression in self.groups.items():
            unexplained = (
                (compute_residuals(expression, self.prior) ** 2)
                .mean()
                .drop(self.tfs, errors="ignore")
            )
            worst = unexplained.nlargest(round(EXCLUDED_FRACTION * len(self.genes))).index
            rest = expression.drop(columns=worst)
            baseline = self.load_network("genie3", group)
            for genes, data, network in [
                ("all", expression, self.load_network("netrex", group)),
                ("explained", rest, self.infer_network("netrex", rest)),
            ]:
                # GENIE3 fits each target alone, so its ranking of the others stands.
                baseline_subset = baseline[baseline.target.isin(data.columns)]
                best = slice(max(EDGE_COUNTS) // self.config.scale.stride)
                record = regwire.priorboost(
                    data, network[best], baseline=baseline_subset[best]
                ).record
                metrics = {key: record[key] for key in ("score", "low", "high", "verdict")}
                yield {"group": group, "genes": genes, **metrics}

    def measure_coregulation(self, method: str) -> Iterator[Row]:
        ppi, go = read_annotations(self.config)
        for group, count in product(GROUP_TFS, (None,) if method == "prior" else EDGE_COUNTS):
            edges = self.prior if method == "prior" else self.load_network(method, group)[:count]
            record = regwire.evaluate(edges, ppi=ppi, go=go, genes=self.genes).record
            labels = {"method": method, "group": group, "edges": count}
            yield {**labels, "ppi": record["ppi"]["score"], "go": record["go"]["score"]}

    def measure_targets(self, method: str) -> Iterator[Row]:
        for group, (name, tf) in GROUP_TFS.items():
            edges = self.prior if method == "prior" else self.load_network(method, group)
            reference = list(self.gold.target[self.gold.source == tf])
            tests = regwire.evaluate(
                edges[: len(self.prior)], tf=tf, reference=reference, top_k=TOP_K, genes=self.genes
            ).record["targets"]
            row = {"TF": f"{name}, {group}", "method": method}
            for k in TOP_K:
                test = tests[f"top_{k}"]
                row[f"k = {k}"] = f"{test['both']}/{test['selected']}, {test['p_value']}"
            yield {**row, "AUPR": tests["aupr"], "Enrichment": tests["enrichment"]}


def render_priorboost(yeast: YeastExperiment) -> Iterator[str]:
    rows = yeast.config.load_or_measure("yeast-priorboost-netrex", yeast.measure_priorboost)
    rows = rows.set_index(["group", "genes"])
    yield "### PriorBoost\n"
    yield format_paragraph(f"""
        The best {max(EDGE_COUNTS):,} edges of `netrex` against GENIE3's, with the unsquared misfit.
        The paper excludes testis genes, which its prior does not cover. We exclude the
        {EXCLUDED_FRACTION:.0%} of genes that NCA on the prior fits worst. That choice uses the same
        samples and favours the prior, so a rise shows how the score responds, and is no evidence
        for the prior.""")
    yield format_table(rows.round(1).astype(str))
    rise = rows.score.unstack("genes").eval("explained - all")
    yield format_claim(
        "the score rises when genes that the prior cannot explain go (in males, -14.4 to 4.1).",
        (rise > 0).all(),
        "it changes by " + " and ".join(f"{q:+.1f} in {group}" for group, q in rise.items()) + ".",
    )


def render_coregulation(yeast: YeastExperiment) -> Iterator[str]:
    prior, *others = (
        yeast.config.load_or_measure(
            f"yeast-scores-{method}", partial(yeast.measure_coregulation, method)
        )
        for method in ("prior", *METHODS)
    )
    scores = pd.concat(others).set_index(["group", "edges", "method"])
    cells = scores.ppi.map("{:.0f} / ".format) + scores.go.map("{:.0f}".format)
    yield "### PPI and GO scores\n"
    yield format_paragraph(f"""
        Cells are the PPI score / the GO score of each network's best edges, among all pairs of the
        measured genes. The whole prior scores {prior.ppi[0]:.0f} / {prior.go[0]:.0f}. The paper's
        values cannot come from one background, so only their order can be compared.""")
    yield format_table(cells.unstack("method")[list(METHODS)])
    netrex = scores.xs("netrex", level="method")
    over_genie3 = netrex > scores.xs("genie3", level="method")
    over_prior = netrex > prior[["ppi", "go"]].iloc[0]
    priorboost_scores = yeast.config.load_or_measure(
        "yeast-priorboost-netrex", yeast.measure_priorboost
    )
    is_positive = priorboost_scores[priorboost_scores.genes == "all"].set_index("group").score > 0
    agrees = over_genie3.eq(is_positive, axis=0, level="group")
    yield format_claim(
        "NetREX scores above the prior, and above GENIE3 where PriorBoost is positive.",
        over_prior.all(axis=None)
        and over_genie3.ge(is_positive, axis=0, level="group").all(axis=None),
        f"""`netrex` is above the prior in {over_prior.sum().sum()} of {netrex.size} scores.
        PriorBoost is positive in {is_positive.sum()} of the {len(is_positive)} groups, so this
        tests the second half only in reverse: its sign tells the order of `netrex` and GENIE3 in
        {agrees.sum().sum()} scores.""",
    )


def render_targets(yeast: YeastExperiment) -> Iterator[str]:
    rows = pd.concat(
        yeast.config.load_or_measure(
            f"yeast-targets-{method}", partial(yeast.measure_targets, method)
        )
        for method in ("prior", *METHODS)
    )
    yield "### Targets of one TF\n"
    yield format_paragraph("""
        Each network is cut to the prior's size, and each gene keeps its best k regulators; the
        prior has no order, so it keeps all. Cells are confirmed / predicted targets and the
        p-value, with YEASTRACT as the reference. The TFs were chosen beforehand, as each group's
        best-known one.""")
    yield format_table(rows.sort_values("TF", kind="stable").set_index(["TF", "method"]))


def render_section(config: ReproductionConfig) -> Iterator[str]:
    yeast = YeastExperiment(config)
    yield "## The fly study's workflow, on yeast\n"
    yield format_paragraph(f"""
        We lack fly protein interactions, GO terms and reference targets, so we repeat the
        workflow on yeast. In place of the two sexes we split the stress compendium of Gasch et
        al. 2000 by its samples' names into {len(yeast.groups["shock"])} samples of shock (heat,
        oxidants, osmotic change) and {len(yeast.groups["growth"])} of growth (starvation, carbon
        sources, steady temperatures). Each group gets its own networks from one motif prior (Castro
        et al. 2019; {len(yeast.prior):,} edges), with default settings, but for GENIE3's
        {config.scale.tree_count} trees and one bootstrap for each of `netrex`'s settings. The
        defaults of `netrex` and `infer` were developed partly on these data.""")
    yield from render_priorboost(yeast)
    yield from render_coregulation(yeast)
    yield from render_targets(yeast)
