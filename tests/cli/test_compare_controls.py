"""Negative controls and power of `compare`."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bench.null_designs import NULL_DESIGNS, apply_null_design
from bench.planted_activities import simulate_activities
from tests.support.comparisons import FittedRun, make_alternating_labels
from tests.support.runs import write_table


@pytest.fixture
def fit_run(cli, tmp_path):
    return partial(FittedRun, cli, tmp_path)


def shuffle_gene_names(data):
    genes = np.random.default_rng(0).permutation(data.expression.index)
    return replace(data, expression=data.expression.set_axis(pd.Index(genes, name="gene")))


def test_shuffled_labels_give_valid_p_values(fit_run):
    run = fit_run(simulate_activities(2, "five differ", 40, gene_count=600))
    random = np.random.default_rng(0)
    tfs, edges = [], []
    for _ in range(12):
        comparison = run.run_compare(group=random.permutation(make_alternating_labels(40)))
        tfs.append(comparison.read_table("tf_differences"))
        edges.append(comparison.read_table("edge_differences"))
    for p_values in pd.concat(tfs).replicate_p_value, pd.concat(edges).p_value:
        assert stats.kstest(p_values, "uniform").statistic < 0.06
        assert 0.025 < (p_values < 0.05).mean() < 0.07


@pytest.mark.parametrize("command", ["activity", "infer"])
def test_shuffled_gene_names_give_no_hits_in_a_strong_response(fit_run, command):
    data = simulate_activities(3, "five differ", 6, gene_count=3000, noise=0.3)
    response = np.random.default_rng(1).normal(size=(3000, 1))
    data.expression.iloc[:, 1::2] += response
    groups = make_alternating_labels(6)
    tfs = fit_run(data, command=command).compare_tfs(group=groups)
    assert set(tfs.tf[tfs.adjusted_p_value < 0.05]) & set(data.activities.index[:5])
    tfs = fit_run(shuffle_gene_names(data), command=command).compare_tfs(group=groups)
    assert (tfs.replicate_p_value < 0.05).mean() > 0.25
    assert (tfs.adjusted_p_value < 0.05).sum() == 0


@pytest.mark.parametrize("design", NULL_DESIGNS)
def test_null_designs_hold_the_level(fit_run, tmp_path, design):
    p_values = []
    for seed in range(6):
        data = simulate_activities(seed, sample_count=NULL_DESIGNS[design], signed=False)
        samples = apply_null_design(design, data.expression, data.prior, seed)
        batch = ["--batch", write_table(samples, tmp_path / "batch.tsv")] * ("batch" in samples)
        p_values.append(fit_run(data, *batch).compare_tfs(group=samples.group).p_value)
    # Three standard errors above the level, for 300 p-values.
    assert (pd.concat(p_values) < 0.05).mean() < 0.09


def test_power_is_at_least_that_of_a_t_test_on_ulm(fit_run):
    hit_count = ulm_hit_count = 0
    for seed in range(5):
        data = simulate_activities(seed, "five differ", 8, noise=2)
        tfs = fit_run(data).compare_tfs(group=make_alternating_labels(8))
        hit_count += (tfs.set_index("tf").p_value[data.activities.index[:5]] < 0.01).sum()
        ulm = fit_run(data, "--method", "ulm").activities.to_numpy()[:5]
        ulm_hit_count += (stats.ttest_ind(ulm[:, ::2], ulm[:, 1::2], axis=1).pvalue < 0.01).sum()
    assert hit_count >= ulm_hit_count > 0


def test_markers_and_trends_vanish_with_shuffled_genes_or_samples(fit_run):
    data = simulate_activities(4, "five differ", 40)
    labels = np.arange(40) % 2 * 2 + np.arange(40) // 20
    shuffled_labels = np.random.default_rng(0).permutation(labels)

    def count_hits(run, levels):
        return [
            (run.run_compare(*options, level=levels).read_table(name).adjusted_p_value < 0.05).sum()
            for name, options in [
                ("markers", ["--reference", "rest"]),
                ("tf_trends", ["--trend", "level"]),
            ]
        ]

    run = fit_run(data)
    assert min(count_hits(run, labels)) >= 4
    assert count_hits(run, shuffled_labels) == [0, 0]
    assert count_hits(fit_run(shuffle_gene_names(data)), labels) == [0, 0]
