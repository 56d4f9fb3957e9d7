import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.support.runs import Run, get_edge_pairs, read_record, read_table


@pytest.fixture(scope="module")
def data(cli, tmp_path_factory):
    directory = tmp_path_factory.mktemp("netrex") / "data"
    cli("simulate", "--genes", 600, "--tfs", 20, "--samples", 50, "-o", directory)
    return directory


@pytest.fixture
def netrex(cli, data, tmp_path):
    def run_netrex(*options, name="run", code=0):
        inputs = ["-e", data / "expression.tsv", "-p", data / "prior.tsv"]
        process = cli("netrex", *inputs, "-o", tmp_path / name, *options, code=code)
        return process.stderr if code else tmp_path / name

    return run_netrex


@pytest.mark.parametrize(
    "options",
    [[], ["--solver", "palm", "--bootstraps", 1], ["--edge-price", 4, "--change-price", 2]],
)
def test_top_edges_are_more_precise_than_the_prior(netrex, data, options):
    gold, prior = (
        set(get_edge_pairs(read_table(data / "gold.tsv"))),
        get_edge_pairs(read_table(data / "prior.tsv")),
    )
    best = get_edge_pairs(read_table(netrex(*options) / "edges.tsv"))[: len(prior)]
    assert len(best) > len(prior) / 2
    assert len(gold.intersection(best)) / len(best) > 1.1 * len(gold.intersection(prior)) / len(
        prior
    )


def test_one_fit_meets_its_budgets_and_accounts_for_every_prior_edge(netrex, data):
    run = netrex("-k", 0.5, "-t", 1.5, "--bootstraps", 0)
    edges, prior = read_table(run / "edges.tsv"), get_edge_pairs(read_table(data / "prior.tsv"))
    kept = get_edge_pairs(edges[edges.status == "kept"])
    assert (len(kept), len(edges)) == (round(0.5 * len(prior)), round(1.5 * len(prior)))
    assert sorted(kept + get_edge_pairs(read_table(run / "removed.tsv"))) == sorted(prior)
    assert read_table(run / "regulators.tsv").kept.sum() == len(kept)


def test_keep_and_total_of_one_return_the_prior(netrex, data):
    edges = read_table(netrex("-k", 1, "-t", 1) / "edges.tsv")
    assert sorted(get_edge_pairs(edges)) == sorted(get_edge_pairs(read_table(data / "prior.tsv")))


def test_original_input_and_output_formats_are_supported(cli, data, tmp_path):
    expression, prior = (
        read_table(data / "expression.tsv", index_col=0),
        read_table(data / "prior.tsv"),
    )
    expression.to_csv(tmp_path / "e.txt", sep="\t", header=False)
    matrix = pd.crosstab(prior.target, prior.source).reindex(expression.index, fill_value=0)
    matrix.rename_axis(index=None, columns=None).to_csv(tmp_path / "p.txt", sep="\t")
    options = ["-k", 0.6, 0.7, "-t", 1.2, "--preset", "original", "--max-iterations", 50]
    cli("netrex", "-e", "e.txt", "-p", "p.txt", *options, cwd=tmp_path)

    lines = (tmp_path / "NetREX_PredictedEdgeList.txt").read_text().splitlines()
    assert lines[0] == "TF\tGene\tRank"
    assert re.fullmatch(r"\S+\t\S+\t1\.000000", lines[1])
    edge_list = read_table(tmp_path / "NetREX_PredictedEdgeList.txt")
    assert list(zip(edge_list.TF, edge_list.Gene, strict=True)) == get_edge_pairs(
        read_table(tmp_path / "edges.tsv")
    )
    assert (tmp_path / "NetREX_PredictedNetwork.tsv").read_text().startswith("\t")
    ranks = read_table(tmp_path / "NetREX_PredictedNetwork.tsv", index_col=0)
    expected = edge_list.pivot_table("Rank", "Gene", "TF").reindex_like(ranks).fillna(0)
    np.testing.assert_array_equal(ranks, expected)
    settings = read_record(tmp_path)["settings"]
    chosen = [settings[key] for key in ("solver", "scaling", "bootstraps", "strength_bound")]
    assert chosen == ["palm", "samples", 2, 1]


def test_rank_matrix_has_the_input_order_of_genes_and_tfs(cli, data, tmp_path):
    expression = read_table(data / "expression.tsv", index_col=0).sample(frac=1, random_state=1)
    expression.to_csv(tmp_path / "e.txt", sep="\t", header=False)
    prior = read_table(data / "prior.tsv")
    matrix = pd.crosstab(prior.target, prior.source).reindex(expression.index, fill_value=0)
    matrix = matrix.sample(frac=1, axis=1, random_state=2)
    matrix.rename_axis(index=None, columns=None).to_csv(tmp_path / "p.txt", sep="\t")
    cli("netrex", "-e", "e.txt", "-p", "p.txt", "--bootstraps", 0, cwd=tmp_path)

    ranks = read_table(tmp_path / "NetREX_PredictedNetwork.tsv", index_col=0)
    assert list(ranks.index) == list(expression.index)
    assert list(ranks.columns) == list(matrix.columns)
    edges = read_table(tmp_path / "edges.tsv")
    expected = edges.pivot_table("rank", "target", "source").reindex_like(ranks).fillna(0)
    np.testing.assert_array_equal(ranks, expected)


def test_outputs_are_independent_of_thread_count_and_row_order(cli, netrex, data, tmp_path):
    for name in ("expression.tsv", "prior.tsv"):
        header, *rows = (data / name).read_text().splitlines(keepends=True)
        (tmp_path / name).write_text(header + "".join(np.random.default_rng(1).permutation(rows)))
    one = netrex("--threads", 1)
    shuffled = ["-e", tmp_path / "expression.tsv", "-p", tmp_path / "prior.tsv"]
    cli("netrex", *shuffled, "--threads", 3, "-o", tmp_path / "other")
    order_dependent = ("run.json", "report.html", "NetREX_PredictedNetwork.tsv")
    files = {file for file in one.iterdir() if file.name not in order_dependent}
    assert one / "edges.tsv" in files
    for file in files:
        assert file.read_bytes() == (tmp_path / "other" / file.name).read_bytes(), file.name
    reseeded = netrex("--seed", 2, name="reseeded")
    assert (reseeded / "edges.tsv").read_bytes() != (one / "edges.tsv").read_bytes()


def test_gene_graph_reduces_the_distance_between_linked_strengths(netrex, data, tmp_path):
    one, other = read_table(data / "gold.tsv").drop_duplicates("source").target.unique()[:2]
    (tmp_path / "graph.tsv").write_text(f"gene1\tgene2\tweight\n{one}\t{other}\t500\n")

    def compute_distance(run):
        weights = read_table(run / "edges.tsv").pivot_table("weight", "target", "source").fillna(0)
        weights = weights.reindex([one, other], fill_value=0)
        return np.linalg.norm(weights.loc[one] - weights.loc[other])

    with_graph = netrex("--gene-graph", tmp_path / "graph.tsv", name="with_graph")
    assert compute_distance(with_graph) < 0.2 * compute_distance(netrex())


def test_tf_roles_set_the_sign_of_weights_and_activities(netrex, data, tmp_path):
    tf = read_table(data / "prior.tsv").source[0]
    activities = {}
    for role, sign in [("activator", 1), ("repressor", -1)]:
        (tmp_path / "roles.tsv").write_text(f"tf\trole\n{tf}\t{role}\n")
        run = Run(netrex("--bootstraps", 0, "--tf-roles", tmp_path / "roles.tsv", name=role))
        assert np.sign(run.edges.weight[run.edges.source == tf].sum()) == sign
        activities[role] = run.activities
    activities["repressor"].loc[tf] *= -1
    pd.testing.assert_frame_equal(activities["activator"], activities["repressor"])


def test_activities_correlate_with_the_ground_truth(netrex, data):
    fitted = read_table(netrex() / "activities.tsv", index_col=0)
    true = read_table(data / "activities.tsv", index_col=0)
    assert fitted.corrwith(true, axis=1).abs().median() > 0.8


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-k", 60], "write 60% as 0.6"),
        (["-k", 0.9, "-t", 0.5], "-k (0.9) must not exceed -t (0.5)"),
        (["-t", 2, "--edge-price", 1], "--edge-price cannot be combined"),
        (["--edge-price", 1, "--change-price", 2], "must not exceed"),
        (["--solver", "newton"], "one of block, palm"),
        (["--colour"], "--colour"),
    ],
)
def test_usage_errors_name_the_constraint(netrex, options, message):
    assert message in netrex(*options, code=2)


def test_aupr_on_bsubtilis_exceeds_the_original_program(cli, real_data, tmp_path):
    gold, scorer = real_data / "bsubtilis/gold.tsv", real_data.parent / "tools/referee.py"
    subprocess.run([sys.executable, scorer, "prior", gold, tmp_path / "prior.tsv"], check=True)
    expression = real_data / "bsubtilis/expression.tsv.gz"
    cli("netrex", "-e", expression, "-p", tmp_path / "prior.tsv", "-o", tmp_path / "run")
    score = [sys.executable, scorer, "score", gold, tmp_path / "run/edges.tsv"]
    assert json.loads(subprocess.check_output(score))["aupr"] >= 0.58
