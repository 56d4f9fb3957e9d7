"""Builds the R package against the build tree, and runs its checks and its testthat suite."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SEURAT5_PACKAGES = ["r-cpp11", "r-matrix", "r-seuratobject>=5", "r-testthat"]


pytestmark = pytest.mark.skipif(not shutil.which("R"), reason="R is not installed")


@pytest.fixture
def run_program(binary, tmp_path):
    environment = os.environ | {
        "REGWIRE_BINARY": str(binary),
        "REGWIRE_BUILD_DIR": str(ROOT / "build"),
    }

    def run_checked(*arguments, **variables):
        process = subprocess.run(
            arguments,
            cwd=tmp_path,
            env=environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert process.returncode == 0, process.stdout
        return process.stdout

    return run_checked


@pytest.fixture
def tarball(run_program, tmp_path):
    run_program("R", "CMD", "build", ROOT / "r")
    (path,) = tmp_path.glob("regwire_*.tar.gz")
    return path


def test_r_cmd_check_is_clean_and_the_manual_runs(cli, run_program, tarball, tmp_path):
    assert cli("--version").stdout.split()[-1] == tarball.name.removesuffix(".tar.gz").split("_")[1]
    # With no repository, the check does not download CRAN's index to look for dependency cycles.
    (tmp_path / "repository/src/contrib").mkdir(parents=True)
    (tmp_path / "repository/src/contrib/PACKAGES").touch()
    (tmp_path / "profile.R").write_text(f'options(repos = "file://{tmp_path}/repository")\n')
    # The statically linked library exceeds 5 MB, which only R before 4.5 reports as a note.
    variables = {"R_PROFILE_USER": f"{tmp_path}/profile.R", "_R_CHECK_PKG_SIZES_THRESHOLD_": "15"}
    output = run_program("R", "CMD", "check", "--no-manual", tarball, **variables)
    assert "Status: OK" in output, output
    test_output = (tmp_path / "regwire.Rcheck/tests/testthat.Rout").read_text()
    assert re.search(r"FAIL 0 .* SKIP [01] ", test_output), test_output

    blocks = re.findall(r"```r\n(.*?)```", (ROOT / "docs/r.md").read_text(), re.DOTALL)
    assert blocks
    (tmp_path / "manual.R").write_text("\n".join(blocks))
    run_program("Rscript", "manual.R", R_LIBS=str(tmp_path / "regwire.Rcheck"))


@pytest.mark.skipif(not shutil.which("micromamba"), reason="Seurat 5 is installed with micromamba")
def test_seurat_5_objects(run_program, tarball, tmp_path):
    prefix = ROOT / "build/seurat5"
    if not (prefix / "bin/R").exists():
        channel = ["--override-channels", "--channel", "conda-forge"]
        run_program(
            "micromamba", "create", "--yes", "--prefix", prefix, *channel, *SEURAT5_PACKAGES
        )
    run_program(prefix / "bin/R", "CMD", "INSTALL", f"--library={tmp_path}", tarball)
    shutil.copytree(ROOT / "r/tests/testthat", tmp_path / "tests")
    code = """
        stopifnot(packageVersion("SeuratObject") >= "5")
        testthat::test_dir("tests", "seurat", package = "regwire",
                           load_package = "installed", reporter = "check")
    """
    run_program(prefix / "bin/Rscript", "-e", code, R_LIBS=str(tmp_path))
