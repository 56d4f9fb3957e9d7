"""The reports of `compare`, and the choice of the TFs that differ between groups."""

import numpy as np
import pandas as pd
import pytest

from tests.support.runs import Run, read_record, write_table


@pytest.fixture(scope="module")
def compared(compare):
    return compare()


def test_differences_are_listed_and_marked(page, compared):
    differences = Run(compared).read_table("tf_differences").dropna(subset="p_value")
    contrast = differences["contrast"].max()
    expected = differences[differences["contrast"] == contrast].sort_values("p_value")
    page.open(compared).select_option("Contrast", contrast)
    displayed = page.read_table("TF differences").head(len(expected))
    assert list(displayed["TF"]) == list(expected["tf"])
    np.testing.assert_allclose(displayed["Effect"].astype(float), expected["effect"], 0.01, 0.001)

    significant_tfs = list(expected.query("adjusted_p_value <= 0.05")["tf"])
    assert 0 < len(significant_tfs) < len(expected)
    marked = page.get_texts("table[aria-label='TF differences'] .significant td:first-child")
    assert marked == significant_tfs
    caption = page.find_element("[data-name^=volcano] figcaption").text
    assert caption.startswith(f"{len(significant_tfs)} of {len(expected)} TFs")


def test_volcano_labels_are_links(page, compared):
    label = page.open(compared).find_element("[data-name^=volcano] a text")
    tf = label.text
    page.search_name(next(name for name in Run(compared).activities.index if name != tf))
    page.click(label)
    assert page.get_selected_name() == tf


def test_overview_leads_with_the_significant_tfs(page, compared):
    differences = Run(compared).read_table("tf_differences")
    displayed = page.open(compared).get_texts("#overview .callout:first-child a")
    assert set(displayed) == set(differences.query("adjusted_p_value <= 0.05")["tf"])
    assert displayed == read_record(compared)["conclusions"]["tfs"]["tfs"]


def test_markers_have_a_dot_plot_and_a_rank_plot(page, compare):
    run = compare("--reference", "rest")
    markers = Run(run).read_table("markers")
    group = markers["group"].max()
    expected = markers[markers["group"] == group]
    page.open(run).select_option("Group", group)
    assert page.get_texts("[data-name^=ranks] a text") == list(expected["tf"])
    np.testing.assert_allclose(
        page.download_table("Markers")["Marker score"], expected["score"], rtol=1e-5
    )

    assert page.get_texts("[data-name=dot_plot] a text") == list(
        markers.query("rank <= 10")["tf"].unique()
    )
    page.select_option("Colour", "Targets (z)")
    tf, group, value, _ = page.get_tooltip(
        "[data-name=dot_plot] svg > circle:last-of-type"
    ).splitlines()
    target_score = markers.set_index(["group", "tf"]).loc[(group, tf), "target_score"]
    assert float(value.split(": ")[1]) == pytest.approx(target_score, rel=0.01, abs=0.001)


def test_each_stratum_has_its_own_contrasts(page, compare, simulated, tmp_path):
    samples = Run(simulated).read_table("samples")
    samples["site"] = np.where(samples.groupby("group").cumcount() % 2, "north", "south")
    run = compare("--by", "site", samples=write_table(samples, tmp_path / "samples.tsv"))
    tests = Run(run).read_table("tf_differences").query("stratum == 'south'")
    contrast = tests["contrast"].max()
    page.open(run).select_option("Contrast", f"{contrast} in south")
    expected = tests[tests["contrast"] == contrast].set_index("tf")["effect"]
    displayed = page.download_table("TF differences").set_index("TF")["Effect"]
    np.testing.assert_allclose(displayed, expected[displayed.index], rtol=1e-5)
    assert len(displayed) == len(expected)
    assert "dot_plot" in page.get_figure_names()
    assert 'within each level of "site"' in page.find_element("#methods-text").text


def test_trends_are_drawn_as_curves(page, compare, inferred, simulated, tmp_path):
    """Time is the rank of one TF's activity, so that this TF rises."""
    activities = Run(inferred).activities
    tf = Run(inferred).edges["source"].mode()[0]
    samples = activities.loc[tf].rank().rename_axis("sample").reset_index(name="hours")
    run = compare("--trend", "hours", samples=write_table(samples, tmp_path / "samples.tsv"))
    trends = Run(run).read_table("tf_trends")
    assert list(page.open(run).read_table("Trends")["Direction"]) == list(trends["direction"])

    page.search_name(tf)
    points, curve = page.save_figure(f"trend_{tf}").iter("{http://www.w3.org/2000/svg}path")
    assert points.get("d").count("M") == len(samples)
    vertices = np.array([vertex.split() for vertex in curve.get("d")[1:].split("L")], float)
    expected = Run(run).read_table("trend_curves").query("tf == @tf")
    # The y axis of SVG points down.
    assert np.corrcoef(vertices[:, 1], expected["activity"])[0, 1] == pytest.approx(-1, abs=1e-4)
    assert vertices[-1, 1] < vertices[0, 1]


def test_heatmap_selects_group_differences_and_not_hubs(page, cli, tmp_path):
    """20 small regulons differ between the groups; 30 large ones vary more, but at random."""
    random = np.random.default_rng(0)
    regulon_sizes = {f"small{index}": 10 for index in range(20)}
    regulon_sizes |= {f"hub{index}": 40 for index in range(30)}
    groups = np.repeat([0, 1], 20)
    sources = np.repeat(list(regulon_sizes), list(regulon_sizes.values()))
    activities = {
        tf: random.choice([-2, 2]) * groups if size == 10 else random.normal(0, 4, len(groups))
        for tf, size in regulon_sizes.items()
    }
    values = np.array([activities[tf] for tf in sources]) + random.normal(15, 1, (len(sources), 40))
    expression = pd.DataFrame(values).add_prefix("g", axis=0).add_prefix("s", axis=1)
    prior = pd.DataFrame({"source": sources, "target": expression.index})
    samples = pd.DataFrame({"sample": expression.columns, "group": np.take(["a", "b"], groups)})
    inputs = {
        "-e": write_table(expression, tmp_path / "expression.tsv", index=True),
        "-p": write_table(prior, tmp_path / "prior.tsv"),
        "--groups": write_table(samples, tmp_path / "samples.tsv"),
    }
    cli("activity", *np.ravel(list(inputs.items())), "--transform", "none", "-o", tmp_path / "run")

    page.open(tmp_path / "run").select_option("Show", "20 TFs")
    tfs = page.get_texts("[data-name=activities] a text")
    assert len(tfs) == 20
    assert all(tf.startswith("small") for tf in tfs + page.get_texts("#overview .names a"))
