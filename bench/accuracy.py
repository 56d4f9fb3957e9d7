"""The accuracy and calibration of `regwire infer`, as scored by `regwire evaluate`.

REGWIRE_DATA=... python bench/accuracy.py [--seeds 3] [TABLE ...]
"""

import argparse
import itertools
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from harness import format_markdown_table, run_regwire
from scoring import (
    DATA,
    Input,
    corrupt_gold,
    fit_network,
    get_expression_path,
    read_edges,
    read_expression,
    score_edges,
)

BACTERIA = ("bsubtilis", "ecoli_dream5", "ecoli_rnaseq")
CORRUPTIONS = (
    ("uniform", 0),
    ("uniform", 0.1),
    ("uniform", 0.2),
    ("uniform", 0.5),
    ("uniform", 0.8),
    ("rewired", 0.5),
    ("operons", 0.5),
    ("unseen", 0.8),
)
YEAST_PRIORS = ("prior_motif_atac.tsv.gz", "prior_motif_panda.tsv", "gold_macisaac.tsv")
REAL_PRIORS = (
    *(("yeast_gasch", prior, ("gold.tsv", "gold_tchourine_signed.tsv")) for prior in YEAST_PRIORS),
    ("yeast_cellcycle", "prior.tsv", ("gold.tsv", "gold_yeastract.tsv", "gold_hu.tsv")),
    ("mouse_dc_single_cell", "prior.tsv", ("gold.tsv", "gold_nonspecific.tsv", "gold_string.tsv")),
    ("human_hep_single_cell", "prior.tsv", ("gold.tsv", "gold_nonspecific.tsv", "gold_string.tsv")),
    ("mouse_esc_single_cell", "prior.tsv", ("gold.tsv.gz", "gold_chip_and_perturbation.tsv")),
)
SIGNATURES = "mammal_tf_signatures/gold.tsv.gz"
REGULON_GOLDS = {
    "human_pbmc_ifnb_wide": (SIGNATURES,),
    "human_lcl_rnaseq": (SIGNATURES, "human_lcl_rnaseq/gold_knockdown.tsv"),
    "human_tf_knockdown": (SIGNATURES,),
    "mouse_esc_single_cell": ("mouse_esc_single_cell/gold.tsv.gz",),
    "human_hep_single_cell": ("human_hep_single_cell/gold.tsv",),
    "mouse_dc_single_cell": ("mouse_dc_single_cell/gold.tsv",),
}
LONG_RANKING = ("--max-edges", "300000")
Rows = Iterator[Sequence[object]]


def measure_regulons(_: range) -> Rows:
    """Mammalian regulons: lift / specific lift of each TF's best 100 targets"""
    yield ["Data", "Gold", "Prior", "Degree", "infer"]
    for name, golds in REGULON_GOLDS.items():
        expression, prior = get_expression_path(name), DATA / name / "prior.tsv"
        edges = fit_network("infer", expression, [prior], "--targets-per-tf", 100).edges
        for gold in golds:
            lifts = score_edges(edges, DATA / gold, "-p", prior, "--genes", expression)["regulons"]
            columns = (lifts["prior"], lifts["degree"], lifts)
            yield [name, gold, *(f"{c['lift']:.2f} / {c['specific_lift']:.3f}" for c in columns)]


def measure_corrupted_priors(seeds: range) -> Rows:
    """Corrupted gold standards: mean AUPR"""
    yield ["Errors", "Data", "Prior", "infer", "infer, new edges"]
    for (errors, fraction), name in itertools.product(CORRUPTIONS, BACTERIA):
        gold, scores = DATA / name / "gold.tsv", []
        for seed in seeds:
            prior = corrupt_gold(gold, errors, fraction, seed)
            edges = fit_network("infer", get_expression_path(name), [prior], *LONG_RANKING).edges
            record = score_edges(edges, gold, "-p", prior)
            metric = "unseen_aupr" if errors == "unseen" else "aupr"
            scores.append([record[key] for key in ("prior_aupr", metric, "novel_aupr")])
        yield [f"{errors} {fraction}", name, *np.mean(scores, axis=0)]


def measure_real_priors(_: range) -> Rows:
    """Real priors: AUPR over the prior's TFs, and the precision of the confident edges"""
    yield ["Data", "Prior", "Gold", "Prior alone", "infer", "Precision", "Prior's precision"]
    for name, file, golds in REAL_PRIORS:
        prior = DATA / name / file
        run = fit_network("infer", get_expression_path(name), [prior], *LONG_RANKING)
        for gold in golds:
            options = (DATA / name / gold, "-p", prior, "--prior-tfs")
            record = score_edges(run.edges, *options)
            precisions = [
                score_edges(edges, *options)["precision"] if len(edges) else ""
                for edges in (run.get_confident_edges(), read_edges(prior))
            ]
            yield [name, file, gold, record["prior_aupr"], record["aupr"], *precisions]


def measure_simulations(seeds: range) -> Rows:
    """Simulated random networks at noise 0.2: mean AUPR"""
    yield ["True share", "infer"]
    for fraction in (0.1, 0.3, 0.5, 0.8):
        scores = []
        for seed in seeds:
            with tempfile.TemporaryDirectory() as name:
                directory = Path(name)
                options = ("--design", "random", "--noise", 0.2, "--true-share", fraction)
                run_regwire("simulate", *options, "--seed", seed, "-o", directory)
                prior = read_edges(directory / "prior.tsv")[["source", "target"]]
                run = fit_network("infer", directory / "expression.tsv", [prior], *LONG_RANKING)
                scores.append(score_edges(run.edges, directory / "gold.tsv")["aupr"])
        yield [str(fraction), np.mean(scores)]


def measure_calibration(seeds: range) -> Rows:
    """Calibration at --fdr 0.1: ranges over the data sets, the seeds and both kinds of error"""
    yield ["True share", "prior_support", "Edges", "Outside the gold standard", "Recall"]
    for fraction in (0, 0.2, 0.5, 0.8):
        values = []
        for name, errors, seed in itertools.product(BACTERIA, ("uniform", "rewired"), seeds):
            gold = DATA / name / "gold.tsv"
            prior = corrupt_gold(gold, errors, fraction, seed)
            run = fit_network("infer", get_expression_path(name), [prior])
            record = score_edges(run.edges, gold) if len(run.edges) else {}
            errors_and_recall = (1 - record.get("precision", 1), record.get("recall", 0))
            values.append([run.record["prior_support"], len(run.edges), *errors_and_recall])
        ranges = zip(np.min(values, axis=0), np.max(values, axis=0), (2, 0, 2, 2), strict=True)
        yield [str(fraction), *(f"{low:.{n}f} to {high:.{n}f}" for low, high, n in ranges)]


def compute_sign_accuracy(name: str, prior: pd.DataFrame, signs: pd.DataFrame) -> list[float]:
    """Returns the accuracy of the signs of the weights, and of the TF-target covariances."""
    genes = pd.read_csv(get_expression_path(name), sep="\t", index_col=0)
    genes = genes.sub(genes.mean(axis=1), axis=0)
    edges = fit_network("infer", get_expression_path(name), [prior]).edges.merge(signs)
    edges = edges[edges.source.isin(genes.index) & (edges.source != edges.target)]
    products = genes.loc[edges.source].to_numpy() * genes.loc[edges.target].to_numpy()
    return [(np.sign(v) == edges.sign).mean() for v in (edges.weight, products.sum(axis=1))]


def measure_signs(seeds: range) -> Rows:
    """The fraction of the confident edges' signs that agree with the gold standard"""
    yield ["Gold", "Prior", "infer", "TF-target correlation"]
    for name, file in (("ecoli_rnaseq", "gold_signed"), ("yeast_gasch", "gold_tchourine_signed")):
        path = DATA / name / f"{file}.tsv"
        gold = read_edges(path)
        signs = gold[["source", "target"]].assign(sign=np.sign(gold.weight))
        unsigned = [corrupt_gold(path, "uniform", 0.5, seed) for seed in seeds]
        # A false edge gets the sign of a random true one.
        random_signs = signs.sign.sample(frac=1, random_state=1, ignore_index=True)
        signed = [p.merge(signs, how="left").fillna({"sign": random_signs}) for p in unsigned]
        priors = {"half true": unsigned, "half true, signed": signed}
        if name == "yeast_gasch":
            priors["motifs"] = [read_edges(DATA / name / YEAST_PRIORS[0])]
        for label, tables in priors.items():
            accuracies = [compute_sign_accuracy(name, prior, signs) for prior in tables]
            yield [name, label, *np.mean(accuracies, axis=0)]


def compute_aupr(gold: Input, expression: Input, priors: list[Input], *options: object) -> float:
    run = fit_network("infer", expression, priors, *LONG_RANKING, *options)
    return float(score_edges(run.edges, gold, "-p", priors[0], "--prior-tfs")["aupr"])


def measure_inputs(_: range) -> Rows:
    """Second priors, batches and confidences: AUPR"""
    yield ["Data", "Input", "infer"]
    name = "bsubtilis"
    gold, path = DATA / name / "gold.tsv", get_expression_path(name)
    prior = corrupt_gold(gold, "uniform", 0.5, 1)
    yield [name, "a half-true prior", compute_aupr(gold, path, [prior])]
    for fraction in (0, 0.2):
        second = corrupt_gold(gold, "uniform", fraction, 2)
        yield [name, f"with a second, {fraction} true", compute_aupr(gold, path, [prior, second])]

    genes, rng = pd.read_csv(path, sep="\t", index_col=0), np.random.default_rng(1)
    batches = rng.integers(40, size=genes.shape[1])
    genes += 2 * rng.normal(size=(len(genes), 40))[:, batches]
    samples = pd.DataFrame({"sample": genes.columns, "batch": [f"b{b}" for b in batches]})
    yield [name, "planted batch effect", compute_aupr(gold, genes, [prior])]
    yield [name, "the same with --batch", compute_aupr(gold, genes, [prior], "--batch", samples)]

    name = "yeast_gasch"
    gold, path = DATA / name / "gold.tsv", get_expression_path(name)
    motifs = read_edges(DATA / name / "prior.tsv.gz")
    yield [name, "motifs without confidences", compute_aupr(gold, path, [motifs.iloc[:, :2]])]
    yield [name, "motifs with confidences", compute_aupr(gold, path, [motifs])]


def measure_decoys(seeds: range) -> Rows:
    """A fifth of the prior's targets swap profiles: the relative retention of their edges"""
    yield ["Seed", "Ratio", "Retained edges"]
    for seed in seeds:
        rng, tables = np.random.default_rng(seed), []
        for name in list(REGULON_GOLDS)[:4]:
            genes, prior = read_expression(name), read_edges(DATA / name / "prior.tsv")
            is_candidate = genes.index.isin(prior.target) & ~genes.index.isin(prior.source)
            decoys = rng.choice(np.flatnonzero(is_candidate), is_candidate.sum() // 5, False)
            names = genes.index.to_numpy().copy()
            names[decoys] = names[np.roll(decoys, 1)]
            edges = fit_network("infer", genes.set_axis(names), [prior]).edges
            tested = prior[prior.target.isin(names[is_candidate])]
            tested = tested.merge(edges, how="left", on=["source", "target"])
            tables.append(tested.assign(is_decoy=tested.target.isin(names[decoys])))
        pooled = pd.concat(tables, ignore_index=True)
        rates = pooled.status.notna().groupby(pooled.is_decoy).mean()
        yield [seed, rates[True] / rates[False], pooled.status.notna().sum()]


def measure_random_runs(seeds: range) -> Rows:
    """100 fictitious TFs, each on 12 random runs of 3 adjacent B. subtilis genes"""
    yield ["Seed", "Edges", "prior_support"]
    genes = read_expression("bsubtilis").index.sort_values()
    for seed in seeds:
        starts = np.random.default_rng(seed).integers(0, len(genes) - 3, 1200)
        targets = genes[(starts[:, None] + np.arange(3)).ravel()]
        prior = pd.DataFrame({"source": [f"TF{i // 36}" for i in range(3600)], "target": targets})
        run = fit_network("infer", get_expression_path("bsubtilis"), [prior.drop_duplicates()])
        yield [seed, len(run.edges), run.record["prior_support"]]


TABLES: dict[str, Callable[[range], Rows]] = {
    "decoys": measure_decoys,
    "runs": measure_random_runs,
    "regulons": measure_regulons,
    "real": measure_real_priors,
    "corrupted": measure_corrupted_priors,
    "simulation": measure_simulations,
    "calibration": measure_calibration,
    "signs": measure_signs,
    "inputs": measure_inputs,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", choices=TABLES, help="all by default")
    parser.add_argument("--seeds", type=int, default=3, help="priors drawn for each cell")
    arguments = parser.parse_args()
    for name in arguments.tables or TABLES:
        print(f"\n{TABLES[name].__doc__}\n")
        header, *rows = TABLES[name](range(1, arguments.seeds + 1))
        print(format_markdown_table(header, rows), flush=True)


if __name__ == "__main__":
    main()
