"""Every container gives the result of the same values as text, and an invalid one an error."""

import gzip
import json
import os
import random
import resource
import shutil
import subprocess
import sys

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

GENES = ["nan", "007", "Sox2", "ß-gal"] + [f"G{index}" for index in range(36)]
IDS = [f"ENSG{index:011}" for index in range(len(GENES))]
CELLS = [f"AAAC{index}-1" for index in range(150)]
COUNTS = np.random.default_rng(0).poisson(0.6, (len(CELLS), len(GENES)))


def limit_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))


@pytest.fixture(scope="module")
def prior(tmp_path_factory):
    path = tmp_path_factory.mktemp("prior") / "prior.tsv"
    edges = {"source": [f"TF{index % 4}" for index in range(len(GENES))], "target": GENES}
    pd.DataFrame(edges).to_csv(path, sep="\t", index=False)
    return path


@pytest.fixture(scope="module")
def expected(cli, prior):
    text = prior.with_name("counts.tsv")
    pd.DataFrame(COUNTS.T, GENES, CELLS).to_csv(text, sep="\t")
    cli("activity", "-e", text, "-p", prior, "-o", prior.with_name("run"))
    return (prior.with_name("run") / "activities.tsv").read_text()


@pytest.fixture
def run_activity(cli, prior, tmp_path):
    def run(path, *options):
        cli("activity", "-e", path, "-p", prior, "-o", tmp_path / "run", "--overwrite", *options)
        return (tmp_path / "run" / "activities.tsv").read_text()

    return run


@pytest.fixture
def get_error_message(cli, prior, tmp_path):
    def run(path, *options):
        arguments = ["activity", "-e", path, "-p", prior, "-o", tmp_path / "run", "--threads", 1]
        message = cli(*arguments, *options, code=1, preexec_fn=limit_memory).stderr
        assert path.name in message
        assert "HDF5-DIAG" not in message
        return message

    return run


def make_anndata(values=None, **options):
    values = sparse.csr_matrix(COUNTS, dtype=np.float32) if values is None else values
    return anndata.AnnData(values, pd.DataFrame(index=CELLS), pd.DataFrame(index=GENES), **options)


@pytest.fixture
def h5ad(tmp_path):
    make_anndata().write_h5ad(tmp_path / "cells.h5ad")
    return tmp_path / "cells.h5ad"


def replace_dataset(path, name, **dataset):
    with h5py.File(path, "r+") as file:
        del file[name]
        file.create_dataset(name, **dataset)


def to_fixed_strings(names):
    return np.array([name.encode() for name in names])


def add_antibody_feature():
    values = np.insert(COUNTS, 3, 900, axis=1)
    types = ["Gene Expression"] * 3 + ["Antibody Capture"] + ["Gene Expression"] * (len(GENES) - 3)
    return values, [*IDS[:3], "CD3", *IDS[3:]], [*GENES[:3], "CD3", *GENES[3:]], types


def write_tenx_directory(directory, prefix="", suffix="", matrix=None):
    values, *features = add_antibody_feature()
    directory.mkdir(exist_ok=True)
    with (gzip.open if suffix else open)(directory / f"{prefix}matrix.mtx{suffix}", "wb") as file:
        io.mmwrite(file, sparse.csc_matrix(values.T) if matrix is None else matrix)
    plain = {"sep": "\t", "header": False, "index": False}
    pd.DataFrame(features).T.to_csv(directory / f"{prefix}features.tsv{suffix}", **plain)
    pd.Series(CELLS).to_csv(directory / f"{prefix}barcodes.tsv{suffix}", **plain)
    return directory


@pytest.mark.parametrize("compression", [None, "gzip", "lzf"])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
def test_h5ad_layouts(run_activity, expected, tmp_path, layout, compression):
    make_anndata(layout(COUNTS)).write_h5ad(tmp_path / "cells.h5ad", compression=compression)
    assert run_activity(tmp_path / "cells.h5ad") == expected


def test_wide_unsorted_indices_and_stored_zeros(run_activity, expected, h5ad):
    columns = np.tile(np.arange(len(GENES), dtype=np.int64)[::-1], len(CELLS))
    replace_dataset(h5ad, "X/indices", data=columns)
    replace_dataset(h5ad, "X/data", data=COUNTS[:, ::-1].ravel().astype(">u2"))
    replace_dataset(h5ad, "X/indptr", data=np.arange(len(CELLS) + 1, dtype=np.uint64) * len(GENES))
    assert run_activity(h5ad) == expected


def test_layer_and_raw(run_activity, get_error_message, expected, tmp_path):
    path = tmp_path / "cells.h5ad"
    data = make_anndata(np.log1p(COUNTS[::-1]), layers={"counts": sparse.csc_matrix(COUNTS)})
    data.write_h5ad(path)
    assert "layers are: counts" in get_error_message(path, "--layer", "count")
    assert "no raw" in get_error_message(path, "--use-raw")
    assert run_activity(path, "--layer", "counts") == expected
    data.raw = make_anndata()
    data[:, :7].copy().write_h5ad(path)
    assert run_activity(path, "--use-raw") == expected


def test_missing_x_names_the_layers(get_error_message, tmp_path):
    data = make_anndata(layers={"spliced": COUNTS})
    data.X = None
    data.write_h5ad(tmp_path / "cells.h5ad")
    assert "spliced" in get_error_message(tmp_path / "cells.h5ad")


@pytest.mark.parametrize("encoding", ["fixed", "categorical", "nullable"])
def test_index_encodings(run_activity, expected, h5ad, encoding):
    with h5py.File(h5ad, "r+") as file:
        del file["var/_index"]
        file["var"].attrs["_index"] = "symbol"
        if encoding == "fixed":
            file["var/symbol"] = to_fixed_strings(GENES)
        elif encoding == "categorical":
            file["var/symbol/categories"] = GENES[::-1]
            file["var/symbol/codes"] = np.arange(len(GENES), dtype=np.int8)[::-1]
        else:
            file["var/symbol/values"] = GENES
            file["var/symbol/mask"] = np.zeros(len(GENES), bool)
    assert run_activity(h5ad) == expected


def test_symbols_beside_an_index_of_ids(run_activity, expected, tmp_path):
    data = make_anndata()
    data.var = pd.DataFrame({"feature_name": pd.Categorical(GENES)}, IDS)
    data.write_h5ad(tmp_path / "cells.h5ad")
    assert run_activity(tmp_path / "cells.h5ad") == expected


def read_annotations(directory):
    return pd.read_csv(
        directory / "run" / "samples.tsv", sep="\t", dtype=str, keep_default_na=False
    )


def test_obs_become_annotations(run_activity, tmp_path):
    data = make_anndata()
    data.obs["type"] = pd.Categorical(["T", None, "B"] * 50)
    data.obs["day"] = pd.Categorical([7, 14, 7] * 50)
    data.obs["doublet"] = [False, True, False] * 50
    data.obs["age"] = pd.array([None, 30, 41] * 50, "Int64")
    data.obs["mito"] = np.float32([0.1, 0.25, 3] * 50)
    data.write_h5ad(tmp_path / "cells.h5ad")
    run_activity(tmp_path / "cells.h5ad")
    assert read_annotations(tmp_path).iloc[:2].to_numpy().tolist() == [
        [CELLS[0], "T", "7", "False", "", "0.1"],
        [CELLS[1], "", "14", "True", "30", "0.25"],
    ]


@pytest.mark.parametrize("version", ["0.6", "0.7"])
def test_old_anndata(run_activity, expected, h5ad, tmp_path, version):
    codes = np.int8([1, 0] * 75)
    with h5py.File(h5ad, "r+") as file:
        if version == "0.7":
            file["obs/type"] = codes
            file["obs/__categories/type"] = ["B", "T"]
            file["obs"].attrs["column-order"] = ["type"]
        else:
            del file["obs"], file["var"], file["X"].attrs["encoding-type"], file["X"].attrs["shape"]
            file["obs"] = np.rec.fromarrays([to_fixed_strings(CELLS), codes], names="index,type")
            file["var"] = np.rec.fromarrays([to_fixed_strings(GENES)], names="index")
            file["uns/type_categories"] = to_fixed_strings("BT")
            file["X"].attrs.update(h5sparse_format="csr", h5sparse_shape=COUNTS.shape)
    assert run_activity(h5ad) == expected
    assert read_annotations(tmp_path)["type"][:2].tolist() == ["T", "B"]


@pytest.mark.parametrize("names", [("Gene", "CellID"), ("var_names", "obs_names")])
def test_loom(run_activity, expected, tmp_path, names):
    with h5py.File(tmp_path / "cells.loom", "w") as file:
        file.create_dataset("matrix", data=COUNTS.T, chunks=(16, 16), compression="gzip")
        file["layers/spliced"] = COUNTS.T[::-1]
        file[f"row_attrs/{names[0]}"] = GENES
        file[f"col_attrs/{names[1]}"] = to_fixed_strings(CELLS)
        file["col_attrs/umap"] = np.zeros((len(CELLS), 2))
    assert run_activity(tmp_path / "cells.loom") == expected
    assert run_activity(tmp_path / "cells.loom", "--layer", "spliced") != expected


@pytest.mark.parametrize("version", [2, 3])
def test_tenx_h5(run_activity, expected, tmp_path, version):
    values, ids, symbols, types = (
        add_antibody_feature() if version == 3 else (COUNTS, IDS, GENES, [])
    )
    matrix = sparse.csc_matrix(values.T)
    members = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    members |= {"shape": matrix.shape, "barcodes": to_fixed_strings(CELLS)}
    if version == 3:
        members |= {
            "features/id": to_fixed_strings(ids),
            "features/name": to_fixed_strings(symbols),
        }
        members |= {"features/feature_type": to_fixed_strings(types)}
    else:
        members |= {"genes": to_fixed_strings(ids), "gene_names": to_fixed_strings(symbols)}
    with h5py.File(tmp_path / "cells.h5", "w") as file:
        for name, data in members.items():
            file[f"{'matrix' if version == 3 else 'GRCh38'}/{name}"] = data
    assert run_activity(tmp_path / "cells.h5") == expected


@pytest.mark.parametrize(("prefix", "suffix"), [("", ""), ("", ".gz"), ("GSM1_", ".gz")])
def test_tenx_directory(run_activity, expected, tmp_path, prefix, suffix):
    assert run_activity(write_tenx_directory(tmp_path / "10x", prefix, suffix)) == expected


def test_matrix_market_by_gene_transposed_or_from_windows(run_activity, expected, tmp_path):
    values = add_antibody_feature()[0]
    for matrix in (sparse.csr_matrix(values.T), sparse.csr_matrix(values, dtype=float)):
        directory = write_tenx_directory(tmp_path / "10x", matrix=matrix)
        for path in directory.iterdir():
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n").rstrip())
        assert run_activity(directory) == expected


def test_directory_of_several_matrices(run_activity, get_error_message, expected, tmp_path):
    directory = write_tenx_directory(write_tenx_directory(tmp_path / "10x", "a_"), "b_")
    assert "a_matrix.mtx, b_matrix.mtx" in get_error_message(directory)
    assert run_activity(directory / "b_matrix.mtx") == expected


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("41 150 1999999999\n1 1 1\n", "cannot hold"),
        ("41 150 99999999999\n1 1 1\n", "limit"),
        ("2000000000 150 1\n1 1 1\n", "41 features and 150 barcodes"),
        ("41 150 3\n1 1 1\n", "truncated"),
        ("41 150 1\n1 1 1\n2 1 1\n", "more than"),
        ("41 150 1\n0 1 1\n", "line 3"),
        ("41 150 1\n1 151 1\n", "line 3"),
        ("41 150 1\n1 1 1,5\n", "line 3"),
    ],
)
def test_invalid_matrix_market(get_error_message, tmp_path, body, cause):
    directory = write_tenx_directory(tmp_path / "10x")
    (directory / "matrix.mtx").write_text(
        "%%MatrixMarket matrix coordinate integer general\n" + body
    )
    assert cause in get_error_message(directory)


@pytest.mark.parametrize("removed_byte_count", [3, 2000])
def test_truncated_gzip(get_error_message, tmp_path, removed_byte_count):
    matrix = write_tenx_directory(tmp_path / "10x", suffix=".gz") / "matrix.mtx.gz"
    matrix.write_bytes(matrix.read_bytes()[:-removed_byte_count])
    assert "truncated" in get_error_message(matrix)


@pytest.mark.parametrize(
    ("name", "dataset", "cause"),
    [
        ("X/data", {"shape": (10**9,), "dtype": "f4", "chunks": True}, "holds only"),
        ("X/data", {"shape": (10**9,), "dtype": "f4", "compression": "gzip"}, "holds only"),
        ("X", {"shape": (10**6, 10**6), "dtype": "f4", "chunks": True}, "holds only"),
        ("X", {"data": np.ones((3, 3))}, "150 cells are named"),
        ("obs/_index", {"shape": (10**7,), "dtype": "S900", "chunks": True}, "holds only"),
        ("X/indptr", {"data": np.arange(151)[::-1]}, "do not agree"),
        ("X/indices", {"data": np.full((COUNTS > 0).sum(), 2**40)}, "outside 0 to 39"),
        ("X/indices", {"data": np.full((COUNTS > 0).sum(), -1)}, "outside 0 to 39"),
        ("X/data", {"shape": (9,), "dtype": "f4", "external": "values.bin"}, "another file"),
        (
            "X/data",
            {"shape": (9,), "dtype": "f4", "compression": 32123, "allow_unknown_filter": True},
            'compression="gzip"',
        ),
    ],
)
def test_inconsistent_h5ad(get_error_message, h5ad, name, dataset, cause):
    replace_dataset(h5ad, name, **dataset)
    assert cause in get_error_message(h5ad)


def test_anndata_with_numbered_members(run_activity, expected, tmp_path):
    data = make_anndata(COUNTS[::-1], layers={"raw/counts": sparse.csr_matrix(COUNTS)})
    data.obs["a/b"] = ["x", "y", "z"] * 50
    data.write_h5ad(tmp_path / "cells.h5ad", compat="0.14")
    assert run_activity(tmp_path / "cells.h5ad", "--layer", "raw/counts") == expected
    assert read_annotations(tmp_path)["a/b"][:2].tolist() == ["x", "y"]


def test_raw_with_symbols_in_a_column(run_activity, expected, tmp_path):
    raw = make_anndata()
    raw.var = pd.DataFrame({"features": GENES}, [str(index) for index in range(len(GENES))])
    data = make_anndata(COUNTS[::-1])
    data.raw = raw
    data.write_h5ad(tmp_path / "cells.h5ad")
    assert run_activity(tmp_path / "cells.h5ad", "--use-raw") == expected


def test_newest_hdf5_format_is_read_or_named(binary, prior, expected, tmp_path):
    with h5py.File(tmp_path / "cells.h5ad", "w", libver="latest") as file:
        anndata.io.write_elem(file, "/", make_anndata(), dataset_kwargs={"compression": "gzip"})
    inputs = ["-e", tmp_path / "cells.h5ad", "-p", prior, "-o", tmp_path / "run"]
    process = subprocess.run([binary, "activity", *inputs], capture_output=True, text=True)
    if process.returncode == 0:
        assert (tmp_path / "run" / "activities.tsv").read_text() == expected
    else:
        assert "newer HDF5 format version" in process.stderr


def test_hdf5_that_is_open_for_writing(get_error_message, h5ad):
    with h5py.File(h5ad, "r+", locking=True):
        assert "open for writing" in get_error_message(h5ad)


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs LD_PRELOAD")
def test_file_system_without_locks(cli, prior, expected, h5ad, tmp_path):
    source = "#include <errno.h>\nint flock(int file, int mode) { errno = ENOLCK; return -1; }\n"
    library = tmp_path / "no_locks.so"
    compiler = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(compiler, input=source, text=True, check=True)
    environment = os.environ | {"LD_PRELOAD": str(library)}
    cli("activity", "-e", h5ad, "-p", prior, "-o", tmp_path / "run", env=environment)
    assert (tmp_path / "run" / "activities.tsv").read_text() == expected


def test_truncated_gzipped_and_foreign_hdf5(get_error_message, h5ad):
    content = h5ad.read_bytes()
    h5ad.write_bytes(content[: len(content) // 2])
    assert "truncated" in get_error_message(h5ad)
    h5ad.write_bytes(gzip.compress(content))
    assert "gunzip" in get_error_message(h5ad)
    with h5py.File(h5ad, "w") as file:
        file["weights"] = [1]
    assert "not h5ad, loom or 10x" in get_error_message(h5ad)


def test_corrupt_lzf_chunks_never_crash(binary, prior, tmp_path):
    clean, path = tmp_path / "clean.h5ad", tmp_path / "cells.h5ad"
    make_anndata().write_h5ad(clean, compression="lzf")
    with h5py.File(clean) as file:
        chunk = file["X/data"].id.get_chunk_info(0)
    generator = random.Random(1)
    codes = set()
    for _ in range(25):
        shutil.copy(clean, path)
        with path.open("r+b") as file:
            file.seek(chunk.byte_offset + generator.randrange(chunk.size - 4), os.SEEK_SET)
            file.write(generator.randbytes(4))
        command = [
            binary,
            "activity",
            "-e",
            path,
            "-p",
            prior,
            "-o",
            tmp_path / "run",
            "--overwrite",
        ]
        codes.add(subprocess.run(command, capture_output=True).returncode)
    assert codes - {0} == {1}


def read_with_other_library(path):
    """Cells x genes, read by an independent library."""
    if path.suffix == ".loom":
        with h5py.File(path) as file:
            names = [file[name].asstr()[:] for name in ("col_attrs/CellID", "row_attrs/Gene")]
            return pd.DataFrame(file["matrix"][:].T, *names)
    if path.suffix == ".h5ad":
        return anndata.read_h5ad(path).to_df()
    barcodes, features = (
        pd.read_csv(path / f"{name}.tsv.gz", sep="\t", header=None)
        for name in ("barcodes", "features")
    )
    return pd.DataFrame(
        io.mmread(path / "matrix.mtx.gz", spmatrix=False).toarray().T, barcodes[0], features[1]
    )


@pytest.mark.parametrize("name", ["10x_v3", "expr_mat_small.loom", "t-cells.h5ad"])
def test_real_files(cli, real_data, tmp_path, name):
    path = real_data / "formats" / name
    values = read_with_other_library(path)
    values.T.to_csv(tmp_path / "values.tsv", sep="\t", index_label="gene")
    edges = pd.DataFrame({"source": "TF", "target": values.columns.unique()})
    edges[::2].to_csv(tmp_path / "prior.csv", index=False)
    for source, directory in ((path, "read"), (tmp_path / "values.tsv", "text")):
        inputs = ["-e", source, "-p", tmp_path / "prior.csv", "--min-targets", 1]
        cli("activity", *inputs, "-o", tmp_path / directory)
    read, text = (tmp_path / directory / "activities.tsv" for directory in ("read", "text"))
    assert read.read_text() == text.read_text()
    sizes = json.loads((tmp_path / "read" / "run.json").read_text())["inputs"]["expression"]
    assert (sizes["samples"], sizes["genes"]) == values.shape
