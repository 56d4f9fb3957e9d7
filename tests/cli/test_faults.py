"""One test for each kind of fault that tools of this field are known for."""

import gzip
import os
import resource
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from tests.support.runs import Run, read_table


@pytest.fixture(scope="module")
def data(cli, tmp_path_factory):
    directory = tmp_path_factory.mktemp("faults") / "data"
    cli("simulate", "--genes", 200, "--tfs", 8, "--samples", 30, "-o", directory)
    return directory


@pytest.fixture
def expression(data):
    return read_table(data / "expression.tsv", index_col=0)


@pytest.fixture
def prior(data):
    return read_table(data / "prior.tsv")


def read_main_outputs(run):
    return [(run.directory / name).read_bytes() for name in ("edges.tsv", "activities.tsv")]


def read_drop_reasons(run, kind):
    rows = run.read_table("dropped").query("kind == @kind")
    return dict(zip(rows.name, rows.reason, strict=True))


@pytest.fixture
def fit(cli, tmp_path):
    def run_fit(expression, prior, *options, command="netrex", code=0):
        directory = tmp_path / str(len(list(tmp_path.iterdir())))
        directory.mkdir()
        expression.to_csv(directory / "e.tsv", sep="\t")
        prior.to_csv(directory / "p.tsv", sep="\t", index=False)
        inputs = ["-e", directory / "e.tsv", "-p", directory / "p.tsv"]
        process_result = cli(command, *inputs, "-o", directory / "run", *options, code=code)
        return Run(directory / "run", process_result.stderr)

    return run_fit


def test_a_large_file_is_read_to_its_last_byte(cli, data, tmp_path):
    # Large files are mapped. This one ends with a digit, on the last byte of a page.
    header, *rows = (data / "expression.tsv").read_text().splitlines()
    text = "\n".join([header, *rows])
    (tmp_path / "large.tsv").write_text(text.replace("\n", "\n" * ((32 << 20) - len(text) + 1), 1))
    for name, path in ("large", tmp_path / "large.tsv"), ("plain", data / "expression.tsv"):
        cli("activity", "-e", path, "-p", data / "prior.tsv", "-o", tmp_path / name)
    assert read_table(tmp_path / "large/activities.tsv").equals(
        read_table(tmp_path / "plain/activities.tsv")
    )


def test_shuffled_and_partly_overlapping_inputs_give_the_aligned_answer(fit, expression, prior):
    measured = expression.iloc[:150]
    aligned = fit(measured, prior[prior.target.isin(measured.index)])
    mixed = fit(measured.sample(frac=1, random_state=1), prior.sample(frac=1, random_state=2))
    assert read_main_outputs(mixed) == read_main_outputs(aligned)
    assert mixed.read_table("edges").target.isin(measured.index).all()


def test_unmatched_names_are_reported_with_the_likely_cause(fit, expression, prior):
    ids = {gene: f"ENSG{index:011}" for index, gene in enumerate(expression.index)}
    symbols = {gene: f"Sym{index}" for index, gene in enumerate(expression.index)}
    by_id = expression.rename(index=ids)
    message = fit(by_id, prior.replace(symbols), code=1).stderr
    for fragment in ("none of its", "ENSG00000000000", "Sym", "Ensembl ids", "symbols", "aliases"):
        assert fragment in message

    few = expression.rename(index=dict(list(ids.items())[20:]))
    assert any("only" in warning for warning in fit(few, prior).record["warnings"])

    versioned = fit(by_id.rename(index=lambda name: name + ".12"), prior.replace(ids))
    assert "ignoring their versions" in versioned.stderr
    assert read_main_outputs(versioned)[1] == read_main_outputs(fit(by_id, prior.replace(ids)))[1]


def test_the_layout_is_found_reported_and_can_be_overridden(fit, expression, prior):
    transposed = fit(expression.T, prior[prior.columns[::-1]])
    assert read_main_outputs(transposed) == read_main_outputs(fit(expression, prior))
    assert "genes are the columns" in transposed.stderr
    assert transposed.record["settings"]["orientation"] == "genes-in-columns"
    assert "none of its" in fit(expression, prior, "--orientation=genes-in-columns", code=1).stderr
    assert "no rows" in fit(expression.iloc[:0], prior, code=1).stderr


def test_repeats_follow_one_rule_and_sign_conflicts_are_reported(fit, expression, prior):
    exact = (expression * 64).round() / 64
    twice = fit(pd.concat([exact + 1, exact - 1]), pd.concat([prior, prior]))
    assert read_main_outputs(twice) == read_main_outputs(fit(exact, prior))
    assert "200 rows repeat a gene" in twice.stderr
    conflicting = pd.concat([prior.assign(weight=1), prior.head(3).assign(weight=-1)])
    assert "3 edges, such as" in fit(expression, conflicting).stderr


def test_missing_and_constant_values_are_named_and_never_reach_a_result(fit, expression, prior):
    partly_missing, constant, mostly_missing = prior.target.unique()[:3]
    expression.loc[partly_missing, expression.columns[4]] = np.nan
    expression.loc[constant] = 2.5
    expression.loc[mostly_missing, expression.columns[5:]] = -np.inf
    prior = prior.assign(weight=[1.0] * (len(prior) - 1) + [np.nan])
    run = fit(expression, prior)
    assert f"{partly_missing} in {expression.columns[4]}" in run.stderr
    assert read_drop_reasons(run, "gene") == {
        constant: "is constant",
        mostly_missing: "is missing in more than half of the samples",
    }
    assert run.record["inputs"]["prior"]["edges"] == len(prior) - 1
    assert np.isfinite(run.read_table("activities").iloc[:, 1:].to_numpy(float)).all()
    assert np.isfinite(run.read_table("edges")[["weight", "score"]].to_numpy(float)).all()


def test_unidentifiable_tfs_are_flagged_and_the_rest_fitted(fit, expression, prior):
    first = prior.source[0]
    with_duplicate = pd.concat([prior, prior[prior.source == first].assign(source="duplicate")])
    run = fit(expression, with_duplicate, command="activity")
    assert first in run.read_table("regulators").set_index("tf").confounded_with["duplicate"]
    assert set(prior.source) <= set(run.read_table("activities").tf)
    assert "Too few samples" in fit(expression.iloc[:, :3], prior, command="infer").stderr


def test_dropped_items_are_listed_with_their_reason(fit, expression, prior, tmp_path):
    pairs = prior[["source", "target"]]
    excluded, other = pairs.target.unique()[:2]
    extra = pd.DataFrame([("lost", "absent"), ("small", other)], columns=pairs.columns)
    (tmp_path / "exclude").write_text(excluded)
    run = fit(
        expression, pd.concat([pairs, extra]), "--exclude", tmp_path / "exclude", "--min-targets", 2
    )
    assert read_drop_reasons(run, "gene") == {excluded: "is excluded"}
    assert set(read_drop_reasons(run, "tf")) == {"lost", "small"}
    dropped_edges = (run.read_table("dropped").kind == "edge").sum()
    assert dropped_edges + run.record["sizes"]["prior_edges"] == len(pairs) + 2


def test_the_transform_is_recorded_and_3_equals_3_point_0(fit, expression, prior):
    depth = np.geomspace(0.3, 3, expression.shape[1])
    centred = expression.sub(expression.mean(axis=1), axis=0)
    counts = (200 * 2 ** centred.clip(-4, 4) * depth).round()
    from_integers = fit(counts.astype(int), prior)
    assert from_integers.record["settings"]["transform"] == "counts"
    assert read_main_outputs(from_integers) == read_main_outputs(fit(counts.astype(float), prior))
    assert fit(np.log2(counts + 1), prior).record["settings"]["transform"] == "none"
    assert read_main_outputs(fit(counts, prior, "--transform", "none")) != read_main_outputs(
        from_integers
    )


def test_row_order_and_threads_do_not_change_a_byte(fit, expression, prior):
    counts = (50 * 2 ** expression.sub(expression.mean(axis=1), axis=0)).round()
    counts = pd.concat([counts, counts.iloc[:20] * 3 + 1, counts.iloc[:20] // 7])
    prior = pd.concat([prior, pd.DataFrame({"source": ["b", "a"], "target": ["y", "z"]})]).fillna(1)
    one = fit(counts, prior, "--threads", 1, command="infer")
    other = fit(counts[::-1], prior[::-1], "--threads", 3, command="infer")
    assert read_main_outputs(one) == read_main_outputs(other)
    assert one.read_table("dropped").equals(other.read_table("dropped"))


def limit_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))


def write_oversized_file(path):
    with path.open("wb") as file:
        file.truncate(40 << 30)


INVALID_INPUTS = {
    "32 GiB": write_oversized_file,
    "ratio limit of 400": lambda path: path.write_bytes(gzip.compress(b"a\t1\n" * 2**18) * 500),
    "2000000 columns": lambda path: path.write_bytes(b"gene" + b"\ts" * 3_000_000),
    "only 2 of 100001": lambda path: path.write_text("g" + "\ts" * 10**5 + "\na\t1" * 10**5),
    "declares 999999999 rows": lambda path: path.write_text(
        "#1.2\n999999999\t9\nN\tD\ts\na\tb\t1\n"
    ),
    "truncated or corrupt": lambda path: path.write_bytes(gzip.compress(os.urandom(9999))[:5000]),
}


@pytest.mark.parametrize("message", INVALID_INPUTS)
def test_input_past_a_limit_is_rejected_within_a_memory_limit(cli, data, tmp_path, message):
    INVALID_INPUTS[message](tmp_path / "e")
    arguments = ["-e", tmp_path / "e", "-p", data / "prior.tsv", "-o", tmp_path / "run"]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    process_result = cli(
        "netrex", *arguments, "--threads", 1, code=1, preexec_fn=limit_memory, env=environment
    )
    assert message in process_result.stderr


def test_bad_paths_and_options_fail_first_and_leave_nothing(cli, fit, expression, prior, tmp_path):
    assert "fraction" in fit(expression, prior, "-k", 60, code=2).stderr
    failed = fit(expression, prior, "--batch", tmp_path / "absent", code=1)
    assert "cannot read" in failed.stderr
    assert not list(failed.directory.glob("*"))
    (tmp_path / "file").touch()
    process_result = cli(
        "infer", "-e", "unread", "-p", "unread", "-o", tmp_path / "file" / "run", code=1
    )
    assert "cannot write" in process_result.stderr


def test_output_is_labelled_ordered_and_has_the_requested_length(fit, expression, prior):
    run = fit(expression, prior, "--max-edges", 123, command="infer")
    assert list(run.read_table("edges")["rank"]) == list(range(1, 124))
    assert run.read_table("edges").score.is_monotonic_decreasing
    assert list(run.read_table("activities").columns) == ["tf", *expression.columns]


def test_the_program_needs_no_files_or_settings_beside_it(binary, data, tmp_path):
    isolated_binary = shutil.copy(binary, tmp_path)
    environment = {
        "LC_ALL": "de_DE.UTF-8",
        "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),
    }
    subprocess.run(
        [isolated_binary, "infer", "-e", "-", "-p", data / "prior.tsv", "-o", "run"],
        input=gzip.compress((data / "expression.tsv").read_bytes()),
        cwd=tmp_path,
        env=environment,
        check=True,
    )
    assert (tmp_path / "run" / "report.html").stat().st_size > 0
    assert len(read_table(tmp_path / "run" / "activities.tsv")) == 8


def test_swapping_two_groups_flips_the_contrast(cli, fit, expression, prior, tmp_path):
    run = fit(expression, prior, command="infer")
    assert run.read_table("edges").stability.between(0, 1).all()
    groups = pd.DataFrame({"sample": expression.columns, "group": ["a", "b"] * 15})
    groups.to_csv(tmp_path / "groups.csv", index=False)
    effects = []
    for reference in "ab":
        inputs = ["-e", run.directory.parent / "e.tsv", "--groups", tmp_path / "groups.csv"]
        cli("compare", run.directory, *inputs, "--reference", reference, "-o", tmp_path / reference)
        effects.append(
            read_table(tmp_path / reference / "tf_differences.tsv", index_col="tf").effect
        )
    assert effects[0].abs().min() > 0
    assert np.allclose(effects[0] + effects[1], 0, atol=1e-5)


def test_a_planted_batch_effect_is_removed(fit, expression, prior, tmp_path):
    batch = np.arange(expression.shape[1]) % 3
    shifts = np.random.default_rng(1).normal(0, 3, (len(expression), 3))
    pd.Series(batch, expression.columns, name="batch")[::-1].to_csv(tmp_path / "batch.csv")

    def compute_activities(values, *options):
        return (
            fit(values, prior, *options, command="activity")
            .read_table("activities")
            .iloc[:, 1:]
            .to_numpy()
        )

    def compute_min_correlation(one, other):
        return min(np.corrcoef(a, b)[0, 1] for a, b in zip(one, other, strict=True))

    clean = compute_activities(expression, "--batch", tmp_path / "batch.csv")
    planted = expression + shifts[:, batch]
    assert (
        compute_min_correlation(
            clean, compute_activities(planted, "--batch", tmp_path / "batch.csv")
        )
        > 0.999
    )
    assert compute_min_correlation(clean, compute_activities(planted)) < 0.8
