import anndata
import decoupler
import numpy as np
import pytest
import regwire
from pandas.testing import assert_frame_equal

KEY = "score_regwire"


@pytest.fixture
def prior(counts):
    return counts[0].prior


def round_trip_h5ad(adata, directory):
    adata.write_h5ad(directory / "cells.h5ad")
    return anndata.read_h5ad(directory / "cells.h5ad")


@pytest.mark.parametrize("name", ["infer", "activity"])
def test_activities_are_stored_in_obsm_for_decoupler(adata, prior, tmp_path, name):
    original = adata.X.copy()
    result = getattr(regwire, name)(adata, prior)
    assert (original != adata.X).nnz == 0
    reloaded = round_trip_h5ad(adata, tmp_path)
    np.testing.assert_array_equal(decoupler.pp.get_obsm(reloaded, KEY).X, result.activities)
    assert list(reloaded.obsm[KEY].columns) == list(result.activities.columns)
    assert list(reloaded.uns[KEY]["edges"]["target"]) == list(result.edges["target"])
    assert reloaded.uns[KEY]["params"]["expression"] == "AnnData.X"


def test_object_backed_object_and_file_agree(adata, prior, tmp_path):
    adata.var["gene_symbols"] = adata.var_names
    adata.var_names = [f"ENSG{index:011}" for index in range(adata.n_vars)]
    adata.var["feature_types"] = ["Gene Expression"] * (adata.n_vars - 5) + ["Antibody Capture"] * 5
    adata.write_h5ad(tmp_path / "cells.h5ad")
    from_file = regwire.infer(tmp_path / "cells.h5ad", prior)
    for source in [adata, anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")]:
        result = regwire.infer(source, prior)
        assert_frame_equal(result.edges, from_file.edges, check_exact=True)
        assert_frame_equal(result.activities, from_file.activities, check_exact=True)


def test_layer_and_raw_select_the_matrix(adata, prior):
    expected = regwire.activity(adata.copy(), prior).activities
    adata.layers["counts"] = adata.X.tocsc().astype(np.int64)
    adata.raw = adata.copy()
    adata.X = adata.X[::-1]
    assert_frame_equal(regwire.activity(adata, prior, layer="counts").activities, expected)
    subset = adata[:, :20].copy()
    assert_frame_equal(regwire.activity(subset, prior, use_raw=True).activities, expected)
    with pytest.raises(regwire.UsageError, match="mutually exclusive"):
        regwire.activity(adata, prior, layer="counts", use_raw=True)
    with pytest.raises(regwire.InputError, match="its layers: counts"):
        regwire.activity(adata, prior, layer="spliced")


def test_copy_does_not_modify_the_input(adata, prior):
    annotated = regwire.activity(adata, prior, key_added="tf", copy=True)
    assert not adata.obsm and not adata.uns
    assert list(annotated.obsm) == list(annotated.uns) == ["tf"]


def test_an_excluded_cell_gets_nan_and_other_rows_stay_aligned(adata, prior):
    adata.X.data[adata.X.indptr[3] : adata.X.indptr[4]] = 0
    result = regwire.activity(adata, prior)
    assert adata.obsm[KEY].iloc[3].isna().all()
    np.testing.assert_array_equal(adata.obsm[KEY].dropna(), result.activities)


@pytest.mark.filterwarnings("ignore:Observation names are not unique")
def test_duplicate_barcodes_get_separate_activities(adata, prior):
    expected = regwire.activity(adata, prior, copy=True).obsm[KEY]
    adata.obs_names = [*adata.obs_names[:600]] * 2
    regwire.activity(adata, prior)
    np.testing.assert_array_equal(adata.obsm[KEY], expected)


def test_activities_of_separate_groups_are_not_merged_in_obsm(adata, prior, tmp_path):
    regwire.infer(adata, prior)
    with pytest.warns(regwire.RegwireWarning, match="not in .obsm"):
        result = regwire.infer(adata, prior, by="group")
    reloaded = round_trip_h5ad(adata, tmp_path)
    assert KEY not in reloaded.obsm
    assert list(reloaded.uns[KEY]["activities"]) == list(result.groups) == ["group1", "group2"]
    for label, run in result.groups.items():
        np.testing.assert_array_equal(reloaded.uns[KEY]["activities"][label], run.activities)
        assert (reloaded.uns[KEY]["edges"]["group"] == label).sum() == len(run.edges)


def test_a_view_of_a_backed_object_returns_its_result(adata, prior, tmp_path):
    expected = regwire.activity(adata[:600].copy(), prior).activities
    adata.write_h5ad(tmp_path / "cells.h5ad")
    view = anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")[:600]
    with pytest.warns(regwire.RegwireWarning, match="cannot be annotated"):
        assert_frame_equal(regwire.activity(view, prior).activities, expected)
    np.testing.assert_array_equal(regwire.activity(view, prior, copy=True).obsm[KEY], expected)


def test_obsm_shares_memory_with_the_result(adata, prior):
    result = regwire.activity(adata, prior)
    assert np.shares_memory(adata.obsm[KEY].to_numpy(), result.activities.to_numpy())


def test_compare_reads_the_layer_of_the_run(adata, prior, tmp_path):
    adata.layers["counts"], adata.X = adata.X, adata.X[::-1]
    run = regwire.activity(adata, prior, layer="counts", output=tmp_path)
    expected = regwire.compare(run, adata, groups="group", layer="counts").tf_differences
    for source in [run, tmp_path]:
        assert_frame_equal(regwire.compare(source, adata, groups="group").tf_differences, expected)


def test_name_column_selects_a_column_of_var(adata, prior):
    expected = regwire.activity(adata, prior).activities
    adata.var["shifted"], adata.var["label"] = np.roll(adata.var_names, 1), adata.var_names
    adata.var_names = adata.var.pop("shifted").to_list()
    assert_frame_equal(regwire.activity(adata, prior, name_column="label").activities, expected)


def test_pseudobulk_activities_are_stored_in_uns_not_obsm(adata, prior, tmp_path):
    regwire.activity(adata, prior)
    result = regwire.activity(adata, prior, pseudobulk="donor")
    reloaded = round_trip_h5ad(adata, tmp_path)
    assert KEY not in reloaded.obsm
    assert sorted(reloaded.uns[KEY]["activities"].index) == sorted(set(adata.obs["donor"]))

    sums = adata.to_df().groupby(adata.obs["donor"], observed=True).sum()
    expected = regwire.activity(sums, prior).activities.loc[result.activities.index]
    np.testing.assert_allclose(result.activities, expected, atol=1e-3)


def test_donors_are_the_replicates_when_donor_is_set(adata, prior):
    run = regwire.activity(adata, prior)
    by_donor = regwire.compare(run, adata, groups="group", donor="donor").tf_differences
    means = run.activities.groupby([adata.obs["group"], adata.obs["donor"]], observed=True).mean()
    expected = means.loc["group2"].mean() - means.loc["group1"].mean()
    np.testing.assert_allclose(by_donor["effect"], expected[by_donor["tf"]], rtol=1e-3, atol=1e-4)


def test_slashes_and_missing_annotations_can_be_written_to_h5ad(adata, prior, tmp_path):
    adata.obs["flag"] = adata.obs["group"] == "group1"
    adata.obs["partial"] = adata.obs["group"].where(adata.obs["flag"])
    regwire.activity(adata, prior.assign(source=prior["source"] + "/JUN"))
    assert round_trip_h5ad(adata, tmp_path).obsm[KEY].shape == (adata.n_obs, 20)
