"""PANDA with its defaults and no protein interactions: run_panda.py INPUT_DIRECTORY OUTPUT_FILE."""

import sys
from pathlib import Path

import pandas as pd
from netZooPy.panda.panda import Panda

inputs, output = map(Path, sys.argv[1:])
expression = pd.read_csv(inputs / "expression.tsv", sep="\t", index_col=0, keep_default_na=False)
prior = pd.read_csv(inputs / "prior.tsv", sep="\t", keep_default_na=False)
motifs = pd.DataFrame({0: prior.source, 1: prior.target, 2: 1.0})
scores = Panda(expression, motifs, None).panda_network.stack().sort_values(ascending=False)
scores.rename_axis(["source", "target"]).rename("score").to_csv(output, sep="\t")
