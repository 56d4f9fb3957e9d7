"""A long run that is stopped, and then run again into the same directory."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest

TREES = 1000
TIMEOUT_SECONDS = 60
# A run writes no checkpoint in its first second, so it is suspended for that long.
CHECKPOINT_DELAY_SECONDS = 1.1


@pytest.fixture(scope="module")
def inputs(cli, tmp_path_factory):
    directory = tmp_path_factory.mktemp("inputs")
    cli("simulate", "--genes", 400, "--samples", 60, "--tfs", 10, "-o", directory)
    return directory


def make_arguments(inputs, output, trees=TREES):
    files = ["-e", inputs / "expression.tsv", "--tfs", inputs / "tfs.txt", "-o", output]
    return ["genie3", *files, "--trees", trees]


def list_checkpoint_files(directory):
    return list(directory.glob(".regwire-parts-*"))


def wait_until(condition, process):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition() and process.poll() is None:
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.005)


def interrupt_run(binary, command, output, signal_number):
    process = subprocess.Popen(
        [binary, *map(str, command), "--threads", "1"], stderr=subprocess.PIPE, text=True
    )
    wait_until(output.exists, process)
    time.sleep(0.05)
    process.send_signal(signal.SIGSTOP)
    time.sleep(CHECKPOINT_DELAY_SECONDS)
    process.send_signal(signal.SIGCONT)
    wait_until(
        lambda: any(log.stat().st_size > 3000 for log in list_checkpoint_files(output)), process
    )
    process.send_signal(signal_number)
    _, message = process.communicate()
    assert process.returncode != 0 and not (output / "edges.tsv").exists()
    return message


def read_resumed_count(directory):
    return json.loads((directory / "run.json").read_text()).get("resumed_parts", 0)


def read_result_files(directory):
    files = (path for path in directory.rglob("*") if path.is_file() and path.name != "run.json")
    return {str(path.relative_to(directory)): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def interrupted(binary, inputs, tmp_path_factory):
    output = tmp_path_factory.mktemp("stopped") / "run"
    message = interrupt_run(binary, make_arguments(inputs, output), output, signal.SIGTERM)
    assert "run the same command again to resume" in message
    return output


@pytest.mark.parametrize("by_group", [False, True])
def test_a_killed_run_resumes_to_the_same_files(binary, cli, inputs, tmp_path, by_group):
    options = ["--groups", inputs / "samples.tsv", "--by", "group"] if by_group else []
    command = [*make_arguments(inputs, tmp_path / "resumed"), *options]
    interrupt_run(binary, command, tmp_path / "resumed", signal.SIGKILL)
    assert "Resumed an interrupted run" in cli(*command).stderr
    cli(*make_arguments(inputs, tmp_path / "straight"), *options)
    assert read_resumed_count(tmp_path / "resumed") > 0
    assert read_result_files(tmp_path / "resumed") == read_result_files(tmp_path / "straight")


def test_inputs_may_move(cli, inputs, interrupted, tmp_path):
    output = shutil.copytree(interrupted, tmp_path / "run")
    cli(*make_arguments(shutil.copytree(inputs, tmp_path / "moved"), output))
    assert read_resumed_count(output) > 0


@pytest.mark.parametrize("change", ["trees", "seed", "one digit"])
def test_checkpoints_of_another_run_are_never_used(cli, inputs, interrupted, tmp_path, change):
    output = shutil.copytree(interrupted, tmp_path / "run")
    inputs = shutil.copytree(inputs, tmp_path / "inputs")
    if change == "one digit":
        path = inputs / "expression.tsv"
        stamp, text = path.stat(), path.read_text()
        path.write_text(text[:-2] + ("1" if text[-2] != "1" else "2") + "\n")
        os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    command = make_arguments(inputs, output, 10 if change == "trees" else TREES)
    cli(*command, *(["--seed", 2] if change == "seed" else []))
    assert read_resumed_count(output) == 0
    assert list_checkpoint_files(output) == []
