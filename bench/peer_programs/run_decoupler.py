"""decoupler's activities with its defaults: run_decoupler.py METHOD INPUT_DIRECTORY OUTPUT_FILE.

It prints the CPU seconds of a second call, which finds the code loaded and compiled.
"""

import sys
import time
from pathlib import Path

import decoupler
import pandas as pd

method, inputs, output = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
expression = pd.read_csv(inputs / "expression.tsv", sep="\t", index_col=0, keep_default_na=False)
prior = pd.read_csv(inputs / "prior.tsv", sep="\t", keep_default_na=False)
scores, _ = getattr(decoupler.mt, method)(expression.T, prior)
scores.T.to_csv(output, sep="\t", index_label="tf")

start = time.process_time()
getattr(decoupler.mt, method)(expression.T, prior)
print(time.process_time() - start)
