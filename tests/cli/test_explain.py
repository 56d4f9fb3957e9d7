from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from bench.planted_activities import simulate_activities
from tests.support.comparisons import FittedRun, make_alternating_labels


@pytest.fixture
def fit_run(cli, tmp_path):
    return partial(FittedRun, cli, tmp_path)


@pytest.mark.parametrize(
    ("pattern", "options"),
    [
        ("independent", []),
        ("independent", ["--method", "ulm"]),
        ("independent", ["--method", "mlm"]),
        ("independent", ["--method", "nca"]),
        ("screen", ["--screen", "yes"]),
    ],
)
def test_contributions_sum_to_the_activity(fit_run, pattern, options):
    data = simulate_activities(7, pattern, 40, tf_count=20, signed=pattern != "screen")
    data.expression.iloc[:] += 12
    targets = data.prior.target[data.prior.source == "TF03"]
    driver = data.strengths.TF03[targets].abs().idxmax()
    sample = data.activities.loc["TF03"].abs().idxmax()
    direction = np.sign(data.strengths.TF03[driver] * data.activities[sample].TF03)
    data.expression.loc[driver, sample] += 12 * direction
    run = fit_run(data, *options)
    table = run.explain_tf("tf03", "--sample", sample)
    assert table.index[0] == driver
    assert set(table.index) == {*targets, "(other genes)"}
    assert table.contribution.sum() == pytest.approx(run.activities[sample].TF03, rel=1e-4)
    assert abs(table.share["(other genes)"]) < 0.3


def test_explain_is_exact_where_no_target_is_shared(fit_run):
    data = simulate_activities(8, "five differ", 10, gene_count=200, tf_count=8)
    data = replace(data, prior=data.prior.drop_duplicates("target"))
    run = fit_run(data, "--method", "nca")
    activity = run.activities.loc["TF00"]
    for options, total in [
        (
            run.write_groups(group=make_alternating_labels(10)),
            activity[1::2].mean() - activity[::2].mean(),
        ),
        (["--sample", "s001", "--against", "s000", "s002"], activity.s001 - activity[:3:2].mean()),
        ([], activity.std(ddof=0)),
    ]:
        table = run.explain_tf("TF00", *options)
        assert table.contribution[:-1].sum() == pytest.approx(total, rel=1e-3)
    assert len(run.explain_tf("TF00", "--top", 3)) == 4


@pytest.mark.parametrize("command", ["infer", "netrex"])
def test_the_runs_of_other_commands_can_be_compared_and_explained(fit_run, command):
    run = fit_run(
        simulate_activities(9, "five differ", 40, gene_count=400, tf_count=10), command=command
    )
    tfs = run.compare_tfs(group=make_alternating_labels(40))
    assert set(tfs.tf[:3]) < set(run.data.activities.index[:5])
    table = run.explain_tf("TF00")
    assert abs(table.share["(other genes)"]) < 0.3
    assert (run.data.strengths.TF00[table.index[:5]] != 0).all()
