"""`explain` and `compare` preprocess the expression with the settings of the run."""

import json
import shutil

import anndata
import numpy as np
import pandas as pd
import pytest

from tests.support.runs import read_record, read_table, write_table

SAMPLE_COUNT = 24
EXPLAIN = ["explain", "run", "--tf", "G0", "--sample"]

# The options of a run, and options that conflict with them.
SETTINGS = {
    "batch_column": ("--groups samples.tsv --batch lane", "--batch day --groups samples.tsv"),
    "batch_column_option": ("--groups samples.tsv --batch-column lane", "--batch-column day"),
    "batch_file": ("--batch lanes.tsv", "--batch days.tsv"),
    "batch_file_column": ("--batch samples.tsv --batch-column lane", "--batch-column day"),
    "aliases": ("--aliases aliases.tsv", "--aliases other_aliases.tsv"),
    "exclude": ("--exclude exclude.txt", "--exclude other_exclude.txt"),
    "transform": ("--transform log", "--transform counts"),
    "min_detected": ("--min-detected 23", "--min-detected 2"),
    "pseudobulk": (
        "--groups samples.tsv --pseudobulk donor --min-cells 2",
        "--pseudobulk lane",
    ),
}


@pytest.fixture
def run_command(cli, tmp_path):
    """Writes counts with a batch effect and their side inputs, and runs commands beside them."""
    random = np.random.default_rng(0)
    genes = pd.Index([f"G{index}" for index in range(200)], name="gene")
    indices = np.arange(SAMPLE_COUNT)
    samples = pd.DataFrame({"sample": [f"s{index}" for index in indices]})
    samples["lane"] = [f"lane{index % 3}" for index in indices]
    samples["day"] = [f"day{index // 12}" for index in indices]
    samples["donor"] = [f"s{index // 2}" for index in indices]
    log_means = random.normal(4, 2, (200, 1)) + random.normal(0, 0.5, (200, 3))[:, indices % 3]
    log_means += random.normal(0, 0.4, (200, SAMPLE_COUNT))
    counts = pd.DataFrame(random.poisson(np.exp(log_means)), genes, samples["sample"].to_numpy())
    write_table(counts, tmp_path / "counts.tsv", index=True)
    prior = pd.DataFrame({"source": np.resize(genes[:5], 180), "target": genes[20:]})
    write_table(prior, tmp_path / "prior.tsv")
    write_table(samples, tmp_path / "samples.tsv")
    write_table(samples[["sample", "lane"]], tmp_path / "lanes.tsv")
    write_table(samples[["sample", "day"]], tmp_path / "days.tsv")
    (tmp_path / "aliases.tsv").write_text("name\talias\nG20\tA\nG25\tA\nG30\tB\n")
    (tmp_path / "other_aliases.tsv").write_text("name\talias\nG20\tA\n")
    (tmp_path / "exclude.txt").write_text("\n".join(genes[100:]))
    (tmp_path / "other_exclude.txt").write_text("G100\nG101\n")
    return lambda *arguments, **options: cli(*arguments, cwd=tmp_path, **options)


def fit_activities(run_command, options, expression="counts.tsv"):
    run_command("activity", "-e", expression, "-p", "prior.tsv", "-o", "run", *options)


def explain_sample(run_command, options=(), expression="counts.tsv", code=0):
    return run_command(*EXPLAIN, "s1", "-e", expression, *options, code=code)


def remove_input_copies(directory):
    """Reduces a run to what regwire 0.1 stored."""
    record = read_record(directory)
    for path in directory.glob("input_*.tsv"):
        del record["contents"]["tables"][path.stem]
        path.unlink()
    del record["settings"]["data_type"]
    (directory / "run.json").write_text(json.dumps(record))


def remove_side_inputs(directory):
    for name in "samples.tsv", "lanes.tsv", "aliases.tsv", "exclude.txt":
        (directory / name).unlink()


@pytest.mark.parametrize("has_copies", [True, False])
@pytest.mark.parametrize("name", SETTINGS)
def test_settings_are_inherited_and_conflicts_are_errors(run_command, tmp_path, name, has_copies):
    options, conflicting_options = (text.split() for text in SETTINGS[name])
    fit_activities(run_command, options)
    if not has_copies:
        remove_input_copies(tmp_path / "run")
    expected = explain_sample(run_command, options).stdout
    assert explain_sample(run_command).stdout == expected
    message = explain_sample(run_command, conflicting_options, code=2).stderr
    assert conflicting_options[0] in message
    assert "conflicts with the run" in message
    if has_copies:
        remove_side_inputs(tmp_path)
        assert explain_sample(run_command).stdout == expected


@pytest.mark.parametrize("name", ["batch_column", "batch_file", "aliases", "exclude"])
def test_a_side_input_that_the_run_did_not_use_is_an_error(run_command, name):
    fit_activities(run_command, [])
    options = SETTINGS[name][0].split()
    assert "did not set it" in explain_sample(run_command, options, code=2).stderr


def test_expression_changes_are_free_of_the_runs_batch_effect(run_command, tmp_path):
    fit_activities(
        run_command, ["--groups", "samples.tsv", "--batch", "lane", "--transform", "log"]
    )
    run_command(*EXPLAIN, "s1", "-e", "counts.tsv", "-o", "targets.tsv")
    targets = read_table(tmp_path / "targets.tsv", index_col=0)[:-1]
    values = np.log2(read_table(tmp_path / "counts.tsv", index_col=0) + 1).loc[targets.index]
    expected = values.s1 - values.iloc[:, 1::3].mean(axis=1)
    np.testing.assert_allclose(targets.expression_change, expected, atol=1e-4)


def test_a_run_without_copies_rejects_a_changed_file(run_command, tmp_path):
    fit_activities(run_command, ["--batch", "lanes.tsv"])
    remove_input_copies(tmp_path / "run")
    expected = explain_sample(run_command).stdout
    shutil.move(tmp_path / "lanes.tsv", tmp_path / "moved.tsv")
    shutil.copy(tmp_path / "days.tsv", tmp_path / "lanes.tsv")
    assert "has moved or changed" in explain_sample(run_command, code=2).stderr
    assert explain_sample(run_command, ["--batch", "moved.tsv"]).stdout == expected


def test_compare_inherits_the_batches_and_the_table_of_samples(run_command, tmp_path):
    options = ["--groups", "samples.tsv", "--batch", "lane"]
    fit_activities(run_command, options)
    compare = ["compare", "run", "-e", "counts.tsv", "--column", "day", "-o"]
    run_command(*compare, "repeated", *options)
    remove_side_inputs(tmp_path)
    run_command(*compare, "inherited")
    for name in "tf_differences.tsv", "edge_differences.tsv":
        expected = (tmp_path / "repeated" / name).read_text()
        assert (tmp_path / "inherited" / name).read_text() == expected
    assert read_record(tmp_path / "inherited")["settings"]["batch"] == "lane"


@pytest.mark.parametrize("options", [["--layer", "counts"], ["--use-raw"]])
def test_the_matrix_of_a_container_is_inherited(run_command, tmp_path, options):
    counts = read_table(tmp_path / "counts.tsv", index_col=0).T.astype("float32")
    adata = anndata.AnnData(counts, layers={"counts": counts, "other": counts + 1})
    adata.raw = adata.copy()
    adata.X = adata.X[::-1].copy()
    adata.write_h5ad(tmp_path / "counts.h5ad")
    fit_activities(run_command, options, "counts.h5ad")
    expected = explain_sample(run_command).stdout
    assert explain_sample(run_command, [], "counts.h5ad").stdout == expected
    assert "--layer" in explain_sample(run_command, ["--layer", "other"], "counts.h5ad", 2).stderr


def test_a_run_without_a_data_type_is_not_reinterpreted(run_command, tmp_path):
    counts = np.random.default_rng(0).poisson(0.3, (200, 300))
    cells = pd.DataFrame(counts).rename(index="G{}".format, columns="s{}".format)
    write_table(cells, tmp_path / "cells.tsv", index=True)
    fit_activities(run_command, ["--data-type", "bulk"], "cells.tsv")
    expected = explain_sample(run_command, [], "cells.tsv").stdout
    remove_input_copies(tmp_path / "run")
    assert explain_sample(run_command, [], "cells.tsv").stdout == expected
    message = explain_sample(run_command, ["--data-type", "single-cell"], "cells.tsv", 2).stderr
    assert "conflicts with the run" in message


def test_other_expression_values_are_rejected(run_command, tmp_path):
    fit_activities(run_command, [])
    counts = read_table(tmp_path / "counts.tsv", index_col=0)
    counts.T.to_csv(tmp_path / "transposed.csv")
    expected = explain_sample(run_command).stdout
    assert explain_sample(run_command, [], "transposed.csv").stdout == expected
    write_table(counts.set_axis(counts.columns[::-1], axis=1), tmp_path / "other.tsv", index=True)
    assert "differs from the run's" in explain_sample(run_command, [], "other.tsv", 1).stderr
