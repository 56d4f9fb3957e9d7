"""regwire.pl and the summary that notebooks show."""

from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import regwire
from scipy.cluster import hierarchy
from scipy.stats import entropy

from tests.report.prior_inputs import write_prior_inputs


@pytest.fixture(autouse=True)
def render_figures():
    """Every figure must also survive being rendered."""
    plt.switch_backend("agg")
    yield
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()
    plt.close("all")


@pytest.fixture(scope="module")
def inferred(data):
    return regwire.infer(data.expression, data.prior, groups=data.samples)


def get_label_texts(labels):
    return [label.get_text() for label in labels]


def test_heatmap_holds_labelled_z_scores(inferred):
    scores = (inferred.activities - inferred.activities.mean()) / inferred.activities.std()
    ax = regwire.pl.activities(inferred, 5)
    tfs, samples = get_label_texts(ax.get_yticklabels()), get_label_texts(ax.get_xticklabels())
    regulators = inferred.regulators.set_index("tf")
    regulon_sizes = np.maximum(regulators["prior_targets"], regulators.eval("kept + added"))
    deviations = inferred.activities[regulon_sizes.index[regulon_sizes >= 5]].std()
    assert set(tfs) == set(deviations.nlargest(5).index)
    np.testing.assert_allclose(ax.images[0].get_array(), scores.loc[samples, tfs].T, atol=1e-5)

    ax = regwire.pl.activities(inferred, tfs[:2], groupby="group")
    means = scores.groupby(inferred.samples.set_index("sample")["group"]).mean()
    expected = means.loc[get_label_texts(ax.get_xticklabels()), tfs[:2]].T
    np.testing.assert_allclose(ax.images[0].get_array(), expected, atol=1e-5)


def test_activity_is_drawn_against_mrna_on_supplied_axes(inferred):
    tf = inferred.activities.columns[0]
    _, ax = plt.subplots()
    assert regwire.pl.activity(inferred, tf, ax=ax) is ax
    expected = np.column_stack([inferred.tf_expression[tf], inferred.activities[tf]])
    np.testing.assert_allclose(ax.collections[0].get_offsets(), expected)
    grouped = regwire.pl.activity(inferred, tf, groupby="group")
    assert set(get_label_texts(grouped.get_legend().texts)) == set(inferred.samples["group"])


def test_network_figures_show_the_tables(inferred):
    sizes = inferred.edges["source"].value_counts()
    ax = regwire.pl.regulons(inferred, 3)
    ends = [bar.get_x() + bar.get_width() for bar in ax.containers[1]]
    assert ends == list(sizes[:3])

    top_edges = inferred.edges[inferred.edges["source"] == sizes.index[0]].head(4)
    ax = regwire.pl.targets(inferred, sizes.index[0], 4)
    assert get_label_texts(ax.get_yticklabels()) == list(top_edges["target"])
    bars = sorted(ax.patches, key=lambda bar: bar.get_y())
    np.testing.assert_allclose([bar.get_width() for bar in bars], top_edges["weight"])

    assert regwire.pl.probabilities(inferred).lines[0].get_xdata()[0] == inferred.probability_cutoff
    points = regwire.pl.prior_support(inferred).collections[0].get_offsets()
    np.testing.assert_allclose(points[:, 1], inferred.regulators["prior_support"])


def test_comparisons_and_curves(data, inferred):
    compared = regwire.compare(inferred, data.expression, groups=data.samples)
    first = compared.tf_differences["contrast"].iloc[0]
    rows = compared.tf_differences.query("contrast == @first").nsmallest(3, "p_value")
    ax = regwire.pl.differences(compared, first, 3)
    assert set(get_label_texts(ax.get_yticklabels())) == set(rows["tf"])

    scored = regwire.evaluate(edges=inferred.edges, gold=data.gold, prior=data.prior)
    np.testing.assert_allclose(
        regwire.pl.curve(scored).lines[0].get_ydata(), scored.curve["precision"]
    )
    assert regwire.pl.curve(scored, roc=True).get_xlabel() == "False-positive rate"

    boost = regwire.priorboost(data.expression, data.prior, trees=5)
    baseline = boost.tables["misfit"]["baseline"]
    np.testing.assert_allclose(regwire.pl.misfit(boost).lines[1].get_ydata(), baseline)


def test_errors_name_the_missing_item(fitted, inferred):
    with pytest.raises(regwire.UsageError, match="no TF named 'nope'; some are"):
        regwire.pl.activity(inferred, "nope")
    with pytest.raises(regwire.UsageError, match="no column of samples named 'sex'"):
        regwire.pl.activities(inferred, groupby="sex")
    with pytest.raises(regwire.UsageError, match="activity has no prior_support"):
        regwire.pl.prior_support(fitted)


def test_names_are_escaped_in_figures_and_notebooks(data):
    markup_names = {
        tf: f"<b>$\\nope{index}$" for index, tf in enumerate(data.prior["source"].unique())
    }
    result = regwire.infer(
        data.expression.rename(columns=markup_names), data.prior.replace(markup_names)
    )
    assert len(regwire.pl.regulons(result, 5).get_yticklabels()) == 5
    html = result._repr_html_()
    assert "<b>" not in html
    assert "&lt;b&gt;" in html
    assert f"{len(result.removed):,} removed" in html


def test_heatmap_clusters_match_scipy(inferred):
    ax = regwire.pl.activities(inferred, 20)
    cells = np.asarray(ax.images[0].get_array())
    for profiles in (cells, cells.T):
        _, nodes = hierarchy.to_tree(hierarchy.linkage(profiles, "average", "correlation"), rd=True)
        for node in nodes:
            leaves = node.pre_order()
            assert max(leaves) - min(leaves) + 1 == len(leaves)


@pytest.mark.parametrize("tfs", [0, -1, []])
def test_heatmap_rejects_an_empty_selection(inferred, tfs):
    with pytest.raises(regwire.UsageError, match="`tfs`"):
        regwire.pl.activities(inferred, tfs)


def test_network_draws_each_edge_between_its_nodes(inferred):
    tfs = list(inferred.edges["source"].value_counts().index[:3])
    edges = inferred.edges.query("source in @tfs and source != target")
    nodes = {*tfs, *edges.groupby("source").head(4)["target"]}
    ax = regwire.pl.network(inferred, tfs, 4)
    assert set(get_label_texts(ax.texts)) == nodes
    assert len(ax.patches) == edges["target"].isin(nodes).sum()


def test_volcano_shows_the_tests_of_one_contrast(data, inferred):
    compared = regwire.compare(inferred, data.expression, groups=data.samples)
    contrast = compared.tf_differences["contrast"].max()
    rows = compared.tf_differences.query("contrast == @contrast").dropna(subset="p_value")
    ax = regwire.pl.volcano(compared, contrast)
    expected = np.column_stack([rows["effect"], -np.log10(rows["p_value"])])
    np.testing.assert_allclose(ax.collections[0].get_offsets(), expected, rtol=1e-5)
    labels = get_label_texts(ax.texts)
    assert labels[0] == rows["tf"].iloc[0]
    assert set(labels) <= set(rows.query("adjusted_p_value <= 0.05")["tf"])


def test_marker_figures_show_the_best_of_each_group(data, inferred):
    compared = regwire.compare(inferred, data.expression, groups=data.samples, reference="rest")
    markers = compared.markers
    ax = regwire.pl.dotplot(compared, 2, color="target_score")
    tfs, groups = get_label_texts(ax.get_xticklabels()), get_label_texts(ax.get_yticklabels())
    assert tfs == list(markers.query("rank <= 2")["tf"].unique())
    dots = ax.collections[0]
    cells = [(groups[int(y)], tfs[int(x)]) for x, y in dots.get_offsets()]
    assert len(cells) == len(tfs) * len(groups)
    expected = markers.set_index(["group", "tf"]).loc[cells]
    np.testing.assert_allclose(dots.get_array(), expected["target_score"])
    assert dots.get_sizes()[expected["adjusted_p_value"].argmin()] == dots.get_sizes().max()

    best = markers[markers["group"] == groups[-1]].head(5)
    ax = regwire.pl.ranks(compared, groups[-1], 5)
    assert get_label_texts(ax.texts) == list(best["tf"])
    np.testing.assert_allclose(ax.collections[0].get_offsets(), best[["rank", "score"]])
    with pytest.raises(regwire.UsageError, match="infer has no tests"):
        regwire.pl.dotplot(inferred)


def test_trend_curves_are_those_of_the_stratum(data, inferred):
    samples = data.samples.assign(hours=np.arange(len(data.samples)) % 10)
    compared = regwire.compare(inferred, data.expression, groups=samples, trend="hours", by="group")
    stratum = compared.tf_trends["stratum"].iloc[-1]
    tfs = compared.tf_trends.query("stratum == @stratum")["tf"]
    ax = regwire.pl.trends(compared, 3, stratum=stratum)
    assert get_label_texts(ax.get_legend().texts) == list(tfs[:3])

    tf = tfs.iloc[1]
    ax = regwire.pl.trends(compared, tf, stratum=stratum)
    curve = compared.trend_curves.query("stratum == @stratum and tf == @tf")
    np.testing.assert_allclose(ax.lines[0].get_xydata(), curve[["value", "activity"]])
    assert len(ax.collections[0].get_offsets()) == (samples["group"] == stratum).sum()


def test_predicted_changes_are_the_largest(data, inferred):
    tf = inferred.edges["source"].mode()[0]
    predicted = regwire.perturb(inferred, expression=data.expression, knockout=[tf])
    changes = predicted.predicted_changes.loc[tf]
    ax = regwire.pl.predicted_changes(predicted, count=5)
    genes = get_label_texts(ax.get_yticklabels())
    assert set(genes) == set(changes.abs().nlargest(5).index)
    np.testing.assert_allclose([bar.get_width() for bar in ax.patches], changes[genes])


def test_shift_arrows_follow_the_embedding():
    """Cells move by 2 along an axis that the embedding draws, three times as long, downwards."""
    random = np.random.default_rng(0)
    cells = pd.Index([f"cell{index}" for index in range(1000)], name="sample")
    projections = random.uniform(size=len(cells))
    table = pd.DataFrame(
        {
            "perturbation": "A",
            "position": projections,
            "shift": 2.0,
            "shuffled_position": random.uniform(size=len(cells)),
            "shuffled_shift": 2.0,
        },
        index=cells,
    )
    embedding = pd.DataFrame({"x": random.uniform(0, 3, len(cells)), "y": -3 * projections}, cells)
    result = SimpleNamespace(cell_shifts=table.reset_index())
    _, control, predicted = regwire.pl.shifts(result, embedding[::-1]).collections
    np.testing.assert_allclose(predicted.V, -6)
    assert abs(np.mean(predicted.U)) < 0.5
    assert np.hypot(control.U, control.V).mean() < 0.5
    assert control.scale == predicted.scale


def test_logo_heights_are_information_content(tmp_path):
    result = regwire.prior(**write_prior_inputs(tmp_path), targets_per_tf=5)
    frequencies = result.motifs[list("ACGT")].to_numpy()
    expected = frequencies * (2 - entropy(frequencies, base=2, axis=1))[:, None]
    heights = np.zeros_like(expected)
    for letter in regwire.pl.motif(result, "TF1").patches:
        box = letter.get_path().get_extents()
        heights[round(box.intervalx.mean()) - 1, "ACGT".index(letter.get_label())] = box.height
    np.testing.assert_allclose(heights, expected, atol=1e-4)
