"""Runs on a cluster of worker processes on this machine."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import dask
import pytest
import regwire
from distributed import Client, LocalCluster, WorkerPlugin
from pandas.testing import assert_frame_equal
from regwire import _dask_executor


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        dask.config.set({"distributed.worker.profile.enabled": False}),
        LocalCluster(
            n_workers=2, threads_per_worker=2, scheduler_kwargs=scheduler, **options
        ) as cluster,
        Client(cluster) as connected,
    ):
        yield connected


@pytest.fixture
def remote_batches(monkeypatch):
    """The batches that workers completed: "groups" for a sequential batch, otherwise "tasks"."""
    batches = []
    compute_remotely = _dask_executor.DaskExecutor._compute_remotely

    def compute_and_record(self, batch, spec, task_indices):
        compute_remotely(self, batch, spec, task_indices)
        if not batch.list_pending_tasks():
            batches.append("groups" if batch.is_sequential else "tasks")

    monkeypatch.setattr(_dask_executor.DaskExecutor, "_compute_remotely", compute_and_record)
    return batches


def assert_equal_results(result, expected):
    assert (result.summary, result.notes) == (expected.summary, expected.notes)
    assert result.record["inputs"] == expected.record["inputs"]
    for name, frame in (expected.tables | expected.matrices).items():
        assert_frame_equal(getattr(result, name), frame, check_exact=True)
    assert list(result.groups) == list(expected.groups)
    for label, group in expected.groups.items():
        assert_equal_results(result.groups[label], group)


def list_run_plugins(client):
    on_workers = client.run(lambda dask_worker: list(dask_worker.plugins))
    return [name for names in on_workers.values() for name in names if name.startswith("regwire")]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("genie3", {"trees": 5}),
        ("netrex", {"bootstraps": 3, "keep": [0.6, 0.8]}),
        ("priorboost", {"trees": 5}),
    ],
)
def test_distributed_result_equals_local_result(client, remote_batches, data, name, options):
    inputs = [data.expression] if name == "genie3" else [data.expression, data.prior]
    function = getattr(regwire, name)
    assert_equal_results(function(*inputs, **options, client=client), function(*inputs, **options))
    assert set(remote_batches) == {"tasks"}
    assert list_run_plugins(client) == []


def test_groups_from_files_that_workers_cannot_access(client, remote_batches, files, monkeypatch):
    monkeypatch.chdir(files)
    arguments = {"expression": "expression.tsv", "prior": "prior.tsv", "groups": "samples.tsv"}
    expected = regwire.infer(**arguments, by="group")
    assert_equal_results(regwire.infer(**arguments, by="group", client=client), expected)
    assert remote_batches == ["groups"]


def test_groups_of_cells(client, remote_batches, adata, counts):
    result = regwire.activity(adata, counts[0].prior, by="donor", client=client)
    assert_equal_results(result, regwire.activity(adata, counts[0].prior, by="donor"))
    assert remote_batches == ["groups"]


def test_nested_tasks_are_distributed_if_groups_are_fewer_than_workers(
    client, remote_batches, data
):
    groups = data.samples.assign(group="all")
    options = {"groups": groups, "by": "group", "trees": 5}
    result = regwire.genie3(data.expression, **options, client=client)
    assert_equal_results(result, regwire.genie3(data.expression, **options))
    assert remote_batches == ["tasks"]


def test_a_worker_error_is_raised_in_the_client(client, data):
    groups = data.samples.assign(group=["flat"] * 10 + ["rest"] * 50)
    expression = data.expression.copy()
    expression.iloc[:10] = expression.iloc[0].to_numpy()
    with pytest.raises(regwire.InputError, match="group = flat"):
        regwire.genie3(expression, trees=1, groups=groups, by="group", client=client)
    assert list_run_plugins(client) == []


def test_concurrent_runs_share_a_cluster(client, data):
    def run_genie3(seed, client=client):
        return regwire.genie3(data.expression, trees=5, seed=seed, client=client)

    with ThreadPoolExecutor(2) as pool:
        for seed, result in enumerate(pool.map(run_genie3, range(2))):
            assert_equal_results(result, run_genie3(seed, None))


def test_a_killed_worker_does_not_change_the_result(client, data, tmp_path, monkeypatch):
    class KillOncePlugin(WorkerPlugin):
        """Kills one worker after it completes a task, initial_pids the result is fetched."""

        def transition(self, key, start, finish, **_):
            if finish == "memory":
                try:
                    (tmp_path / "killed").touch(exist_ok=False)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    registered_plugins = []
    register = client.register_plugin
    register(KillOncePlugin(), name="kill-once")
    monkeypatch.setattr(
        client, "register_plugin", lambda p, name: registered_plugins.append(register(p, name))
    )
    initial_pids = set(client.run(os.getpid).values())
    result = regwire.genie3(data.expression, trees=50, client=client)
    client.unregister_worker_plugin("kill-once")
    client.wait_for_workers(2)

    assert len(initial_pids - set(client.run(os.getpid).values())) == 1
    assert len(registered_plugins) == 1
    assert_equal_results(result, regwire.genie3(data.expression, trees=50))
