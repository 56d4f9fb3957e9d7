"""Behaviour on shared machines."""

import resource
import subprocess
import sys

import pytest

from tests.support.runs import read_record


@pytest.fixture(scope="module")
def infer_command(binary, cli, tmp_path_factory):
    data = tmp_path_factory.mktemp("limits")
    cli("simulate", "--genes", 600, "--tfs", 20, "--samples", 60, "-o", data)
    return [binary, "infer", "-e", data / "expression.tsv", "-p", data / "prior.tsv"]


def run_with_limit(command, limit, megabytes):
    def set_limit():
        resource.setrlimit(limit, (megabytes << 20, megabytes << 20))

    return subprocess.run(
        command, capture_output=True, text=True, preexec_fn=set_limit, timeout=120
    )


@pytest.mark.parametrize("megabytes", [150, 200, 250, 300, 350])
@pytest.mark.parametrize("limit", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
def test_a_run_under_a_memory_limit_ends(infer_command, tmp_path, limit, megabytes):
    if run_with_limit([infer_command[0], "--version"], limit, megabytes).returncode != 0:
        pytest.skip("the shared libraries alone exceed the limit")
    process = run_with_limit([*infer_command, "-o", tmp_path], limit, megabytes)
    if process.returncode != 0:
        assert process.returncode == 1 and "out of memory" in process.stderr


def test_a_small_run_completes_in_400_megabytes(infer_command, tmp_path):
    command = [*infer_command, "--threads", "8", "-o", tmp_path]
    assert run_with_limit(command, resource.RLIMIT_AS, 400).returncode == 0


def test_peak_memory_excludes_the_parent_process(infer_command, tmp_path):
    script = "import os, sys; held = b'x' * (400 << 20); os.execv(sys.argv[1], sys.argv[1:])"
    subprocess.run([sys.executable, "-c", script, *infer_command, "-o", tmp_path], check=True)
    assert 5 < read_record(tmp_path)["peak_memory_mb"] < 150
