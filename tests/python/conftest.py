import anndata
import numpy as np
import pandas as pd
import pytest
import regwire
import scipy.io


@pytest.fixture(scope="session")
def data():
    return regwire.simulate(genes=200, samples=60, tfs=20)


@pytest.fixture(scope="session")
def files(data, tmp_path_factory):
    directory = tmp_path_factory.mktemp("simulated")
    data.save(directory)
    return directory


@pytest.fixture(scope="session")
def fitted(data):
    return regwire.activity(data.expression, data.prior)


@pytest.fixture(scope="session")
def counts(tmp_path_factory):
    directory = tmp_path_factory.mktemp("counts")
    result = regwire.simulate(
        genes=200, samples=1200, tfs=20, counts=True, groups=2, output=directory
    )
    return result, directory


@pytest.fixture
def adata(counts):
    """Sparse counts of two groups of cells, with four donors in each."""
    result, directory = counts
    obs = result.samples.set_index("sample").rename_axis(None).astype("category")
    obs["donor"] = obs["group"].astype(str) + [f"_{index % 4}" for index in range(len(obs))]
    genes = pd.read_csv(directory / "features.tsv", sep="\t", header=None)[0].to_numpy()
    values = scipy.io.mmread(directory / "matrix.mtx", spmatrix=False).T.tocsr().astype(np.float32)
    return anndata.AnnData(values, obs=obs, var=pd.DataFrame(index=genes))
