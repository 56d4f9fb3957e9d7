"""Every representation of the same data gives the same result."""

from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
import regwire
import scipy.sparse
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from regwire._request import RequestBuilder

FRAME_VARIANTS = {
    "genes in rows": lambda frame: frame.T,
    "unnamed axes": lambda frame: frame.rename_axis(columns=None),
    "unnamed axes, genes in rows": lambda frame: frame.T.rename_axis(None),
    "names in a column": lambda frame: frame.T.reset_index(),
    "double": lambda frame: frame.astype(float),
    "nullable": lambda frame: frame.astype("Float64"),
    "objects": lambda frame: frame.astype(object),
    "sparse columns": lambda frame: frame.astype(pd.SparseDtype(float, 0)),
    "shuffled genes": lambda frame: frame.sample(frac=1, axis=1, random_state=1),
}
ARRAY_VARIANTS = [np.asfortranarray, np.ascontiguousarray, np.transpose, np.ma.masked_invalid]
ARRAY_VARIANTS += [scipy.sparse.csr_matrix, scipy.sparse.csc_array, scipy.sparse.coo_array]
PRIOR_VARIANTS = {
    "shuffled": lambda prior: prior.sample(frac=1, random_state=1),
    "categories": lambda prior: prior.astype({"source": "category", "target": "string"}),
    "indexed": lambda prior: prior.set_index(["source", "target"]),
    "tuples": lambda prior: list(prior.itertuples(index=False)),
    "matrix": lambda prior: prior.pivot(index="target", columns="source", values="weight"),
    "list of one": lambda prior: [prior],
    "mapping": lambda prior: {
        tf: dict(zip(rows.target, rows.weight, strict=True)) for tf, rows in prior.groupby("source")
    },
}


def assert_equal_results(result, expected):
    assert_frame_equal(result.edges, expected.edges, check_exact=True)
    assert_frame_equal(result.activities, expected.activities, check_exact=True)


@pytest.mark.parametrize("variant", FRAME_VARIANTS)
def test_frames_of_expression(data, fitted, variant):
    assert_equal_results(
        regwire.activity(FRAME_VARIANTS[variant](data.expression), data.prior), fitted
    )


@pytest.mark.parametrize("variant", ARRAY_VARIANTS)
def test_arrays_of_expression(data, fitted, variant):
    frame = data.expression
    names = {"var_names": frame.columns, "obs_names": frame.index}
    assert_equal_results(regwire.activity(variant(frame.to_numpy()), data.prior, **names), fitted)


@pytest.mark.parametrize("variant", PRIOR_VARIANTS)
def test_priors(data, fitted, variant):
    assert_equal_results(
        regwire.activity(data.expression, PRIOR_VARIANTS[variant](data.prior)), fitted
    )


@pytest.mark.parametrize("variant", [np.asarray, scipy.sparse.csc_array])
def test_a_prior_array_uses_the_gene_order_of_the_expression(data, fitted, variant):
    frame = data.expression
    matrix = PRIOR_VARIANTS["matrix"](data.prior).reindex(frame.columns).fillna(0)
    names = {"var_names": frame.columns, "obs_names": frame.index, "tf_names": matrix.columns}
    assert_equal_results(
        regwire.activity(frame.to_numpy(), variant(matrix.to_numpy()), **names), fitted
    )

    unlabelled = regwire.activity(frame.to_numpy().T, variant(matrix.to_numpy()))
    np.testing.assert_allclose(unlabelled.activities, fitted.activities, atol=1e-2)


ANNOTATED_TABLES = {
    "DESeq2": lambda frame: pd.DataFrame(
        {
            "baseMean": 2 ** frame.mean().add(8),
            "log2FoldChange": frame.iloc[0] - frame.iloc[1],
            "lfcSE": frame.std(),
            "stat": (frame.iloc[0] - frame.iloc[1]) / frame.std(),
            "pvalue": np.linspace(0, 1, frame.shape[1]),
            "padj": np.linspace(0, 1, frame.shape[1]) ** 0.5,
        }
    ),
    "descriptions": lambda frame: frame.T.assign(description="a protein"),
    "samples with labels": lambda frame: frame.assign(tissue="liver"),
}


@pytest.mark.parametrize("variant", ANNOTATED_TABLES)
def test_a_frame_gives_the_result_of_its_csv_file(data, tmp_path, variant):
    frame = ANNOTATED_TABLES[variant](data.expression)
    frame.to_csv(tmp_path / "table.csv")
    expected = regwire.activity(tmp_path / "table.csv", data.prior)
    assert len(expected.activities) == (1 if variant == "DESeq2" else len(data.expression))
    assert_equal_results(regwire.activity(frame, data.prior), expected)


def test_excel_and_parquet(data, fitted, tmp_path):
    with pd.ExcelWriter(tmp_path / "expression.xlsx") as workbook:
        data.expression.T.astype(float).to_excel(workbook, sheet_name="values", startrow=2)
        workbook.sheets["values"]["A1"] = "Table S1: expression"
    data.prior.to_excel(tmp_path / "prior.xlsx", header=False, index=False)
    result = regwire.activity(tmp_path / "expression.xlsx", tmp_path / "prior.xlsx")
    assert_equal_results(result, fitted)
    assert result.record["settings"]["expression"] == str(tmp_path / "expression.xlsx")

    data.expression.to_parquet(tmp_path / "expression.parquet")
    data.prior.to_parquet(tmp_path / "prior.parquet")
    assert_equal_results(
        regwire.activity(tmp_path / "expression.parquet", tmp_path / "prior.parquet"), fitted
    )


@pytest.mark.parametrize("name", ["absent.tsv", "absent.xlsx", "broken.xlsx", "broken.parquet"])
def test_the_error_names_an_unreadable_file(data, tmp_path, name):
    if name.startswith("broken"):
        (tmp_path / name).write_bytes(b"PK\3\4")
    with pytest.raises(regwire.InputError, match=name):
        regwire.activity(tmp_path / name, data.prior)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@example(["stop_s", *(f"s{index}" for index in range(59))])
@given(st.lists(st.text(min_size=1).map(lambda s: f"s{s}s"), min_size=60, max_size=60, unique=True))
def test_sample_names_are_preserved(data, names):
    result = regwire.activity(data.expression.set_axis(names), data.prior)
    assert list(result.activities.index) == names


def test_unsorted_and_repeated_sparse_entries_are_summed_without_modifying_the_input(adata, counts):
    prior, canonical = counts[0].prior, adata.X
    rows = np.repeat(np.arange(canonical.shape[0]), np.diff(canonical.indptr))
    order = np.lexsort((np.random.default_rng(1).random(2 * canonical.nnz), np.tile(rows, 2)))
    summands = np.concatenate([canonical.data - 1, np.ones(canonical.nnz)])[order]
    noncanonical = scipy.sparse.csr_matrix(
        (summands.astype(np.int64), np.tile(canonical.indices, 2)[order], canonical.indptr * 2),
        canonical.shape,
    )
    original_indices = noncanonical.indices.copy()
    results = [
        regwire.activity(x, prior, var_names=adata.var_names) for x in (noncanonical, canonical)
    ]
    assert_equal_results(*results)
    np.testing.assert_array_equal(noncanonical.indices, original_indices)


@pytest.mark.parametrize("index_type", [np.int32, np.int64])
@pytest.mark.parametrize("value_type", [np.float32, np.float64, np.int32, np.int64])
def test_a_csr_matrix_is_read_in_place(adata, counts, index_type, value_type):
    matrix = adata.X.astype(value_type)
    matrix.indices, matrix.indptr = (a.astype(index_type) for a in (matrix.indices, matrix.indptr))
    arguments = {"prior": counts[0].prior, "var_names": adata.var_names, "method": "ulm"}
    expected = regwire.activity(adata.X, **arguments)

    # The command is built first, so it sees the later change only if it has made no copy.
    data, matrix.data = matrix.data, np.ones_like(matrix.data)
    builder = RequestBuilder(var_names=arguments.pop("var_names"))
    arguments = defaultdict(lambda: None, arguments, expression=matrix)
    command = builder.build_request("activity", arguments, 1).to_core()
    matrix.data[:] = data
    assert_equal_results(regwire.Result(command.run(threads=1, seed=1)), expected)


@pytest.mark.parametrize(("array", "value"), [("indices", -1), ("indices", 200), ("indptr", 2**30)])
def test_a_corrupt_sparse_matrix_is_an_error(adata, counts, array, value):
    getattr(adata.X, array)[5] = value
    with pytest.raises(regwire.InputError, match="corrupt"):
        regwire.activity(adata, counts[0].prior)


def test_integer_gene_ids_are_names(data, fitted):
    ids = pd.Series(100_000_001 + 7 * np.arange(200) ** 2, data.expression.columns)
    prior = data.prior.assign(target=ids[data.prior["target"]].to_numpy())
    frame = data.expression.T.set_axis(ids.to_numpy())
    for variant in [frame, frame.rename_axis("entrez").reset_index()]:
        activities = regwire.activity(variant, prior).activities
        assert activities.corrwith(fitted.activities).abs().min() > 0.99


def test_invalid_inputs_raise_specific_errors(data):
    frame, prior = data.expression, data.prior
    with pytest.raises(regwire.UsageError, match="var_names"):
        regwire.activity(frame.to_numpy(), prior)
    with pytest.raises(regwire.UsageError, match="60 x 200, which does not fit 3 genes"):
        regwire.activity(frame.to_numpy(), prior, var_names=["a", "b", "c"])
    with pytest.raises(TypeError, match="`expression` must be"):
        regwire.activity(3, prior)
    for empty in [(frame.iloc[:0], prior), (pd.DataFrame(), prior), (frame, prior.iloc[:0])]:
        with pytest.raises(regwire.InputError):
            regwire.activity(*empty)
