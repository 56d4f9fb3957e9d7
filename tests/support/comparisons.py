"""A run on simulated data, and the commands that read it."""

import io

import numpy as np
import pandas as pd

from tests.support.runs import Run, read_matrix, write_table


def make_alternating_labels(count, labels=("control", "treated")):
    return np.resize(labels, count)


class FittedRun(Run):
    """Fits `command` to `data` in `directory`/run."""

    def __init__(self, cli, directory, data, *options, command="activity"):
        super().__init__(directory / "run")
        self.cli, self.data = cli, data
        inputs = data.save(directory)
        self.inputs = [self.directory, *inputs[:2]]
        cli(command, *inputs, "-o", self.directory, "--overwrite", *options)

    def write_groups(self, **columns):
        """Writes a table of samples in shuffled order, and returns the option that names it."""
        table = pd.DataFrame({"sample": self.data.expression.columns, **columns})
        path = self.directory.parent / "groups.tsv"
        return ["--groups", write_table(table.sample(frac=1, random_state=0), path)]

    def run_compare(self, *options, code=0, **columns):
        """Runs `compare` with `columns` as the annotations of the samples."""
        arguments = [*self.inputs, *self.write_groups(**columns), "--overwrite", *options]
        process = self.cli("compare", *arguments, code=code)
        return Run(self.directory / "compare", process.stderr)

    def compare_tfs(self, *options, **columns):
        return self.run_compare(*options, **columns).read_table("tf_differences")

    def explain_tf(self, tf, *options):
        process = self.cli("explain", *self.inputs, "--tf", tf, *options)
        return read_matrix(io.StringIO(process.stdout))
