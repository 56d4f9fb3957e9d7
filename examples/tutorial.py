# %% [markdown]
# # From an AnnData object to a network, a UMAP and a comparison
#
# Run it as `python examples/tutorial.py`, or open it as a notebook with Jupytext or VS Code.
# It needs scanpy and decoupler, and writes into the directory `tutorial`.

# %%
from pathlib import Path

import decoupler as dc
import matplotlib.pyplot as plt
import pandas as pd
import regwire
import scanpy as sc

output_directory = Path("tutorial")

# %% [markdown]
# ## The data
#
# The input is simulated counts: two groups of cells, from four donors each. The prior is a
# table of `source`, `target` and `weight`, as `dc.op.collectri()` gives. It has false edges.

# %%
simulated = regwire.simulate(
    genes=600, samples=1600, counts=True, groups=2, output=output_directory / "data", overwrite=True
)
adata = sc.io.read_mtx(output_directory / "data" / "matrix.mtx").T.copy()
adata.var_names = pd.read_table(output_directory / "data" / "features.tsv", header=None)[
    0
].to_list()
adata.obs = simulated.samples.set_index("sample")
adata.obs["donor"] = [f"{group}_{cell % 4}" for cell, group in enumerate(adata.obs["group"])]
prior = simulated.prior

# The standard scanpy steps, with the counts kept in a layer.
adata.layers["counts"] = adata.X.copy()
sc.pp.normalize_total(adata)
sc.pp.log1p(adata)
sc.pp.pca(adata, n_comps=20)
sc.pp.neighbors(adata)
sc.tl.umap(adata)

# %% [markdown]
# ## The network
#
# `infer` keeps the prior's edges that these cells support, and adds new ones.

# %%
network = regwire.infer(adata, prior, layer="counts")
print(network.summary)
print(network.edges.head())

# Here the truth is known, so the network can be scored against the prior that it started from.
scores = regwire.evaluate(network, simulated.gold, prior=prior)
print(f"AUPR {scores.aupr:.2f}, from {scores.prior_aupr:.2f} for the prior")

# %% [markdown]
# ## Which TFs differ between the groups?
#
# With `donor`, the eight donors are the replicates, not the 1,600 cells.

# %%
comparison = regwire.compare(network, adata, layer="counts", column="group", donor="donor")
differences = comparison.tf_differences.sort_values("p_value")
print(differences.head())

# %% [markdown]
# ## Activities on the UMAP
#
# `infer` has put each cell's TF activities in `.obsm`, where decoupler and scanpy find them.

# %%
activities = dc.pp.get_obsm(adata, "score_regwire")
sc.pl.umap(
    activities, color=["group", *differences["tf"][:2]], cmap="RdBu_r", vcenter=0, show=False
)
plt.savefig(output_directory / "umap.png", bbox_inches="tight")

# %% [markdown]
# ## Saving the results
#
# The run directory has `report.html`, and `regwire.load` reads it back.

# %%
network.save(output_directory / "network", overwrite=True)
adata.write_h5ad(output_directory / "cells.h5ad")
