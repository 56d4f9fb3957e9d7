"""Blocks of cells on Dask workers."""

import anndata
import numpy as np
import pandas as pd
import pytest
import regwire
from distributed import Client
from scipy import sparse


@pytest.mark.parametrize("method", ["adaptive", "ulm", "aucell"])
def test_workers_score_blocks_of_cells_with_equal_results(method):
    rng = np.random.default_rng(1)
    cells = anndata.AnnData(sparse.csr_matrix(rng.poisson(0.4, (4500, 200)), dtype=np.float32))
    cells.var_names = [f"g{gene}" for gene in range(200)]
    prior = pd.DataFrame({"source": np.repeat(list("ABCDE"), 40), "target": cells.var_names})
    options = {"method": method, "p_values": "no", "quiet": True}
    expected = regwire.activity(cells, prior, **options).activities
    with Client(n_workers=1, processes=False, dashboard_address=None) as client:
        activities = regwire.activity(cells, prior, client=client, **options).activities
        assert client.cluster.scheduler.transition_log
    pd.testing.assert_frame_equal(activities, expected, check_exact=True)
