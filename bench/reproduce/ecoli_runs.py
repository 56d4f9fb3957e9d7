"""Each method on priors made from the DREAM5 gold standard of E. coli."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import product
from typing import Any

import pandas as pd
import regwire

from bench.reproduce import published
from bench.reproduce.config import ReproductionConfig, Row, read_tsv

TUNING_SEED = 1000
KEEPS = (0.2, 0.4, 0.6, 0.8, 1.0)
TOTALS = (1.0, 1.3, 2.0)
RANKED_EDGE_COUNT = 20_000
NOVEL_SEARCH_EDGE_COUNT = 4000  # About the length of the paper's lists.
SAMPLE_COUNTS = (10, 20, 50, 100, 150, 200, 400, 800)
SAMPLE_SERIES_LEVEL = "0.2"
GENIE3_SUBSET_COUNT = 2
GRAPH_THRESHOLD = 0.9
GRAPH_WEIGHTS = (0, 1, 100)
GRAPH_KEEP, GRAPH_TOTAL = 0.8, 1.3


class EcoliExperiment:
    def __init__(self, config: ReproductionConfig) -> None:
        self.config = config
        if config.dream5_paths:
            expression, gold, ids = config.dream5_paths
            names = read_tsv(ids, index_col=0).iloc[:, 0].to_dict()
            self.expression = read_tsv(expression).rename(columns=names).rename(index="s{}".format)
            edges = read_tsv(gold, names=["source", "target", "known"])
            self.gold = edges[edges.known == 1][["source", "target"]].map(names.get)
        else:
            self.expression = read_tsv(
                config.data_directory / "ecoli_dream5/expression.tsv.gz", index_col=0
            ).T
            self.gold = read_tsv(config.data_directory / "ecoli_dream5/gold.tsv")
        names = read_tsv(config.data_directory / "ecoli_rnaseq/gene_names.tsv", index_col=0)[
            "name"
        ].to_dict()
        self.withheld = (
            read_tsv(config.data_directory / "ecoli_rnaseq/gold_strong.tsv").map(names.get).dropna()
        )
        stride = config.scale.stride
        self.true_fractions = (
            published.TRUE_FRACTIONS[1::stride] if stride > 1 else published.TRUE_FRACTIONS
        )
        self.ratios = published.RATIOS[::stride]

    def simulate_prior(self, level: str, seed: int) -> pd.DataFrame:
        errors: dict[str, Any] = {"ratio": level} if ":" in level else {"true_share": float(level)}
        simulation = regwire.simulate(gold=self.gold, universe="genes", seed=seed, **errors)
        return pd.DataFrame(simulation.prior)

    def score_edges(self, edges: pd.DataFrame) -> Row:
        evaluate_edges = partial(regwire.evaluate, edges, gold=self.gold, universe="genes")
        full_scores = evaluate_edges()
        best = (
            evaluate_edges(withheld=self.withheld, max_edges=NOVEL_SEARCH_EDGE_COUNT)
            if "rank" in edges
            else None
        )
        if best is None:
            return {"auroc": full_scores.auroc, "aupr": full_scores.aupr}
        found = set(best.withheld_found.itertuples(index=False, name=None))
        return {
            "auroc": full_scores.auroc,
            "aupr": full_scores.aupr,
            **best.withheld,
            "pairs": found,
        }

    def run_netrex(
        self, expression: pd.DataFrame, prior: pd.DataFrame, **setting: Any
    ) -> regwire.Result:
        return regwire.netrex(expression, prior, bootstraps=5, solver=self.config.solver, **setting)

    def compute_aupr(self, edges: pd.DataFrame) -> float:
        return float(regwire.evaluate(edges, gold=self.gold, universe="genes").aupr)

    def measure_tuning_grid(self) -> Iterator[Row]:
        for level in [*self.true_fractions, *self.ratios]:
            prior = self.simulate_prior(level, TUNING_SEED)
            for keep, total in product(KEEPS, TOTALS):
                run = self.run_netrex(self.expression, prior, keep=keep, total=total)
                setting = {"level": level, "keep": keep, "total": total}
                yield {**setting, "aupr": self.compute_aupr(run.edges)}

    @cached_property
    def tuned_settings(self) -> pd.DataFrame:
        points = self.config.load_or_measure("ecoli-tuning-netrex", self.measure_tuning_grid)
        return points.sort_values("aupr", kind="stable").groupby("level").last()

    def infer_network(
        self, method: str, level: str, seed: int, expression: pd.DataFrame
    ) -> pd.DataFrame:
        if method == "genie3":
            tfs = sorted(set(self.gold.source))
            return regwire.genie3(expression, tfs=tfs, trees=self.config.scale.tree_count).edges
        prior = self.simulate_prior(level, seed)
        if method == "prior":
            return prior
        if method == "infer":
            return regwire.infer(expression, prior, max_edges=RANKED_EDGE_COUNT).edges
        return self.run_netrex(
            expression,
            prior,
            keep=self.tuned_settings.keep[level],
            total=self.tuned_settings.total[level],
        ).edges

    def measure_series(self, method: str) -> Iterator[Row]:
        levels = [*self.true_fractions, *self.ratios]
        if method == "genie3":
            scores = self.score_edges(self.infer_network(method, "", 0, self.expression))
            yield from ({"method": method, "level": level, **scores} for level in levels)
            return
        for level in levels:
            for seed in range(self.config.scale.repeat_count):
                edges = self.infer_network(method, level, seed, self.expression)
                yield {"method": method, "level": level, **self.score_edges(edges)}

    def measure_graph_term(self) -> Iterator[Row]:
        for level, seed in product(self.true_fractions, range(self.config.scale.repeat_count)):
            prior = self.simulate_prior(level, seed)
            for kappa in GRAPH_WEIGHTS:
                run = self.run_netrex(
                    self.expression,
                    prior,
                    keep=GRAPH_KEEP,
                    total=GRAPH_TOTAL,
                    graph_weight=kappa,
                    graph_threshold=GRAPH_THRESHOLD,
                )
                labels = {"level": level, "kappa": kappa}
                graph_pairs = run.record["sizes"]["gene_graph_pairs"]
                yield {**labels, "graph_pairs": graph_pairs, "aupr": self.compute_aupr(run.edges)}

    def measure_sample_counts(self, method: str) -> Iterator[Row]:
        """One prior, and random subsets of the samples."""
        total_count = len(self.expression)
        repeat_count = self.config.scale.repeat_count
        repeat_count = min(
            repeat_count, {"genie3": GENIE3_SUBSET_COUNT, "prior": 1}.get(method, repeat_count)
        )
        counts = [
            count for count in SAMPLE_COUNTS[:: self.config.scale.stride] if count < total_count
        ]
        for count in [*counts, total_count]:
            for seed in range(repeat_count if count < total_count else 1):
                subset = self.expression.sample(count, random_state=seed)
                edges = self.infer_network(method, SAMPLE_SERIES_LEVEL, 0, subset)
                yield {"method": method, "samples": count, "aupr": self.compute_aupr(edges)}
