"""Markers, strata and trends, on samples and on single cells."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from bench.planted_activities import simulate_activities
from tests.support.comparisons import FittedRun, make_alternating_labels


@pytest.fixture
def fit_run(cli, tmp_path):
    return partial(FittedRun, cli, tmp_path)


def simulate_profiles(sample_count, **profiles):
    """Adds each of `profiles`, one value for each sample, to the activity of its TF."""
    data = simulate_activities(5, sample_count=sample_count, gene_count=600, tf_count=20)
    data.expression.iloc[:] *= 0.3
    for tf, profile in profiles.items():
        data.expression.iloc[:] += np.outer(data.strengths[tf], profile)
    return data


def to_cell_counts(data):
    counts = np.random.default_rng(0).poisson(0.4 * np.exp(0.5 * data.expression.clip(upper=5)))
    return replace(data, expression=data.expression * 0 + counts)


def test_markers_rank_targets_and_mrna(fit_run):
    types = make_alternating_labels(30, ["a", "b", "c"])
    data = simulate_profiles(
        30, TF00=2.0 * (types == "a"), TF01=2.0 * (types == "b"), TF02=0.4 * (types == "c")
    )
    data.expression.loc["TF02"] = 9 * (types == "c") + np.arange(30) / 30
    run = fit_run(data)
    comparison = run.run_compare("--reference", "rest", cell_type=types)
    markers = comparison.read_table("markers")
    assert list(markers.columns[:3]) == ["group", "tf", "rank"]
    assert list(markers["rank"]) == 3 * list(range(1, 21))
    ranks = markers.set_index(["group", "tf"])["rank"]
    assert ranks["a", "TF00"] == ranks["b", "TF01"] == 1
    assert ranks["c", "TF02"] <= 3
    assert list(markers.group[markers.mrna_score > 3]) == ["c"]
    expected_scores = (markers.target_score + markers.mrna_score.fillna(0)) / np.sqrt(2)
    np.testing.assert_allclose(markers.score, expected_scores, atol=1e-5)
    assert "Markers of a: TF00" in comparison.record["summary"]


def test_rest_is_the_mean_of_all_other_samples(fit_run):
    types = np.repeat(["a", "b", "c"], [3, 4, 9])
    run = fit_run(simulate_profiles(16))
    effects = run.compare_tfs("--reference", "rest", cell_type=types).pivot_table(
        "effect", "tf", "contrast"
    )
    for name in "abc":
        is_member = types == name
        expected = run.activities.loc[:, is_member].mean(axis=1) - run.activities.loc[
            :, ~is_member
        ].mean(axis=1)
        np.testing.assert_allclose(effects[f"{name} vs rest"], expected, atol=1e-4)


def test_a_group_named_rest_stays_a_reference(fit_run):
    groups = make_alternating_labels(6, ["active", "rest"])
    tfs = fit_run(simulate_profiles(6)).compare_tfs("--reference", "rest", group=groups)
    assert set(tfs.contrast) == {"active vs rest"}


def test_each_stratum_equals_a_comparison_of_its_samples(fit_run):
    groups, tissues = make_alternating_labels(26), np.repeat(["liver", "lung", "skin"], [12, 12, 2])
    run = fit_run(simulate_profiles(26, TF00=2.0 * (groups == "treated") * (tissues == "lung")))
    comparison = run.run_compare("--by", "tissue", group=groups, tissue=tissues)
    assert "tissue = skin: not tested: no replicates" in comparison.stderr
    assert list(comparison.read_table("dropped").name) == ["s024", "s025"]
    assert set(comparison.read_table("edge_differences").stratum) == {"liver", "lung"}
    tfs = comparison.read_table("tf_differences")
    assert tfs[tfs.adjusted_p_value < 0.01][["tf", "stratum"]].to_numpy().tolist() == [
        ["TF00", "lung"]
    ]
    expected = run.compare_tfs(group=np.where(tissues == "lung", groups, ""))
    np.testing.assert_allclose(tfs.p_value[tfs.stratum == "lung"], expected.p_value)


def test_trends_have_a_direction_and_a_peak(fit_run):
    minutes = np.repeat([0, 5, 15, 30, 60, 120, 240], 3)
    rise, pulse = np.repeat([[0, 0.5, 1, 1.5, 2, 2.5, 3], [0, 2, 3, 2, 1, 0.3, 0]], 3, axis=1)
    run = fit_run(simulate_profiles(21, TF00=rise, TF01=-rise, TF02=pulse, TF03=-pulse))
    comparison = run.run_compare("--trend", "minutes", minutes=minutes)
    trends = comparison.read_table("tf_trends")
    hits = trends[trends.adjusted_p_value < 0.01].sort_values("tf")
    assert list(hits.tf) == ["TF00", "TF01", "TF02", "TF03"]
    assert list(hits.direction) == ["up", "down", "transient-up", "transient-down"]
    assert list(hits.peak) == [240, 240, 15, 15]
    curves = comparison.read_table("trend_curves").pivot_table("activity", "value", "tf")
    means = run.activities.T.groupby(minutes).mean()
    np.testing.assert_allclose(curves.TF02[means.index], means.TF02, atol=0.15 * np.ptp(means.TF02))
    assert hits.effect.iloc[2] == pytest.approx(curves.TF02[15] - curves.TF02[0], rel=1e-4)


def test_a_trend_over_two_values_is_their_difference(fit_run):
    run = fit_run(simulate_profiles(12, TF00=np.arange(12) % 2))
    doses = make_alternating_labels(12, [0, 10])
    trends = (
        run.run_compare("--trend", "dose", dose=doses).read_table("tf_trends").sort_values("tf")
    )
    tfs = run.compare_tfs(dose=doses).sort_values("tf")
    np.testing.assert_allclose(trends.effect, tfs.effect, atol=1e-4)
    np.testing.assert_allclose(trends.competitive_p_value, tfs.competitive_p_value, atol=0.01)


def test_invalid_trends_and_strata_are_rejected(fit_run):
    run = fit_run(simulate_profiles(6))
    columns = {"group": make_alternating_labels(6), "day": [1] * 6, "hour": range(6)}
    for options, code, message in [
        (["--trend", "group"], 1, "must be a numeric column"),
        (["--trend", "day"], 1, "at least 2 distinct values"),
        (["--trend", "hour", "--reference", "rest"], 2, "cannot be combined"),
        (["--trend", "hour", "--covariates", "hour"], 1, "confounded with the covariate"),
        (["--by", "group", "--column", "group"], 2, "must differ"),
        (["--by", "hour"], 1, "hour = 0: "),
    ]:
        assert message in run.run_compare(*options, code=code, **columns).stderr


def test_cells_are_not_replicates(fit_run):
    cells = pd.DataFrame({"group": make_alternating_labels(603), "donor": np.arange(603) // 200})
    run = fit_run(to_cell_counts(simulate_profiles(603, TF00=1.5 * (cells.group == "treated"))))
    comparison = run.run_compare(**cells)
    tfs = comparison.read_table("tf_differences")
    assert "Cells are not replicates" in comparison.stderr
    assert tfs[["low", "high", "replicate_p_value"]].isna().all(axis=None)
    assert comparison.read_table("edge_differences").p_value.isna().all()
    assert list(tfs.tf[tfs.adjusted_p_value < 0.01]) == ["TF00"]

    comparison = run.run_compare("--donor", "donor", **cells)
    assert comparison.record["sizes"]["replicates"] == 6  # The last donor has three cells.
    assert comparison.read_table("tf_differences").tf[0] == "TF00"


def test_pseudotime_is_binned_within_donors(fit_run):
    pseudotime = np.random.default_rng(0).uniform(size=600)
    run = fit_run(to_cell_counts(simulate_profiles(600, TF00=2 * pseudotime)))
    columns = {"pseudotime": pseudotime, "donor": np.arange(600) % 3}
    for options, replicate_count in ([], 600), (["--donor", "donor"], 30):
        comparison = run.run_compare("--trend", "pseudotime", *options, **columns)
        assert comparison.record["sizes"]["replicates"] == replicate_count
        best = comparison.read_table("tf_trends").iloc[0]
        assert (best.tf, best.direction) == ("TF00", "up")
