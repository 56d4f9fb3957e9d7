"""Navigation, table export and narrow screens."""

import io

import numpy as np
import pytest

from tests.support.runs import Run, read_record, read_table, write_table


@pytest.fixture
def tf(inferred):
    """The TF with the most targets."""
    return Run(inferred).edges["source"].mode()[0]


def test_target_table_exports_all_its_edges_and_no_removed_one(page, inferred, tf):
    page.open(inferred, fragment=f"#name={tf}").sort_table(f"Targets of {tf}", "Weight")
    edges = Run(inferred).edges.query("source == @tf").sort_values("weight", ascending=False)
    assert len(page.read_table(f"Targets of {tf}")) < len(edges)

    downloaded = page.download_table(f"Targets of {tf}")
    assert list(downloaded["Gene"]) == list(edges["target"])
    np.testing.assert_allclose(downloaded["Weight"], edges["weight"], rtol=1e-5)
    assert read_table(io.StringIO(page.copy_text(f"Targets of {tf}"))).equals(downloaded)


def test_removed_edges_have_their_own_table(page, inferred):
    removed = Run(inferred).read_table("removed")
    tf = removed["source"].mode()[0]
    page.open(inferred, fragment=f"#name={tf}").click("#selection summary")
    downloaded = page.download_table(f"Prior targets of {tf} that were removed")
    assert sorted(downloaded["Gene"]) == sorted(removed.query("source == @tf")["target"])


def test_tables_use_the_ascii_minus_sign(page, inferred):
    negative_edge = Run(inferred).edges.nsmallest(1, "weight").iloc[0]
    page.open(inferred, fragment=f"#name={negative_edge.target}")
    table = page.read_table(f"Regulators of {negative_edge.target}").set_index("TF")
    assert float(table.loc[negative_edge.source, "Weight"]) < 0
    assert "\N{MINUS SIGN}" not in "".join(page.get_texts("td"))


def test_exported_names_are_not_formulas(page, fit, simulated, tmp_path):
    prior = Run(simulated).read_table("prior")
    write_table(prior.replace(prior["source"][0], "=1+1"), tmp_path / "prior.tsv")
    (tmp_path / "expression.tsv").symlink_to(simulated / "expression.tsv")
    page.open(fit("activity", data=tmp_path))
    assert "'=1+1" in list(page.download_table("All TFs")["TF"])


def test_methods_paragraph_is_copied_as_recorded(page, inferred):
    assert page.open(inferred).copy_text("Methods") == read_record(inferred)["methods"]["text"]


def test_back_restores_selection_sort_and_scroll(page, inferred, tf):
    page.open(inferred).search_name(tf)
    page.sort_table(f"Targets of {tf}", "Gene")
    sorted_table = page.read_table(f"Targets of {tf}")
    page.click("nav a[href='#explore']")
    link = page.find_element("#selection tbody a")
    gene = link.text
    page.run_script("arguments[0].scrollIntoView({block: 'center'})", link)
    scroll_offset = page.run_script("return scrollY")
    link.click()
    assert page.get_selected_name() == gene

    page.go_back()
    assert page.get_selected_name() == tf
    assert page.read_table(f"Targets of {tf}").equals(sorted_table)
    assert page.run_script("return scrollY") == scroll_offset
    page.driver.forward()
    page.wait_for_selection(gene)


def test_name_fragment_ignores_case(page, inferred):
    initial_name = page.open(inferred).get_selected_name()
    tf = next(name for name in Run(inferred).activities.index if name != initial_name)
    assert page.open(inferred, fragment=f"#name={tf.lower()}").get_selected_name() == tf
    page.run_script("location.hash = '#name=nope'")
    assert "no TF or gene named nope" in page.find_element("#selection").text


def test_evidence_fits_a_phone(page, inferred):
    gene = Run(inferred).edges["target"][0]
    page.open(inferred, width=360, fragment=f"#name={gene}")
    bounds = page.run_script(
        """return [...document.querySelector('table[aria-label^=Evidence]').rows[1].cells]
             .map(cell => cell.getBoundingClientRect()).map(box => [box.right, box.bottom])"""
    )
    assert len(bounds) > 7
    assert (np.max(bounds, axis=0) <= [360, 900]).all()


def test_backticks_render_as_code(page, fit):
    assert "regwire infer" in page.open(fit("activity")).get_texts("#overview code")
    assert "`" not in page.find_element("#overview").text
