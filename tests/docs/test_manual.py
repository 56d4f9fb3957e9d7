import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
EXAMPLE = re.compile(r"<!-- tested -->\n```(\w+)\n(.*?)```", re.DOTALL)
INTERPRETERS = {"sh": ["sh", "-e"], "r": ["Rscript"]}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run(page, binary, tmp_path):
    environment = {**os.environ, "PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in EXAMPLE.findall(page.read_text()):
        (tmp_path / "example").write_text(code)
        command = [*INTERPRETERS[language], "example"]
        process_result = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert process_result.returncode == 0, process_result.stderr


def test_the_manual_has_tested_examples():
    assert any(EXAMPLE.search(page.read_text()) for page in PAGES)


def test_every_link_leads_to_a_file():
    broken = [
        f"{page.name}: {target}"
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
        if not (page.parent / target).exists()
    ]
    assert broken == []


def test_the_cpp_example_builds_against_the_installed_library(cli, binary, tmp_path):
    prefix, build = tmp_path / "prefix", tmp_path / "build"
    search = ";".join(filter(None, [str(prefix), os.environ.get("CONDA_PREFIX")]))
    for arguments in (
        ["--install", binary.parent, "--prefix", prefix],
        ["-S", ROOT / "examples/cpp", "-B", build, "-GNinja", f"-DCMAKE_PREFIX_PATH={search}"],
        ["--build", build],
    ):
        subprocess.run(["cmake", *arguments], check=True)
    cli("simulate", "-o", tmp_path / "data")
    files = [tmp_path / "data/expression.tsv", tmp_path / "data/prior.tsv"]
    subprocess.run(
        [prefix / "bin/regwire", "infer", "-e", files[0], "-p", files[1], "-o", tmp_path / "run"],
        check=True,
    )
    printed = subprocess.check_output([build / "best_edges", *files], text=True).splitlines()
    expected = (tmp_path / "run/edges.tsv").read_text().splitlines()[1:11]
    assert [row.split("\t")[:2] for row in printed] == [row.split("\t")[:2] for row in expected]
