"""The time and memory of `regwire infer` on two threads, on real data and at a large size."""

import json
import tempfile
from pathlib import Path

from harness import format_markdown_table, get_data_directory, make_noisy_prior, run_regwire


def make_row(label: str, expression: Path, prior: Path, output: Path, repeats: int) -> list[object]:
    inputs = ("-e", expression, "-p", prior, "-o", output)
    run = run_regwire("infer", *inputs, "--threads", 2, "--json", repeats=repeats)
    sizes = json.loads(run.output)["sizes"]
    counts = [f"{sizes[key]:,}" for key in ("genes", "samples", "tfs", "prior_edges")]
    return [label, *counts, f"{run.seconds:.2f}", f"{run.peak_mb:.0f}"]


def main(work_directory: Path) -> None:
    data, large, output = get_data_directory(), work_directory / "large", work_directory / "run"
    priors = {
        "bsubtilis": make_noisy_prior(data / "bsubtilis/gold.tsv", work_directory),
        "yeast_gasch": data / "yeast_gasch/prior_motif_atac.tsv.gz",
        "human_tf_knockdown": data / "human_tf_knockdown/prior.tsv",
    }
    rows = [
        make_row(name, data / name / "expression.tsv.gz", prior, output, 3)
        for name, prior in priors.items()
    ]
    sizes = ("--genes", 20_000, "--samples", 1000, "--tfs", 1000, "--density", 0.015)
    run_regwire("simulate", *sizes, "-o", large)
    rows.append(make_row("simulated", large / "expression.tsv", large / "prior.tsv", output, 1))
    header = ["Data", "Genes", "Samples", "TFs", "Prior edges", "Seconds", "Peak MB"]
    print(format_markdown_table(header, rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory))
