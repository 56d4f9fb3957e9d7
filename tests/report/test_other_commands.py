"""The reports of the commands besides `infer`, and of unusual runs."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import regwire

from tests.report.prior_inputs import CONSENSUS, write_prior_inputs
from tests.support.runs import Run, read_record


def get_metrics(page):
    return dict(zip(page.get_texts("#overview dt"), page.get_texts("#overview dd"), strict=True))


def test_netrex_shows_convergence_and_its_settings(page, fit):
    run = fit("netrex", "-k", 0.5, 0.7, "-t", 1.5, "--bootstraps", 2)
    page.open(run)
    steps = page.get_texts("[data-name=convergence] circle")
    assert len(steps) == len(read_record(run)["convergence"]["objective"])
    methods = page.find_element("#methods-text").text
    for phrase in ("50% and 70%", "1.5 times", "2 bootstrap resamples", "Wang et al. 2018"):
        assert phrase in methods
    assert "Nature Communications 9:4061" in page.find_element("#methods").text


@pytest.mark.parametrize(
    ("method", "papers"),
    [
        ("ulm", ["Badia-i-Mompel", "Benjamini"]),
        ("aucell", ["Aibar"]),
        ("nca", ["Liao"]),
        ("isnca", ["Jayavelu", "Liao"]),
    ],
)
def test_activity_cites_its_method(page, fit, method, papers):
    page.open(fit("activity", "--method", method))
    assert [paper.split()[0].strip(",") for paper in page.get_texts("#methods li")] == papers


@pytest.mark.parametrize("screen", ["yes", "no"])
def test_the_methods_mention_a_screen_only_if_there_was_one(page, fit, screen):
    page.open(fit("activity", "--screen", screen))
    assert ("perturbation screen" in page.find_element("#methods-text").text) == (screen == "yes")


def test_tfs_with_the_same_targets_are_flagged(page, fit, simulated, tmp_path):
    prior = Run(simulated).read_table("prior")
    tf = prior["source"][0]
    duplicate = prior[prior["source"] == tf].assign(source="duplicate")
    pd.concat([prior, duplicate]).to_csv(tmp_path / "prior.tsv", sep="\t", index=False)
    (tmp_path / "expression.tsv").symlink_to(simulated / "expression.tsv")
    page.open(fit("activity", data=tmp_path))
    assert sorted(page.read_table("Confounded TFs").iloc[:, :2].values.tolist()) == [
        [tf, "duplicate"],
        ["duplicate", tf],
    ]
    page.search_name("duplicate")
    assert page.get_texts("#selection .callout a") == [tf]
    assert "2 of the 13 TFs cannot be told apart from others" in page.get_texts(
        "#overview .warning h3"
    )


def test_a_nested_regulon_does_not_flag_the_large_one(page, fit, simulated, tmp_path):
    prior = Run(simulated).read_table("prior")
    tf = prior["source"].mode()[0]
    small = prior[prior["source"] == tf][:2].assign(source="small")
    pd.concat([prior, small]).to_csv(tmp_path / "prior.tsv", sep="\t", index=False)
    (tmp_path / "expression.tsv").symlink_to(simulated / "expression.tsv")
    page.open(fit("activity", "--min-targets", 1, data=tmp_path))
    page.search_name("small")
    assert tf in page.get_texts("#selection .callout a")
    page.search_name(tf)
    assert page.get_texts("#selection .callout a") == []


def test_one_column_of_fold_changes_gets_bars(page, fit, simulated, tmp_path):
    expression = Run(simulated).read_matrix("expression")
    change = (expression.iloc[:, 0] - expression.iloc[:, -1]).rename("change")
    change.to_csv(tmp_path / "expression.tsv", sep="\t")
    (tmp_path / "prior.tsv").symlink_to(simulated / "prior.tsv")
    run = fit("activity", data=tmp_path)
    ranked = Run(run).read_matrix("activities")["change"].sort_values(ascending=False)
    assert page.open(run).get_texts("[data-name=activities] a text") == list(ranked.index)


def test_a_run_without_edges_reports_an_unsupported_prior(page, fit, simulated, tmp_path):
    expression = Run(simulated).read_matrix("expression")
    expression[:] = np.random.default_rng(1).normal(8, 1, expression.shape)
    expression.to_csv(tmp_path / "expression.tsv", sep="\t")
    (tmp_path / "prior.tsv").symlink_to(simulated / "prior.tsv")
    page.open(fit("infer", data=tmp_path))
    assert get_metrics(page)["edges"] == "0"
    assert "The prior did not hold up" in page.get_texts("#overview .callout h3")


def test_a_run_by_group_links_to_each_report(page, fit, simulated, tmp_path):
    samples = Run(simulated).read_table("samples").replace("group2", "heat / 42°")
    samples.to_csv(tmp_path / "samples.tsv", sep="\t", index=False)
    page.open(fit("infer", "--groups", tmp_path / "samples.tsv", "--by", "group"))
    groups = page.read_table("Groups").set_index("group")
    assert groups["Samples"].astype(int).to_dict() == samples["group"].value_counts().to_dict()
    page.click("a[href^='./heat']")
    assert page.get_texts("h1") == ["Regulatory network: group = heat / 42°"]
    assert get_metrics(page)["edges"] == groups.loc["heat / 42°", "Edges"]


def test_single_cell_report_notes_its_subsampling(page, cli, tmp_path):
    data, run = tmp_path / "data", tmp_path / "run"
    cli("simulate", "-o", data, "--counts", "--genes", 300, "--samples", 1500)
    cli(
        "activity",
        "-e",
        data,
        "-p",
        data / "prior.tsv",
        "--groups",
        data / "samples.tsv",
        "-o",
        run,
    )
    assert "It draws 500 of the 1,500 cells" in page.open(run).find_element("#overview").text
    assert len(page.get_texts(f"[data-name=activity_{page.get_selected_name()}] circle")) == 2 * 500


def test_priorboost_draws_both_misfits(page, fit):
    run = fit("priorboost", "--trees", 5)
    page.open(run)
    assert float(get_metrics(page)["score"]) == pytest.approx(
        read_record(run)["score"], rel=0.01, abs=0.001
    )
    assert len(page.get_texts("[data-name=misfit] circle")) == 2 * len(
        Run(run).read_table("misfit")
    )


def test_evaluate_draws_its_curves(page, cli, inferred, simulated, tmp_path):
    true_edges = ["--gold", simulated / "gold.tsv", "--prior", simulated / "prior.tsv"]
    cli("evaluate", inferred / "edges.tsv", *true_edges, "-o", tmp_path)
    page.open(tmp_path)
    assert float(get_metrics(page)["AUPR"]) == pytest.approx(
        read_record(tmp_path)["aupr"], abs=0.001
    )
    assert page.get_figure_names() == ["precision_recall", "roc"]
    assert page.get_texts("[data-name=roc] text")[:3] == ["Network", "Prior", "Chance"]


def test_perturb_lists_its_largest_changes(page, cli, inferred, tmp_path):
    tfs = list(Run(inferred).edges["source"].value_counts().index[:2])
    cli("perturb", inferred, "--knockout", *tfs, "-o", tmp_path)
    changes = Run(tmp_path).read_matrix("predicted_changes")[tfs[1]]
    page.open(tmp_path).select_option("Perturbation", tfs[1])
    displayed = page.download_table("Predicted changes").head(20)
    expected = changes[changes.abs().nlargest(20).index]
    assert list(displayed["Gene"]) == list(expected.index)
    np.testing.assert_allclose(displayed["Predicted change"], expected, rtol=1e-4)
    assert list(page.read_table("Confidence in each prediction")["Perturbation"]) == tfs


def test_released_runs_render(page, tmp_path):
    directory = Path(__file__).parents[1] / "compatibility" / "format_1"
    commands = set()
    for path in sorted(directory.glob("*/run.json")):
        result = regwire.load(path.parent)
        if (html := result.report()) is None:
            continue
        (tmp_path / "report.html").write_text(html)
        assert f"regwire {result.version}" in page.open(tmp_path).find_element("#methods-text").text
        commands.add(result.command)
    assert commands == {"infer", "netrex", "activity", "compare", "priorboost", "evaluate"}


def test_prior_shows_logos_and_sites(page, cli, tmp_path):
    inputs = [f"--{name}={path}" for name, path in write_prior_inputs(tmp_path).items()]
    cli("prior", *inputs, "--targets-per-tf", 5, "-o", tmp_path / "run")
    page.open(tmp_path / "run")
    letters = page.run_script(
        """return [...document.querySelectorAll('[data-name=motif_TF1] text[transform^=translate]')]
             .filter(text => text.getBoundingClientRect().height > 30)
             .map(text => text.textContent)"""
    )
    assert "".join(letters) == CONSENSUS
    sites = Run(tmp_path / "run").read_table("sites")
    displayed = page.download_table("Best motif sites of TF1")
    assert list(displayed["Start"]) == list(sites["start"])
    assert list(displayed["Strand"]) == list(sites["strand"])
