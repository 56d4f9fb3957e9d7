"""`explain` takes the side inputs from a run in memory."""

import numpy as np
import pandas as pd
import pytest
import regwire


def test_side_inputs_in_memory_are_inherited():
    random = np.random.default_rng(0)
    genes = [f"G{index}" for index in range(100)]
    samples = [f"s{index}" for index in range(12)]
    expression = pd.DataFrame(random.normal(8, 1, (12, 100)), samples, genes)
    expression.iloc[::2] += random.normal(size=100)
    prior = pd.DataFrame({"source": np.resize(genes[:3], 90), "target": genes[10:]})
    batch = pd.DataFrame({"sample": samples, "lane": np.resize(["a", "b"], 12)})
    options = {"batch": batch, "exclude": genes[80:]}
    run = regwire.activity(expression, prior, **options)

    def explain_sample(**arguments):
        return regwire.explain(run, expression, tf="G0", sample="s1", **arguments).targets

    pd.testing.assert_frame_equal(explain_sample(), explain_sample(**options))
    with pytest.raises(regwire.UsageError, match=r"batch.*conflicts with the run"):
        explain_sample(batch=batch.assign(lane=sorted(batch.lane)))
    with pytest.raises(regwire.InputError, match="differs from the run's"):
        regwire.explain(run, expression**2, tf="G0")
