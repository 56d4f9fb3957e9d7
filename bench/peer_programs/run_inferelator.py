"""Inferelator 3 with BBSR and its defaults: run_inferelator.py INPUT_DIRECTORY OUTPUT_FILE."""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from inferelator import inferelator_workflow

inputs, output = map(Path, sys.argv[1:])
with tempfile.TemporaryDirectory() as temporary_directory:
    prior = pd.read_csv(inputs / "prior.tsv", sep="\t", keep_default_na=False)
    matrix = Path(temporary_directory) / "prior.tsv"
    prior = prior.assign(weight=prior.get("weight", 1))
    prior.pivot_table("weight", "target", "source", fill_value=0).to_csv(matrix, sep="\t")

    workflow = inferelator_workflow(regression="bbsr", workflow="tfa")
    workflow.set_file_paths(
        input_dir=str(inputs),
        output_dir=temporary_directory,
        expression_matrix_file="expression.tsv",
        tf_names_file="tfs.txt",
        priors_file=str(matrix),
    )
    workflow.set_file_properties(expression_matrix_columns_are_genes=False)
    workflow.set_network_data_flags(use_no_gold_standard=True)
    network = workflow.run().network.sort_values("combined_confidences", ascending=False)
edges = network[["regulator", "target", "combined_confidences"]]
edges.to_csv(output, sep="\t", index=False, header=["source", "target", "score"])
