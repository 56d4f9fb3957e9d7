"""Executes the task batches of a run on a Dask cluster. `_dask_worker` is the worker side.

The run stays in the calling process. Whenever it reaches a batch of independent tasks, the C++
library passes the batch to the executor, and then computes the tasks that still have no result.
"""

import pickle
import queue
import uuid
from pathlib import Path
from typing import Any

from distributed import Client, Future

from regwire import _core
from regwire._dask_worker import BatchResultsPlugin, BatchSpec, RunPlugin, compute_task
from regwire._errors import UsageError
from regwire._request import Request

POLL_INTERVAL_SECONDS = 0.1


class DaskExecutor:
    """A callable that receives each task batch of one run.

    Input data is sent as a worker plugin, which the scheduler delivers once to every worker,
    including workers that join later. Scattered data would be lost with the workers that store it.
    """

    def __init__(self, client: Client, request: Request) -> None:
        if not isinstance(client, Client):
            raise TypeError(f"`client` must be a distributed.Client, not a {type(client).__name__}")
        self._client = client
        self._request = request
        self._run_name = f"regwire-{uuid.uuid4().hex}"
        self._plugin_names: list[str] = []
        self._results_by_batch: dict[str, list[bytes]] = {}
        self._files_by_input = {
            source.path: _core.list_input_files(source.path)
            for source in request.list_inputs()
            if source.data is None and (source.path == "-" or Path(source.path).exists())
        }
        for path, files in self._files_by_input.items():
            if not files:
                raise UsageError(
                    f"{path} is a stream, which `client` cannot send to workers; "
                    "pass a regular file or a DataFrame"
                )

    def __call__(self, batch: _core.TaskBatch) -> None:
        if pending := batch.list_pending_tasks():
            self._send_inputs()
            spec = BatchSpec(
                self._run_name,
                batch.key,
                batch.is_sequential,
                self._send_previous_results(batch.key),
                # With fewer groups than workers, the tasks within each group balance better.
                skip_nested=batch.is_sequential and len(pending) < len(self._client.nthreads()),
            )
            self._compute_remotely(batch, spec, pending)
        if not batch.list_pending_tasks():
            results = [batch.get_result(index) for index in range(batch.task_count)]
            self._results_by_batch[batch.key] = results

    def close(self) -> None:
        while self._plugin_names and self._client.status == "running":
            self._client.unregister_worker_plugin(self._plugin_names.pop())

    def _register_plugin(self, name: str, plugin: Any) -> None:
        self._plugin_names.append(name)
        self._client.register_plugin(plugin, name=name)

    def _send_inputs(self) -> None:
        if self._run_name in self._plugin_names:
            return
        contents = {
            path: {file.name: file.read_bytes() for file in files}
            for path, files in self._files_by_input.items()
        }
        payload = pickle.dumps((self._request, contents), pickle.HIGHEST_PROTOCOL)
        self._register_plugin(self._run_name, RunPlugin(_core.version, payload))

    def _send_previous_results(self, batch_key: str) -> dict[str, str]:
        """Sends the results of the batches that a worker passes on its way to `batch_key`.

        Returns the name of the plugin that stores them, by batch key.
        """
        plugin_by_batch = {}
        for previous_key in list(self._results_by_batch):
            if not batch_key.startswith(_get_parent_scope(previous_key)):
                del self._results_by_batch[previous_key]  # It belongs to a completed group.
                continue
            name = f"{self._run_name}-{previous_key}"
            if name not in self._plugin_names:
                plugin = BatchResultsPlugin(self._results_by_batch[previous_key])
                self._register_plugin(name, plugin)
            plugin_by_batch[previous_key] = name
        return plugin_by_batch

    def _compute_remotely(
        self, batch: _core.TaskBatch, spec: BatchSpec, task_indices: list[int]
    ) -> None:
        prefix = f"regwire_{self._request.command}-{uuid.uuid4().hex}"
        keys = [f"{prefix}-{index}" for index in task_indices]
        futures = self._client.map(compute_task, task_indices, key=keys, spec=spec)
        index_by_future = dict(zip(futures, task_indices, strict=True))
        completed: queue.SimpleQueue[Future[bytes | None]] = queue.SimpleQueue()
        try:
            for future in futures:
                future.add_done_callback(completed.put)
            while index_by_future:
                batch.report_progress()
                try:
                    future = completed.get(timeout=POLL_INTERVAL_SECONDS)
                except queue.Empty:
                    continue
                index = index_by_future.pop(future)
                if (result := future.result()) is not None:
                    batch.set_result(index, result)
                future.release()
            batch.report_progress()
        except BaseException:
            if self._client.status == "running":
                self._client.cancel(futures)
            raise


def _get_parent_scope(batch_key: str) -> str:
    """The key prefix of the task that contains the batch; empty for a top-level batch."""
    return batch_key[: batch_key.rfind("/", 0, -1) + 1]
