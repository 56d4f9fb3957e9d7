from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bench.planted_activities import simulate_activities
from tests.support.comparisons import FittedRun, make_alternating_labels
from tests.support.runs import write_table


@pytest.fixture
def fit_run(cli, tmp_path):
    return partial(FittedRun, cli, tmp_path)


def compare_both(run, *options, **columns):
    comparison = run.run_compare(*options, **columns)
    return [comparison.read_table(name) for name in ("tf_differences", "edge_differences")]


def test_the_effects_are_those_of_a_linear_model(fit_run):
    # With fewer than ten TFs no variance is borrowed between TFs.
    run = fit_run(simulate_activities(1, "five differ", 24, gene_count=200, tf_count=8))
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "group": make_alternating_labels(24, ["a", "WT", "z"]),
            "age": random.uniform(20, 70, 24),
            "sex": random.choice(["f", "m"], 24),
            "litter": np.arange(24) // 6,
        }
    )
    tfs = run.compare_tfs("--covariates", "age", "sex", "--pair", "litter", **table)
    nuisance = np.column_stack([table.age, table.sex == "f", pd.get_dummies(table.litter)])
    design = np.column_stack([table.group == "a", table.group == "z", nuisance]).astype(float)
    slopes, squares, *_ = np.linalg.lstsq(design, run.activities.T, rcond=None)
    for index, contrast in enumerate(["a vs WT", "z vs WT"]):
        actual = tfs[tfs.contrast == contrast].sort_values("tf")
        errors = np.sqrt(squares / 16 * np.linalg.inv(design.T @ design)[index, index])
        np.testing.assert_allclose(actual.effect, slopes[index], atol=1e-4)
        # Each group has its own variance, so the interval is only near the pooled one.
        margins = stats.t.isf(0.025, 16) * errors
        np.testing.assert_allclose(actual.high - actual.effect, margins, rtol=0.4)
    np.testing.assert_allclose(
        tfs.p_value, tfs[["competitive_p_value", "replicate_p_value"]].max(axis=1)
    )
    np.testing.assert_allclose(tfs.adjusted_p_value, stats.false_discovery_control(tfs.p_value))
    simes = tfs.groupby("tf").p_value.transform(lambda p: stats.false_discovery_control(p).min())
    np.testing.assert_allclose(tfs.any_p_value, simes)
    assert tfs.p_value.is_monotonic_increasing


def test_the_variance_is_welchs(fit_run):
    data = simulate_activities(1, "five differ", 30, gene_count=200, tf_count=8)
    is_treated = np.arange(30) >= 24
    data.expression.loc[:, is_treated] *= 3
    run = fit_run(data)
    tfs = run.compare_tfs(group=np.where(is_treated, "treated", "control")).sort_values("tf")
    expected = stats.ttest_ind(
        run.activities.loc[:, is_treated],
        run.activities.loc[:, ~is_treated],
        axis=1,
        equal_var=False,
    )
    np.testing.assert_allclose(
        tfs.standardised_effect / np.sqrt(1 / 6 + 1 / 24), expected.statistic, rtol=1e-3
    )
    np.testing.assert_allclose(tfs.replicate_p_value, expected.pvalue, atol=0.02)


def test_the_mrna_effect_and_the_target_count(fit_run):
    data = simulate_activities(1, "five differ", 8, gene_count=200, tf_count=8)
    data.expression.loc["TF00"] = [0.1, 2, -0.1, 2.2, 0.1, 1.8, -0.1, 2]
    data.prior.loc[len(data.prior)] = ["TF00", "TF00", 1]
    tfs = fit_run(data).compare_tfs(group=make_alternating_labels(8)).set_index("tf")
    assert tfs.mrna_effect.dropna().to_dict() == {"TF00": pytest.approx(2)}
    expected = data.prior.query("source != target").source.value_counts()
    assert tfs.target_count.to_dict() == expected.to_dict()


def test_a_tf_with_few_targets_is_not_tested(fit_run):
    data = simulate_activities(1, "five differ", 20, gene_count=300, tf_count=10, true_fraction=1)
    prior = data.prior.drop(data.prior.index[data.prior.source == "TF00"][4:])
    run = fit_run(replace(data, prior=prior))
    tfs = run.compare_tfs(group=make_alternating_labels(20))
    assert list(tfs.tf[tfs.p_value.isna()]) == [tfs.tf.iloc[-1]] == ["TF00"]
    tfs = run.compare_tfs("--min-targets", 4, group=make_alternating_labels(20))
    assert tfs.p_value.notna().all()


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        (["PANC1.KO", "PANC1.WT"], "PANC1.WT"),
        (["siATF6", "siControl"], "siControl"),
        (["WT1_KO", "shctrl"], "shctrl"),
        (["AZD_24h", "DMSO_24h"], "DMSO_24h"),
        (["KO_untreated", "WT_treated", "WT_untreated"], "WT_untreated"),
        (["abnormal", "non-healthy", "wild type"], "wild type"),
        (["b", "a", "non_control"], "a"),
    ],
)
def test_the_reference_is_recognised_inside_a_name(fit_run, groups, expected):
    run = fit_run(simulate_activities(6, sample_count=6, gene_count=100, tf_count=4))
    comparison = run.run_compare(group=make_alternating_labels(6, groups))
    assert comparison.record["settings"]["reference"] == expected


def test_identical_columns_count_once(fit_run):
    data = simulate_activities(6, "five differ", 8, gene_count=200, tf_count=8)
    data.expression.iloc[:, 6:] = data.expression.iloc[:, :2].to_numpy()
    run = fit_run(data)
    comparison = run.run_compare(group=make_alternating_labels(8))
    assert list(comparison.read_table("dropped").name) == ["s006", "s007"]
    actual = comparison.read_table("tf_differences")
    pd.testing.assert_frame_equal(
        actual, run.compare_tfs(group=[*make_alternating_labels(6), "", ""])
    )


def test_batches_cost_their_degrees_of_freedom(fit_run, tmp_path):
    data = simulate_activities(6, "five differ", 12, gene_count=200, tf_count=8)
    batches = pd.DataFrame({"sample": data.expression.columns, "batch": np.arange(12) // 2})
    run = fit_run(data, "--batch", write_table(batches, tmp_path / "batches.tsv"))
    tfs = run.compare_tfs(group=make_alternating_labels(12)).sort_values("tf")
    expected = stats.ttest_rel(run.activities.iloc[:, 1::2], run.activities.iloc[:, ::2], axis=1)
    np.testing.assert_allclose(tfs.replicate_p_value, expected.pvalue, rtol=1e-3)
    message = run.run_compare(code=1, group=["a"] * 6 + ["b"] * 6).stderr
    assert "--batch is confounded with 'group'" in message


def test_the_edges_of_a_contrast_do_not_depend_on_other_groups(fit_run):
    run = fit_run(simulate_activities(3, "five differ", 45, gene_count=100, tf_count=5))
    groups = make_alternating_labels(45, ["a", "b", "c"])
    edges = run.run_compare(group=groups).read_table("edge_differences")
    expected = run.run_compare(group=np.where(groups == "b", "", groups)).read_table(
        "edge_differences"
    )
    np.testing.assert_allclose(
        edges.p_value[edges.contrast == "c vs a"], expected.p_value, atol=1e-4
    )


def test_a_rewired_edge_is_found_and_a_shifted_activity_is_not_one(fit_run):
    data = simulate_activities(
        3, "five differ", 80, gene_count=400, tf_count=10, true_fraction=1, noise=0.3
    )
    gene = data.strengths.TF07.abs().idxmax()
    lost = data.strengths.TF07[gene] * data.activities.loc["TF07"]
    data.expression.loc[gene] -= 2 * lost * (np.arange(80) % 2)
    run = fit_run(data, "--method", "nca")
    _, edges = compare_both(run, group=make_alternating_labels(80))
    best = edges.iloc[0]
    assert (best.source, best.target) == ("TF07", gene)
    strength = data.strengths.TF07[gene] * data.activities.loc["TF07"].std()
    assert best.reference_strength == pytest.approx(strength, rel=0.25)
    assert best.group_strength == pytest.approx(-strength, rel=0.25)
    assert (edges.adjusted_p_value < 0.05).sum() <= 2


def test_swapping_the_reference_flips_the_sign(fit_run):
    run = fit_run(simulate_activities(4, "five differ", 12, gene_count=300, tf_count=12))
    forward = compare_both(run, group=make_alternating_labels(12))
    backward = compare_both(run, "--reference", "Treated", group=make_alternating_labels(12))
    for one, other in zip(forward, backward, strict=True):
        np.testing.assert_allclose(np.sort(one.effect), np.sort(-other.effect), atol=1e-5)
        np.testing.assert_allclose(one.p_value, other.p_value, rtol=1e-5)


def test_donors_are_the_replicates(fit_run):
    run = fit_run(simulate_activities(5, "five differ", 48, gene_count=200, tf_count=8))
    group = make_alternating_labels(48)
    for donor, test in (np.arange(48) % 8, stats.ttest_ind), (np.arange(48) // 8, stats.ttest_rel):
        tfs = run.compare_tfs("--donor", "mouse", group=group, mouse=donor)
        means = run.activities.T.groupby([group, donor]).mean()
        expected = test(means.loc["treated"], means.loc["control"]).pvalue
        np.testing.assert_allclose(tfs.sort_values("tf").replicate_p_value, expected, rtol=0.25)


def test_designs_that_cannot_be_tested_are_refused(fit_run):
    run = fit_run(simulate_activities(6, sample_count=6, gene_count=200, tf_count=8))
    group = make_alternating_labels(6)
    for message, code, options, columns in [
        (
            "confounded with the covariate 'day'",
            1,
            ["--covariates", "day"],
            {"group": group, "day": group},
        ),
        ("2 to 200 groups", 1, [], {"group": ["a"] * 6}),
        ("no replicates", 1, [], {"group": list("abcdef")}),
        ("is required to select", 2, [], {"diet": group, "day": group}),
        ("control, treated", 1, ["--reference", "sham"], {"group": group}),
    ]:
        assert message in run.run_compare(*options, code=code, **columns).stderr


def test_a_sample_without_a_group_is_dropped(fit_run):
    run = fit_run(simulate_activities(6, sample_count=7, gene_count=200, tf_count=8))
    comparison = run.run_compare(group=[*make_alternating_labels(6), ""])
    assert list(comparison.read_table("dropped").name) == ["s006"]
    assert comparison.record["sizes"]["replicates"] == 6
    assert comparison.record["significance_level"] == 0.05
