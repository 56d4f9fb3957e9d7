"""rustscenic's GRNBoost2 with its defaults: run_rustscenic_grn.py SEED INPUT_DIRECTORY OUTPUT_FILE.

It fits every gene on one thread, and prints the CPU seconds of the fit.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from rustscenic import grn  # type: ignore[import-not-found, unused-ignore]

os.environ["RAYON_NUM_THREADS"] = "1"
seed = int(sys.argv[1])
inputs, output = map(Path, sys.argv[2:])
expression = pd.read_csv(inputs / "expression.tsv", sep="\t", index_col=0, keep_default_na=False)
tfs = (inputs / "tfs.txt").read_text().split()
values = np.ascontiguousarray(expression.T, dtype=np.float32)

start_time = time.process_time()
edges = grn.infer((values, list(expression.index)), tfs, seed=seed, verbose=False)
print(time.process_time() - start_time)
edges = edges.sort_values("importance", ascending=False)
edges.to_csv(output, sep="\t", index=False, header=["source", "target", "score"])
