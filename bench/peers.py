"""regwire beside Inferelator, PANDA, arboreto and decoupler, on the same inputs, in CPU seconds.

ENVIRONMENTS holds a Python environment for each peer: inferelator, panda, arboreto and decoupler.
The peers' outputs and measurements stay in WORK, so a later run repeats only regwire's rows.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from harness import (
    Measurement,
    format_markdown_table,
    get_data_directory,
    make_noisy_prior,
    run_evaluate,
    run_reference_scorer,
    run_regwire,
)
from peer_tools import read_table, run_peer, write_names


@dataclass(frozen=True)
class NetworkCase:
    name: str
    prior: str | None  # None corrupts the gold standard until half of its edges are true.
    golds: tuple[str, ...] = ("gold.tsv",)


NETWORK_CASES = [
    NetworkCase("ecoli_dream5", None),
    NetworkCase("mouse_dc_single_cell", "prior.tsv", ("gold.tsv", "gold_nonspecific.tsv")),
]
NETWORK_PEERS = [
    ("Inferelator (BBSR)", "inferelator", "run_inferelator.py"),
    ("PANDA", "panda", "run_panda.py"),
    ("GRNBoost2 (no prior)", "arboreto", "run_grnboost2.py"),
]
# The yeast prior has no signs, so there only the size of a change can be scored.
ACTIVITY_CASES = {
    "yeast_tf_knockout": "undirected",
    "human_tf_knockdown": "directed",
}


def run_cached_peer(output: Path, python: Path, program: str, *arguments: object) -> Measurement:
    """The measurement of a peer's run that wrote `output`; made only if none is kept."""
    record = output.with_suffix(".json")
    if not record.exists():
        record.write_text(json.dumps(asdict(run_peer(python, program, *arguments, output))))
    return Measurement(**json.loads(record.read_text()))


def write_network_inputs(case: NetworkCase, directory: Path) -> None:
    source = get_data_directory() / case.name
    expression = read_table(source / "expression.tsv.gz", index_col=0)
    prior = read_table(
        source / case.prior if case.prior else make_noisy_prior(source / "gold.tsv", directory)
    )
    expression.to_csv(directory / "expression.tsv", sep="\t")
    prior.to_csv(directory / "prior.tsv", sep="\t", index=False)
    write_names(directory / "tfs.txt", sorted(set(prior.source)))


def run_network_methods(
    directory: Path, options: argparse.Namespace
) -> Iterator[tuple[str, Path, Measurement]]:
    for label, environment, program in NETWORK_PEERS:
        edges = directory / f"{environment}.tsv"
        python = options.environments / environment / "bin" / "python"
        yield label, edges, run_cached_peer(edges, python, program, directory)
    pairs = len((directory / "tfs.txt").read_text().split()) * len(
        read_table(directory / "expression.tsv")
    )
    with_prior = ("-p", directory / "prior.tsv")
    commands = {
        # The peers rank every pair, so infer is asked to as well.
        "infer": (*with_prior, "--max-edges", pairs),
        "netrex": with_prior,
        "genie3": ("--tfs", directory / "tfs.txt"),
    }
    for command, arguments in commands.items() if not options.peers_only else ():
        inputs = ("-e", directory / "expression.tsv", *arguments)
        run = run_regwire(command, *inputs, "-o", directory / command, "--threads", 1)
        yield f"regwire {command}", directory / command / "edges.tsv", run


def compare_networks(case: NetworkCase, options: argparse.Namespace) -> None:
    directory = options.work_directory / case.name
    directory.mkdir(parents=True, exist_ok=True)
    write_network_inputs(case, directory)
    rows: list[list[object]] = []
    prior_alone: list[object] = []
    for label, edges, run in run_network_methods(directory, options):
        scoring_options = ("--prior", directory / "prior.tsv", "--prior-tfs")
        scores = [
            run_evaluate(edges, "--gold", get_data_directory() / case.name / gold, *scoring_options)
            for gold in case.golds
        ]
        areas = [score[key] for score in scores for key in ("aupr", "novel_aupr")]
        rows.append([label, *areas, f"{run.cpu_seconds:.2f}", f"{run.peak_mb:.0f}"])
        prior_alone = [cell for score in scores for cell in (score["prior_aupr"], "")]
    columns = [title for gold in case.golds for title in (f"AUPR, `{gold}`", "Novel")]
    header = ["Method", *columns, "CPU s", "Peak MB"]
    print(f"### {case.name}\n")
    print(
        format_markdown_table(header, [["The prior alone", *prior_alone, "", ""], *rows]),
        flush=True,
    )


def measure_activity_methods(name: str, options: argparse.Namespace) -> Iterator[list[object]]:
    source, directory = get_data_directory() / name, options.work_directory / name
    directory.mkdir(parents=True, exist_ok=True)
    reference, expression = source / "perturbations.tsv", directory / "expression.tsv"
    run_reference_scorer(
        "blind", source / "expression.tsv.gz", reference, expression, script="activity_referee.py"
    )
    prior = directory / "prior.tsv"
    prior.write_bytes((source / "prior.tsv").read_bytes())

    def make_row(
        label: str, activities: Path, cpu_seconds: float, peak_mb: float, warm: str
    ) -> list[object]:
        score = run_reference_scorer(
            "score", activities, reference, prior, script="activity_referee.py"
        )
        return [
            name,
            label,
            score[ACTIVITY_CASES[name]],
            f"{cpu_seconds:.2f}",
            warm,
            f"{peak_mb:.0f}",
        ]

    python = options.environments / "decoupler" / "bin" / "python"
    for method in ("ulm", "mlm"):
        activities = directory / f"{method}.tsv"
        run = run_cached_peer(activities, python, "run_decoupler.py", method, directory)
        warm = float(run.output.split()[-1])
        yield make_row(
            f"decoupler {method.upper()}",
            activities,
            run.cpu_seconds - warm,
            run.peak_mb,
            f"{warm:.2f}",
        )
    if not options.peers_only:
        run = run_regwire(
            "activity", "-e", expression, "-p", prior, "-o", directory / "run", "--threads", 1
        )
        yield make_row(
            "regwire activity",
            directory / "run" / "activities.tsv",
            run.cpu_seconds,
            run.peak_mb,
            "",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environments", type=Path)
    parser.add_argument("work", type=lambda path: Path(path).resolve())
    parser.add_argument("--peers-only", action="store_true", help="leave out regwire's rows")
    options = parser.parse_args()
    for case in NETWORK_CASES:
        compare_networks(case, options)
    header = ["Data", "Method", "Score", "CPU s", "Second call", "Peak MB"]
    rows = [row for name in ACTIVITY_CASES for row in measure_activity_methods(name, options)]
    print(f"### Activities\n\n{format_markdown_table(header, rows)}")


if __name__ == "__main__":
    main()
