import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import regwire

ROOT = Path(__file__).resolve().parents[2]


def run_reproduction(docs, *options):
    command = [sys.executable, "-m", "bench.reproduce", "--scale", "tiny", "--docs", docs, *options]
    environment = {**os.environ, "PYTHONPATH": str(Path(regwire.__file__).parents[1])}
    process = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return process


def test_refresh_recomputes_only_matching_cache_entries(real_data, tmp_path):
    options = ("--cache", tmp_path / "cache", "--sections", "random", "module", "doublesex")
    first = run_reproduction(tmp_path, *options)
    assert "8 of 9 agree within 2%" in first.stdout
    assert "gives 3.48e-06" in first.stdout.replace("\n", " ")
    assert (tmp_path / "figures" / "module.svg").exists()
    second = run_reproduction(tmp_path, *options, "--refresh", "mod*")
    assert second.stdout == first.stdout
    assert "module:" in second.stderr
    assert "random-" not in second.stderr


def test_graph_term_is_tested_on_a_graph_with_edges(real_data, tmp_path):
    page = run_reproduction(tmp_path, "--sections", "graph").stdout
    assert re.search(r"a graph of [1-9][\d,]* pairs", page.replace("\n", " "))
    row = next(line for line in page.splitlines() if line.startswith("| 0.2 |"))
    *_, without_graph, _, with_strong_graph = row.strip("| ").split(" | ")
    assert without_graph != with_strong_graph


def test_fly_section_covers_both_sexes_and_gene_sets(real_data, tmp_path):
    page = run_reproduction(tmp_path, "--sections", "fly").stdout
    for sex in ("female", "male"):
        gene_counts = dict(re.findall(rf"\| {sex} \| (with|without) \| (\d+) ", page))
        assert int(gene_counts["without"]) < int(gene_counts["with"])
        assert f"| {sex} | `netrex` |" in page


def test_dream5_files_load_as_the_same_data(real_data, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from bench.reproduce.config import SCALES, ReproductionConfig
    from bench.reproduce.ecoli_runs import EcoliExperiment

    named = EcoliExperiment(ReproductionConfig(SCALES["tiny"], real_data, tmp_path))
    ids = {name: f"G{n}" for n, name in enumerate(named.expression.columns, 1)}
    files = tuple(tmp_path / name for name in ("expression", "gold", "ids"))
    named.expression.rename(columns=ids).to_csv(files[0], sep="\t", index=False)
    absent = pd.DataFrame({"source": ["G1"], "target": "G2", "known": 0})
    gold = pd.concat([named.gold.map(ids.get).assign(known=1), absent])
    gold.to_csv(files[1], sep="\t", index=False, header=False)
    pd.DataFrame({"#ID": ids.values(), "Name": ids.keys()}).to_csv(files[2], sep="\t", index=False)

    from_dream5_files = EcoliExperiment(
        ReproductionConfig(SCALES["tiny"], real_data, tmp_path, dream5_paths=files)
    )
    assert from_dream5_files.gold.equals(named.gold)
    assert from_dream5_files.expression.to_dict("list") == named.expression.to_dict("list")
