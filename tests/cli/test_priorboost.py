import json

import numpy as np
import pandas as pd
import pytest

GENE_COUNT, TF_COUNT, SAMPLE_COUNT = 400, 20, 40
NAMES = [f"g{number:03}" for number in range(GENE_COUNT)]


def draw_network(random, operon_size=1):
    """Two TFs for each run of `operon_size` genes. The first genes are the TFs, and have none."""
    chosen = random.random((GENE_COUNT // operon_size, TF_COUNT)).argsort(axis=1) < 2
    network = np.repeat(chosen, operon_size, axis=0)
    network[:TF_COUNT] = False
    return network


def simulate_expression(truth, random):
    activities = random.normal(size=(TF_COUNT, SAMPLE_COUNT))
    values = truth @ activities + 0.5 * random.normal(size=(GENE_COUNT, SAMPLE_COUNT))
    values[:TF_COUNT] += activities
    return values + 8


def compute_misfit(scaled, pattern):
    strengths = pattern.astype(float)
    for _ in range(50):
        activities = np.linalg.solve(
            strengths.T @ strengths + np.eye(TF_COUNT), strengths.T @ scaled
        )
        gram, sums = activities @ activities.T + np.eye(TF_COUNT), scaled @ activities.T
        # Rows and columns of the identity hold the pairs outside the pattern at 0.
        systems = np.where(pattern[:, :, None] & pattern[:, None, :], gram, np.eye(TF_COUNT))
        strengths = np.linalg.solve(systems, (sums * pattern)[..., None])[..., 0]
    return np.linalg.norm(scaled - strengths @ activities)


class SyntheticDataset:
    def __init__(self, cli, directory, operon_size=1):
        self.cli, self.directory, self.random = cli, directory, np.random.default_rng(1)
        self.truth = draw_network(self.random, operon_size)
        self.values = simulate_expression(self.truth, self.random).round(4)
        pd.DataFrame(self.values, NAMES).to_csv(directory / "e.tsv", sep="\t", header=False)

    def draw_ranks(self, network):
        ranks = np.zeros(network.shape)
        ranks[network] = self.random.permutation(network.sum()) + 1
        return ranks

    def write_matrix(self, name, values):
        pd.DataFrame(values, NAMES, NAMES[:TF_COUNT]).to_csv(self.directory / name, sep="\t")
        return name

    def write_edge_list(self, name, scores):
        gene, tf = np.nonzero(scores)
        columns = {"source": np.take(NAMES, tf), "target": np.take(NAMES, gene)}
        edges = pd.DataFrame(columns | {"score": scores[gene, tf].astype(float)})
        edges.to_csv(self.directory / name, sep="\t", index=False)
        return name

    def run_priorboost(self, *options, code=0):
        process = self.cli(
            "priorboost", "-e", "e.tsv", "--json", *options, code=code, cwd=self.directory
        )
        return process.stderr if code else json.loads(process.stdout)


@pytest.fixture
def dataset(cli, tmp_path):
    return SyntheticDataset(cli, tmp_path)


def convert_ranks_to_weights(ranks):
    return np.divide(1, ranks, out=np.zeros_like(ranks), where=ranks > 0)


def test_score_of_original_matrices_equals_the_definition(dataset):
    network_ranks, baseline_ranks = (
        dataset.draw_ranks(dataset.truth),
        dataset.draw_ranks(draw_network(dataset.random)),
    )
    files = (
        "-p",
        dataset.write_matrix("p.tsv", network_ranks),
        "-b",
        dataset.write_matrix("b.tsv", convert_ranks_to_weights(baseline_ranks)),
    )
    scaled = (dataset.values - dataset.values.min(axis=0)) / np.ptp(dataset.values, axis=0)
    cutoffs = [152, 304, 456, 608, 759]
    expected = np.array(
        [
            [compute_misfit(scaled, (side > 0) & (side <= n)) for n in cutoffs]
            for side in (network_ranks, baseline_ranks)
        ]
    )
    for name, power in [("unsquared", 1), ("squared", 2)]:
        result = dataset.run_priorboost(*files, "--misfit", name)
        actual = result["cutoffs"]
        assert result["misfit"] == name
        assert actual["edges"] == cutoffs
        np.testing.assert_allclose(
            [actual["network"], actual["baseline"]], expected**power, rtol=1e-5
        )
        assert actual["comparable"] == ["no", "no", "yes", "yes", "yes"]
        mean_difference = np.diff(expected[:, 2:] ** power, axis=0).mean()
        assert result["score"] == pytest.approx(mean_difference, rel=1e-3)


def test_a_network_against_itself_scores_zero_in_any_layout(dataset):
    ranks = dataset.draw_ranks(dataset.truth)
    layouts = (
        dataset.write_matrix("p.tsv", ranks),
        dataset.write_edge_list("b.tsv", convert_ranks_to_weights(ranks)),
    )
    unranked = dataset.write_edge_list("u.tsv", dataset.truth)
    for network, baseline in [layouts, (unranked, unranked)]:
        result = dataset.run_priorboost("-p", network, "-b", baseline)
        assert (result["score"], result["verdict"]) == (0, "cannot tell")


def test_swapping_flips_the_score_and_the_verdict(dataset):
    true = dataset.write_edge_list(
        "true.tsv", dataset.truth * np.arange(1, GENE_COUNT + 1)[:, None]
    )
    false = dataset.write_edge_list(
        "false.tsv", draw_network(dataset.random) * np.arange(1, GENE_COUNT + 1)[:, None]
    )
    one, other = (
        dataset.run_priorboost("-p", true, "-b", false),
        dataset.run_priorboost("-p", false, "-b", true),
    )
    assert one["score"] == -other["score"] > 0
    assert (one["verdict"], other["verdict"]) == ("helps", "hurts")


def test_networks_on_disjoint_genes_are_inconclusive(dataset):
    first = (np.arange(GENE_COUNT) < GENE_COUNT / 2)[:, None]
    one, other = (
        dataset.write_edge_list("1.tsv", dataset.truth & first),
        dataset.write_edge_list("2.tsv", dataset.truth & ~first),
    )
    assert dataset.run_priorboost("-p", one, "-b", other)["verdict"] == "cannot tell"


def test_a_true_prior_helps_and_a_random_one_hurts(dataset):
    assert (
        dataset.run_priorboost("-p", dataset.write_edge_list("p.tsv", dataset.truth))["verdict"]
        == "helps"
    )
    random_prior = dataset.write_edge_list("p.tsv", draw_network(dataset.random))
    result = dataset.run_priorboost("-p", random_prior, "--threads", 1)
    assert result["verdict"] == "hurts"
    multithreaded = dataset.run_priorboost("-p", random_prior, "--threads", 3)
    assert (multithreaded["score"], multithreaded["gain"]) == (result["score"], result["gain"])


def test_false_operon_edges_are_not_classified_as_helpful(cli, tmp_path):
    dataset = SyntheticDataset(cli, tmp_path, operon_size=5)
    result = dataset.run_priorboost(
        "-p", dataset.write_edge_list("p.tsv", draw_network(dataset.random, operon_size=5))
    )
    assert result["gain"]["low"] > 0.15
    assert result["verdict"] != "helps"
    assert (
        dataset.run_priorboost("-p", dataset.write_edge_list("p.tsv", dataset.truth))["verdict"]
        == "helps"
    )


def test_precomputed_genie3_edges_give_equal_results(dataset, cli):
    (dataset.directory / "tfs.txt").write_text("\n".join(NAMES[:TF_COUNT]))
    cli(
        "genie3",
        "-e",
        "e.tsv",
        "--tfs",
        "tfs.txt",
        "--trees",
        100,
        "-o",
        "run",
        cwd=dataset.directory,
    )
    prior = dataset.write_edge_list("p.tsv", dataset.truth)
    computed, reused = (
        dataset.run_priorboost("-p", prior),
        dataset.run_priorboost("-p", prior, "--genie3", "run/edges.tsv"),
    )
    assert (computed["score"], computed["gain"]) == (reused["score"], reused["gain"])
    assert "mutually exclusive" in dataset.run_priorboost(
        "-p", prior, "-b", prior, "--genie3", prior, code=2
    )


def test_unmeasured_tfs_are_rejected_with_a_remedy(dataset):
    prior = pd.DataFrame(
        dataset.truth.astype(int), NAMES, [f"protein{tf}" for tf in range(TF_COUNT)]
    )
    prior.to_csv(dataset.directory / "p.tsv", sep="\t")
    assert "--baseline" in dataset.run_priorboost("-p", "p.tsv", code=1)


@pytest.mark.parametrize(("true_share", "verdict"), [(0, "hurts"), (0.5, "helps")])
def test_verdict_on_ecoli(cli, real_data, tmp_path, true_share, verdict):
    data = real_data / "ecoli_dream5"
    prior = pd.read_csv(data / "gold.tsv", sep="\t")
    random = np.random.default_rng(5)
    false = random.random(len(prior)) >= true_share
    prior.loc[false, "target"] = random.choice(prior.target.unique(), false.sum())
    prior.to_csv(tmp_path / "prior.tsv", sep="\t", index=False)
    inputs = ("-e", data / "expression.tsv.gz", "-p", tmp_path / "prior.tsv")
    assert (
        json.loads(cli("priorboost", *inputs, "--trees", 20, "--json").stdout)["verdict"] == verdict
    )
