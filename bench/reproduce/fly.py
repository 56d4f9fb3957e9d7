"""The page's section on the paper's fly study, repeated on other fly samples."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
import regwire
from scipy.stats import false_discovery_control, ttest_rel

from bench.reproduce.config import ReproductionConfig, Row, read_tsv
from bench.reproduce.rendering import format_claim, format_paragraph, format_table

SEXES = ("female", "male")
DOUBLESEX = "FBgn0000504"
# The paper's total is 1.1 to 1.3 times the prior, and it keeps 0.5 to 0.95 of the prior.
KEEPS = (0.6, 0.8)
TOTAL = 1.2
COMPARED_EDGE_COUNT = 100_000
MIN_GONAD_LOG_RATIO = 1
# The paper's definition of sex-biased expression.
MIN_SEX_LOG_RATIO = 2
MAX_ADJUSTED_P_VALUE = 1e-3
TOP_K = 20
SIGNIFICANCE_LEVEL = 0.05


class FlyExperiment:
    def __init__(self, config: ReproductionConfig) -> None:
        directory = config.data_directory / "fly_tissues"
        self.config = config
        motifs = read_tsv(directory / "prior_motif.tsv.gz")
        self.doublesex_motif_edges = motifs[motifs.source == DOUBLESEX]
        priors = [read_tsv(directory / "prior.tsv.gz"), self.doublesex_motif_edges]
        self.prior = pd.concat(priors)[["source", "target"]].drop_duplicates()
        expression = read_tsv(directory / "expression.tsv.gz", index_col=0)
        samples = read_tsv(directory / "samples.tsv", index_col=0)
        keys = [samples.sex, samples.tissue, samples.species]
        # Rows are (sex, tissue, species).
        self.means = expression[:: config.scale.stride].T.groupby(keys).mean()

    def find_gonad_genes(self, sex: str) -> pd.Index:
        tissues = self.means.loc[sex].groupby("tissue").mean()
        log_ratios = tissues.loc["gonad"] - tissues.drop(index="gonad").max()
        return pd.Index(log_ratios.index[log_ratios > MIN_GONAD_LOG_RATIO])

    def find_sex_biased_genes(self) -> set[str]:
        """Genes that differ between the sexes in some tissue, by a t-test paired over species."""
        genes: set[str] = set()
        for tissue in self.means.index.unique("tissue"):
            female, male = (self.means.loc[sex].loc[tissue] for sex in SEXES)
            p_values = pd.Series(ttest_rel(female, male).pvalue).fillna(1)
            is_significant = false_discovery_control(p_values) < MAX_ADJUSTED_P_VALUE
            is_large = (female - male).mean().abs() > MIN_SEX_LOG_RATIO
            genes.update(self.means.columns[is_large & is_significant])
        return genes

    def select_expression(self, sex: str, has_gonad_genes: bool) -> pd.DataFrame:
        expression = pd.DataFrame(self.means.loc[sex])
        expression = expression.set_axis(expression.index.map("_".join))
        if has_gonad_genes:
            return expression
        # TFs stay, so that both gene sets have the same regulators.
        return expression.drop(columns=self.find_gonad_genes(sex).difference(self.prior.source))

    def load_netrex_edges(self, sex: str, has_gonad_genes: bool) -> pd.DataFrame:
        def fit_network() -> pd.DataFrame:
            return regwire.netrex(
                self.select_expression(sex, has_gonad_genes),
                self.prior,
                keep=KEEPS,
                total=TOTAL,
                bootstraps=1,
                solver=self.config.solver,
            ).edges[["source", "target", "rank"]]

        gene_set = "all" if has_gonad_genes else "somatic"
        return self.config.load_or_measure(f"fly-{sex}-{gene_set}-netrex", fit_network)

    def measure_priorboost(self) -> Iterator[Row]:
        edge_count = COMPARED_EDGE_COUNT // self.config.scale.stride
        for sex in SEXES:
            baseline = regwire.genie3(
                self.select_expression(sex, True),
                tfs=sorted(set(self.prior.source)),
                trees=self.config.scale.tree_count,
            ).edges[["source", "target", "rank"]]
            for has_gonad_genes in (True, False):
                expression = self.select_expression(sex, has_gonad_genes)
                # GENIE3 fits each target independently, so its ranking of the others is unchanged.
                record = regwire.priorboost(
                    expression,
                    self.load_netrex_edges(sex, has_gonad_genes)[:edge_count],
                    baseline=baseline[baseline.target.isin(expression.columns)][:edge_count],
                ).record
                labels = {"sex": sex, "gonad genes": "with" if has_gonad_genes else "without"}
                metrics = {key: record[key] for key in ("score", "low", "high", "verdict")}
                yield {**labels, "genes": expression.shape[1], **metrics}

    def measure_doublesex_targets(self, sex_biased_genes: set[str]) -> Iterator[Row]:
        for sex in SEXES:
            genes = list(self.select_expression(sex, False).columns)
            reference = sorted(sex_biased_genes.intersection(genes))
            networks = {"prior": self.prior, "`netrex`": self.load_netrex_edges(sex, False)}
            for method, edges in networks.items():
                test = {"both": 0, "selected": 0, "p_value": 1}
                if (edges.source == DOUBLESEX).any():
                    test = regwire.evaluate(
                        edges, tf=DOUBLESEX, reference=reference, top_k=[TOP_K], genes=genes
                    ).record["targets"][f"top_{TOP_K}"]
                yield {
                    "sex": sex,
                    "network": method,
                    "sex-biased genes": f"{len(reference):,} of {len(genes):,}",
                    "sex-biased targets": f"{test['both']} of {test['selected']}",
                    "p": float(test["p_value"]),
                }


def render_priorboost(fly: FlyExperiment) -> Iterator[str]:
    rows = fly.config.load_or_measure("fly-priorboost-netrex", fly.measure_priorboost)
    rows = rows.set_index(["sex", "gonad genes"])
    yield "### PriorBoost in each sex\n"
    yield format_paragraph(f"""
        The best {COMPARED_EDGE_COUNT:,} edges of `netrex` against GENIE3's, with the unsquared
        misfit. A gonad gene is over {2**MIN_GONAD_LOG_RATIO} times as highly expressed in
        that sex's gonads as in each other tissue; TFs are never excluded.""")
    yield format_table(rows.round(1).astype(str))
    scores = rows.score.unstack("gonad genes")
    matches = {
        "the sign in females": scores["with"].female > 0,
        "the sign in males with all genes": scores["with"].male < 0,
        "the rise in males when gonad genes are excluded": scores.without.male
        > scores["with"].male,
        "the sign in males without gonad genes": scores.without.male > 0,
    }
    reproduced = " and ".join(name for name, holds in matches.items() if holds)
    failures = " and ".join(name for name, holds in matches.items() if not holds)
    yield format_claim(
        "the score is 6.4 in females and -14.4 in males, and 4.1 in males without testis genes.",
        not failures,
        f"""these samples reproduce {reproduced or "none of this"}.
        {f"They contradict {failures}." if failures else ""}""",
    )


def render_doublesex_targets(fly: FlyExperiment) -> Iterator[str]:
    measure = partial(fly.measure_doublesex_targets, fly.find_sex_biased_genes())
    rows = fly.config.load_or_measure("fly-doublesex-netrex", measure)
    rows = rows.set_index(["sex", "network"])
    yield "### Targets of doublesex\n"
    yield format_paragraph(f"""
        Without gonad genes, and with each gene's best {TOP_K} regulators. A gene is sex-biased if,
        in some tissue, its absolute log2 fold change exceeds {MIN_SEX_LOG_RATIO} at an adjusted p
        below {MAX_ADJUSTED_P_VALUE} (a t-test paired over species). The p-value of the overlap is
        hypergeometric. The data have no row for doublesex, so GENIE3 cannot rank its targets.""")
    yield format_table(rows.assign(p=rows.p.map("{:.2g}".format)))
    counts = {sex: (fly.load_netrex_edges(sex, False).source == DOUBLESEX).sum() for sex in SEXES}
    enriched = [f"{network} in {sex}s" for sex, network in rows.index[rows.p < SIGNIFICANCE_LEVEL]]
    yield format_paragraph(f"""
        The enrichment is significant at {SIGNIFICANCE_LEVEL} for:
        {", ".join(enriched) or "no network"}. Before the cut to {TOP_K} regulators, `netrex` gives
        doublesex {counts["female"]} targets in females and {counts["male"]} in males.""")


def render_section(config: ReproductionConfig) -> Iterator[str]:
    fly = FlyExperiment(config)
    yield "## The fly study\n"
    yield format_paragraph(f"""
        **These are not the paper's samples**, which come from 99 deletion lines. We use
        five adult tissues of nine Drosophila species (Yang et al. 2018), with replicates averaged:
        {len(fly.means) // len(SEXES)} samples of each sex, and {fly.means.shape[1]:,} orthologues.
        The prior is the paper's (Marbach et al. 2012). It gives doublesex a single measured target,
        so we add {len(fly.doublesex_motif_edges)} promoter motif hits of that TF, for
        {len(fly.prior):,} edges in all. `netrex` has `keep` {KEEPS}, `total` {TOTAL} and one
        bootstrap; GENIE3 has {config.scale.tree_count} trees.""")
    yield from render_priorboost(fly)
    yield from render_doublesex_targets(fly)
