"""Run directories and pickles of regwire 0.1.0 load completely and serve as inputs."""

import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
import regwire

from tests.support.format_1 import STORED_COMMANDS, STORED_DIRECTORY
from tests.support.runs import Run, get_edge_pairs, read_matrix, read_record, read_table

EXPRESSION = ("-e", "simulate/expression.tsv")
NETWORK_RUNS = ["infer", "activity", "activity_nca", "netrex", "genie3", "activity_by_group/group2"]
RUNS_WITH_WEIGHTS = ["infer", "activity", "activity_nca", "activity_with_batch"]


@pytest.fixture
def stored_cli(cli):
    """`cli` in the directory that the stored runs' paths are relative to."""
    return lambda *arguments: cli(*arguments, cwd=STORED_DIRECTORY)


def assert_equals_directory(result, directory, *, compare_record=True):
    contents = read_record(directory)["contents"]
    assert set(result.tables) == set(contents["tables"])
    assert set(result.matrices) == set(contents["matrices"])
    for name, table in result.tables.items():
        expected = read_table(directory / f"{name}.tsv")
        pd.testing.assert_frame_equal(table, expected, check_dtype=False)
    for name, matrix in result.matrices.items():
        expected = read_matrix(directory / f"{name}.tsv")
        pd.testing.assert_frame_equal(matrix.T, expected, check_dtype=False)
    if compare_record:
        for key, value in read_record(directory).items():
            if key not in ("contents", "format_version"):
                assert result.record[key] == value, key
    assert list(result.groups) == contents["groups"]
    for name, group in result.groups.items():
        assert_equals_directory(group, directory / name)


@pytest.mark.parametrize("name", STORED_COMMANDS)
def test_stored_run_loads_completely(name):
    assert read_record(STORED_DIRECTORY / name)["format_version"] == 1
    assert_equals_directory(regwire.load(STORED_DIRECTORY / name), STORED_DIRECTORY / name)


@pytest.mark.parametrize("name", STORED_COMMANDS)
def test_stored_run_saves_the_same_tables(name, tmp_path):
    regwire.load(STORED_DIRECTORY / name).save(tmp_path / name)
    paths = list((STORED_DIRECTORY / name).rglob("*.t[sx][vt]"))
    assert paths
    for path in paths:
        assert (tmp_path / path.relative_to(STORED_DIRECTORY)).read_bytes() == path.read_bytes()


def test_released_pickle_loads():
    result = pickle.loads((STORED_DIRECTORY / "infer.pickle").read_bytes())
    assert result.summary == read_record(STORED_DIRECTORY / "infer")["summary"]
    assert_equals_directory(result, STORED_DIRECTORY / "infer", compare_record=False)


@pytest.mark.parametrize("name", NETWORK_RUNS)
def test_export_reads_a_stored_run(stored_cli, name):
    exported = read_table(io.StringIO(stored_cli("export", name, "-f", "decoupler").stdout))
    assert get_edge_pairs(exported) == get_edge_pairs(Run(STORED_DIRECTORY / name).edges)


def test_export_selects_a_stored_group(stored_cli):
    selected = stored_cli("export", "activity_by_group", "--group", "group2", "-f", "sif")
    assert selected.stdout == stored_cli("export", "activity_by_group/group2", "-f", "sif").stdout


def test_evaluate_reads_a_stored_run_and_its_prior(stored_cli):
    record = json.loads(stored_cli(*STORED_COMMANDS["evaluate"], "--json").stdout)
    expected = read_record(STORED_DIRECTORY / "evaluate")
    for key in ("aupr", "auroc", "prior_aupr", "novel_aupr", "sign_agreement"):
        assert record[key] == pytest.approx(expected[key])


@pytest.mark.parametrize("name", [*RUNS_WITH_WEIGHTS, "netrex"])
def test_compare_reads_a_stored_run(stored_cli, name, tmp_path):
    batch = ("--batch", "lane") if name == "activity_with_batch" else ()
    groups = ("--groups", "samples.tsv", "--column", "group")
    stored_cli("compare", name, *EXPRESSION, *groups, *batch, "-o", tmp_path)
    differences = Run(tmp_path).read_table("tf_differences")
    activities = Run(STORED_DIRECTORY / name).activities
    assert set(differences.tf) == set(activities.index)
    assert differences.p_value.between(0, 1).all()


@pytest.mark.parametrize("name", [*RUNS_WITH_WEIGHTS, "netrex"])
def test_perturb_reads_a_stored_run(stored_cli, name, tmp_path):
    stored_cli("perturb", name, "--overexpress", "TF2", "-o", tmp_path)
    strengths = read_table(STORED_DIRECTORY / "simulate/gold.tsv").query("source == 'TF2'")
    changes = Run(tmp_path).read_matrix("predicted_changes").TF2
    assert changes.corr(strengths.set_index("target").weight) > 0.7


@pytest.mark.parametrize("name", RUNS_WITH_WEIGHTS)
def test_explain_recovers_a_stored_activity(stored_cli, name):
    batch = ("--groups", "samples.tsv", "--batch", "lane") if name == "activity_with_batch" else ()
    samples = ("--sample", "sample01", "--against", "sample16")
    output = stored_cli("explain", name, *EXPRESSION, *batch, "--tf", "TF1", *samples).stdout
    activity = Run(STORED_DIRECTORY / name).activities.loc["TF1"]
    np.testing.assert_allclose(
        read_table(io.StringIO(output)).contribution.sum(),
        activity["sample01"] - activity["sample16"],
        atol=1e-3,
    )
