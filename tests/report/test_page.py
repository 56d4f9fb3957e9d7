"""The report of a network, in a real browser, against the files of its run."""

import re

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.special import expit
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

from tests.support.runs import Run, read_record, write_table

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "</script><b>x"


def get_svg_texts(root):
    return [text.text for text in root.iter(f"{SVG}text")]


def test_overview_shows_edge_counts_and_prior_support(page, inferred):
    page.open(inferred)
    status = Run(inferred).read_table("edges")["status"].value_counts()
    record = read_record(inferred)
    assert page.get_texts("#summary") == [record["summary"]]
    assert page.get_texts("[data-name=edges] text")[:3] == [
        f"{len(Run(inferred).read_table('removed')):,} removed",
        f"{status['kept']:,} kept",
        f"{status['added']:,} added",
    ]
    # The text and the bar give the same kept count and the same estimate.
    prior_count = record["sizes"]["prior_edges"]
    support = f"{record['prior_support']:.0%}"
    callouts = " ".join(page.get_texts("#overview .callout"))
    assert f"keeps {status['kept']:,} of the prior's {prior_count:,} edges" in callouts
    assert f"An estimated {support}" in callouts
    assert page.get_texts("[data-name=edges] text")[3].startswith(support)
    assert page.run_script("return document.querySelector('#overview').offsetHeight") < 800


def test_searching_a_tf_shows_its_targets_and_mrna(page, inferred):
    edges = Run(inferred).read_table("edges")
    tf = edges["source"].value_counts().index[2]
    page.open(inferred).search_name(tf.lower())
    assert page.get_selected_name() == tf

    displayed = page.read_table(f"Targets of {tf}")
    expected = edges[edges["source"] == tf].head(len(displayed))
    assert list(displayed["Gene"]) == list(expected["target"])
    assert list(displayed["Status"]) == list(expected["status"])
    assert list(displayed["Fitted slope"] == "positive") == list(expected["weight"] > 0)
    np.testing.assert_allclose(
        displayed["Probability"].astype(float), expected["probability"], atol=6e-4
    )

    activity, mrna = (
        Run(inferred).read_matrix(name).loc[tf] for name in ("activities", "tf_expression")
    )
    caption = page.find_element(f"[data-name=activity_against_mrna_{tf}] figcaption").text
    correlation = re.search(r"r = (\S+)", caption)[1]
    assert float(correlation) == pytest.approx(activity.corr(mrna), abs=0.006)
    assert f"neighbourhood_{tf}" in page.get_figure_names()


def test_a_gene_shows_its_regulators_and_their_evidence(page, inferred):
    page.open(inferred)
    tf = page.get_selected_name()
    link = page.find_element("#selection tbody a")
    gene = link.text
    page.click(link)
    page.wait_for_selection(gene)

    edges = Run(inferred).edges.query("target == @gene").set_index("source")
    assert list(page.read_table(f"Regulators of {gene}")["TF"]) == list(edges.index)
    displayed = page.read_table(f"Evidence for the regulators of {gene}").set_index("TF")
    displayed = displayed.astype(float)
    evidence = Run(inferred).read_table("evidence").set_index(["source", "target"]).loc[tf, gene]
    assert displayed.loc[tf, "Other targets"] == pytest.approx(evidence["regulon"], abs=0.006)
    terms = displayed.drop(columns=["Sum (log-odds)", "Probability"])
    assert "Baseline" in terms
    np.testing.assert_allclose(terms.sum(axis=1), displayed["Sum (log-odds)"], atol=0.04)
    np.testing.assert_allclose(
        expit(displayed["Sum (log-odds)"]), edges.loc[displayed.index, "probability"], atol=0.002
    )

    page.driver.back()
    page.wait_for_selection(tf)


def test_a_slope_that_opposes_the_prior_is_marked(page, fit, simulated, tmp_path):
    gold = Run(simulated).read_table("gold")
    prior = gold.assign(weight=np.sign(gold["weight"]))
    tf = prior["source"].mode()[0]
    flipped = gold[gold["source"] == tf]["weight"].abs().idxmax()
    prior.loc[flipped, "weight"] *= -1
    write_table(prior, tmp_path / "prior.tsv")
    (tmp_path / "expression.tsv").symlink_to(simulated / "expression.tsv")
    run = fit("activity", data=tmp_path)
    gene = prior.loc[flipped, "target"]

    table = page.open(run, fragment=f"#name={tf}").download_table(f"Targets of {tf}")
    signs = table.set_index("Gene")[["Fitted slope", "Prior's sign"]]
    is_marked = signs["Prior's sign"].str.endswith("(disagrees)")
    assert is_marked[gene]
    assert is_marked.mean() < 0.2
    assert ((signs["Fitted slope"] != signs["Prior's sign"]) == is_marked).all()
    page.search_name(gene)
    assert signs.loc[gene, "Prior's sign"] in page.get_texts("#selection mark")


def test_keyboard_searches_and_sorts(page, inferred):
    tfs = Run(inferred).read_table("regulators")["tf"]
    page.open(inferred)
    ActionChains(page.driver).send_keys("/", tfs[0][:2], Keys.DOWN, Keys.ENTER).perform()
    assert page.get_selected_name() == tfs[1]

    for _ in range(10):
        ActionChains(page.driver).send_keys(Keys.TAB).perform()
        if page.driver.switch_to.active_element.text == "Weight":
            break
    ActionChains(page.driver).send_keys(Keys.ENTER).perform()
    edges = Run(inferred).read_table("edges")
    strongest = edges[edges["source"] == tfs[1]].nlargest(3, "weight")["target"]
    assert list(page.read_table(f"Targets of {tfs[1]}")["Gene"][:3]) == list(strongest)


def test_search_reports_an_unknown_name(page, inferred):
    initial_name = page.open(inferred).get_selected_name()
    page.search_name("no such gene")
    assert page.find_element("#matches").text == "No such name in this run"
    assert page.get_selected_name() == initial_name


def test_heatmap_clusters_match_scipy(page, inferred):
    activities = Run(inferred).read_matrix("activities")
    page.open(inferred)
    order = page.get_texts("[data-name=activities] a text")
    assert sorted(order) == sorted(activities.index)
    _, nodes = hierarchy.to_tree(hierarchy.linkage(activities, "average", "correlation"), rd=True)
    for node in nodes:
        row_indices = [order.index(activities.index[leaf]) for leaf in node.pre_order()]
        assert max(row_indices) - min(row_indices) + 1 == len(row_indices)


def test_heatmap_tooltip_shows_the_group_mean(page, inferred):
    activities = Run(inferred).read_matrix("activities").T
    scores = (activities - activities.mean()) / activities.std()
    means = scores.groupby(Run(inferred).read_matrix("samples")["group"]).mean()
    page.open(inferred).select_option("Samples", "group means")
    tooltip = page.get_tooltip("[data-name=activities] svg > g")
    tf, value, group = re.split(r": |\n", tooltip)
    assert float(value) == pytest.approx(means.loc[group, tf], abs=0.006)


def test_every_figure_saves_as_a_standalone_svg(page, inferred):
    page.open(inferred)
    assert {"activities", "probabilities", "prior_support"} < set(page.get_figure_names())
    for name in page.get_figure_names():
        root = page.save_figure(name)
        assert root.tag == f"{SVG}svg"
        assert get_svg_texts(root) == page.get_texts(f"[data-name={name}] svg text")
        assert not any({"class", "href", "style"} & set(node.attrib) for node in root.iter())


def test_names_are_escaped(page, fit, simulated, tmp_path):
    prior, gold = Run(simulated).read_table("prior"), Run(simulated).read_table("gold")
    tf = gold["source"].value_counts().index[0]
    true_edges = prior.merge(gold, on=["source", "target"])
    gene = true_edges.loc[true_edges["source"] == tf, "target"].iloc[0]
    markup_names = {gene: MARKUP, tf: "<img/src=x>&%+#'", prior["source"].iloc[-1]: "__proto__"}
    prior.replace(markup_names).to_csv(tmp_path / "prior.tsv", sep="\t", index=False)
    expression = Run(simulated).read_matrix("expression").rename(index=markup_names)
    expression.to_csv(tmp_path / "expression.tsv", sep="\t")
    samples = Run(simulated).read_table("samples").rename(columns={"group": "<!--<script>"})
    samples.replace("group1", MARKUP).to_csv(tmp_path / "samples.tsv", sep="\t", index=False)

    page.open(fit("infer", "--groups", tmp_path / "samples.tsv", data=tmp_path))
    assert {MARKUP, markup_names[tf], "<!--<script>:"} < set(
        get_svg_texts(page.save_figure("activities"))
    )
    page.search_name("</script")
    assert page.get_selected_name() == MARKUP
    assert markup_names[tf] in list(page.read_table(f"Regulators of {MARKUP}")["TF"])
    page.search_name("<img")
    assert page.get_selected_name() == markup_names[tf]
    assert page.run_script("return [document.images.length, document.scripts.length]") == [0, 2]
    assert "x" not in page.get_texts("b")


def test_dropped_genes_are_counted_and_searchable(page, fit, simulated, tmp_path):
    expression = Run(simulated).read_matrix("expression")
    expression.loc["flat"] = 5
    expression.to_csv(tmp_path / "expression.tsv", sep="\t")
    (tmp_path / "prior.tsv").write_text((simulated / "prior.tsv").read_text())
    run = fit("activity", data=tmp_path)
    page.open(run)
    assert "Left out: 1 gene" in page.get_texts("summary")
    page.search_name("flat")
    (reason,) = Run(run).read_table("dropped")["reason"]
    assert reason in page.find_element("#selection .callout").text.lower()


def test_narrow_viewport_has_no_horizontal_overflow(page, inferred):
    page.open(inferred, width=340)
    assert page.run_script("return document.documentElement.scrollWidth") <= 340
    count_shrunk_script = """return [...document.querySelectorAll('figure svg')]
                  .filter(svg => svg.clientWidth < svg.viewBox.baseVal.width - 1).length"""
    assert page.run_script(count_shrunk_script) == 0


def test_equal_runs_give_equal_bytes(fit, inferred, simulated, tmp_path):
    for name in ("expression.tsv", "prior.tsv", "samples.tsv"):
        (tmp_path / name).write_bytes((simulated / name).read_bytes())
    repeated_run = fit("infer", "--groups", tmp_path / "samples.tsv", "--threads", 1, data=tmp_path)
    assert (repeated_run / "report.html").read_bytes() == (inferred / "report.html").read_bytes()
