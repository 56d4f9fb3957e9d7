"""Detection of the scale and the type of expression data."""

import anndata
import numpy as np
import pandas as pd
import pytest

from tests.support.runs import Run, write_table

GENE_COUNT, TF_COUNT = 1500, 10
GENES = pd.Index([f"G{index:04}" for index in range(GENE_COUNT)], name="gene")
TF_OF_GENE = np.arange(GENE_COUNT) % (3 * TF_COUNT)
PRIOR = pd.DataFrame({"source": [f"TF{tf}" for tf in TF_OF_GENE], "target": GENES})[
    TF_OF_GENE < TF_COUNT
]


def to_frame(values):
    return pd.DataFrame(values, GENES, [f"s{index}" for index in range(values.shape[1])])


def simulate_fold_changes(sample_count, seed=1):
    rng = np.random.default_rng(seed)
    activities = rng.normal(0, 0.7, (3 * TF_COUNT, sample_count))
    return to_frame(
        activities[TF_OF_GENE] + 0.2 * rng.standard_t(4, (GENE_COUNT, sample_count)).clip(-8, 8)
    )


def simulate_proportions(sample_count):
    levels = np.random.default_rng(2).normal(0, 2.5, (GENE_COUNT, 1))
    abundances = 2 ** (simulate_fold_changes(sample_count) + levels)
    return abundances / abundances.sum()


def simulate_counts(sample_count, depth):
    return to_frame(np.random.default_rng(3).poisson(simulate_proportions(sample_count) * depth))


@pytest.fixture
def run_activity(cli, tmp_path):
    def run(expression, *options, code=0, command="activity"):
        directory = tmp_path / str(len(list(tmp_path.iterdir())))
        directory.mkdir()
        if isinstance(expression, anndata.AnnData):
            expression.write_h5ad(path := directory / "cells.h5ad")
        else:
            path = write_table(expression, directory / "expression.tsv", index=True)
        inputs = ["-e", path, "-p", write_table(PRIOR, directory / "prior.tsv")]
        process = cli(command, *inputs, "-o", directory / "run", *options, code=code)
        return Run(directory / "run", process.stderr)

    return run


def get_interpretation(run):
    return run.record["settings"]["data_type"], run.record["settings"]["transform"]


def compute_min_correlation(first, second):
    return first.activities.corrwith(second.activities, axis=1).min()


@pytest.mark.parametrize("total", [1, 100, 1e4])
def test_linear_values_give_the_same_activities_in_any_unit(run_activity, total):
    proportions = simulate_proportions(12)
    run = run_activity(proportions * total)
    assert get_interpretation(run) == ("bulk", "log")
    assert np.allclose(run.activities, run_activity(proportions * 1e6).activities, atol=1e-3)


def test_a_subset_of_genes_in_per_cent_is_logged(run_activity):
    tpm = simulate_proportions(12).iloc[:1200] * 1e6
    assert compute_min_correlation(run_activity(tpm / 1e4), run_activity(tpm)) > 0.999


@pytest.mark.parametrize("negative_count", [1, 300])
def test_slightly_negative_entries_do_not_prevent_the_log(run_activity, negative_count):
    tpm = simulate_proportions(12) * 1e6
    is_lowest = tpm <= np.sort(tpm, axis=None)[negative_count - 1]
    run = run_activity(tpm.mask(is_lowest, -0.01))
    assert get_interpretation(run) == ("bulk", "log")
    assert run.activities.equals(run_activity(tpm.mask(is_lowest, 0)).activities)


@pytest.mark.parametrize("unlogged_count", [1, 11])
def test_columns_on_different_scales_stop_the_run(run_activity, unlogged_count):
    tpm = simulate_proportions(12) * 1e6
    mixed = pd.concat(
        [tpm.iloc[:, :unlogged_count], np.log2(tpm.iloc[:, unlogged_count:] + 1)], axis=1
    )
    message = run_activity(mixed, code=1).stderr
    assert f"{unlogged_count} seem unlogged (s0" in message and "--transform" in message
    assert get_interpretation(run_activity(mixed, "--transform", "none")) == ("bulk", "none")


def test_one_mistyped_value_does_not_get_logs_logged_again(run_activity):
    logged = np.log2(simulate_proportions(12) * 1e6 + 1)
    logged.iloc[3, 4] = 1234.5
    assert get_interpretation(run_activity(logged)) == ("bulk", "none")


@pytest.mark.parametrize("offset", [6, 7.5])
def test_logged_levels_with_many_negative_values_are_no_fold_changes(run_activity, offset):
    logged = np.log2(simulate_proportions(12) * 1e6)
    run = run_activity(logged - offset)
    assert (logged < offset).to_numpy().mean() > 0.25
    assert get_interpretation(run) == ("bulk", "none")
    assert np.abs(run.activities.mean(axis=1)).max() < 1e-3


def test_conflicting_evidence_names_the_option_that_resolves_it(run_activity):
    logged = np.log2(simulate_proportions(2))
    centred = logged - logged.to_numpy().mean()
    assert "--data-type" in run_activity(centred, code=1).stderr
    for data_type in ("bulk", "fold-change"):
        assert get_interpretation(run_activity(centred, "--data-type", data_type)) == (
            data_type,
            "none",
        )


def test_replicates_of_one_contrast_are_not_silently_centred(run_activity):
    rng = np.random.default_rng(7)
    replicates = to_frame(rng.normal(0, 1.3, (GENE_COUNT, 1)) + rng.normal(0, 0.5, (GENE_COUNT, 4)))
    assert "--data-type" in run_activity(replicates, code=1).stderr


def test_conflicting_options_are_rejected(run_activity):
    options = ["--data-type", "fold-change", "--transform", "counts"]
    assert "does not apply" in run_activity(simulate_counts(3, 1e6), *options, code=2).stderr


def test_a_single_column_is_classified_by_its_values(run_activity):
    counts = simulate_counts(1, 1e6)
    assert get_interpretation(run_activity(counts)) == ("bulk", "counts")
    assert get_interpretation(run_activity(np.log2(counts + 0.5) - 4)) == ("bulk", "none")
    assert get_interpretation(run_activity(simulate_fold_changes(1))) == ("fold-change", "none")


@pytest.mark.parametrize("sample_count", [2, 120])
def test_thresholded_fold_changes_keep_every_gene(run_activity, sample_count):
    changes = simulate_fold_changes(sample_count)
    run = run_activity(changes.where(changes.abs() > 1.7, 0))
    assert get_interpretation(run) == ("fold-change", "none")
    assert run.record["sizes"]["genes"] == GENE_COUNT
    assert np.isfinite(run.activities.to_numpy()).all()


@pytest.mark.parametrize("command", ["infer", "netrex"])
def test_networks_are_finite_with_genes_that_never_change(run_activity, command):
    changes = simulate_fold_changes(24)
    changes.iloc[::7] = 0
    run = run_activity(changes, command=command)
    assert len(run.edges) > 100
    assert np.isfinite(run.edges.select_dtypes("number").to_numpy()).all()
    assert np.isfinite(run.activities.to_numpy()).all()


def test_unlogged_ratios_equal_their_logarithms(run_activity):
    changes = simulate_fold_changes(12)
    run = run_activity(2**changes)
    assert get_interpretation(run) == ("fold-change", "log")
    assert np.allclose(run.activities, run_activity(changes).activities, atol=1e-3)


@pytest.mark.parametrize("has_noise", [False, True])
def test_scaled_cells_are_single_cells(run_activity, has_noise):
    counts = simulate_counts(300, 1500)
    logged = np.log1p(counts / counts.sum() * 1e4)
    # Regressing out covariates before scaling replaces the repeated zeros by distinct values.
    logged += np.random.default_rng(4).normal(0, 0.02, logged.shape) * has_noise
    logged = logged[(counts > 0).sum(axis=1) >= 10]
    scaled = logged.sub(logged.mean(axis=1), axis=0).div(logged.std(axis=1), axis=0).clip(upper=10)
    run = run_activity(anndata.AnnData(scaled.T))
    assert get_interpretation(run) == ("single-cell", "none")
    assert compute_min_correlation(run, run_activity(anndata.AnnData(counts.T))) > 0.7


@pytest.mark.parametrize("total", [1, 1e4, 1e6])
def test_normalised_cells_are_logged_once(run_activity, total):
    counts = simulate_counts(150, 1500)
    normalised = counts / counts.sum() * total
    assert get_interpretation(run_activity(normalised)) == ("single-cell", "counts")
    if total > 1:
        assert get_interpretation(run_activity(np.log1p(normalised))) == ("single-cell", "none")


@pytest.mark.parametrize("sample_count", [99, 100])
def test_dense_and_sparse_data_have_one_scale_detector(run_activity, sample_count):
    rng = np.random.default_rng(5)
    shape = (GENE_COUNT, sample_count)
    logged = to_frame(rng.uniform(12, 24, shape) * (rng.random(shape) < 0.5))
    assert run_activity(logged).record["settings"]["transform"] == "none"


@pytest.mark.parametrize("unit", ["counts", "cpm", "log_cpm"])
def test_a_failed_library_is_dropped_with_a_warning(run_activity, unit):
    values = simulate_counts(8, 5e6)
    values["s3"] = np.random.default_rng(6).binomial(values["s3"], 1e-4)
    if unit != "counts":
        values = values / values.sum() * 1e6
    if unit == "log_cpm":
        values = np.log2(values + 1)
    run = run_activity(values)
    assert any(
        "failed library" in warning and "s3" in warning for warning in run.record["warnings"]
    )
    assert np.allclose(
        run.activities, run_activity(values.drop(columns="s3")).activities, atol=1e-4
    )
    assert "s3" in run_activity(values, "--min-detected", 0).activities


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("bsubtilis", ("bulk", "none")),
        ("ecoli_kao2004", ("fold-change", "none")),
        ("human_pbmc_ifnb", ("single-cell", "counts")),
        ("human_tf_knockdown", ("fold-change", "none")),
        ("mouse_esc_single_cell", ("single-cell", "none")),
        ("yeast_tf_knockout", ("fold-change", "none")),
    ],
)
def test_real_data_are_classified_correctly(cli, real_data, tmp_path, name, expected):
    [expression] = (real_data / name).glob("expression.tsv*")
    prior = min((real_data / name).glob("[gp][or]*.tsv"))
    cli("activity", "--method", "ulm", "-e", expression, "-p", prior, "-o", tmp_path)
    assert get_interpretation(Run(tmp_path)) == expected
    assert "failed library" not in str(Run(tmp_path).record["warnings"])
