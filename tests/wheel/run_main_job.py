"""Runs the main job with an installed wheel. scripts/wheel calls it outside the checkout."""

import subprocess
import sys
from pathlib import Path

import regwire


def check_files_and_command_line():
    assert Path(regwire.__file__).is_relative_to(sys.prefix)
    program = Path(sys.prefix, "bin/regwire")
    subprocess.run([program, "simulate", "--quiet", "-o", "demo"], check=True)
    inputs = ["-e", "demo/expression.tsv", "-p", "demo/prior.tsv"]
    subprocess.run([program, "infer", "--quiet", *inputs, "-o", "run"], check=True)
    result = regwire.infer("demo/expression.tsv", "demo/prior.tsv")
    assert result.edges.equals(regwire.load("run").edges)
    scores = regwire.evaluate(result, "demo/gold.tsv", prior="demo/prior.tsv")
    assert scores.aupr > scores.prior_aupr


def check_scverse_interoperability():
    import decoupler
    import scanpy

    data = regwire.simulate()
    adata = scanpy.AnnData(data.expression)
    result = regwire.infer(adata, data.prior)
    assert (result.activities.to_numpy() == decoupler.pp.get_obsm(adata, "score_regwire").X).all()
    # The wheel's HDF5 library and h5py's are now loaded in the same process.
    adata.write_h5ad("cells.h5ad")
    assert regwire.infer("cells.h5ad", data.prior).edges.equals(result.edges)


if __name__ == "__main__":
    check_files_and_command_line()
    if "--scverse" in sys.argv:
        check_scverse_interoperability()
