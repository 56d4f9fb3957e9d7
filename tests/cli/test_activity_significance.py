"""The default method's p-values, several priors, TF roles, AUCell and single cells."""

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from bench.planted_activities import simulate_activities
from tests.support.runs import Run, write_table


@pytest.fixture
def activity(cli, tmp_path):
    def run(expression, priors, *options, code=0):
        if isinstance(expression, pd.DataFrame):
            expression = write_table(expression.rename_axis("gene"), tmp_path / "e.tsv", index=True)
        arguments = ["-e", expression, "-o", tmp_path / "run", "--overwrite", *options]
        for index, prior in enumerate(priors if isinstance(priors, list) else [priors]):
            arguments += ["-p", write_table(prior, tmp_path / f"prior{index}.tsv")]
        process = cli("activity", *arguments, code=code)
        return process.stderr if code else Run(tmp_path / "run")

    return run


def draw_prior(genes, tf_count, target_count, rng, probabilities=None):
    edges = [
        (f"TF{tf:02}", gene)
        for tf in range(tf_count)
        for gene in rng.choice(genes, target_count, replace=False, p=probabilities)
    ]
    return pd.DataFrame(edges, columns=["source", "target"])


def simulate_cells(path, cell_count=300, gene_count=400):
    """Writes sparse counts as h5ad, and returns them as genes x cells with a random prior."""
    rng = np.random.default_rng(1)
    means = np.outer(rng.lognormal(-1, 1, gene_count), rng.lognormal(0, 0.6, cell_count))
    means[:10] = 0
    genes = [f"g{gene}" for gene in range(gene_count)]
    counts = pd.DataFrame(rng.poisson(means), genes, [f"c{cell}" for cell in range(cell_count)])
    cells = anndata.AnnData(counts.T.astype(np.float32))
    cells.X = sparse.csr_matrix(cells.X)
    cells.write_h5ad(path)
    return counts, draw_prior(genes, 12, 30, rng)


@pytest.mark.parametrize("sample_count", [1, 6, 40])
def test_p_values_find_active_tfs_and_vanish_with_shuffled_genes(activity, sample_count):
    data = simulate_activities(1, sample_count=sample_count, gene_count=2000, tf_count=100)
    run = activity(data.expression, data.prior)
    p_values, adjusted = run.read_matrix("p_values"), run.read_matrix("adjusted_p_values")
    np.testing.assert_allclose(adjusted, stats.false_discovery_control(p_values, axis=0), rtol=1e-4)
    assert (adjusted.to_numpy()[data.activities.abs() > 1.5] < 0.05).mean() > 0.8

    shuffled_genes = np.random.default_rng(0).permutation(data.expression.index)
    shuffled = activity(data.expression.set_axis(shuffled_genes), data.prior)
    assert (shuffled.read_matrix("p_values") < 0.05).mean(axis=None) < 0.08
    assert (shuffled.read_matrix("adjusted_p_values") < 0.05).mean(axis=None) <= 0.01


def test_a_shift_of_all_highly_expressed_genes_is_not_attributed_to_tfs(activity):
    rng = np.random.default_rng(2)
    levels = rng.uniform(4, 14, 3000)
    genes = [f"g{gene}" for gene in range(3000)]
    values = levels[:, None] + np.outer(levels - 9, rng.normal(0, 0.03, 8))
    expression = pd.DataFrame(values + rng.normal(0, 0.2, values.shape), genes).add_prefix("s")
    prior = draw_prior(genes, 60, 50, rng, np.exp(levels / 2) / np.exp(levels / 2).sum())
    assert (activity(expression, prior).read_matrix("p_values") < 0.05).mean(axis=None) < 0.07


def test_a_tf_with_under_five_targets_is_not_a_hit_unless_requested(activity):
    data = simulate_activities(3, sample_count=1)
    top_gene = data.expression.iloc[:, 0].idxmax()
    data.expression.loc[top_gene] *= 2
    data.prior.loc[len(data.prior)] = ["single", top_gene, 1]
    run = activity(data.expression, data.prior)
    assert run.activities.iloc[:, 0].abs().rank(ascending=False)["single"] > 10
    assert list(run.read_matrix("p_values").isna().query("s000").index) == ["single"]
    run = activity(data.expression, data.prior, "--min-targets", 1)
    assert run.read_matrix("p_values").loc["single", "s000"] < 0.01


def test_priors_complement_each_other_and_a_large_random_one_does_little_harm(activity):
    data = simulate_activities(4, sample_count=4, signed=False)
    halves = [data.prior.iloc[::2], data.prior.iloc[1::2]]
    noise = draw_prior(data.expression.index, 50, 300, np.random.default_rng(0))

    def compute_recovery(priors):
        activities = activity(data.expression, priors).activities
        return np.corrcoef(activities.to_numpy().ravel(), data.activities.to_numpy().ravel())[0, 1]

    assert compute_recovery(halves) > compute_recovery(halves[0]) + 0.05
    assert compute_recovery([data.prior, noise]) > compute_recovery(data.prior) - 0.04


@pytest.mark.parametrize(
    ("method", "pattern"),
    [("adaptive", "screen"), *((name, "independent") for name in ("adaptive", "mlm", "nca"))],
)
def test_a_role_fixes_the_sign_of_a_repressor(activity, tmp_path, method, pattern):
    data = simulate_activities(5, pattern, tf_count=20, signed=False)
    roles = pd.DataFrame({"tf": ["TF00", "TF01"], "role": ["repressor", "activator"]})
    options = ["--method", method]
    expected = activity(data.expression, data.prior, *options).activities
    expected.loc["TF00"] *= -1
    options += ["--tf-roles", write_table(roles, tmp_path / "roles.tsv")]
    run = activity(data.expression, data.prior, *options)
    np.testing.assert_allclose(run.activities, expected, atol=1e-4)
    assert run.edges.query("source == 'TF00'").weight.median() < 0
    assert run.read_matrix("regulators").sign_from["TF00"] == "tf roles"
    if method != "nca":
        strongest = run.activities.loc["TF00"].abs().idxmax()
        assert run.read_matrix("p_values").loc["TF00", strongest] < 1e-3


def test_zero_is_the_average_cell(activity, tmp_path):
    _, prior = simulate_cells(tmp_path / "cells.h5ad")
    run = activity(tmp_path / "cells.h5ad", prior)
    assert run.record["settings"]["baseline"] == "mean"
    np.testing.assert_allclose(run.activities.mean(axis=1), 0, atol=1e-4)
    assert (run.read_matrix("p_values") < 0.05).mean(axis=None) < 0.07


def test_p_values_of_many_cells_are_computed_on_request(activity, tmp_path):
    _, prior = simulate_cells(tmp_path / "cells.h5ad", cell_count=5100, gene_count=200)
    run = activity(tmp_path / "cells.h5ad", prior, "--method", "ulm")
    assert not (run.directory / "p_values.tsv").exists()
    run = activity(tmp_path / "cells.h5ad", prior, "--method", "ulm", "--p-values", "yes")
    assert run.read_matrix("p_values").shape == run.activities.shape


def test_aucell_is_the_mean_recovery_area_over_random_tie_breaks(activity, tmp_path):
    counts, prior = simulate_cells(tmp_path / "cells.h5ad")
    rng, rank_cutoff, repeat_count = np.random.default_rng(0), 40, 100
    membership = pd.crosstab(prior.source, prior.target).reindex(columns=counts.index, fill_value=0)
    areas = 0
    for _ in range(repeat_count):
        ranks = stats.rankdata(-counts + rng.uniform(0, 0.5, counts.shape), axis=0)
        # The recovery curve at x counts the targets with a rank of at most x.
        areas += membership.to_numpy() @ np.maximum(0, rank_cutoff - ranks)
    expected = areas / (repeat_count * rank_cutoff * 30)
    run = activity(tmp_path / "cells.h5ad", prior, "--method", "aucell", "--auc-threshold", 0.1)
    np.testing.assert_allclose(run.activities[counts.columns], expected, atol=0.012)
    assert (
        np.corrcoef(run.activities[counts.columns].to_numpy().ravel(), expected.ravel())[0, 1]
        > 0.995
    )


def test_aucell_omits_and_lists_repressing_edges(activity):
    data = simulate_activities(6, sample_count=5)
    signed = activity(data.expression, data.prior, "--method", "aucell")
    activities, dropped = signed.activities, signed.read_table("dropped")
    assert dropped.reason.str.contains("repressing").sum() == (data.prior.weight < 0).sum()
    positive = activity(data.expression, data.prior.query("weight > 0"), "--method", "aucell")
    pd.testing.assert_frame_equal(activities, positive.activities)


def test_one_sample_of_expression_levels_runs_with_a_warning(activity):
    data = simulate_activities(7, sample_count=1)
    counts = np.round(2 ** (data.expression + 7)).astype(int)
    run = activity(counts, data.prior)
    assert any("highly expressed" in warning for warning in run.record["warnings"])
    assert data.compute_recovery(run.activities) > 0.8


def test_h5ad_matrices_hold_the_same_activities(activity):
    data = simulate_activities(8, sample_count=5)
    expected = activity(data.expression, data.prior).activities
    directory = activity(data.expression, data.prior, "--matrix-format", "h5ad").directory
    assert not (directory / "activities.tsv").exists()
    stored = anndata.read_h5ad(directory / "activities.h5ad").to_df().T
    np.testing.assert_allclose(stored.loc[expected.index, expected.columns], expected, atol=1e-5)
