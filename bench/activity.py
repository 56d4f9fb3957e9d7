"""Accuracy and speed of `activity` and `check`, beside decoupler.

Usage: OMP_NUM_THREADS=1 PYTHONPATH=build/python python bench/activity.py [SECTION...]
"""

import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import (
    format_markdown_table,
    get_data_directory,
    print_sections,
    run_evaluate,
    run_regwire,
)
from planted_activities import simulate_activities

LINEAR_METHODS = ["adaptive", "ulm", "mlm"]


def read_matrix(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", index_col=0)


def get_input_options(name: str, prior: str) -> list[object]:
    directory = get_data_directory() / name
    return ["-e", directory / "expression.tsv.gz", "-p", directory / prior]


def run_activity(directory: Path, *options: object) -> dict[str, Any]:
    """Runs `activity` into `directory`/run, and returns its record."""
    return dict(
        json.loads(run_regwire("activity", *options, "-o", directory / "run", "--json").output)
    )


def score_run(directory: Path, perturbations: Path, prior: Path) -> dict[str, float]:
    options = ["--activities", directory / "run" / "activities.tsv", "--prior", prior]
    return dict(run_evaluate(*options, "--perturbations", perturbations)["activities"])


def score_perturbations(directory: Path) -> str:
    rows = []
    for name, prior_file, score in [
        ("yeast_tf_knockout", "yeast_tf_knockout/prior.tsv", "undirected"),
        ("yeast_tf_induction", "yeast_tf_induction/prior.tsv", "undirected"),
        ("human_tf_knockdown", "human_tf_knockdown/prior.tsv", "directed"),
        ("human_tf_knockdown", "human_tf_knockdown/prior_dorothea.tsv", "directed"),
        ("yeast_tf_induction", "yeast_tf_induction/gold.tsv", "undirected"),
        ("yeast_tf_induction", "yeast_gasch/gold_macisaac.tsv", "undirected"),
        ("yeast_tf_induction", "yeast_gasch/prior_motif_atac.tsv.gz", "undirected"),
        ("yeast_tf_induction", "yeast_gasch/prior_motif_panda.tsv", "undirected"),
        ("yeast_tf_induction", "yeast_gasch/gold_yeastract_type2.tsv", "undirected"),
    ]:
        source, prior = get_data_directory() / name, get_data_directory() / prior_file
        blind = directory / "blind.tsv"
        perturbations = source / "perturbations.tsv"
        expression = read_matrix(source / "expression.tsv.gz")
        perturbed_tfs = pd.read_csv(perturbations, sep="\t").tf
        expression[~expression.index.isin(perturbed_tfs)].to_csv(blind, sep="\t")
        scores = []
        for method in LINEAR_METHODS:
            run_activity(
                directory, "-e", blind, "-p", prior, "--method", method, "--min-targets", 1
            )
            scores.append(score_run(directory, perturbations, prior)[score])
        rows.append([name, prior_file, score, *scores])
    return format_markdown_table(["Data", "Prior", "Score", *LINEAR_METHODS], rows)


def score_signatures(directory: Path) -> str:
    source = get_data_directory() / "mammal_tf_signatures"
    expression = read_matrix(source / "expression.tsv.gz")
    perturbations = pd.read_csv(source / "perturbations.tsv", sep="\t")
    for tf, sample in zip(perturbations.tf, perturbations["sample"], strict=True):
        if tf in expression.index:
            expression.loc[tf, sample] = 0
    expression.to_csv(directory / "blind.tsv", sep="\t")
    # The negative control assigns each perturbation to a random sample.
    shuffled_samples = np.random.default_rng(1).permutation(perturbations["sample"])
    shuffled = perturbations.assign(sample=shuffled_samples)
    shuffled.to_csv(directory / "shuffled.tsv", sep="\t", index=False)

    rows = []
    for method, extra_priors in [
        ("ulm", []),
        ("adaptive", []),
        ("adaptive", ["chip_remap_dorothea_human", "motif_hocomoco_human"]),
        ("adaptive", ["chip_remap_chea3_human", "motif_jaspar_human"]),
    ]:
        options: list[object] = ["-e", directory / "blind.tsv", "-p", source / "prior.tsv.gz"]
        for name in extra_priors:
            options += ["-p", get_data_directory() / "mammal_priors" / f"{name}.tsv.gz"]
        run_activity(directory, *options, "--method", method, "--p-values", "no")
        scores = [
            score_run(directory, labels, source / "prior.tsv.gz")["undirected"]
            for labels in (source / "perturbations.tsv", directory / "shuffled.tsv")
        ]
        rows.append([method, ", ".join(["CollecTRI", *extra_priors]), *scores])
    return format_markdown_table(["Method", "Priors", "Undirected score", "Shuffled labels"], rows)


def score_simulations(directory: Path) -> str:
    rows = []
    for pattern, sample_count, true_fraction, signed in [
        ("independent", 1, 0.7, True),
        ("independent", 8, 0.7, True),
        ("independent", 60, 1.0, True),
        ("correlated", 200, 0.7, True),
        ("correlated", 60, 0.3, False),
        ("grouped", 6, 0.7, False),
        ("grouped", 24, 0.3, True),
        ("screen", 60, 0.7, False),
    ]:
        scores = np.zeros(len(LINEAR_METHODS))
        for seed in range(1000, 1005):
            data = simulate_activities(
                seed, pattern, sample_count, true_fraction=true_fraction, signed=signed
            )
            files = data.save(directory)
            for index, method in enumerate(LINEAR_METHODS):
                run_activity(directory, *files, "--method", method)
                scores[index] += (
                    data.compute_recovery(read_matrix(directory / "run" / "activities.tsv")) / 5
                )
        rows.append(
            [pattern, sample_count, f"{true_fraction:.0%}", "yes" if signed else "no", *scores]
        )
    return format_markdown_table(
        ["Activities", "Samples", "True edges", "Signed", *LINEAR_METHODS], rows
    )


def compare_isnca(directory: Path) -> str:
    rows = []
    for name, prior in ("ecoli_kao2004", "gold.tsv"), ("yeast_cellcycle", "prior.tsv"):
        for method in "nca", "isnca", "isnca --variant shared-tfs":
            record = run_activity(
                directory, *get_input_options(name, prior), "--method", *method.split()
            )
            sizes = record["sizes"]
            kept = f"{sizes['fitted_tfs']} of {sizes['tfs']}"
            rows.append(
                [
                    name,
                    method,
                    kept,
                    sizes.get("sub_networks", 1),
                    record["fit"]["variance_explained"],
                ]
            )
    return format_markdown_table(
        ["Data", "Method", "TFs", "Sub-networks", "Variance explained"], rows
    )


def time_methods(directory: Path) -> str:
    family = [
        "nca",
        "gnca",
        "gncar",
        "ncar",
        "fastnca",
        "ninca",
        "posnca",
        "nnnca",
        "robnca",
        "isnca",
        "adaptive",
    ]
    files = [*get_input_options("bsubtilis", "gold.tsv"), "-o", directory / "run"]
    runs = {method: run_regwire("activity", *files, "--method", method) for method in family}
    runs["check (CollecTRI)"] = run_regwire(
        "check", *get_input_options("human_tf_knockdown", "prior.tsv")
    )
    return format_markdown_table(
        ["Run", "Seconds", "CPU seconds"],
        [[name, run.seconds, run.cpu_seconds] for name, run in runs.items()],
    )


def measure_cpu_time(call: Callable[[], Any]) -> tuple[float, Any]:
    """The minimum CPU time of three calls after a warm-up call, and the result."""
    result, times = call(), []
    for _ in range(3):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times), result


def compare_decoupler(_: Path) -> str:
    import decoupler as peer
    import regwire as package

    rows = []
    for name, prior_file in ("human_tf_knockdown", "prior.tsv"), ("bsubtilis", "gold.tsv"):
        expression = read_matrix(get_data_directory() / name / "expression.tsv.gz").T
        prior = pd.read_csv(get_data_directory() / name / prior_file, sep="\t")
        for method in "ulm", "mlm":
            regwire_seconds, result = measure_cpu_time(
                partial(package.activity, expression, prior, method=method, quiet=True)
            )
            peer_seconds, (_, expected) = measure_cpu_time(
                partial(getattr(peer.mt, method), expression, prior)
            )
            # decoupler adjusts ULM's p-values, and not MLM's.
            estimated = result.adjusted_p_values if method == "ulm" else result.p_values
            max_difference = float(np.abs((estimated - expected).to_numpy()).max())
            rows.append(
                [
                    name,
                    method,
                    regwire_seconds,
                    peer_seconds,
                    f"{peer_seconds / regwire_seconds:.1f}",
                    f"{max_difference:.0e}",
                ]
            )
    return format_markdown_table(
        [
            "Data",
            "Method",
            "regwire CPU s",
            "decoupler CPU s",
            "Ratio",
            "Largest p-value difference",
        ],
        rows,
    )


SECTIONS = {
    "perturbations": score_perturbations,
    "signatures": score_signatures,
    "simulations": score_simulations,
    "subnetworks": compare_isnca,
    "speed": time_methods,
    "decoupler": compare_decoupler,
}


def main() -> None:
    print_sections(SECTIONS)


if __name__ == "__main__":
    main()
