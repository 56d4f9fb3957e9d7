import json

import pytest

from tests.support.runs import Run


@pytest.fixture
def infer(cli, real_data, tmp_path):
    def run_infer(name, prior, *options):
        expression = real_data / name / "expression.tsv.gz"
        cli("infer", "-e", expression, "-p", prior, "-o", tmp_path / "run", *options)
        return Run(tmp_path / "run")

    return run_infer


@pytest.fixture
def corrupt_gold(cli, real_data, tmp_path):
    def write_prior(name, errors, true_fraction):
        options = ("--errors", errors, "--true-share", true_fraction)
        cli("simulate", "--gold", real_data / name / "gold.tsv", *options, "-o", tmp_path / "data")
        return tmp_path / "data/prior.tsv"

    return write_prior


@pytest.fixture
def evaluate(cli, real_data):
    def score_run(name, run, *options):
        gold = real_data / name / "gold.tsv"
        edges = run.directory / "edges.tsv"
        return json.loads(cli("evaluate", edges, "--gold", gold, *options, "--json").stdout)

    return score_run


@pytest.mark.parametrize(
    ("name", "errors", "min_aupr"),
    [("bsubtilis", "uniform", 0.84), ("ecoli_dream5", "operons", 0.5)],
)
def test_corrects_a_half_true_prior(corrupt_gold, infer, evaluate, name, errors, min_aupr):
    run = infer(name, corrupt_gold(name, errors, 0.5), "--max-edges", 300000)
    assert evaluate(name, run)["aupr"] >= min_aupr
    assert run.record["prior_support"] == pytest.approx(0.5, abs=0.15)


def test_rewired_prior_is_unsupported_and_falls_back_on_mrna(corrupt_gold, infer, evaluate):
    name = "ecoli_dream5"
    run = infer(name, corrupt_gold(name, "rewired", 0), "--max-edges", 300000)
    assert run.record["prior_verdict"] == "unsupported"
    assert run.record["prior_support"] < 0.1
    assert run.record["sizes"]["confident_edges"] == 0
    assert evaluate(name, run)["aupr"] > 0.078  # GENIE3's.


def test_triples_the_aupr_of_a_motif_prior(infer, evaluate, real_data):
    prior = real_data / "yeast_gasch/prior_motif_panda.tsv"
    run = infer("yeast_gasch", prior, "--max-edges", 300000)
    scores = evaluate("yeast_gasch", run, "--prior", prior, "--prior-tfs")
    assert scores["aupr"] > 3 * scores["prior_aupr"]


def test_finds_the_regulons_of_lymphoblastoid_lines(infer, real_data):
    run = infer("human_lcl_rnaseq", real_data / "human_lcl_rnaseq/prior.tsv")
    assert len(run.edges) >= 300
    assert {"STAT1", "E2F4"} <= set(run.edges.source.value_counts().index[:5])
    assert "NR1I2" not in set(run.edges.source)
