"""Each score against an independent computation, on seeded random inputs."""

import itertools
import json
import math
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

TFS = [f"g{n:02}" for n in range(8)]
GENES = [f"g{n:02}" for n in range(4, 60)]
PAIR = ["source", "target"]


@pytest.fixture
def evaluate(cli, tmp_path):
    """Runs `evaluate` with DataFrame and list options written to files; returns the record."""

    def to_argument(name, value):
        path = tmp_path / f"{name}.tsv"
        if isinstance(value, pd.DataFrame):
            value.to_csv(path, sep="\t", index=value.index.name is not None)
        elif isinstance(value, list):
            path.write_text("\n".join(value) + "\n")
        else:
            return value
        return path

    def run_evaluate(edges=None, code=0, **options):
        arguments = [] if edges is None else [to_argument("edges", edges)]
        for name, value in options.items():
            arguments.append("--" + name.replace("_", "-"))
            arguments += [] if value is True else [to_argument(name, value)]
        process = cli("evaluate", *arguments, "--json", code=code)
        return process.stderr if code else json.loads(process.stdout)

    return run_evaluate


def make_random_pairs(seed=0):
    """Every pair in random order, with its truth, a score, and whether a prior holds it."""
    rng = np.random.default_rng(seed)
    pairs = pd.DataFrame(itertools.product(TFS, GENES), columns=PAIR)
    pairs["true"] = rng.random(len(pairs)) < 0.2
    pairs["score"] = (rng.normal(size=len(pairs)) + pairs.true).round(5)
    pairs["prior"] = rng.random(len(pairs)) < np.where(pairs.true, 0.5, 0.1)
    return pairs.sample(frac=1, random_state=seed)


def select_edges(pairs, column):
    return pairs[pairs[column]][PAIR]


def select_universe(pairs):
    pairs = pairs[pairs.source != pairs.target]
    gold = pairs[pairs.true]
    return pairs[pairs.source.isin(gold.source) & pairs.target.isin(gold.target)]


def compute_tied_aupr(true, score):
    """AUPR in which each rank of a tie holds an equal fraction of the tie's true pairs."""
    fractions = true.groupby(score).transform("mean").to_numpy()[np.argsort(-score.to_numpy())]
    return fractions @ (fractions.cumsum() / np.arange(1, len(fractions) + 1)) / true.sum()


@pytest.mark.parametrize("seed", range(3))
def test_untied_ranking(evaluate, seed):
    pairs = make_random_pairs(seed)
    record = evaluate(
        pairs[[*PAIR, "score"]],
        gold=select_edges(pairs, "true"),
        prior=select_edges(pairs, "prior"),
    )
    universe = select_universe(pairs)
    novel = universe[~universe.prior]
    unseen = universe[~universe.groupby("target").prior.transform("any")]
    assert record["universe"]["pairs"] == len(universe)
    assert record["chance"] == pytest.approx(universe.true.mean())
    assert record["auroc"] == pytest.approx(roc_auc_score(universe.true, universe.score))
    for key, subset in {"aupr": universe, "novel_aupr": novel, "unseen_aupr": unseen}.items():
        assert record[key] == pytest.approx(average_precision_score(subset.true, subset.score))
    assert record["prior_aupr"] == pytest.approx(
        compute_tied_aupr(universe.true, universe.prior.astype(int))
    )
    for phrase in ("Universe", "chance", "The prior alone"):
        assert phrase in record["summary"]


@pytest.mark.parametrize("seed", range(3))
def test_ties_and_unlisted_pairs(evaluate, seed):
    pairs = make_random_pairs(seed)
    pairs["score"] = (2 * pairs.score).round().clip(lower=0)
    record = evaluate(pairs[pairs.score > 0][[*PAIR, "score"]], gold=select_edges(pairs, "true"))
    universe = select_universe(pairs)
    ranked = universe[universe.score > 0]
    assert record["aupr"] == pytest.approx(compute_tied_aupr(universe.true, universe.score))
    assert record["auroc"] == pytest.approx(roc_auc_score(universe.true, universe.score))
    assert record["precision"] == pytest.approx(ranked.true.mean())
    assert record["recall"] == pytest.approx(ranked.true.sum() / universe.true.sum())
    assert record["f"] == pytest.approx(stats.hmean([record["precision"], record["recall"]]))


def test_equivalent_ranking_formats_have_equal_aupr(evaluate):
    pairs = make_random_pairs().sort_values("score", ascending=False)
    gold = select_edges(pairs, "true")
    ranks = np.arange(1, len(pairs) + 1)
    expected = evaluate(pairs[[*PAIR, "score"]], gold=gold)["aupr"]
    for edges in (
        pairs[PAIR],
        pairs[PAIR].assign(rank=ranks).sort_values(PAIR),
        pairs[PAIR].assign(weight=(-1) ** ranks / ranks).sort_values(PAIR),
        pairs[PAIR].assign(weight=ranks, score=pairs.score, rank=ranks),
        pairs[PAIR].assign(source=pairs.source.str.upper()),
    ):
        assert evaluate(edges, gold=gold)["aupr"] == pytest.approx(expected)


@pytest.mark.parametrize("column", PAIR)
def test_a_list_grouped_by_name_is_no_ranking(evaluate, column):
    pairs = make_random_pairs().sort_values(column)
    prior, gold = select_edges(pairs, "prior"), select_edges(pairs, "true")
    record = evaluate(prior, gold=gold, prior=prior)
    assert record["aupr"] == record["prior_aupr"]
    assert evaluate(prior, gold=gold, rank_by="rows")["aupr"] != record["aupr"]


def test_equal_scores_are_one_tie(evaluate):
    pairs = make_random_pairs()
    record = evaluate(pairs[PAIR].assign(score=0.5), gold=select_edges(pairs, "true"))
    assert (record["aupr"], record["auroc"]) == pytest.approx((record["chance"], 0.5))


def test_universe_options(evaluate):
    gold = pd.DataFrame([("a", "x"), ("a", "y"), ("b", "a"), ("b", "z"), ("c", "c")], columns=PAIR)

    def count_pairs(**options):
        return evaluate(gold, gold=gold, **options)["universe"]["pairs"]

    assert count_pairs() == 2 * 4 - 1
    assert count_pairs(universe="genes") == 2 * 5 - 2
    assert count_pairs(prior=gold[:1], prior_tfs=True) == 1 * 2
    assert count_pairs(tfs=["a", "b", "d"], genes=["w", "x"]) == 3 * 2


def test_best_edges_signs_and_withheld_edges(evaluate):
    pairs = select_universe(make_random_pairs()).sort_values("score", ascending=False)
    signs = np.resize([1, 1, -1], len(pairs))
    withheld = pairs[~pairs.true][::3]
    record = evaluate(
        pairs[PAIR].assign(weight=signs * np.exp(pairs.score)),
        gold=pairs[PAIR].assign(weight=np.resize([1, -1], len(pairs)))[pairs.true],
        withheld=pd.concat([withheld, pairs[pairs.true][:5]])[PAIR],
        max_edges=50,
    )
    best = pairs[:50]
    found = best.index.isin(withheld.index).sum()
    signs_agree = signs == np.resize([1, -1], len(pairs))
    assert (record["edges"], record["true_edges"]) == (50, best.true.sum())
    assert record["sign_agreement"] == pytest.approx(signs_agree[:50][best.true].mean())
    assert record["withheld"] == {
        "edges": len(withheld),
        "found": found,
        "false": 50 - best.true.sum() - found,
    }


@pytest.mark.parametrize("tf_count", [4, 60])
def test_ppi_and_go_scores(evaluate, tf_count):
    rng = np.random.default_rng(tf_count)
    genes = [f"g{n}" for n in range(150)]
    regulators = {g: {f"t{t}" for t in rng.integers(tf_count, size=rng.integers(4))} for g in genes}
    terms = {g: {f"GO:{t}" for t in rng.integers(tf_count, size=rng.integers(4))} for g in genes}
    all_pairs = set(itertools.combinations(genes, 2))

    def compute_jaccard(sets, pair):
        left, right = sets[pair[0]], sets[pair[1]]
        return len(left & right) / max(1, len(left | right))

    selected = {pair for pair in all_pairs if compute_jaccard(regulators, pair) > 0.5}
    similar = {pair for pair in all_pairs if compute_jaccard(terms, pair) >= 0.5}
    links = set(sorted(selected)[::2] + sorted(all_pairs)[::30])
    links_with_duplicates = (
        sorted(links) + [pair[::-1] for pair in sorted(links)[:9]] + [("g1", "g1")]
    )
    record = evaluate(
        pd.DataFrame([(tf, g) for g in genes for tf in sorted(regulators[g])], columns=PAIR),
        genes=genes,
        ppi=pd.DataFrame(links_with_duplicates, columns=["gene1", "gene2"]),
        go=pd.DataFrame(
            [(g, t) for g in genes for t in sorted(terms[g])], columns=["gene", "term"]
        ),
    )
    for key, marked in {"ppi": links, "go": similar}.items():
        counts = [len(all_pairs), len(marked), len(selected), len(marked & selected)]
        assert [record[key][name] for name in ("all", "marked", "selected", "both")] == counts
        tail = stats.hypergeom.logsf(counts[3] - 1, *counts[:3])
        assert record[key]["score"] == pytest.approx(-tail / np.log(10), abs=1e-8)


def test_targets_of_one_tf(evaluate):
    pairs = make_random_pairs()
    tf_edges = pairs[pairs.source == "g01"]
    record = evaluate(
        pairs[[*PAIR, "score"]],
        tf="g01",
        reference=list(tf_edges[tf_edges.true].target),
        top_k="2,5",
    )["targets"]
    ranks = pairs.groupby("target").score.rank(ascending=False)[tf_edges.index]
    for k in (2, 5):
        selected = tf_edges[ranks <= k]
        p = stats.hypergeom.sf(
            selected.true.sum() - 1, len(tf_edges), tf_edges.true.sum(), len(selected)
        )
        assert record[f"top_{k}"]["selected"] == len(selected)
        assert float(record[f"top_{k}"]["p_value"]) == pytest.approx(p, rel=0.005)
    assert record["aupr"] == pytest.approx(average_precision_score(tf_edges.true, tf_edges.score))
    ks_statistic = stats.ks_2samp(
        tf_edges[tf_edges.true].score, tf_edges[~tf_edges.true].score
    ).statistic
    assert record["enrichment"] == pytest.approx(ks_statistic)


def test_p_values_do_not_underflow(evaluate):
    genes = [f"g{n}" for n in range(4000)]
    edges = pd.DataFrame({"source": "t", "target": genes[:2000]})
    record = evaluate(edges, tf="t", reference=genes[:2000], genes=genes)["targets"]["listed"]
    assert record["p_value"] == f"{1 / Decimal(math.comb(4000, 2000)):.2e}"


@pytest.mark.parametrize("transposed", [False, True])
def test_activities_against_perturbations(evaluate, transposed):
    rng = np.random.default_rng(0)
    samples = [f"s{n}" for n in range(12)]
    activities = pd.DataFrame(rng.normal(size=(8, 12)).round(3), index=TFS, columns=samples)
    perturbations = pd.DataFrame(
        {"sample": samples[:9], "tf": [*TFS, "absent"], "direction": np.resize([1, -1], 9)}
    )
    z = activities.apply(stats.zscore, axis=1, result_type="broadcast")
    cases = list(perturbations[:8].itertuples())
    directed = [((z[c.sample] * c.direction).rank()[c.tf] - 1) / 7 for c in cases]
    undirected = [(z[c.sample].abs().rank()[c.tf] - 1) / 7 for c in cases]
    table = (activities.T if transposed else activities).rename_axis("name")
    record = evaluate(activities=table, perturbations=perturbations)["activities"]
    assert record["directed"] == pytest.approx(np.mean([*directed, 0.5]))
    assert record["undirected"] == pytest.approx(np.mean([*undirected, 0.5]))

    prior = pd.DataFrame(itertools.product(TFS[:4], GENES[:5]), columns=PAIR)[:-1]
    record = evaluate(activities=table, perturbations=perturbations, prior=prior)["activities"]
    assert (record["perturbations"], record["tfs"]) == (3, 3)


def compute_lifts(pairs, score, target_count):
    """Lift and mismatched lift of each TF's best targets; a tie at the cutoff counts in part."""
    truth = pairs.pivot(index="target", columns="source", values="true").fillna(False).astype(float)
    ranks = [score.groupby(pairs.source).rank(method, ascending=False) for method in ("min", "max")]
    weights = ((target_count + 1 - ranks[0]) / (ranks[1] + 1 - ranks[0])).clip(0, 1).fillna(0)
    selected = pairs.assign(weight=weights).pivot(index="target", columns="source", values="weight")
    lifts = (selected.fillna(0).T @ (truth / truth.mean())).to_numpy()
    lifts = (lifts + target_count - selected.sum().to_numpy()[:, None]) / target_count
    lift, mismatched_lift = lifts.diagonal().mean(), lifts[~np.eye(len(lifts), dtype=bool)].mean()
    return {
        "lift": lift,
        "mismatched_lift": mismatched_lift,
        "specific_lift": lift - mismatched_lift,
    }


@pytest.mark.parametrize(("seed", "target_count"), [(0, 10), (1, 25), (2, 100)])
def test_lifts_of_the_network_the_prior_and_the_degree_baseline(evaluate, seed, target_count):
    pairs = make_random_pairs(seed).query("source != target")
    degrees = pairs.groupby("target").prior.transform("sum")
    record = evaluate(
        pairs[[*PAIR, "score"]],
        gold=select_edges(pairs, "true"),
        prior=select_edges(pairs, "prior"),
        genes=pd.DataFrame(1.5, pd.Index(GENES, name="gene"), ["sample1", "sample2"]),
        targets_per_tf=target_count,
    )["regulons"]
    sizes = pairs.groupby("source")[["true", "prior"]].transform("sum")
    pairs = pairs.assign(degree=degrees + 100 * pairs.prior)[
        (sizes.true >= 10) & (sizes.prior >= 5)
    ]
    assert record.pop("tfs") == pairs.source.nunique()
    prior_score = pairs.prior.astype(float).where(pairs.prior)
    assert record.pop("prior") == pytest.approx(compute_lifts(pairs, prior_score, target_count))
    assert record.pop("degree") == pytest.approx(compute_lifts(pairs, pairs.degree, target_count))
    assert record == pytest.approx(compute_lifts(pairs, pairs.score, target_count))


def test_specific_lift_vanishes_if_the_ranking_ignores_the_tf(evaluate):
    rng = np.random.default_rng(0)
    pairs = pd.DataFrame(itertools.product(TFS, [f"x{n}" for n in range(500)]), columns=PAIR)
    pairs["score"] = np.tile(rng.random(500) ** 4, len(TFS))
    pairs["true"] = rng.random(len(pairs)) < pairs.score
    record = evaluate(pairs[[*PAIR, "score"]], gold=select_edges(pairs, "true"))["regulons"]
    assert record["lift"] > 1.5
    assert record["specific_lift"] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("transposed", [False, True])
def test_forecasts_against_measured_changes(evaluate, transposed):
    rng = np.random.default_rng(0)
    perturbations = pd.DataFrame(
        {"tf": [*TFS, TFS[0], "absent"], "direction": np.resize([1, -1, -1], 10)}
    )
    perturbations["sample"] = [f"s{n}" for n in range(10)]
    genes = pd.Index(GENES, name="gene")
    measured = pd.DataFrame(rng.normal(size=(56, 10)).round(3), genes, perturbations["sample"])
    knockouts = pd.DataFrame(rng.normal(size=(56, 8)).round(3), genes, TFS)
    forecasts = pd.DataFrame({"perturbation": TFS, "tfs": TFS, "kind": "knockout"})
    record = evaluate(
        predicted_changes=knockouts.T.rename_axis("name") if transposed else knockouts,
        forecasts=forecasts.assign(confidence=np.arange(8) / 10),
        measured_changes=measured,
        perturbations=perturbations,
    )["forecasts"]

    oriented = (measured * perturbations.direction.to_numpy()).drop(TFS, errors="ignore")
    rows = []
    for experiment in perturbations[:9].itertuples():
        change, predicted = oriented[experiment.sample], -knockouts[experiment.tf]
        baseline = oriented.loc[:, (perturbations.tf != experiment.tf).to_numpy()].mean(axis=1)
        rows.append(
            [predicted.corr(change - baseline), predicted.corr(change), baseline.corr(change)]
        )
    keys = ["correlation", "raw_correlation", "baseline_correlation"]
    assert [record[key] for key in keys] == pytest.approx(np.mean(rows, axis=0), abs=1e-6)
    assert record["confident_correlation"] == pytest.approx((rows[6][0] + rows[7][0]) / 2, abs=1e-6)
    assert (record["perturbations"], record["without_forecast"], record["genes"]) == (9, 1, 52)


def test_a_forecast_of_the_common_response_has_no_specific_correlation(evaluate):
    rng = np.random.default_rng(0)
    genes, response = (
        pd.Index([f"x{n}" for n in range(2000)], name="gene"),
        rng.normal(size=(2000, 1)),
    )
    record = evaluate(
        predicted_changes=pd.DataFrame(np.tile(response, 8), genes, TFS),
        measured_changes=pd.DataFrame(response + rng.normal(size=(2000, 8)), genes, TFS),
        perturbations=pd.DataFrame({"sample": TFS, "tf": TFS, "direction": -1}),
    )["forecasts"]
    assert record["raw_correlation"] > 0.6
    assert abs(record["correlation"]) < 0.01


def test_mismatched_names_are_an_error(evaluate):
    gold = pd.DataFrame([("a", "x"), ("b", "y")], columns=PAIR)
    assert "same kind of name" in evaluate(gold + "_1", gold=gold, code=1)
    assert "swapped" in evaluate(gold.set_axis(PAIR[::-1], axis=1), gold=gold, code=1)
    assert "no TF c" in evaluate(gold, gold=gold, tf="c", code=1)
    assert "nothing to score against" in evaluate(gold, code=2)


def test_a_network_without_edges_scores_chance(evaluate):
    gold = select_edges(make_random_pairs(), "true")
    record = evaluate(gold[:0], gold=gold)
    assert (record["aupr"], record["f"]) == (pytest.approx(record["chance"]), 0)


def test_priors_of_the_papers_gold_standard_score_as_published(cli, evaluate, real_data, tmp_path):
    gold = real_data / "ecoli_dream5" / "gold.tsv"
    for option, value, auroc, aupr in [
        ("--true-share", 0.1, 0.5437, 0.0258),
        ("--true-share", 0.9, 0.9492, 0.8154),
        ("--ratio", "1:10", 0.7156, 0.0579),
    ]:
        directory = tmp_path / str(value)
        cli("simulate", "--gold", gold, "--universe", "genes", option, value, "-o", directory)
        record = evaluate(directory / "prior.tsv", gold=gold, universe="genes")
        assert record["universe"]["pairs"] == 152_280
        assert record["auroc"] == pytest.approx(auroc, abs=1e-4)
        assert record["aupr"] == pytest.approx(aupr, abs=0.002)


def test_a_run_directory_supplies_its_prior_while_the_file_is_unchanged(cli, evaluate, tmp_path):
    data, run = tmp_path / "data", tmp_path / "run"
    cli("simulate", "-o", data, "--genes", 200)
    prior, gold = data / "prior.tsv", data / "gold.tsv"
    cli("netrex", "-e", data / "expression.tsv", "-p", prior, "-o", run, "--bootstraps", 0)
    expected = evaluate(run / "edges.tsv", gold=gold, prior=prior)
    assert evaluate(run, gold=gold)["summary"] == expected["summary"]
    prior.write_text(gold.read_text())
    assert "prior_aupr" not in evaluate(run, gold=gold)
