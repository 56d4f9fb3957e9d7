"""GENIE3 on scikit-learn's forests: run_sklearn.py TREES SEED INPUT_DIRECTORY OUTPUT_FILE.

It fits the genes of `targets.txt`, and prints the CPU seconds that the forests took.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

trees, seed = map(int, sys.argv[1:3])
inputs, output = map(Path, sys.argv[3:])
expression = pd.read_csv(inputs / "expression.tsv", sep="\t", index_col=0, keep_default_na=False)
tfs = (inputs / "tfs.txt").read_text().split()
random = np.random.RandomState(seed)

start = time.process_time()
edge_tables = []
for gene in (inputs / "targets.txt").read_text().split():
    others = [tf for tf in tfs if tf != gene]
    forest = RandomForestRegressor(
        trees, max_features=round(len(others) ** 0.5), random_state=random
    )
    target = expression.loc[gene].to_numpy()
    forest.fit(expression.loc[others].T.to_numpy(np.float32), target / target.std())
    importances = [
        tree.tree_.compute_feature_importances(normalize=False) for tree in forest.estimators_
    ]
    edge_tables.append(
        pd.DataFrame({"source": others, "target": gene, "score": np.mean(importances, axis=0)})
    )
print(time.process_time() - start)
pd.concat(edge_tables).sort_values("score", ascending=False).to_csv(output, sep="\t", index=False)
