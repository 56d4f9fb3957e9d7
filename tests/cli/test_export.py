import io
import json
import resource
import signal

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.support.runs import read_matrix, read_table

SPECIAL_NAMES = ["MARCH1", "007", "=1+1", "NA", 'a<&>"b', "c,d e", "β_x0041_", "1e5"]


def read_edges(source, **options):
    """Reads the first two columns as text."""
    return read_table(source, **{"converters": {0: str, 1: str}, "na_values": [], **options})


@pytest.fixture(scope="module")
def data(cli, tmp_path_factory):
    directory = tmp_path_factory.mktemp("export")
    cli("simulate", "--genes", 200, "--tfs", 6, "--samples", 30, "-o", directory / "data")
    prior = read_edges(directory / "data" / "gold.tsv")
    renames = dict(
        zip([*prior.source.unique()[:4], *prior.target.unique()[-4:]], SPECIAL_NAMES, strict=True)
    )
    prior.replace(renames).to_csv(directory / "prior.csv", index=False)
    expression = read_matrix(directory / "data" / "expression.tsv")
    expression.rename(index=renames).to_csv(directory / "expression.csv")
    return directory


@pytest.fixture(scope="module")
def run(cli, data):
    inputs = ["-e", data / "expression.csv", "-p", data / "prior.csv"]
    cli("infer", *inputs, "--max-edges", 600, "-o", data / "run")
    return data / "run"


@pytest.fixture(scope="module")
def edges(run):
    edges = read_edges(run / "edges.tsv")
    assert set(SPECIAL_NAMES) <= {*edges.source, *edges.target}
    return edges


@pytest.fixture
def export(cli, run):
    return lambda *options: io.StringIO(cli("export", run, "--format", *options).stdout)


def get_pairs(frame, source_column=0, target_column=1):
    return list(zip(frame.iloc[:, source_column], frame.iloc[:, target_column], strict=True))


def test_networkx_reads_graphml(export, edges):
    graph = nx.parse_graphml(export("graphml").read())
    assert graph.is_directed()
    assert set(graph.edges) == set(get_pairs(edges))
    assert {node for node, is_tf in graph.nodes(data="is_tf") if is_tf} == set(edges.source)
    best = edges.iloc[0]
    assert graph.edges[best.source, best.target] == pytest.approx(best.iloc[2:].to_dict())


def test_decoupler_reads_its_table(export, edges, data):
    import decoupler

    net = read_edges(export("decoupler"))
    assert net.equals(edges[["source", "target", "weight"]])
    expression = read_edges(data / "expression.csv", sep=",", converters={0: str})
    scores, _ = decoupler.mt.ulm(expression.set_index(expression.columns[0]).T, net)
    assert set(scores.columns) == set(edges.source)


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("pyscenic", ["TF", "target", "importance"]),
        ("beeline", ["Gene1", "Gene2", "EdgeWeight"]),
        ("viper", ["regulator", "target", "mor", "likelihood"]),
        ("dream", [0, 1, 2]),
    ],
)
def test_rankings_keep_their_order_and_are_never_negative(export, edges, name, header):
    ranking = read_edges(export(name), header=None if name == "dream" else 0)
    assert list(ranking.columns) == header
    assert get_pairs(ranking) == get_pairs(edges)
    assert ranking.iloc[:, -1].is_monotonic_decreasing
    assert ranking.iloc[-1, -1] >= 0
    if name == "viper":
        assert (ranking.mor == np.sign(edges.weight)).all()


def test_sif_and_gmt_hold_every_edge(export, edges):
    sif = read_edges(export("sif"), header=None, quoting=3, converters={0: str, 2: str})
    assert get_pairs(sif, 0, 2) == get_pairs(edges)
    assert ((sif[1] == "represses") == (edges.weight < 0)).all()
    gene_sets = [line.rstrip("\n").split("\t") for line in export("gmt")]
    assert {row[0]: row[2:] for row in gene_sets} == edges.groupby("source").target.agg(
        list
    ).to_dict()


def test_names_stay_text_in_a_workbook(cli, run, edges, tmp_path):
    cli("export", run, "--format", "xlsx", "-o", tmp_path / "network.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "network.xlsx")
    assert workbook.sheetnames[:3] == ["edges", "activities", "regulators"]
    rows = list(workbook["edges"].iter_rows(min_row=2))
    unescape = openpyxl.utils.escape.unescape
    assert [(unescape(row[0].value), unescape(row[1].value)) for row in rows] == get_pairs(edges)
    assert {
        (row[column].data_type, row[column].number_format) for row in rows for column in (0, 1)
    } == {("s", "@")}
    assert [row[2].value for row in rows] == pytest.approx(list(edges.weight))


@pytest.mark.parametrize(
    "name", ["sif", "gmt", "decoupler", "pyscenic", "viper", "beeline", "dream"]
)
def test_an_export_serves_as_a_prior(cli, data, export, tmp_path, name):
    (tmp_path / "prior").write_text(export(name, "--max-edges", 100).read())
    process = cli("check", "-e", data / "expression.csv", "-p", tmp_path / "prior", "--json")
    assert json.loads(process.stdout)["sizes"]["prior_edges"] == 100


def test_a_csv_file_gets_commas(cli, run, tmp_path):
    cli("export", run, "--format", "pyscenic", "-o", tmp_path / "adjacencies.csv")
    assert (tmp_path / "adjacencies.csv").read_text().startswith("TF,target,importance\n")


def test_a_run_by_groups_requires_a_group(cli, data, tmp_path):
    samples = pd.read_csv(data / "expression.csv", index_col=0).columns
    pd.Series(["x", "y"] * 15, samples, name="kind").to_csv(tmp_path / "groups.csv")
    inputs = ["-e", data / "expression.csv", "-p", data / "prior.csv"]
    cli(
        "netrex",
        *inputs,
        "--groups",
        tmp_path / "groups.csv",
        "--by",
        "kind",
        "-o",
        tmp_path / "run",
    )
    assert "one of: x, y" in cli("export", tmp_path / "run", "-f", "sif", code=2).stderr
    selected = cli("export", tmp_path / "run", "-f", "sif", "--group", "y").stdout
    assert selected == cli("export", tmp_path / "run" / "y", "-f", "sif").stdout


def test_a_full_disk_is_an_error_and_leaves_no_file(cli, run, tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    process = cli(
        "export", run, "-f", "graphml", "-o", tmp_path / "x", code=1, preexec_fn=limit_file_size
    )
    assert "cannot write" in process.stderr
    assert not list(tmp_path.iterdir())
