import numpy as np
import pandas as pd
import pytest
from scipy.io import mmread

from tests.support.runs import get_edge_pairs, read_matrix, read_table, write_table


def read_pairs(path):
    pairs = get_edge_pairs(read_table(path))
    assert len(set(pairs)) == len(pairs)
    return set(pairs)


def compute_signal(directory):
    """The expression that the true network and activities give, without baseline or noise."""
    gold = read_table(directory / "gold.tsv")
    activities = read_matrix(directory / "activities.tsv")
    strengths = gold.assign(weight=gold.get("weight", 1)).pivot(
        index="target", columns="source", values="weight"
    )
    return strengths.fillna(0) @ activities.loc[strengths.columns]


@pytest.fixture
def simulate(cli, tmp_path):
    def run_simulate(*options, code=0):
        directory = tmp_path / str(len(list(tmp_path.iterdir())))
        process = cli("simulate", "-o", directory, *options, code=code)
        return process.stderr if code else directory

    return run_simulate


@pytest.mark.parametrize(("true_fraction", "noise"), [(0, 0), (0.29, 0.2), (1, 1)])
def test_random_design_matches_the_paper(simulate, true_fraction, noise):
    directory = simulate("--design", "random", "--true-share", true_fraction, "--noise", noise)
    gold, prior = read_pairs(directory / "gold.tsv"), read_pairs(directory / "prior.tsv")
    assert (len(gold), len(prior), len(gold & prior)) == (5000, 5000, round(5000 * true_fraction))
    activities = read_matrix(directory / "activities.tsv").to_numpy()
    assert activities.shape == (100, 60)
    assert abs(activities).max() <= 1
    assert activities.var() == pytest.approx(1 / 3, rel=0.05)
    residual = (read_matrix(directory / "expression.tsv") - compute_signal(directory)).to_numpy()
    assert residual.shape == (500, 60)
    assert residual.std() == pytest.approx(noise, rel=0.02, abs=1e-4)


def test_prior_options_do_not_change_the_expression(simulate):
    first, second = simulate("--true-share", 0.2), simulate("--true-share", 0.9)
    for name in ("expression.tsv", "gold.tsv"):
        assert (first / name).read_bytes() == (second / name).read_bytes()


def test_module_edges_move_to_outside_genes_of_the_same_tf(simulate):
    directory = simulate("--design", "module", "--moved", 0.6)
    gold, prior, module = (
        read_pairs(directory / f"{name}.tsv") for name in ("gold", "prior", "module")
    )
    tfs, genes = {tf for tf, _ in module}, {gene for _, gene in module}
    assert (len(tfs), len(genes), len(module)) == (5, 20, 100)
    assert gold - prior <= module
    assert len(gold - prior) == 60
    assert sorted(tf for tf, _ in prior - gold) == sorted(tf for tf, _ in gold - prior)
    assert not genes & {gene for _, gene in prior - gold}


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_netrex_recovers_a_module_that_the_prior_lacks(cli, simulate, tmp_path, seed):
    directory = simulate("--design", "module", "--moved", 1, "--noise", 0.2, "--seed", seed)
    inputs = [
        "-e",
        directory / "expression.tsv",
        "-p",
        directory / "prior.tsv",
        "--scaling",
        "none",
    ]
    model = ["--edge-price", 0.7, "--change-price", 0.3, "--strength-ridge", 0.1, "--bootstraps", 0]
    cli("netrex", *inputs, *model, "-o", tmp_path / "run")
    module = read_pairs(directory / "module.tsv")
    assert len(module & read_pairs(tmp_path / "run" / "edges.tsv")) >= 0.95 * len(module)


def test_realistic_design(simulate):
    directory = simulate()
    gold, prior = read_table(directory / "gold.tsv"), read_table(directory / "prior.tsv")
    sizes = gold.source.value_counts()
    assert sizes.max() > 3 * sizes.median()
    assert prior.source.value_counts().to_dict() == sizes.to_dict()
    assert (prior.source != prior.target).all()
    both = gold.merge(prior, on=["source", "target"])
    assert (np.sign(both.weight_x) == both.weight_y).all()
    assert 0.1 < (gold.weight < 0).mean() < 0.6

    expression = read_matrix(directory / "expression.tsv")
    residual = (expression - compute_signal(directory)).dropna().filter(regex="^G", axis=0)
    assert residual.std(axis=1).mean() == pytest.approx(0.8, rel=0.02)

    activities = read_matrix(directory / "activities.tsv").T
    groups = read_matrix(directory / "samples.tsv").group
    shifts = read_matrix(directory / "group_means.tsv").group2
    means = activities.groupby(groups).mean()
    assert (shifts != 0).sum() == 8
    assert (means.loc["group2"] - means.loc["group1"] - shifts).abs().max() < 0.8
    within = activities - activities.groupby(groups).transform("mean")
    assert np.triu(within.corr(), 1).max() > 0.5


def test_counts_are_poisson_around_the_model(simulate):
    directory = simulate("--counts", "--genes", 200, "--samples", 1500, "--depth", 300)
    genes = read_table(directory / "features.tsv", header=None)[0]
    cells = (directory / "barcodes.tsv").read_text().split()
    counts = pd.DataFrame(
        mmread(directory / "matrix.mtx", spmatrix=False).toarray(), index=genes, columns=cells
    )
    assert counts.sum().mean() == pytest.approx(300, rel=0.03)
    assert (counts.to_numpy() == 0).mean() > 0.3

    # Given their sums over cells and over genes, the model fixes every expected count.
    expected = 2 ** compute_signal(directory).filter(regex="^G", axis=0)
    counts = counts.loc[expected.index]
    for _ in range(20):
        expected = expected.mul(counts.sum(axis=1) / expected.sum(axis=1), axis=0)
        expected *= counts.sum() / expected.sum()
    dispersion = ((counts - expected) ** 2 / expected).to_numpy()[expected > 0.5]
    assert dispersion.mean() == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize("options", [(), ("--counts", "--samples", 200)])
def test_outputs_depend_on_the_seed_and_not_the_thread_count(simulate, options):
    def read_outputs(*extra_options):
        directory = simulate(*options, *extra_options)
        paths = sorted(directory.glob("*.[tm][st][vx]"))
        assert paths
        return [path.read_bytes() for path in paths]

    assert read_outputs("--threads", 1) == read_outputs("--threads", 3) != read_outputs("--seed", 2)


@pytest.mark.parametrize(
    ("options", "true_count", "false_count"),
    [
        (("--true-share", 0.3), 29, 70),
        (("--true-share", 0.3, "--errors", "rewired"), 29, 70),
        (("--ratio", "1:5"), 49, 245),
        (("--ratio", "1:0"), 49, 0),
        (("--ratio", "0:1"), 0, 49),
    ],
)
def test_gold_standard_is_corrupted_inside_its_universe(
    simulate, tmp_path, options, true_count, false_count
):
    gold = {(f"g{n % 10}", f"g{n // 2 + 5}") for n in range(100)}
    path = tmp_path / "gold.tsv"
    pd.DataFrame(sorted(gold), columns=["source", "target"]).to_csv(path, sep="\t", index=False)
    gold = {(tf, gene) for tf, gene in gold if tf != gene}
    assert len(gold) == 99
    prior = read_pairs(simulate("--gold", path, *options) / "prior.tsv")
    assert (len(prior & gold), len(prior - gold)) == (true_count, false_count)
    assert {gene for _, gene in prior} <= {gene for _, gene in gold}
    assert all(tf != gene for tf, gene in prior)


@pytest.mark.parametrize("errors", ["operons", "unseen"])
def test_operon_errors_drop_and_add_whole_operons(simulate, tmp_path, errors):
    operon_edges = {(f"t{tf}", operon) for operon in range(200) for tf in (operon % 7, operon % 5)}
    gold = {(tf, f"g{operon:03}{gene}") for tf, operon in operon_edges for gene in "abc"}
    path = write_table(
        pd.DataFrame(sorted(gold), columns=["source", "target"]), tmp_path / "gold.tsv"
    )
    prior = read_pairs(simulate("--gold", path, "--errors", errors) / "prior.tsv")
    assert prior == {(tf, target[:-1] + gene) for tf, target in prior for gene in "abc"}
    assert len(prior & gold) == pytest.approx(len(gold) / 2, rel=0.2)
    if errors == "unseen":
        retained_genes = {gene for _, gene in prior}
        assert prior == {(tf, gene) for tf, gene in gold if gene in retained_genes}
    else:
        assert sorted(tf for tf, _ in prior) == sorted(tf for tf, _ in gold)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--true-share", 60), "--true-share"),
        (("--ratio", "1/2"), "true:false"),
        (("--ratio", "3:1"), "lower --ratio"),
        (("--genes", 10, "--tfs", 20), "--tfs (20) must be at most --genes (10)"),
        (("--genes", 100000, "--samples", 100000), "--counts"),
        (("--gold", "gold.tsv", "--genes", 5), "only a prior"),
    ],
)
def test_invalid_options_are_usage_errors(simulate, options, message):
    assert message in simulate(*options, code=2)
