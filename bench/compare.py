"""Calibration, power, real-data results and scaling of `compare`.

Usage: python bench/compare.py [SECTION...]
"""

import sys
import tempfile
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
from harness import format_markdown_table, get_data_directory, run_regwire
from null_designs import NULL_DESIGNS, apply_null_design
from planted_activities import simulate_activities
from scipy import stats

LINEAGE_TFS = {
    "monocyte": ["SPI1", "CEBPB", "CEBPD"],
    "B": ["PAX5", "EBF1", "SPIB"],
    "NK": ["TBX21", "EOMES"],
    "T": ["TCF7", "LEF1"],
}


def read_table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t")


class Workspace:
    """One run of `activity` at a time, and comparisons of it."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.run = directory / "run"
        self.expression: object = None

    def fit_activities(self, inputs: list[object], *options: object) -> None:
        """`inputs` are the options -e and -p with their values."""
        self.expression = inputs[1]
        run_regwire("activity", *inputs, "-o", self.run, *options)

    def fit_data_set(self, name: str, prior: str = "prior.tsv") -> pd.DataFrame:
        """Fits a public data set, and returns its table of samples."""
        source = get_data_directory() / name
        self.fit_activities(["-e", source / "expression.tsv.gz", "-p", source / prior])
        return read_table(source / "samples.tsv")

    def write_samples(self, samples: pd.DataFrame) -> Path:
        samples.to_csv(self.directory / "samples.tsv", sep="\t", index=False)
        return self.directory / "samples.tsv"

    def run_compare(self, samples: pd.DataFrame, *options: object) -> float:
        """Returns the CPU time."""
        inputs = ["-e", self.expression, "--groups", self.write_samples(samples)]
        return run_regwire("compare", self.run, *inputs, *options).cpu_seconds

    def read_result(self, name: str = "tf_differences") -> pd.DataFrame:
        return read_table(self.run / "compare" / f"{name}.tsv")


def make_groups(samples: pd.Index, group_count: int = 2) -> pd.DataFrame:
    groups = [f"g{index % group_count}" for index in range(len(samples))]
    return pd.DataFrame({"sample": samples, "group": groups})


def measure_calibration(workspace: Workspace) -> str:
    """The fraction of p-values under 0.05 where the groups do not differ."""
    columns = ["p_value", "replicate_p_value"]
    rows = []

    def add_row(label: str, tables: list[list[pd.DataFrame]]) -> None:
        tfs, edges = (pd.concat(kind) for kind in zip(*tables, strict=True))
        p_values = [*(tfs[column] for column in columns), edges.p_value]
        rows.append([label, *(float((values.dropna() < 0.05).mean()) for values in p_values)])

    def compare_samples(samples: pd.DataFrame) -> list[pd.DataFrame]:
        workspace.run_compare(samples)
        return [workspace.read_result(), workspace.read_result("edge_differences")]

    for design, sample_count in NULL_DESIGNS.items():
        tables = []
        for seed in range(1000, 1010):
            data = simulate_activities(seed, sample_count=sample_count, signed=False)
            samples = apply_null_design(design, data.expression, data.prior, seed)
            batch = ["--batch", workspace.write_samples(samples)] if "batch" in samples else []
            workspace.fit_activities(data.save(workspace.directory), *batch)
            tables.append(compare_samples(samples))
        add_row(f"Simulated, {design}", tables)
    names = workspace.fit_data_set("bsubtilis", "gold.tsv")["sample"]
    rng = np.random.default_rng(1)
    for count in 6, 20, 266:
        splits = (make_groups(pd.Index(rng.permutation(names)[:count])) for _ in range(20))
        add_row(f"*B. subtilis*, {count} random samples", list(map(compare_samples, splits)))
    return format_markdown_table(["Design", "TFs", "TFs, replicates only", "Edges"], rows)


def measure_power(workspace: Workspace) -> str:
    """The fraction of five shifted TFs with p < 0.01."""
    rows = []
    for count in 6, 10, 16:
        p_values = []
        for seed in range(1000, 1020):
            data = simulate_activities(seed, "five differ", count, noise=2)
            inputs = data.save(workspace.directory)
            workspace.fit_activities(inputs, "--method", "ulm")
            ulm = read_table(workspace.run / "activities.tsv").to_numpy()[:5, 1:].astype(float)
            workspace.fit_activities(inputs)
            workspace.run_compare(make_groups(data.expression.columns))
            tfs = workspace.read_result().set_index("tf").loc[data.activities.index[:5]]
            t_test = stats.ttest_ind(ulm[:, ::2], ulm[:, 1::2], axis=1)
            p_values.append([tfs.p_value, t_test.pvalue])
        rows.append([count, *(np.array(p_values) < 0.01).mean(axis=(0, 2))])
    return format_markdown_table(["Samples", "`compare`", "t-test on ULM"], rows)


def measure_perturbations(workspace: Workspace) -> str:
    """Each experiment alone, without the perturbed TF's mRNA, with real and shuffled gene names."""
    source = get_data_directory() / "human_tf_knockdown"
    expression = read_table(source / "expression.tsv.gz").set_index("gene")
    samples = read_table(source / "samples.tsv")
    perturbed = read_table(source / "perturbations.tsv").merge(samples).drop_duplicates("tf")
    path = workspace.directory / "expression.tsv"
    rows = []
    for tf, direction, experiment in perturbed[["tf", "direction", "experiment"]].to_numpy():
        selected = samples[samples.experiment == experiment]
        values = expression[selected["sample"]].drop(index=tf)
        tables = []
        for genes in values.index, np.random.default_rng(1).permutation(values.index):
            values.set_axis(genes).rename_axis("gene").to_csv(path, sep="\t")
            workspace.fit_activities(["-e", path, "-p", source / "prior.tsv"])
            workspace.run_compare(selected)
            tables.append(workspace.read_result())
        rank = tables[0].tf.tolist().index(tf)
        row = tables[0].iloc[rank]
        hit_counts = [int((table.adjusted_p_value < 0.05).sum()) for table in tables]
        label = f"{tf} {'activation' if direction > 0 else 'knock-down'}"
        rows.append([label, *hit_counts, rank + 1, f"{row.effect:+.1f}", row.adjusted_p_value])
    header = ["Experiment", "Hits", "Hits, shuffled", "Rank of the TF", "Its effect", "Adjusted p"]
    return format_markdown_table(header, rows)


def measure_cell_types(workspace: Workspace) -> str:
    """The ranks of lineage TFs among the markers, and of interferon's TFs in each cell type."""
    samples = workspace.fit_data_set("human_pbmc_ifnb_wide")
    workspace.run_compare(samples, "--column", "cell_type", "--reference", "rest")
    ranks = workspace.read_result("markers").set_index(["group", "tf"])["rank"]
    rows = [
        [f"Markers of {group}", ", ".join(f"{tf} {ranks[group, tf]}" for tf in tfs)]
        for group, tfs in LINEAGE_TFS.items()
    ]
    samples = workspace.fit_data_set("human_pbmc_ifnb")
    workspace.run_compare(samples, "--by", "cell_type", "--donor", "donor")
    for stratum, table in workspace.read_result().groupby("stratum"):
        tfs = ["STAT1", "STAT2", "IRF9"]
        text = ", ".join(f"{tf} {table.tf.tolist().index(tf) + 1}" for tf in tfs)
        rows.append([f"Interferon in {stratum}", text])
    return format_markdown_table(["Question", "Ranks"], rows)


def measure_trends(workspace: Workspace) -> str:
    """The first significant trends of a heat shock and of a differentiation."""
    names = read_table(get_data_directory() / "yeast_genome" / "gene_names.tsv")
    symbols = dict(names.iloc[:, :2].dropna().to_numpy())
    rows = []
    for name, prior, column in [
        ("yeast_gasch", "../yeast_cellcycle/prior.tsv", "minutes"),
        ("human_hep_single_cell", "prior.tsv", "pseudotime"),
    ]:
        samples = workspace.fit_data_set(name, prior)
        if "series" in samples:
            samples = samples[samples.series == "heat_shock_2"]
        workspace.run_compare(samples, "--trend", column)
        hits = workspace.read_result("tf_trends").query("adjusted_p_value < 0.05")
        trends = [
            f"{symbols.get(row.tf, row.tf)!s} {row.direction!s} ({cast(float, row.peak):g})"
            for row in hits.head(8).itertuples()
        ]
        rows.append([name, len(hits), ", ".join(trends)])
    return format_markdown_table(["Data", "Hits", "The first eight (peak)"], rows)


def measure_scaling(workspace: Workspace) -> str:
    """CPU seconds with three samples in each group."""
    rows = []
    for group_count in 25, 50, 100, 200:
        data = simulate_activities(1, sample_count=3 * group_count, gene_count=2000)
        workspace.fit_activities(data.save(workspace.directory))
        samples = make_groups(data.expression.columns, group_count)
        options: list[list[str]] = [[], ["--reference", "rest"]]
        rows.append([group_count, *(workspace.run_compare(samples, *option) for option in options)])
    return format_markdown_table(["Groups", "Against a reference", "Against the rest"], rows)


SECTIONS = {
    "calibration": measure_calibration,
    "power": measure_power,
    "perturbations": measure_perturbations,
    "cell_types": measure_cell_types,
    "trends": measure_trends,
    "scaling": measure_scaling,
}


def main() -> None:
    for name in sys.argv[1:] or SECTIONS:
        with tempfile.TemporaryDirectory() as directory:
            print(f"## {name}\n\n{SECTIONS[name](Workspace(Path(directory)))}", flush=True)


if __name__ == "__main__":
    main()
