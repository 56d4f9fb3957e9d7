import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from tests.support.runs import Run, get_edge_pairs, write_table

GENE_COUNT, TF_COUNT, SAMPLE_COUNT = 800, 30, 60


class SyntheticDataset:
    """Expression from a planted network, simulated independently of the product's own simulator."""

    def __init__(self, noise=1.5):
        rng = np.random.default_rng(0)
        self.genes = np.array([f"g{gene}" for gene in range(GENE_COUNT)])
        self.tfs = np.array([f"t{tf}" for tf in range(TF_COUNT)])
        self.truth = rng.random((GENE_COUNT, TF_COUNT)) < 2 / TF_COUNT
        self.strengths = self.truth * rng.choice([1, -1], self.truth.shape, p=[0.75, 0.25])
        self.activities = rng.normal(size=(TF_COUNT, SAMPLE_COUNT))
        values = self.strengths @ self.activities + noise * rng.normal(
            size=(GENE_COUNT, SAMPLE_COUNT)
        )
        self.expression = pd.DataFrame(
            values, self.genes, [f"s{index}" for index in range(SAMPLE_COUNT)]
        )

    def make_prior(self, true_fraction, seed=1):
        rng = np.random.default_rng(seed)
        size = self.truth.sum()
        true = rng.choice(np.flatnonzero(self.truth), round(true_fraction * size), replace=False)
        false = rng.choice(np.flatnonzero(~self.truth), size - len(true), replace=False)
        gene, tf = np.unravel_index(np.sort(np.r_[true, false]), self.truth.shape)
        return pd.DataFrame({"source": self.tfs[tf], "target": self.genes[gene]})

    def get_indices(self, edges):
        return edges.target.str[1:].astype(int), edges.source.str[1:].astype(int)

    def compute_aupr(self, edges):
        scores = np.zeros(self.truth.shape)
        scores[self.get_indices(edges)] = np.arange(len(edges), 0, -1)
        return average_precision_score(self.truth.ravel(), scores.ravel())


ALL_PAIRS = ("--max-edges", GENE_COUNT * TF_COUNT)


@pytest.fixture(scope="module")
def dataset():
    return SyntheticDataset()


@pytest.fixture(scope="module")
def infer(cli, dataset, tmp_path_factory):
    def run(priors, *options, expression=None):
        directory = Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))
        expression = dataset.expression if expression is None else expression
        expression.to_csv(directory / "expression.tsv", sep="\t", float_format="%.4f")
        for index, prior in enumerate(priors):
            prior.to_csv(directory / f"prior{index}.tsv", sep="\t", index=False)
            options += ("-p", directory / f"prior{index}.tsv")
        cli("infer", "-e", directory / "expression.tsv", "-o", directory / "run", *options)
        return Run(directory / "run")

    return run


@pytest.fixture(scope="module")
def half_true_run(infer, dataset):
    return infer([dataset.make_prior(0.5)])


@pytest.fixture(scope="module")
def ranking(infer, dataset):
    return infer([dataset.make_prior(0.5)], *ALL_PAIRS).edges


def to_pair_set(edges):
    return set(zip(edges.source, edges.target, strict=True))


def test_self_edges_require_a_prior_edge(infer, dataset):
    own_mrna = pd.DataFrame(dataset.activities, dataset.tfs, dataset.expression.columns)
    prior = pd.concat([dataset.make_prior(0.8), pd.DataFrame({"source": ["t0"], "target": ["t0"]})])
    edges = infer([prior], expression=pd.concat([dataset.expression, own_mrna])).edges
    assert list(edges.source[edges.source == edges.target]) == ["t0"]


def test_self_edges_rank_last_with_an_unsupported_prior(infer, dataset):
    own_mrna = pd.DataFrame(dataset.activities, dataset.tfs, dataset.expression.columns)
    expression = pd.concat([dataset.expression, own_mrna])
    all_pairs = ("--max-edges", len(expression) * TF_COUNT)
    last = infer([dataset.make_prior(0)], *all_pairs, expression=expression).edges.tail(TF_COUNT)
    assert list(last.source) == list(last.target)


def test_finds_the_planted_network(dataset, half_true_run, ranking):
    true = dataset.truth[dataset.get_indices(half_true_run.edges)]
    assert true.mean() > 0.85
    assert true.sum() > 0.5 * dataset.truth.sum()
    assert dataset.compute_aupr(ranking) > 0.8
    assert half_true_run.record["prior_support"] == pytest.approx(0.5, abs=0.1)


def test_weights_and_activities_have_the_planted_signs(dataset, half_true_run):
    planted = dataset.strengths[dataset.get_indices(half_true_run.edges)]
    assert (np.sign(half_true_run.edges.weight) == planted)[planted != 0].mean() > 0.98
    activities = half_true_run.read_table("activities", index_col=0).loc[
        dataset.tfs, dataset.expression.columns
    ]
    assert np.corrcoef(activities, dataset.activities).diagonal(TF_COUNT).min() > 0.8


def test_the_tables_agree_with_each_other(dataset, half_true_run):
    edges, removed = half_true_run.edges, half_true_run.read_table("removed")
    prior = to_pair_set(dataset.make_prior(0.5))
    assert to_pair_set(edges[edges.status == "kept"]) == to_pair_set(edges) & prior
    assert to_pair_set(removed) == prior - to_pair_set(edges)
    assert removed.score.max() <= edges.score.min()
    assert edges.score.is_monotonic_decreasing
    assert edges.stability.between(0, 1).all()
    np.testing.assert_allclose(edges.probability, 1 / (1 + np.exp(-edges.score)), atol=1e-3)
    assert 1 - edges.probability.mean() == pytest.approx(0.1, abs=0.002)
    assert to_pair_set(half_true_run.read_table("evidence")) == to_pair_set(edges)

    support = pd.concat([edges[edges.status == "kept"], removed]).groupby("source").probability
    regulators = half_true_run.read_table("regulators", index_col=0)
    np.testing.assert_allclose(
        regulators.prior_support, support.mean()[regulators.index], atol=1e-3
    )
    assert sum(half_true_run.record["probability_histogram"]) == GENE_COUNT * TF_COUNT


def test_selections_are_prefixes_of_one_ranking(infer, dataset, half_true_run, ranking):
    assert len(ranking) == GENE_COUNT * TF_COUNT
    strict = infer([dataset.make_prior(0.5)], "--fdr", 0.02).edges
    short = infer([dataset.make_prior(0.5)], "--max-edges", 17).edges
    assert len(short) == 17 < len(strict) < len(half_true_run.edges)
    for edges in (strict, short, half_true_run.edges):
        assert to_pair_set(edges) == to_pair_set(ranking.head(len(edges)))


def test_genes_outside_the_prior_get_regulators(dataset, half_true_run):
    unseen = half_true_run.edges[~half_true_run.edges.target.isin(dataset.make_prior(0.5).target)]
    assert len(unseen) > 20
    assert dataset.truth[dataset.get_indices(unseen)].mean() > 0.7


def assert_no_confident_edges(run, expected_warning):
    assert run.edges.empty
    assert run.record["prior_support"] < 0.1
    assert any(expected_warning in warning for warning in run.record["warnings"])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_random_prior_is_unsupported(infer, dataset, seed):
    assert_no_confident_edges(infer([dataset.make_prior(0, seed)]), "do not support the prior")


def test_shuffled_expression_is_unsupported_and_ranks_the_prior_first(infer, dataset):
    shuffled = dataset.expression.sample(frac=1, random_state=0).set_axis(dataset.genes)
    prior = dataset.make_prior(0.8)
    assert_no_confident_edges(infer([prior], expression=shuffled), "do not support the prior")
    assert to_pair_set(
        infer([prior], "--max-edges", len(prior), expression=shuffled).edges
    ) == to_pair_set(prior)


def test_warns_of_too_few_samples(infer, dataset):
    run = infer([dataset.make_prior(0.8)], expression=dataset.expression.iloc[:, :4])
    assert_no_confident_edges(run, "Too few samples")


def test_random_second_prior_is_ignored(infer, dataset, ranking):
    run = infer([dataset.make_prior(0.5), dataset.make_prior(0, seed=2)], *ALL_PAIRS)
    assert dataset.compute_aupr(run.edges) == pytest.approx(
        dataset.compute_aupr(ranking), abs=0.005
    )
    assert len(run.record["priors"]["ignored"]) == 1


def test_support_matches_each_priors_true_fraction(infer, dataset, ranking):
    run = infer([dataset.make_prior(0.5), dataset.make_prior(0.3, seed=2)], *ALL_PAIRS)
    assert run.record["priors"]["support"] == pytest.approx([0.5, 0.3], abs=0.1)
    assert dataset.compute_aupr(run.edges) > dataset.compute_aupr(ranking) - 0.01


def test_second_half_true_prior_raises_aupr(infer, dataset, ranking):
    both = infer([dataset.make_prior(0.5), dataset.make_prior(0.5, seed=2)], *ALL_PAIRS).edges
    assert dataset.compute_aupr(both) > dataset.compute_aupr(ranking) + 0.02


def test_a_small_dense_prior_can_be_supported(cli, tmp_path):
    cli("simulate", "--genes", 200, "--samples", 60, "--tfs", 8, "-o", tmp_path / "data")
    files = ("-e", tmp_path / "data/expression.tsv", "-p", tmp_path / "data/prior.tsv")
    cli("infer", *files, "-o", tmp_path / "run")
    assert Run(tmp_path / "run").record["prior_support"] == pytest.approx(0.6, abs=0.2)


def test_false_edges_that_avoid_a_large_regulon_are_no_support(cli, tmp_path):
    design = ("--genes", 1000, "--samples", 60, "--tfs", 4, "--true-share", 0)
    cli("simulate", *design, "-o", tmp_path / "data")
    files = ("-e", tmp_path / "data/expression.tsv", "-p", tmp_path / "data/prior.tsv")
    cli("infer", *files, "-o", tmp_path / "run")
    assert_no_confident_edges(Run(tmp_path / "run"), "do not support the prior")


def test_a_prior_given_twice_counts_once(infer, dataset, ranking):
    twice = infer([dataset.make_prior(0.5)] * 2, *ALL_PAIRS).edges
    np.testing.assert_allclose(twice.score, ranking.score, atol=0.05)


def test_only_informative_confidences_change_aupr(infer, dataset):
    scores = []
    for seed in (1, 3, 4):
        prior = dataset.make_prior(0.5, seed)
        uninformative = np.random.default_rng(0).random(len(prior))
        informative = (uninformative + 0.5 * dataset.truth[dataset.get_indices(prior)]) / 1.5
        priors = (
            prior,
            prior.assign(confidence=uninformative),
            prior.assign(confidence=informative),
        )
        scores.append([dataset.compute_aupr(infer([given], *ALL_PAIRS).edges) for given in priors])
    baseline_aupr, uninformative_aupr, informative_aupr = np.mean(scores, axis=0)
    assert uninformative_aupr > baseline_aupr - 0.01
    assert informative_aupr > baseline_aupr + 0.01


def test_signs_are_evidence_and_orient_the_weights(infer, dataset, ranking):
    prior = dataset.make_prior(0.5)
    planted = dataset.strengths[dataset.get_indices(prior)]
    random_signs = np.random.default_rng(0).choice([1, -1], len(prior), p=[0.75, 0.25])
    # With negated signs every TF is mostly a repressor, which only the prior can indicate.
    edges = infer([prior.assign(sign=-np.where(planted, planted, random_signs))], *ALL_PAIRS).edges
    assert dataset.compute_aupr(edges) > dataset.compute_aupr(ranking) + 0.005
    best = edges.head(500)
    assert (np.sign(best.weight) == -dataset.strengths[dataset.get_indices(best)]).mean() > 0.95


def test_single_tf_prior_uses_all_genes_as_negatives(infer, dataset):
    prior = dataset.make_prior(0.7).query("source == 't3'")
    edges = infer([prior], "--max-edges", 40).edges
    assert dataset.truth[dataset.get_indices(edges)].mean() > 0.8


def test_batch_removes_a_planted_effect(infer, dataset, ranking, tmp_path):
    batch = np.arange(SAMPLE_COUNT) % 6
    effects = 5 * np.random.default_rng(0).normal(size=(GENE_COUNT, 6))[:, batch]
    table = pd.DataFrame(
        {"sample": dataset.expression.columns, "batch": [f"b{index}" for index in batch]}
    )
    table.to_csv(tmp_path / "batch.tsv", sep="\t", index=False)
    uncorrected, corrected = (
        dataset.compute_aupr(
            infer(
                [dataset.make_prior(0.5)],
                *ALL_PAIRS,
                *options,
                expression=dataset.expression + effects,
            ).edges
        )
        for options in ((), ("--batch", tmp_path / "batch.tsv"))
    )
    assert corrected > max(uncorrected + 0.02, dataset.compute_aupr(ranking) - 0.04)


def test_scores_are_invariant_to_names(infer, dataset, ranking):
    old = np.r_[dataset.genes, dataset.tfs]
    new = dict(zip(old, np.random.default_rng(0).permutation(old), strict=True))
    prior = dataset.make_prior(0.5).apply(
        lambda names: names.map({k: f"x{v}" for k, v in new.items()})
    )
    expression = dataset.expression.rename(lambda name: f"x{new[name]}")
    renamed = infer([prior], *ALL_PAIRS, expression=expression).edges
    np.testing.assert_allclose(renamed.score, ranking.score, atol=0.05)


def test_output_is_independent_of_thread_count(infer, dataset):
    one, three = (infer([dataset.make_prior(0.5)], "--threads", count) for count in (1, 3))
    for path in one.directory.glob("*.tsv"):
        assert path.read_bytes() == (three.directory / path.name).read_bytes()


def test_evidence_terms_sum_to_the_log_odds(half_true_run):
    terms = half_true_run.read_table("evidence").drop(columns=["source", "target"])
    np.testing.assert_allclose(terms.sum(axis=1), half_true_run.edges.score, atol=1e-3)


def test_targets_per_tf_lists_each_tfs_prefix_of_the_ranking(infer, dataset, ranking):
    run = infer([dataset.make_prior(0.5)], "--targets-per-tf", 40)
    expected = ranking.groupby("source").head(40)
    assert get_edge_pairs(run.edges) == get_edge_pairs(expected)
    np.testing.assert_array_equal(run.edges.probability, expected.probability)
    limited = infer([dataset.make_prior(0.5)], "--targets-per-tf", 40, "--max-edges", 1000)
    assert get_edge_pairs(limited.edges) == get_edge_pairs(expected.head(1000))


class HubDataset:
    """A curated prior: hub TFs and hub genes, and real edges for only a few active TFs."""

    gene_count, tf_count, sample_count, active_tf_count = 3000, 150, 80, 12

    def __init__(self, seed, noise=1.5):
        self.rng = rng = np.random.default_rng(seed)
        gene_weights = rng.lognormal(0, 1.3, self.gene_count)
        sizes = np.maximum(900 / (3 + np.arange(self.tf_count)), 4).astype(int)
        self.in_prior = np.zeros((self.gene_count, self.tf_count), bool)
        for tf, size in enumerate(rng.permutation(sizes)):
            targets = rng.choice(self.gene_count, size, False, gene_weights / gene_weights.sum())
            self.in_prior[targets, tf] = True
        self.active_tfs = np.argsort(-self.in_prior.sum(0))[1 : 2 * self.active_tf_count : 2]
        self.truth = self.in_prior & (rng.random(self.in_prior.shape) < 0.5)
        self.truth &= np.isin(np.arange(self.tf_count), self.active_tfs)
        values = self.truth @ rng.normal(size=(self.tf_count, self.sample_count))
        values += noise * rng.normal(size=values.shape)
        self.expression = pd.DataFrame(values).rename(index="g{}".format, columns="s{}".format)
        self.prior = to_edge_table(self.in_prior)


def to_edge_table(matrix):
    genes, tfs = np.nonzero(matrix)
    return pd.DataFrame({"source": [f"t{tf}" for tf in tfs], "target": [f"g{g}" for g in genes]})


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_decoy_genes_lose_their_edges(infer, seed):
    data = HubDataset(seed)
    targets = np.flatnonzero(data.in_prior.any(axis=1))
    decoys = data.rng.choice(targets, len(targets) // 5, replace=False)
    names = data.expression.index.to_numpy().copy()
    names[decoys] = names[np.roll(decoys, 1)]
    edges = infer([data.prior], expression=data.expression.set_axis(names)).edges
    is_retained = pd.Series(get_edge_pairs(data.prior)).isin(get_edge_pairs(edges))
    is_decoy = data.prior.target.isin(names[decoys])
    assert is_retained.sum() > 100
    assert is_retained[is_decoy].mean() < 0.2 * is_retained[~is_decoy].mean()


def test_hub_prior_keeps_the_fdr_and_its_support_follows_the_data(infer, dataset):
    data = HubDataset(4)
    run = infer([data.prior], expression=data.expression)
    assert len(run.edges) > 200
    assert data.truth[dataset.get_indices(run.edges)].mean() > 0.85
    true_fraction = data.truth.sum() / data.in_prior.sum()
    assert run.record["prior_support"] == pytest.approx(true_fraction, abs=0.07)

    shuffled = data.expression.set_axis(data.rng.permutation(data.expression.index))
    run = infer([data.prior], expression=shuffled)
    assert_no_confident_edges(run, "do not support the prior")
    assert run.record["prior_support"] < 0.02


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_random_runs_of_adjacent_genes_are_unsupported(infer, seed):
    data = HubDataset(seed)
    operons = np.repeat(np.arange(data.gene_count), data.rng.integers(1, 7, data.gene_count))
    expression = data.expression.iloc[operons[: data.gene_count]].set_axis(data.expression.index)
    expression += data.rng.normal(size=expression.shape)
    in_prior = np.zeros((data.gene_count, 80), bool)
    for tf in range(80):
        starts = data.rng.integers(0, data.gene_count - 3, 60 if tf < 4 else 10)
        in_prior[starts[:, None] + np.arange(3), tf] = True
    run = infer([to_edge_table(in_prior)], expression=expression)
    assert_no_confident_edges(run, "do not support the prior")
    assert run.record["sizes"]["coherent_regulons"] == 0


@pytest.mark.parametrize("biases", [[1] * 4, [1.5] * 10 + [0] * 30], ids=["few TFs", "some TFs"])
def test_bias_to_highly_expressed_genes_is_no_support(infer, biases):
    rng = np.random.default_rng(0)
    levels = rng.normal(size=2000)
    # The most highly expressed genes share a technical factor, and the prior prefers them.
    values = np.outer(levels > 0.85, rng.normal(size=60)) + rng.normal(size=(2000, 60))
    expression = pd.DataFrame(values + 8 + 2 * levels[:, None]).rename("g{}".format)
    in_prior = rng.random((2000, len(biases))) < 0.05 * np.exp(np.outer(levels, biases))
    run = infer([to_edge_table(in_prior)], expression=expression.add_prefix("s"))
    assert_no_confident_edges(run, "do not support the prior")


def test_regulon_p_values_have_power_where_single_edges_have_none(infer):
    data = HubDataset(5, noise=5.5)
    run = infer([data.prior], expression=data.expression)
    regulators = run.read_table("regulators", index_col=0)
    significant = regulators.index[regulators.adjusted_p_value < 0.05]
    assert len(run.edges) < 0.15 * data.truth.sum()
    assert len(significant) >= 2
    assert set(significant) <= {f"t{tf}" for tf in data.active_tfs}


def test_regulon_p_values_are_valid_for_shuffled_genes(infer):
    tables = []
    for seed in range(4):
        data = HubDataset(seed)
        shuffled = data.expression.set_axis(data.rng.permutation(data.expression.index))
        tables.append(infer([data.prior], expression=shuffled).read_table("regulators"))
    regulators = pd.concat(tables)
    assert 0.01 < (regulators.p_value < 0.05).mean() < 0.07
    assert (regulators.adjusted_p_value < 0.05).sum() <= 1


def test_prior_structure_ranks_pairs_but_makes_none_confident(infer):
    # Each inactive TF has a paralogue, for which the prior lacks a fifth of the shared targets.
    data = HubDataset(6)
    inactive = data.prior[~data.prior.source.isin([f"t{tf}" for tf in data.active_tfs])]
    paralogues = inactive.assign(source=inactive.source + "b")
    missing = paralogues.sample(frac=0.2, random_state=0)
    prior = pd.concat([data.prior, paralogues.drop(missing.index)])
    edges = infer([prior], "--targets-per-tf", 150, expression=data.expression).edges
    predicted = edges.merge(missing)
    assert len(predicted) > 0.6 * len(missing)  # 0.05 by chance.
    assert predicted.probability.max() < 0.5


@pytest.fixture(scope="module")
def expression_with_mrna(dataset):
    mrna = dataset.activities + 0.5 * np.random.default_rng(2).normal(size=(TF_COUNT, SAMPLE_COUNT))
    return pd.concat(
        [dataset.expression, pd.DataFrame(mrna, dataset.tfs, dataset.expression.columns)]
    )


def compute_precision(dataset, edges):
    """An edge to a TF's own gene counts as false."""
    true_count = dataset.truth[dataset.get_indices(edges[edges.target.str[0] == "g"])].sum()
    return true_count / len(edges)


def test_random_prior_falls_back_on_mrna(infer, dataset, expression_with_mrna):
    run = infer([dataset.make_prior(0)], "--targets-per-tf", 20, expression=expression_with_mrna)
    assert run.record["sizes"]["confident_edges"] == 0
    assert compute_precision(dataset, run.edges) > 0.5


def test_one_random_regulon_falls_back_on_mrna(infer, dataset, expression_with_mrna):
    good, bad = dataset.make_prior(0.6), dataset.make_prior(0)
    prior = pd.concat([good[good.source != "t0"], bad[bad.source == "t0"]])
    run = infer([prior], "--targets-per-tf", 20, expression=expression_with_mrna)
    assert compute_precision(dataset, run.edges[run.edges.source == "t0"]) > 0.5
    assert run.read_table("regulators", index_col=0).prior_support["t0"] < 0.2


def test_tfs_without_prior_edges_get_targets(infer, dataset, expression_with_mrna, tmp_path):
    (tmp_path / "tfs.txt").write_text("t0\nt1\n")
    prior = dataset.make_prior(0.7).query("source not in ('t0', 't1')")
    expression = expression_with_mrna.copy()
    expression.loc["t1"] = np.random.default_rng(0).permutation(expression.loc["t1"])
    run = infer([prior], "--tfs", tmp_path / "tfs.txt", expression=expression)
    added = run.edges[run.edges.source == "t0"]
    assert len(added) >= 10
    assert compute_precision(dataset, added) == pytest.approx(added.probability.mean(), abs=0.15)
    # By chance, a permuted mRNA still correlates weakly with one of the 30 activities.
    assert (run.edges.source == "t1").sum() < len(added) / 3
    regulators = run.read_table("regulators", index_col=0)
    assert regulators.loc["t0", ["prior_support", "p_value"]].isna().all()


def test_own_run_on_the_same_samples_is_no_independent_support(
    cli, dataset, expression_with_mrna, tmp_path
):
    for name, samples in (("first", slice(0, 30)), ("second", slice(30, 60))):
        write_table(expression_with_mrna.iloc[:, samples], tmp_path / f"{name}.tsv", index=True)
    (tmp_path / "tfs.txt").write_text("\n".join(dataset.tfs))
    options = ("--tfs", tmp_path / "tfs.txt", "--trees", 10, "--max-edges", 1500)
    cli("genie3", "-e", tmp_path / "first.tsv", *options, "-o", tmp_path / "genie3")

    def run_infer(name, *options):
        inputs = ("-e", tmp_path / f"{name}.tsv", "-p", tmp_path / "genie3/edges.tsv")
        cli("infer", *inputs, *options, "-o", tmp_path / "run", "--overwrite")
        return Run(tmp_path / "run")

    run = run_infer("first")
    assert run.record["prior_verdict"] == "not independent"
    assert run.record["prior_support"] is None
    assert run.edges.empty
    assert run.read_table("regulators").p_value.isna().all()
    assert run_infer("second").record["prior_verdict"] == "supported"
    curated = write_table(dataset.make_prior(0.7), tmp_path / "curated.tsv")
    assert run_infer("first", "-p", curated).record["priors"]["ignored"] == ["edges.tsv"]
