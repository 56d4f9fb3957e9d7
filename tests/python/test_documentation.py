"""Runs the tutorial and the examples of the manual."""

import re
import runpy
from pathlib import Path

import matplotlib
import numpy as np

ROOT = Path(__file__).parents[2]
TUTORIAL = ROOT / "examples" / "tutorial.py"


def test_the_python_blocks_of_the_manual_run(adata, counts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    adata.layers["counts"] = adata.X
    adata.obs["condition"] = adata.obs["group"]
    rng = np.random.default_rng(1)
    adata.obs["lane"] = rng.choice(["lane1", "lane2"], adata.n_obs)
    adata.obs["cell_type"] = rng.choice(["B", "T"], adata.n_obs)
    variables = {"adata": adata, "prior": counts[0].prior}
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert blocks
    for block in blocks:
        exec(block, variables)
    assert (tmp_path / "run/report.html").read_text() == variables["result"].report()


def test_the_tutorial_recovers_the_simulated_effects(tmp_path, monkeypatch):
    matplotlib.use("Agg")
    monkeypatch.chdir(tmp_path)
    variables = runpy.run_path(str(TUTORIAL))

    assert variables["scores"].aupr > variables["scores"].prior_aupr
    means = variables["simulated"].group_means
    effects = variables["differences"].set_index("tf")["effect"]
    assert effects.corr(means.iloc[1] - means.iloc[0]) > 0.8
    for name in ["umap.png", "cells.h5ad", "network/report.html"]:
        assert (tmp_path / "tutorial" / name).stat().st_size > 0
