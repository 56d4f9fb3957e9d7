"""PriorBoost's score and verdict by the prior's true fraction, with the AUPR of both networks.

GENIE3 runs once per data set, on the gold standard's TFs, and serves every prior.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from harness import (
    Measurement,
    format_markdown_table,
    get_data_directory,
    make_noisy_prior,
    run_evaluate,
    run_regwire,
)
from peer_tools import read_table, write_names


def run_priorboost(*arguments: object) -> dict[str, Any]:
    return dict(json.loads(run_regwire("priorboost", *arguments, "--json").output))


def measure_verdicts(source: Path, directory: Path, options: argparse.Namespace) -> str:
    gold, expression = source / "gold.tsv", ("-e", source / "expression.tsv.gz")
    write_names(directory / "tfs.txt", sorted(set(read_table(gold).source)))
    forest = ("--tfs", directory / "tfs.txt", "--trees", 100)
    run_regwire("genie3", *expression, *forest, "-o", directory / "genie3")
    baseline, network = directory / "genie3" / "edges.tsv", directory / "netrex" / "edges.tsv"
    baseline_aupr = run_evaluate(baseline, "--gold", gold)["aupr"]
    rows = []
    for true_fraction in options.shares:
        inputs = (
            *expression,
            "-p",
            make_noisy_prior(gold, directory, true_fraction, options.errors, options.seed),
        )
        run_regwire("netrex", *inputs, "-o", network.parent)
        result = run_priorboost(*inputs, "--genie3", baseline)
        rows.append(
            [
                f"{true_fraction:g}",
                run_evaluate(network, "--gold", gold)["aupr"],
                baseline_aupr,
                f"{result['score']:.2f}",
                "{value:.2f} ({low:.2f} to {high:.2f})".format(**result["gain"]),
                result["verdict"],
                run_priorboost(*expression, "-p", network, "-b", baseline)["verdict"],
            ]
        )
    header = ["True share", "NetREX AUPR", "GENIE3 AUPR", "Score", "Gain", "Verdict", "With `-b`"]
    return format_markdown_table(header, rows)


def measure_run_times(source: Path, directory: Path) -> str:
    def format_row(label: str, run: Measurement) -> list[str]:
        return [label, f"{run.seconds:.1f}", f"{run.cpu_seconds:.1f}", f"{run.peak_mb:.0f}"]

    command = ("priorboost", "-e", source / "expression.tsv.gz", "--threads", 2)
    precomputed = (
        "-p",
        directory / "netrex" / "edges.tsv",
        "-b",
        directory / "genie3" / "edges.tsv",
    )
    prior = make_noisy_prior(source / "gold.tsv", directory)
    rows = [
        format_row("Two ready networks", run_regwire(*command, *precomputed, repeats=3)),
        format_row("From a prior, 100 trees", run_regwire(*command, "-p", prior, "--trees", 100)),
    ]
    return format_markdown_table(["Job", "Seconds", "CPU s", "Peak MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs="+", default=["bsubtilis", "ecoli_dream5"])
    parser.add_argument(
        "--shares", nargs="+", type=float, default=[0, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9]
    )
    parser.add_argument("--errors", choices=["uniform", "rewired", "operons"], default="uniform")
    parser.add_argument("--seed", type=int, default=1, help="of the priors")
    parser.add_argument("--time", action="store_true", help="also time both forms of the command")
    options = parser.parse_args()
    for name in options.data:
        with tempfile.TemporaryDirectory() as temporary_directory:
            source, directory = get_data_directory() / name, Path(temporary_directory)
            print(f"### {name}\n\n{measure_verdicts(source, directory, options)}", flush=True)
            if options.time:
                print(measure_run_times(source, directory), flush=True)


if __name__ == "__main__":
    main()
