import json
import os
import resource
import shutil
import signal
import subprocess
import threading

import pandas as pd
import pytest


@pytest.fixture(scope="module")
def data(cli, tmp_path_factory):
    directory = tmp_path_factory.mktemp("directory") / "data"
    cli("simulate", "--genes", 300, "--tfs", 10, "--samples", 40, "-o", directory)
    return directory


@pytest.fixture
def netrex(data):
    return ["netrex", "-e", data / "expression.tsv", "-p", data / "prior.tsv"]


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir() if path.is_file()}


def test_the_record_lists_every_file_and_setting(cli, netrex, tmp_path):
    process_result = cli(*netrex, "-o", tmp_path, "--quiet")
    assert (process_result.stdout, process_result.stderr) == ("", "")
    record = json.loads((tmp_path / "run.json").read_text())
    assert sorted(record["contents"]["files"]) == sorted(path.name for path in tmp_path.iterdir())
    assert (record["format_version"], record["command"]) == (1, "netrex")
    assert record["settings"]["keep"] == [0.6, 0.7, 0.8, 0.9]
    assert record["inputs"]["expression"]["checksum"]
    assert record["convergence"]["converged"]


def test_a_previous_result_is_replaced_only_on_request(cli, netrex, tmp_path):
    cli(*netrex, "-o", tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    before = read_files(tmp_path)
    assert "exists already" in cli(*netrex, "--seed", 2, "-o", tmp_path, code=1).stderr
    assert read_files(tmp_path) == before
    cli(*netrex, "--seed", 2, "-o", tmp_path, "--overwrite")
    assert read_files(tmp_path)["edges.tsv"] != before["edges.tsv"]
    assert read_files(tmp_path)["notes.txt"] == b"mine"


def test_another_commands_result_is_never_replaced(cli, netrex, data):
    assert "another command" in cli(*netrex, "-o", data, "--overwrite", code=1).stderr


@pytest.mark.parametrize("name", ["edges.tsv", "samples.tsv"])
def test_an_input_in_the_output_directory_is_never_replaced(cli, data, tmp_path, name):
    files = {"edges.tsv": data / "prior.tsv", "samples.tsv": data / "samples.tsv"}
    original = files[name].read_bytes()
    files[name] = tmp_path / name
    files[name].write_bytes(original)
    inputs = ["-e", data / "expression.tsv", "-p", files["edges.tsv"]]
    cli(
        "netrex",
        *inputs,
        "--groups",
        files["samples.tsv"],
        "-o",
        tmp_path,
        "--overwrite",
        code=1,
    )
    assert files[name].read_bytes() == original
    # A conflict that appears only after the fit must not lose the result.
    assert len(list(tmp_path.glob("result-*/edges.tsv"))) == (name == "samples.tsv")


def test_overwrite_never_replaces_a_file_that_no_run_wrote(cli, netrex, tmp_path):
    (tmp_path / "edges.tsv").write_text("mine")
    assert "no previous run" in cli(*netrex, "-o", tmp_path, "--overwrite", code=1).stderr
    assert read_files(tmp_path) == {"edges.tsv": b"mine"}


@pytest.fixture
def activity_run(cli, data, tmp_path):
    """The command of a completed run in tmp_path/run, on a copy of the expression."""
    shutil.copy(data / "expression.tsv", tmp_path)
    command = ["activity", "-e", tmp_path / "expression.tsv", "-p", data / "prior.tsv"]
    command += ["-o", tmp_path / "run", "--overwrite"]
    cli(*command)
    return command


@pytest.mark.parametrize("name", ["expression.tsv", "run/edges.tsv", "run/run.json", "link"])
def test_explain_never_replaces_its_inputs(cli, activity_run, tmp_path, name):
    (tmp_path / "link").symlink_to("expression.tsv")
    original = (tmp_path / name).read_bytes()
    inputs = [tmp_path / "run", "-e", tmp_path / "expression.tsv", "--tf", "TF01"]
    process = cli("explain", *inputs, "-o", tmp_path / name, "--overwrite", code=1)
    assert "is an input" in process.stderr
    assert (tmp_path / name).read_bytes() == original


@pytest.mark.parametrize("name", ["edges.tsv", "report.html"])
def test_export_never_replaces_a_file_of_the_run(cli, activity_run, tmp_path, name):
    run = tmp_path / "run"
    original = read_files(run)
    cli("export", run, "-f", "sif", "-o", run / name, "--overwrite", code=1)
    assert read_files(run) == original


def test_pipes_and_symbolic_links_are_written_through(cli, activity_run, tmp_path):
    export = ["export", tmp_path / "run", "-f", "sif"]
    expected = cli(*export).stdout
    assert cli(*export, "-o", "/dev/stdout").stdout == expected

    os.mkfifo(tmp_path / "pipe")
    received = []
    reader = threading.Thread(
        target=lambda: received.append((tmp_path / "pipe").read_text()), daemon=True
    )
    reader.start()
    cli(*export, "-o", tmp_path / "pipe", timeout=60)
    reader.join(60)
    assert received == [expected]

    (tmp_path / "link").symlink_to("target")
    cli(*export, "-o", tmp_path / "link")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "target").read_text() == expected

    edges = tmp_path / "run/edges.tsv"
    original = edges.read_bytes()
    edges.unlink()
    edges.symlink_to(tmp_path / "target")
    cli(*activity_run)
    assert edges.is_symlink() and (tmp_path / "target").read_bytes() == original


def test_a_rerun_removes_the_comparisons_of_the_previous_run(cli, activity_run, data, tmp_path):
    run = tmp_path / "run"
    compare = ["compare", run, "-e", tmp_path / "expression.tsv", "--groups", data / "samples.tsv"]
    cli(*compare)
    cli(*compare, "-o", run / "second")
    (run / "second/notes.txt").write_text("mine")
    cli(*activity_run, "--method", "ulm")
    assert not (run / "compare").exists()
    assert read_files(run / "second") == {"notes.txt": b"mine"}


def test_a_rerun_clears_what_a_killed_run_left(cli, activity_run, tmp_path):
    run = tmp_path / "run"
    expected = sorted(path.name for path in run.iterdir())
    (run / ".regwire-writing-AAAAAA").mkdir()
    (run / ".regwire-writing-AAAAAA/edges.tsv").write_text("truncated")
    # This process was killed between its renames, before that of run.json.
    (run / ".regwire-writing-BBBBBB").mkdir()
    (run / ".regwire-writing-BBBBBB/.committing").touch()
    (run / "run.json").rename(run / ".regwire-writing-BBBBBB/run.json")
    cli(*activity_run)
    assert sorted(path.name for path in run.iterdir()) == expected


def test_an_unwritable_directory_fails_before_the_inputs_are_read(cli, tmp_path):
    (tmp_path / "file").touch()
    process_result = cli(
        "netrex", "-e", "absent", "-p", "absent", "-o", tmp_path / "file/run", code=1
    )
    assert "cannot write to the directory" in process_result.stderr


def test_a_failed_write_leaves_the_previous_result_intact(cli, netrex, tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    cli(*netrex, "-o", tmp_path)
    before = read_files(tmp_path)
    rerun = [*netrex, "--seed", 2, "-o", tmp_path, "--overwrite"]
    assert (
        "cannot write"
        in cli(*rerun, code=1, preexec_fn=limit_file_size, restore_signals=False).stderr
    )
    assert read_files(tmp_path) == before


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_run_that_shows_its_time_left(binary, netrex, tmp_path, signal_number):
    long_run = [binary, *netrex, "--bootstraps", "10000", "--solver", "palm", "-o", tmp_path]
    with subprocess.Popen(long_run, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.endswith(" left\n") for line in process.stderr)
        process.send_signal(signal_number)
        assert "stopped" in process.stderr.read()
    assert process.returncode == 128 + signal_number
    assert all(name.startswith(".regwire-parts-") for name in read_files(tmp_path))


def test_by_equals_a_run_on_each_groups_samples(cli, netrex, data, tmp_path):
    expression = pd.read_csv(data / "expression.tsv", sep="\t", index_col=0)
    labels = pd.Series(["a/b", "c"] * 20, expression.columns.rename("sample"), name="half")
    labels.to_csv(tmp_path / "groups.csv")
    cli(*netrex, "--groups", tmp_path / "groups.csv", "--by", "half", "-o", tmp_path / "by")
    expression.loc[:, labels == "a/b"].to_csv(tmp_path / "part.tsv", sep="\t")
    cli("netrex", "-e", tmp_path / "part.tsv", "-p", data / "prior.tsv", "-o", tmp_path / "alone")
    assert (
        read_files(tmp_path / "by/a_b")["edges.tsv"] == read_files(tmp_path / "alone")["edges.tsv"]
    )
    assert json.loads((tmp_path / "by/c/run.json").read_text())["group"] == "c"
