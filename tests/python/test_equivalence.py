"""The same data give the same activities in every format, interface and unit."""

import gzip
import tempfile
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
import regwire
import scipy.io
import scipy.sparse
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

pytestmark = pytest.mark.filterwarnings("ignore::regwire.RegwireWarning")

GENE_COUNT, TF_COUNT = 300, 6
# Units differ in their pseudocount and depth normalisation, so they cannot agree exactly.
MIN_UNIT_CORRELATION = 0.97


def simulate_counts(seed, sample_count, mean_count):
    """Returns Poisson counts, as genes x samples, and the signed network behind them."""
    rng = np.random.default_rng(seed)
    genes = pd.Index([f"Gene{index}" for index in range(GENE_COUNT)], name="gene")
    regulators, signs = np.arange(GENE_COUNT) % TF_COUNT, rng.choice([-1, 1], GENE_COUNT)
    log_means = 0.5 * signs[:, None] * rng.normal(size=(TF_COUNT, sample_count))[regulators]
    log_means += rng.normal(size=(GENE_COUNT, 1)) + 0.2 * rng.normal(size=sample_count)
    samples = [f"s{index}" for index in range(sample_count)]
    counts = pd.DataFrame(rng.poisson(mean_count * np.exp(log_means)), genes, samples)
    sources = [f"TF{index}" for index in regulators]
    return counts, pd.DataFrame({"source": sources, "target": genes, "weight": signs})


def to_anndata(frame, convert_matrix):
    obs, var = pd.DataFrame(index=frame.columns), pd.DataFrame(index=frame.index)
    return anndata.AnnData(convert_matrix(frame.T.to_numpy()), obs=obs, var=var)


def write_gct(frame, path):
    table = frame.rename_axis("Name").copy()
    table.insert(0, "Description", "na")
    path.write_text(f"#1.2\n{len(frame)}\t{frame.shape[1]}\n" + table.to_csv(sep="\t"))


def write_r_table(frame, path):
    header = " ".join(f'"{name}"' for name in frame.columns)
    path.write_bytes(gzip.compress(f"{header}\n{frame.to_csv(sep=' ', header=False)}".encode()))


def write_loom(frame, path):
    with h5py.File(path, "w") as file:
        file["matrix"] = frame.to_numpy()
        file["row_attrs/Gene"] = frame.index.to_numpy("S")
        file["col_attrs/CellID"] = frame.columns.to_numpy("S")


def write_10x_h5(frame, path):
    matrix = scipy.sparse.csc_array(frame.to_numpy())
    with h5py.File(path, "w") as file:
        for name in ["data", "indices", "indptr", "shape"]:
            file[f"matrix/{name}"] = getattr(matrix, name)
        file["matrix/barcodes"] = frame.columns.to_numpy("S")
        file["matrix/features/id"] = file["matrix/features/name"] = frame.index.to_numpy("S")


def write_10x_directory(frame, path):
    path.mkdir()
    scipy.io.mmwrite(path / "matrix.mtx", scipy.sparse.coo_array(frame.to_numpy()))
    (path / "features.tsv").write_text("".join(f"{gene}\t{gene}\n" for gene in frame.index))
    (path / "barcodes.tsv").write_text("\n".join(frame.columns) + "\n")


NATIVE_WRITERS = {
    "plain.tsv": lambda frame, path: frame.to_csv(path, sep="\t"),
    "transposed.csv": lambda frame, path: frame.T.to_csv(path),
    "european.csv": lambda frame, path: frame.to_csv(path, sep=";", decimal=","),
    "r.txt.gz": write_r_table,
    "table.gct": write_gct,
    "dense.h5ad": lambda frame, path: to_anndata(frame, np.array).write_h5ad(path),
    "csr.h5ad": lambda frame, path: to_anndata(frame, scipy.sparse.csr_array).write_h5ad(path),
    "csc.h5ad": lambda frame, path: to_anndata(frame, scipy.sparse.csc_array).write_h5ad(path),
    "cells.loom": write_loom,
    "10x.h5": write_10x_h5,
    "10x": write_10x_directory,
}
PYTHON_WRITERS = {
    "table.xlsx": lambda frame, path: frame.to_excel(path),
    "table.parquet": lambda frame, path: frame.to_parquet(path),
}
OBJECT_CONVERTERS = {
    "DataFrame": lambda frame: frame,
    "transposed DataFrame": lambda frame: frame.T,
    "DataFrame with text": lambda frame: frame.reset_index().assign(biotype="protein_coding"),
    "sparse DataFrame": lambda frame: frame.astype(pd.SparseDtype(float, 0)),
    "dense AnnData": lambda frame: to_anndata(frame, np.array),
    "CSR AnnData": lambda frame: to_anndata(frame, scipy.sparse.csr_matrix),
    "CSC AnnData": lambda frame: to_anndata(frame, scipy.sparse.csc_array),
}
UNIT_CONVERTERS = {
    "counts": lambda counts: counts,
    "CPM": lambda counts: 1e6 * counts / counts.sum(),
    "per cent": lambda counts: 100 * counts / counts.sum(),
    "log2 CPM": lambda counts: np.log2(1e6 * (counts + 0.5) / counts.sum()),
    "log1p of CP10K": lambda counts: np.log1p(1e4 * counts / counts.sum()),
}

property_settings = settings(
    max_examples=4,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.too_slow],
)
seeds = st.integers(0, 2**32)
bulk_datasets = st.builds(simulate_counts, seeds, st.integers(12, 30), st.integers(200, 2000))
cell_datasets = st.builds(simulate_counts, seeds, st.integers(120, 160), st.floats(0.2, 0.4))


@pytest.mark.parametrize("datasets", [bulk_datasets, cell_datasets], ids=["bulk", "cells"])
@property_settings
@given(data=st.data(), unit=st.sampled_from(list(UNIT_CONVERTERS)))
def test_formats_and_interfaces_give_equal_activities(cli, datasets, data, unit):
    counts, prior = data.draw(datasets)
    frame = UNIT_CONVERTERS[unit](counts).astype(np.float32).astype(float)
    expected = regwire.activity(frame, prior).activities
    results = {
        name: regwire.activity(convert(frame), prior) for name, convert in OBJECT_CONVERTERS.items()
    }
    labels = {"var_names": frame.index, "obs_names": frame.columns}
    results["array"] = regwire.activity(frame.T.to_numpy(), prior, **labels)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        prior.to_csv(directory / "prior.csv", index=False)
        for file_name, write_file in (NATIVE_WRITERS | PYTHON_WRITERS).items():
            write_file(frame, directory / file_name)
            results[file_name] = regwire.activity(directory / file_name, prior)
        file_name = data.draw(st.sampled_from(list(NATIVE_WRITERS)))
        cli("activity", "-e", file_name, "-p", "prior.csv", "-o", "run", cwd=directory)
        results[f"{file_name} on the command line"] = regwire.load(directory / "run")
    for name, result in results.items():
        assert_frame_equal(result.activities, expected, check_exact=True, obj=name)


@property_settings
@given(dataset=bulk_datasets)
def test_units_give_equivalent_activities(dataset):
    counts, prior = dataset
    expected = regwire.activity(counts, prior).activities
    for unit, convert in UNIT_CONVERTERS.items():
        activities = regwire.activity(convert(counts), prior).activities
        assert activities.corrwith(expected).min() > MIN_UNIT_CORRELATION, unit
