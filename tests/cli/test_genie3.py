import anndata
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.metrics import average_precision_score

from tests.support.runs import read_record, read_table

TFS = [f"tf{number}" for number in range(9)]


@pytest.fixture
def expression():
    """Mostly zeros, as in single cells, with targets that follow two TFs."""
    random = np.random.default_rng(1)
    tfs = np.maximum(random.normal(-0.3, 1, (9, 120)), 0)
    targets = 2 * tfs[:3] + tfs[3:6] ** 2 / 2 + random.uniform(0, 0.3, (3, 120))
    values = np.vstack([tfs, targets]).astype(np.float32)
    return pd.DataFrame(values, [*TFS, "a", "b", "c"], [f"s{index:03}" for index in range(120)])


@pytest.fixture
def genie3(cli, tmp_path, expression):
    expression.to_csv(tmp_path / "expression.tsv", sep="\t")
    (tmp_path / "tfs.txt").write_text("\n".join(TFS))

    def run_genie3(*options, file="expression.tsv", code=0):
        inputs = ("-e", file, "--tfs", "tfs.txt", "--transform", "none", "-o", "run", "--overwrite")
        process = cli("genie3", *inputs, *options, code=code, cwd=tmp_path)
        return process.stderr if code else read_table(tmp_path / "run" / "edges.tsv")

    return run_genie3


@pytest.mark.parametrize(
    ("method", "forest"), [("rf", RandomForestRegressor), ("et", ExtraTreesRegressor)]
)
def test_importances_match_scikit_learn(genie3, expression, tmp_path, method, forest):
    # Without zeros the data count as bulk, so the values reach the forests unchanged.
    (expression + 1).to_csv(tmp_path / "shifted.tsv", sep="\t")
    edges = genie3("--method", method, "--trees", 3000, file="shifted.tsv")
    target = expression.loc["a"] / expression.loc["a"].std(ddof=0)
    trees = forest(600, max_features=3, random_state=1).fit(expression.loc[TFS].T, target)
    reductions = [tree.tree_.compute_feature_importances(normalize=False) for tree in trees]
    actual = edges[edges.target == "a"].set_index("source").score[TFS]
    np.testing.assert_allclose(actual, np.mean(reductions, axis=0), atol=0.003, rtol=0.1)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ((), ("boost", 1000, 3)),
        (("--method", "rf"), ("rf", 1000, 3)),
        (("--trees", 1000), ("rf", 1000, 3)),
        (("--candidates", 2), ("rf", 1000, 2)),
        (("--method", "boost", "--trees", 200, "--candidates", 5), ("boost", 200, 5)),
    ],
)
def test_forest_options_without_a_method_select_random_forests(genie3, tmp_path, options, expected):
    genie3(*options)
    settings = read_record(tmp_path / "run")["settings"]
    assert (settings["method"], settings["trees"], settings["candidates"]) == expected


def test_boosting_finds_planted_regulators_unless_samples_are_shuffled(
    genie3, expression, tmp_path
):
    # Without zeros the data count as bulk, so no depth normalisation couples the genes.
    shifted = expression + 1
    shifted.to_csv(tmp_path / "shifted.tsv", sep="\t")
    edges = genie3(file="shifted.tsv")
    for index, target in enumerate("abc"):
        assert list(edges.source[edges.target == target][:2]) == [TFS[index], TFS[index + 3]]
    shifted[:] = np.random.default_rng(3).permuted(shifted, axis=1)
    shifted.to_csv(tmp_path / "shuffled.tsv", sep="\t")
    assert genie3(file="shuffled.tsv").score.max() < edges.score.max() / 4


def test_edges_are_sorted_and_truncated_at_max_edges(genie3):
    edges = genie3("--trees", 50)
    assert list(edges.columns) == ["source", "target", "score", "rank"]
    assert len(edges) == 9 * 11
    assert edges.score.is_monotonic_decreasing
    assert (edges.source != edges.target).all()
    assert genie3("--trees", 50, "--max-edges", 7).equals(edges.head(7))


def test_edges_are_independent_of_gene_order_and_thread_count(genie3, expression, tmp_path):
    expression[::-1].to_csv(tmp_path / "reversed.tsv", sep="\t")
    assert genie3("--threads", 1).equals(genie3("--threads", 3, file="reversed.tsv"))


def test_sparse_and_dense_inputs_give_equal_edges(genie3, expression, tmp_path):
    cells = anndata.AnnData(expression.T)
    cells.X = scipy.sparse.csr_matrix(cells.X)
    cells.write_h5ad(tmp_path / "cells.h5ad")
    options = ("--trees", 50, "--max-samples", 60)
    assert genie3(*options, file="cells.h5ad").equals(genie3(*options))
    record = read_record(tmp_path / "run")
    assert record["sizes"]["samples_used"] == 60
    assert any("60 of the 120" in note for note in record["notes"])


def test_genie3_computes_no_reduction(genie3, tmp_path):
    counts = np.random.default_rng(2).poisson(0.4, (40, 2500))
    genes = [*TFS, *(f"g{index}" for index in range(31))]
    pd.DataFrame(counts, genes).add_prefix("c").to_csv(tmp_path / "cells.tsv", sep="\t")
    genie3("--trees", 1, "--components", 10, file="cells.tsv")
    record = read_record(tmp_path / "run")
    assert record["single_cells"]
    assert record["sizes"]["samples_used"] == 2500
    assert "reduction" not in record
    assert not any("components" in note for note in record["notes"])


def test_too_few_samples_are_rejected(genie3, expression, tmp_path):
    (expression.iloc[:, :2] + np.array([0.1, 0.2])).to_csv(tmp_path / "two.tsv", sep="\t")
    assert "at least 3 samples" in genie3(file="two.tsv", code=1)


@pytest.mark.parametrize("options", [(), ("--trees", 50)])
def test_accuracy_on_ecoli(cli, real_data, tmp_path, options):
    data = real_data / "ecoli_dream5"
    inputs = ("-e", data / "expression.tsv.gz", "--tfs", data / "tfs.txt")
    cli("genie3", *inputs, *options, "-o", tmp_path / "run")
    gold = read_table(data / "gold.tsv")
    edges = read_table(tmp_path / "run" / "edges.tsv")
    pairs = pd.MultiIndex.from_product([gold.source.unique(), gold.target.unique()])
    scores = edges.set_index(["source", "target"]).score.reindex(pairs, fill_value=0)
    truth = pairs.isin(pd.MultiIndex.from_frame(gold[["source", "target"]]))
    assert average_precision_score(truth, scores) > 4 * truth.mean()
