import json

import pytest

from tests.support.runs import read_table


@pytest.fixture(scope="module")
def data(cli, tmp_path_factory):
    directory = tmp_path_factory.mktemp("data")
    cli("simulate", "-o", directory, "--genes", 300, "--samples", 40, "--true-share", 0.4)
    return directory


@pytest.fixture
def netrex(cli, data, tmp_path):
    def run_netrex(*options, code=0):
        directory = tmp_path / f"run{len(list(tmp_path.iterdir()))}"
        inputs = ("-e", data / "expression.tsv", "-p", data / "prior.tsv", "--bootstraps", 2)
        process = cli("netrex", *inputs, "-o", directory, "--json", *options, code=code)
        return process.stderr if code else (directory, json.loads(process.stdout))

    return run_netrex


@pytest.mark.parametrize("score", ["aupr", "f"])
def test_held_out_scores_equal_those_of_evaluate(cli, data, netrex, score):
    gold = data / "gold.tsv"
    run, record = netrex("--gold", gold, "--tune-for", score)
    untuned, _ = netrex()
    held_out = record["tuning"]["held_out"]

    def run_evaluate(directory):
        process = cli(
            "evaluate", directory, "--gold", gold, "--genes", run / "held_out.tsv", "--json"
        )
        return json.loads(process.stdout)

    assert held_out["score"] == pytest.approx(run_evaluate(run)[score])
    assert held_out["prior_score"] == pytest.approx(run_evaluate(run)[f"prior_{score}"])
    assert held_out["untuned_score"] == pytest.approx(run_evaluate(untuned)[score])
    assert held_out["score"] > held_out["prior_score"]
    assert held_out["edges"] + record["tuning"]["edges"] == len(read_table(gold))
    assert record["tuning"]["score"] >= read_table(run / "tuning.tsv")[score].max()


def test_held_out_edges_do_not_affect_the_selection(data, netrex, tmp_path):
    search = ("--search", "keep=0.3,0.6", "total=1,2")
    run, record = netrex("--gold", data / "gold.tsv", *search)
    gold = read_table(data / "gold.tsv")[["source", "target"]]
    is_held_out = gold.target.isin(read_table(run / "held_out.tsv").gene)
    gold.loc[is_held_out, "source"] = (
        gold.source[is_held_out].sample(frac=1, random_state=0).to_numpy()
    )
    gold.to_csv(tmp_path / "scrambled.tsv", sep="\t", index=False)
    other, scrambled = netrex("--gold", tmp_path / "scrambled.tsv", *search, "--threads", 1)
    for name in ("edges.tsv", "tuning.tsv"):
        assert (run / name).read_bytes() == (other / name).read_bytes()
    assert scrambled["tuning"]["held_out"]["score"] < record["tuning"]["held_out"]["score"] / 2


def test_explicit_options_are_not_searched(data, netrex):
    run, _ = netrex("--gold", data / "gold.tsv", "-k", 0.5, 0.7, "-t", 1.5)
    points = read_table(run / "tuning.tsv")
    assert (set(points.keep), set(points.total), len(points)) == ({0.5, 0.7}, {1.5}, 6)


def test_search_skips_invalid_price_combinations(data, netrex):
    search = ("--search", "edge_price=1,4", "change_price=0,2")
    run, _ = netrex("--gold", data / "gold.tsv", "--edge-price", 1, *search)
    points = read_table(run / "tuning.tsv")[["edge_price", "change_price"]]
    assert points.to_numpy().tolist() == [[1, 0], [4, 0], [4, 2]]


@pytest.mark.parametrize("centre", [("-k", 0.5, "-t", 1), ("--edge-price", 4)])
def test_fine_grid_merges_the_neighbours(netrex, centre):
    single, _ = netrex(*centre)
    merged, record = netrex(*centre, "--fine-grid")
    assert len(record["convergence"]["iterations"]) == 15 * 2
    edges = read_table(merged / "edges.tsv")
    assert len(read_table(single / "edges.tsv").merge(edges, on=["source", "target"])) == len(
        read_table(single / "edges.tsv")
    )
    assert edges.stability.min() == pytest.approx(1 / 30)


@pytest.mark.parametrize(
    ("search", "message"),
    [
        ("keep", "name=value"),
        ("kappa=1", "name=value"),
        ("keep=60", "keep (60) must be in [0, 1]"),
        ("change_price=1", "requires --edge-price"),
        ("total=0.1", "no valid point"),
    ],
)
def test_invalid_search_is_rejected(data, netrex, search, message):
    assert message in netrex("--gold", data / "gold.tsv", "--search", search, code=2)
