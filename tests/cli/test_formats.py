"""Files as other programs write them, checked against an independent reading of each."""

import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def run_preprocessing(cli, tmp_path):
    """Returns the run metadata and the preprocessed values of `genes`, used as TFs."""

    def run(expression, genes, *options):
        edges = [(tf, gene) for index, tf in enumerate(genes) for gene in genes[index : index + 3]]
        pd.DataFrame(edges, columns=["tf", "target"]).to_csv(tmp_path / "prior.csv", index=False)
        inputs = ["-e", expression, "-p", tmp_path / "prior.csv", "--min-targets", 1, *options]
        cli("activity", "--method", "ulm", *inputs, "-o", tmp_path / "run", "--overwrite")
        values = pd.read_csv(
            tmp_path / "run" / "tf_expression.tsv",
            sep="\t",
            keep_default_na=False,
            dtype={"tf": str},
        )
        return json.loads((tmp_path / "run" / "run.json").read_text()), values.set_index("tf")

    return run


def assert_read_as(run_preprocessing, path, expected, shape=None):
    genes = list(expected.index[:: max(1, len(expected) // 12)])
    record, values = run_preprocessing(path, genes)
    read = record["inputs"]["expression"]
    assert (read["genes"], read["samples"]) == (shape or expected.shape)
    assert list(values.columns) == list(map(str, expected.columns))
    np.testing.assert_allclose(values.loc[genes], expected.loc[genes], rtol=1e-5, atol=1e-5)


@pytest.fixture(scope="module")
def frame():
    genes = ["NA", "007", "1e5", "NKX2-1", 'a "b"', "c,d;e", "β gal", "nan"]
    values = np.random.default_rng(0).normal(size=(len(genes), 4)) * [1, 1e-5, 1e5, 1]
    return pd.DataFrame(values, genes, ["s 1", "2", "37°C", "x"])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sep": "\t", "index_label": "gene", "compression": "gzip"},
        {"sep": ";", "decimal": ",", "lineterminator": "\r\n", "encoding": "utf-8-sig"},
        {"sep": "\t", "encoding": "utf-16"},
        {"sep": " ", "index_label": False},
        {"quoting": 1},
    ],
)
@pytest.mark.parametrize("is_transposed", [False, True])
def test_pandas_dialects(run_preprocessing, frame, tmp_path, options, is_transposed):
    (frame.T if is_transposed else frame).to_csv(tmp_path / "e", **options)
    assert_read_as(run_preprocessing, tmp_path / "e", frame)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_dialects(run_preprocessing, frame, tmp_path):
    frame = frame.rename(index={"β gal": "b gal"}, columns={"37°C": "37C"})
    frame.to_csv(tmp_path / "source.csv")
    script = """
        x <- read.csv("source.csv", check.names = FALSE, na.strings = "", row.names = 1)
        write.table(x, "1"); write.csv(x, "2"); write.csv2(x, "3")
        write.table(x, "4", sep = "\\t", quote = FALSE)
        write.table(x, "5", sep = "\\t", col.names = NA)
        write.csv(data.frame(gene = rownames(x), x, row.names = NULL, check.names = FALSE), "6")
        write.table(t(x), gzfile("7"))
    """
    subprocess.run(["Rscript", "-"], input=script, text=True, cwd=tmp_path, check=True)
    for name in "1234567":
        assert_read_as(run_preprocessing, tmp_path / name, frame)


@pytest.mark.parametrize("pattern", ["{} ({})", "{}|{}", "GRCh38_{}"])
@pytest.mark.parametrize("is_transposed", [False, True])
def test_compound_gene_names_match_the_prior(run_preprocessing, tmp_path, pattern, is_transposed):
    genes = [f"SYM{index}" for index in range(12)]
    values = pd.DataFrame(np.random.default_rng(1).normal(size=(12, 3)), genes, ["a", "b", "c"])
    decorated = values.rename(index=lambda gene: pattern.format(gene, 7000 + genes.index(gene)))
    (decorated.T if is_transposed else decorated).to_csv(tmp_path / "e.csv")
    assert_read_as(run_preprocessing, tmp_path / "e.csv", values)


def test_a_real_gct_file(run_preprocessing, real_data):
    path = real_data / "formats" / "testSet_rand1200.gct"
    rows = pd.read_csv(path, sep="\t", skiprows=2, index_col=0).iloc[:, 1:]
    assert_read_as(run_preprocessing, path, rows.groupby(level=0).mean(), (1203, 18))


def test_a_real_geo_series_matrix(run_preprocessing, real_data):
    path = real_data / "formats" / "GSE51280_series_matrix.txt.gz"
    rows = pd.read_csv(path, sep="\t", comment="!", index_col=0).rename(index=str)
    assert_read_as(run_preprocessing, path, rows.dropna(), (123, 24))


def test_real_feature_counts_are_normalised_by_the_median_of_ratios(run_preprocessing, real_data):
    path = real_data / "formats" / "featureCounts.txt"
    counts = pd.read_csv(path, sep="\t", skiprows=1, index_col=0).iloc[:, 5:]
    logs = np.log(counts[(counts >= 5).all(axis=1)])
    factors = logs.sub(logs.mean(axis=1), axis=0).quantile(0.5, interpolation="higher")
    expected = np.log2(counts / np.exp(factors - factors.mean()) + 1)
    assert_read_as(run_preprocessing, path, expected[(counts >= 5).sum(axis=1) >= 3], counts.shape)


def read_reference_edges(path):
    if path.suffix == ".gmt":
        rows = [line.split("\t") for line in path.read_text().splitlines()]
        edges = [(row[0], gene, 0) for row in rows for gene in row[2:]]
        return pd.DataFrame(edges, columns=["source", "target", "sign"])
    separator = "," if path.suffix == ".csv" else "\t"
    header = None if "regulondb" in path.name else 0
    edges = pd.read_csv(path, sep=separator, header=header, comment="#", keep_default_na=False)
    edges = edges.iloc[:, :3].set_axis(["source", "target", "sign"], axis=1)
    signs = {"activator": 1, "Activation": 1, 1: 1, "repressor": -1, "Repression": -1, -1: -1}
    return edges.assign(sign=edges.sign.map(lambda word: signs.get(word, 0)))


@pytest.mark.parametrize(
    "name",
    [
        "collectri.csv",
        "h.all.v7.0.symbols.gmt",
        "regulondb_network_tf_gene.txt",
        "trrust_rawdata.human.tsv",
    ],
)
def test_real_priors(cli, real_data, tmp_path, name):
    path = real_data / "formats" / name
    signs = read_reference_edges(path).groupby(["source", "target"]).sign
    expected = (signs.max() > 0).astype(int) - (signs.min() < 0)
    genes = expected.index.unique("target")
    values = np.random.default_rng(0).normal(size=(len(genes), 3))
    pd.DataFrame(values, genes, list("abc")).to_csv(tmp_path / "e.csv")
    expected.rename("sign").to_csv(tmp_path / "clean.csv")
    results = []
    for prior in (path, tmp_path / "clean.csv"):
        inputs = ["-e", tmp_path / "e.csv", "-p", prior, "--confidence-column", "none"]
        run = tmp_path / prior.stem
        cli("activity", "--method", "ulm", *inputs, "--min-targets", 1, "-o", run)
        assert json.loads((run / "run.json").read_text())["sizes"]["prior_edges"] == len(expected)
        results.append((run / "activities.tsv").read_bytes())
    assert results[0] == results[1]
