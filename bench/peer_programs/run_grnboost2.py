"""arboreto's GRNBoost2 with its defaults: run_grnboost2.py INPUT_DIRECTORY OUTPUT_FILE.

It fits the genes of `targets.txt`, or all, one by one in this process. That spares it the cost of
the local Dask cluster that `arboreto.algo.grnboost2` would put around the same calls.
"""

import sys
import time
from pathlib import Path

import pandas as pd
from arboreto.core import SGBM_KWARGS, infer_partial_network

inputs, output = map(Path, sys.argv[1:])
expression = pd.read_csv(inputs / "expression.tsv", sep="\t", index_col=0, keep_default_na=False)
tfs = [tf for tf in (inputs / "tfs.txt").read_text().split() if tf in expression.index]
targets_path = inputs / "targets.txt"
targets = targets_path.read_text().split() if targets_path.exists() else expression.index
predictors = expression.loc[tfs].T.to_numpy()

start = time.process_time()
edge_tables = [
    infer_partial_network(
        "GBM", SGBM_KWARGS, predictors, tfs, gene, expression.loc[gene].to_numpy()
    )
    for gene in targets
]
print(time.process_time() - start)
edges = pd.concat(edge_tables).sort_values("importance", ascending=False)
edges.to_csv(output, sep="\t", index=False, header=["source", "target", "score"])
