import json

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from tests.support.runs import read_matrix


@pytest.fixture(scope="module")
def truth(cli, tmp_path_factory):
    """Simulated counts, also as an h5ad file with donors."""
    directory = tmp_path_factory.mktemp("cells")
    sizes = ["--samples", 2400, "--genes", 500, "--tfs", 20, "--depth", 150]
    cli("simulate", "--counts", *sizes, "-o", directory)
    obs = read_matrix(directory / "samples.tsv")
    obs["donor"] = [f"d{cell % 6}" for cell in range(len(obs))]
    genes = pd.read_csv(directory / "features.tsv", sep="\t", header=None)[0].to_numpy()
    counts = sparse.csr_matrix(io.mmread(directory / "matrix.mtx", spmatrix=False).T)
    anndata.AnnData(counts, obs, pd.DataFrame(index=genes)).write_h5ad(directory / "cells.h5ad")
    return directory


@pytest.fixture
def run(cli, truth, tmp_path):
    def run(command, name, *options, expression=truth / "cells.h5ad", prior=truth / "prior.tsv"):
        cli(command, "-e", expression, "-p", prior, "-o", tmp_path / name, *options)
        return tmp_path / name

    return run


def test_reduction_costs_little(cli, run, truth):
    reduced = run("infer", "reduced", "--max-edges", 5000, "--components", 64)
    unreduced = run("infer", "whole", "--max-edges", 5000, "--components", 2400)
    scores = [
        json.loads(
            cli(
                "evaluate", directory_path / "edges.tsv", "--gold", truth / "gold.tsv", "--json"
            ).stdout
        )
        for directory_path in (reduced, unreduced)
    ]
    assert scores[0]["aupr"] > max(0.6, scores[1]["aupr"] - 0.02)
    assert "reduction" not in json.loads((unreduced / "run.json").read_text())


def test_every_cell_gets_activities_on_any_threads(run, truth):
    one, three = (
        read_matrix(
            run("activity", f"on{n}", "--threads", n, prior=truth / "gold.tsv") / "activities.tsv"
        )
        for n in (1, 3)
    )
    assert one.equals(three)
    true = read_matrix(truth / "activities.tsv")
    assert list(one.columns) == list(true.columns)
    assert one.corrwith(true, axis=1).median() > 0.5


@pytest.mark.parametrize("logged", [False, True])
def test_depth_and_dropout_create_no_edges(run, tmp_path, logged):
    # Independent genes, in regulons of similar level, which depth moves together.
    rng = np.random.default_rng(5)
    means = np.outer(rng.lognormal(0, 0.7, 2500), np.sort(rng.lognormal(-1, 1.3, 600)))
    values = rng.poisson(means) * (rng.random(means.shape) < rng.uniform(0.4, 1, (2500, 1)))
    depth = np.log(values.sum(1))
    if logged:
        values = np.log1p(1e4 * values / values.sum(1, keepdims=True))
    genes = [f"G{gene}" for gene in range(600)]
    anndata.AnnData(values, var=pd.DataFrame(index=genes)).write_h5ad(tmp_path / "null.h5ad")
    prior = pd.DataFrame({"source": [f"TF{gene // 50}" for gene in range(600)], "target": genes})
    prior[::2].to_csv(tmp_path / "prior.csv", index=False)
    inputs = {"expression": tmp_path / "null.h5ad", "prior": tmp_path / "prior.csv"}
    assert read_matrix(run("infer", "edges", **inputs) / "edges.tsv").empty
    activities = read_matrix(run("activity", "activity", **inputs) / "activities.tsv")
    assert np.abs(np.corrcoef(depth, activities)[0, 1:]).max() < 0.1


def test_pseudobulk_equals_summing_the_counts_first(run, truth, tmp_path):
    cells = anndata.read_h5ad(truth / "cells.h5ad")
    labels = cells.obs["group"].astype(str) + "_" + cells.obs["donor"].astype(str)
    cells.to_df().groupby(labels).sum().T.to_csv(tmp_path / "sums.tsv", sep="\t")
    aggregated = run("activity", "ours", "--pseudobulk", "group", "donor")
    presummed = run("activity", "theirs", expression=tmp_path / "sums.tsv")
    assert read_matrix(aggregated / "activities.tsv").equals(
        read_matrix(presummed / "activities.tsv")
    )
    assert (
        read_matrix(aggregated / "samples.tsv")["cells"].to_dict()
        == labels.value_counts().to_dict()
    )


def test_a_run_for_each_group_of_cells(run, truth):
    directory = run("activity", "groups", "--by", "group")
    groups = read_matrix(truth / "samples.tsv")["group"]
    for group, cells in groups.groupby(groups):
        assert list(read_matrix(next(directory.rglob(f"*{group}/activities.tsv")))) == list(
            cells.index
        )
