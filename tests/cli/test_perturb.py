"""Forecasts against simulations whose response to a perturbation is known."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.support.runs import Run, read_matrix, read_table, write_table


@pytest.fixture
def perturb(cli, tmp_path):
    """Runs `perturb`, and returns its `Run`, or its standard error if it must fail."""

    def run_perturb(run, *options, code=0):
        directory = tmp_path / f"forecast{len(list(tmp_path.iterdir()))}"
        process = cli("perturb", run, *options, "-o", directory, code=code)
        return process.stderr if code else Run(directory, process.stderr)

    return run_perturb


@pytest.fixture(scope="module")
def data(cli, tmp_path_factory):
    directory = tmp_path_factory.mktemp("perturb")
    cli("simulate", "-o", directory, "--genes", 600, "--tfs", 15, "--true-share", 0.7)
    return directory


@pytest.fixture(scope="module")
def run(cli, data):
    inputs = ("-e", data / "expression.tsv", "-p", data / "prior.tsv")
    cli("infer", *inputs, "--groups", data / "samples.tsv", "-o", data / "run")
    return data / "run"


def read_strengths(data):
    gold = read_table(data / "gold.tsv")
    strengths = gold.pivot(index="target", columns="source", values="weight")
    return strengths.reindex(read_matrix(data / "expression.tsv").index).fillna(0)


class Cascade:
    """A -> B -> C and A -> C, without noise. A also drives the mRNA of D, but not its activity."""

    TFS = ("A", "B", "C", "D")

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        signs = rng.choice([-1, 1], 3)
        self.links = np.zeros((4, 4))
        self.links[[1, 2, 2], [0, 1, 0]] = signs * rng.uniform(0.4, 0.9, 3)
        intrinsic = rng.normal(size=(40, 4))
        intrinsic = np.linalg.qr(intrinsic - intrinsic.mean(axis=0))[0].T * 40**0.5
        self.activities = np.linalg.solve(np.eye(4) - self.links, intrinsic)
        is_edge = np.eye(4)[np.arange(160) % 4] + (rng.random((160, 4)) < 0.1) > 0
        targets = is_edge * rng.uniform(0.2, 0.5, (160, 4)) * rng.choice([1, 1, -1], (160, 4))
        self.strengths = pd.DataFrame(
            np.vstack([np.eye(4)[[0, 1, 2, 0]], targets]),
            pd.Index([*self.TFS, *(f"g{n:03}" for n in range(160))], name="gene"),
            self.TFS,
        )

    def fit(self, cli, directory):
        expression = (10 + self.strengths @ self.activities).add_prefix("s")
        prior = np.sign(self.strengths + np.vstack([self.links, np.zeros((160, 4))]))
        edges = prior.T.stack().rename_axis(["source", "target"]).rename("weight").reset_index()
        cli(
            "activity",
            *("-e", write_table(expression, directory / "expression.tsv", index=True)),
            *("-p", write_table(edges[edges.weight != 0], directory / "prior.tsv")),
            *("--method", "nca", "-o", directory / "run"),
        )
        return directory / "run"

    def intervene(self, tfs, quantile):
        """The mean change after setting `tfs` to a quantile of their activities."""
        links, forced = self.links.copy(), np.zeros(4)
        for index in map(self.TFS.index, tfs):
            activity = self.activities[index]
            change = np.quantile(activity, quantile) - activity
            forced[index] = (change.clip(max=0) if quantile < 0.5 else change.clip(min=0)).mean()
            links[index] = 0
        return (self.strengths @ np.linalg.solve(np.eye(4) - links, forced)).drop(list(tfs))


@pytest.mark.parametrize("seed", range(3))
def test_a_noise_free_cascade_is_recovered_exactly(cli, perturb, tmp_path, seed):
    cascade = Cascade(seed)
    run = cascade.fit(cli, tmp_path)
    result = perturb(run, "--knockout", "A", "D", "A+B", "--overexpress", "B")
    changes = result.read_matrix("predicted_changes")
    assert list(changes) == ["A", "D", "A+B", "B"]
    for name, quantile in {"A": 0.01, "D": 0.01, "A+B": 0.01, "B": 0.99}.items():
        expected = cascade.intervene(name.split("+"), quantile)
        np.testing.assert_allclose(changes[name][expected.index], expected, atol=1e-3)
    assert list(result.read_table("forecasts").propagated_through) == ["B,C", "", "C", "C"]

    direct = perturb(run, "--knockout", "A", "--min-coupling", 1).read_matrix("predicted_changes")
    assert direct.A[cascade.strengths.A == 0].abs().max() < 1e-3


def test_forecasts_follow_the_true_strengths(perturb, data, run):
    result = perturb(run, "--knockout", "all")
    changes = result.read_matrix("predicted_changes").filter(regex="^G", axis=0)
    correlations = changes.corrwith(-read_strengths(data))
    forecasts = result.read_table("forecasts").set_index("perturbation")
    assert len(forecasts) == 15
    assert correlations.median() > 0.8
    assert forecasts.confidence.median() > 0.8
    assert set(forecasts.direction) == {"known"}


@pytest.mark.parametrize("command", ["infer", "activity"])
def test_confidence_and_significance_vanish_with_shuffled_gene_names(
    cli, perturb, data, tmp_path, command
):
    expression = read_matrix(data / "expression.tsv")
    expression.index = np.random.default_rng(0).permutation(expression.index)
    path = write_table(expression, tmp_path / "shuffled.tsv", index=True)
    cli(command, "-e", path, "-p", data / "prior.tsv", "-o", tmp_path / "run")
    groups = ("--groups", data / "samples.tsv", "--from", "group1", "--to", "group2")
    result = perturb(tmp_path / "run", *groups)
    screen = result.read_table("screen")
    assert screen.confidence.median() < 0.2
    assert not (screen.adjusted_p_value < 0.05).any()
    assert "confidence under" in result.stderr


def test_roles_fix_the_direction_that_an_unsigned_prior_leaves_unknown(
    cli, perturb, data, tmp_path
):
    strengths = read_strengths(data)
    repressor, activator = strengths.sum().idxmin(), strengths.sum().idxmax()
    prior = write_table(read_table(data / "gold.tsv")[["source", "target"]], tmp_path / "prior.tsv")
    cli("activity", "-e", data / "expression.tsv", "-p", prior, "-o", tmp_path / "run")
    roles = write_table(pd.DataFrame({"tf": [repressor], "role": "repressor"}), tmp_path / "roles")
    for options, sign, direction in [((), -1, "unknown"), (("--tf-roles", roles), 1, "known")]:
        result = perturb(tmp_path / "run", "--overexpress", repressor, activator, *options)
        correlations = result.read_matrix("predicted_changes").corrwith(strengths)
        assert sign * correlations[repressor] > 0.8
        assert correlations[activator] > 0.8
        assert list(result.read_table("forecasts").direction) == [direction, "unknown"]
        assert "--tf-roles" in result.stderr


@pytest.mark.parametrize(
    ("command", "options", "subdirectory"),
    [
        ("netrex", ("--bootstraps", 2), ""),
        ("activity", ("--method", "ulm"), ""),
        ("infer", ("--by", "group"), "group2"),
    ],
)
def test_other_kinds_of_run_give_forecasts(
    cli, perturb, data, tmp_path, command, options, subdirectory
):
    inputs = (
        "-e",
        data / "expression.tsv",
        "-p",
        data / "prior.tsv",
        "--groups",
        data / "samples.tsv",
    )
    cli(command, *inputs, *options, "-o", tmp_path / "run")
    result = perturb(tmp_path / "run" / subdirectory, "--overexpress", "all")
    assert result.read_matrix("predicted_changes").corrwith(read_strengths(data)).median() > 0.6


def test_a_knockout_does_less_where_the_tf_is_less_active(perturb, data, run):
    tf = read_matrix(data / "group_means.tsv").group2.abs().idxmax()
    is_raised = read_matrix(data / "group_means.tsv").group2[tf] > 0
    first, second = (
        perturb(run, "--knockout", tf, "--context", context).read_table("forecasts").change_norm[0]
        for context in ("group1", "group=group2")
    )
    assert (second / first if is_raised else first / second) > 1.3


def test_the_screen_finds_the_tfs_that_differ_between_groups(perturb, data, run):
    result = perturb(run, "--from", "group1", "--to", "group2")
    screen = result.read_table("screen")
    effects = (
        read_matrix(data / "group_means.tsv").group2 * (read_strengths(data) ** 2).sum() ** 0.5
    )
    best = screen.iloc[0]
    assert best.tf == effects.abs().idxmax()
    assert best.kind == ("overexpression" if effects[best.tf] > 0 else "knockout")
    assert best.adjusted_p_value < 1e-3

    expression = read_matrix(data / "expression.tsv")
    is_destination = read_matrix(data / "samples.tsv").group == "group2"
    source, destination = expression.loc[:, ~is_destination], expression.loc[:, is_destination]
    difference = destination.mean(axis=1) - source.mean(axis=1)
    change = result.read_matrix("predicted_changes")[best.tf]
    residuals = [((difference - dose * change) ** 2).sum() for dose in np.linspace(0, 1, 501)]
    assert best.score == pytest.approx(1 - min(residuals) / residuals[0], abs=1e-3)
    assert best.progress == pytest.approx(change @ difference / residuals[0], abs=1e-3)
    welch = stats.ttest_ind(change @ source, change @ destination, equal_var=False)
    assert best.p_value == pytest.approx(welch.pvalue, rel=0.01)


def test_screen_p_values_are_uniform_with_shuffled_groups(perturb, data, run, tmp_path):
    samples, p_values = read_table(data / "samples.tsv"), []
    for seed in range(12):
        shuffled = samples.assign(group=np.random.default_rng(seed).permutation(samples.group))
        groups = write_table(shuffled, tmp_path / "groups.tsv")
        result = perturb(run, "--groups", groups, "--from", "group1", "--to", "group2")
        p_values += list(result.read_table("screen").p_value.dropna())
    assert len(p_values) > 100
    assert np.mean(np.less(p_values, 0.05)) < 0.12


def test_cells_shift_in_proportion_to_their_activity(cli, perturb, tmp_path):
    data, run = tmp_path / "cells", tmp_path / "run"
    cli("simulate", "--counts", "--genes", 300, "--tfs", 6, "--samples", 600, "-o", data)
    cli("activity", "-e", data, "-p", data / "gold.tsv", "-o", run)
    tf = read_table(data / "gold.tsv").source.mode()[0]
    shifts = perturb(run, "--knockout", tf).read_table("cell_shifts").set_index("sample")
    activity = read_matrix(data / "activities.tsv").loc[tf]
    assert shifts["shift"].min() == 0
    assert shifts["shift"].corr(activity) > 0.7
    assert shifts.position.corr(activity) < -0.7
    assert abs(shifts.shuffled_position.corr(activity)) < 0.5


def test_evaluate_scores_a_forecast_directory(cli, perturb, data, run, tmp_path):
    strengths = read_strengths(data)
    experiments = pd.DataFrame({"tf": strengths.columns, "direction": np.resize([1, -1], 15)})
    measured = (strengths * experiments.direction.to_numpy()).add_suffix("_sample")
    measured_path = write_table(measured, tmp_path / "measured.tsv", index=True)
    directory = perturb(run, "--knockout", "all", "--overexpress", "TF01").directory

    def score_experiments(table):
        path = write_table(table.assign(sample=measured.columns), tmp_path / "experiments.tsv")
        options = ("--measured-changes", measured_path, "--perturbations", path, "--json")
        return json.loads(cli("evaluate", directory, *options).stdout)["forecasts"]

    scores = score_experiments(experiments)
    assert scores["perturbations"] == 15
    assert scores["confident_correlation"] > scores["correlation"] > 0.7
    assert (
        abs(score_experiments(experiments.assign(tf=np.roll(experiments.tf, 1)))["correlation"])
        < 0.1
    )


def test_a_tf_in_both_options_gets_two_columns(perturb, run):
    result = perturb(run, "--knockout", "TF01", "tf02", "--overexpress", "TF01")
    assert list(result.read_matrix("predicted_changes")) == [
        "TF01:knockout",
        "tf02",
        "TF01:overexpression",
    ]


def test_outputs_do_not_depend_on_the_thread_count(perturb, run):
    options = ("--knockout", "all", "--from", "group1", "--to", "group2", "--threads")
    first, second = (perturb(run, *options, count).directory for count in (1, 3))
    for name in ("predicted_changes.tsv", "screen.tsv"):
        assert (first / name).read_bytes() == (second / name).read_bytes()


def test_moved_expression_must_be_passed(cli, perturb, data, tmp_path):
    path = shutil.copy(data / "expression.tsv", tmp_path / "original.tsv")
    cli("activity", "-e", path, "-p", data / "prior.tsv", "-o", tmp_path / "run")
    expected = perturb(tmp_path / "run", "--knockout", "TF01").read_matrix("predicted_changes")
    moved = shutil.move(path, tmp_path / "moved.tsv")
    assert "--expression" in perturb(tmp_path / "run", "--knockout", "TF01", code=2)
    result = perturb(tmp_path / "run", "--knockout", "TF01", "-e", moved)
    assert result.read_matrix("predicted_changes").equals(expected)


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ((), 2, "nothing to predict"),
        (("--knockout", "TF01+MYC"), 1, "MYC"),
        (("--from", "group1"), 2, "--from and --to"),
        (("--from", "group1", "--to", "group1"), 2, "no sample in common"),
        (("--knockout", "TF01", "--context", "liver"), 2, "group (group1, group2)"),
    ],
)
def test_invalid_requests_name_their_cause(perturb, run, options, code, message):
    assert message in perturb(run, *options, code=code)
