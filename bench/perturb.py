"""The accuracy of `perturb` on perturbations that the fit never saw, and the time of a screen."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import format_markdown_table, get_data_directory, run_evaluate, run_regwire

# The fitted expression, its prior, and the measured perturbations.
CASES = [
    ("yeast_gasch", "yeast_cellcycle/prior.tsv", "yeast_tf_induction"),
    ("yeast_cellcycle", "yeast_cellcycle/prior.tsv", "yeast_tf_induction"),
    ("human_pbmc_ifnb_wide", "human_pbmc_ifnb_wide/prior.tsv", "mammal_tf_signatures"),
]
MRNA_RIDGE = 10.0
PROPAGATION_STEP_COUNT = 3


def read_table(path: Path, index_col: int | None = None) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", index_col=index_col, keep_default_na=False)


def forecast_from_mrna(expression: pd.DataFrame, prior: pd.DataFrame) -> pd.DataFrame:
    """CellOracle's approach: ridge regression on the prior TFs' mRNA, propagated three times."""
    tfs = expression.index.intersection(pd.Index(prior.source.unique()))
    centred = expression.sub(expression.mean(axis=1), axis=0)
    tf_values = centred.loc[tfs].to_numpy()
    gram, covariances = tf_values @ tf_values.T, centred.to_numpy() @ tf_values.T
    edges = prior[prior.source.isin(tfs) & prior.target.isin(expression.index)]
    direct = np.zeros(covariances.shape)
    for gene, sources in edges[edges.source != edges.target].groupby("target").source:
        row, columns = expression.index.get_loc(gene), tfs.get_indexer(pd.Index(sources))
        penalised = gram[np.ix_(columns, columns)] + MRNA_RIDGE * np.eye(len(columns))
        direct[row, columns] = np.linalg.solve(penalised, covariances[row][columns])
    changes = direct
    for _ in range(PROPAGATION_STEP_COUNT - 1):
        tf_changes = changes[expression.index.get_indexer(tfs)]
        np.fill_diagonal(tf_changes, 1)
        changes = direct @ tf_changes
    return pd.DataFrame(changes, expression.index, tfs)


def read_log_expression(path: Path) -> pd.DataFrame:
    expression = read_table(path, index_col=0)
    if expression.to_numpy().min() < 0:
        return expression
    depths = expression.sum()
    return pd.DataFrame(np.log2(1 + expression / depths * depths.median()))


def measure_accuracy(
    directory: Path, name: str, prior_name: str, measured_name: str
) -> list[list[object]]:
    data, run, forecast = get_data_directory(), directory / name, directory / f"{name}-forecast"
    expression_path, prior_path = data / name / "expression.tsv.gz", data / prior_name
    references = (
        *("--measured-changes", data / measured_name / "expression.tsv.gz"),
        *("--perturbations", data / measured_name / "perturbations.tsv"),
    )
    run_regwire("infer", "-e", expression_path, "-p", prior_path, "-o", run)
    scores = {}
    for label, options in {
        "`perturb --min-coupling 0`": ("--min-coupling", 0),
        "`perturb`": (),
    }.items():
        run_regwire("perturb", run, "--overexpress", "all", *options, "-o", forecast)
        scores[label] = run_evaluate(forecast, *references)["forecasts"]

    # The baselines are scored on the same genes and TFs, and have no confidence.
    template = read_table(forecast / "predicted_changes.tsv", index_col=0)
    descriptions = read_table(forecast / "forecasts.tsv").assign(confidence=np.nan)
    descriptions.to_csv(directory / "forecasts.tsv", sep="\t", index=False, na_rep="NA")
    prior = read_table(prior_path)
    signed_prior = prior if "weight" in prior else prior.assign(weight=1)
    baselines = {
        "The prior's edges": signed_prior.pivot_table(
            values="weight", index="target", columns="source"
        ),
        "Ridge on TF mRNA": forecast_from_mrna(read_log_expression(expression_path), prior),
    }
    for label, changes in baselines.items():
        path = directory / "baseline.tsv"
        changes.reindex_like(template).fillna(0).to_csv(path, sep="\t", float_format="%.4g")
        forecasts = ("--predicted-changes", path, "--forecasts", directory / "forecasts.tsv")
        scores[label] = run_evaluate(*forecasts, *references)["forecasts"]
    keys = (
        "perturbations",
        "correlation",
        "confident_correlation",
        "raw_correlation",
        "baseline_correlation",
    )
    return [
        [name, label, *("" if values[key] is None else values[key] for key in keys)]
        for label, values in scores.items()
    ]


def measure_screen_time(directory: Path) -> str:
    data, run = directory / "data", directory / "run"
    run_regwire("simulate", "-o", data, "--genes", 20_000, "--tfs", 1000, "--samples", 500)
    inputs = ("-e", data / "expression.tsv", "-p", data / "prior.tsv")
    run_regwire("activity", *inputs, "--groups", data / "samples.tsv", "-o", run)
    screen = run_regwire("perturb", run, "--from", "group1", "--to", "group2", repeats=3)
    row = [
        "1,000 TFs, 20,000 genes, 500 samples",
        screen.seconds,
        screen.cpu_seconds,
        round(screen.peak_mb),
    ]
    return format_markdown_table(["Screen", "Seconds", "CPU seconds", "Peak MB"], [row])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        header = ["Fitted on", "Forecast", "Experiments", "Correlation", "Most confident quarter"]
        rows = [row for case in CASES for row in measure_accuracy(Path(scratch), *case)]
        print(format_markdown_table([*header, "Raw", "Mean of the others, raw"], rows))
        print(measure_screen_time(Path(scratch)))
