"""Computes the tasks of a run on a Dask worker. `_dask_executor` is the client side.

A task is a C++ closure, which cannot be serialised. Runs are deterministic, so a worker recreates
the closure instead:

1. `RunPlugin` receives the request and its input files, once per run.
2. `SuspendedRun` executes that request on a background thread. Batches before the requested one
   are not recomputed: their results come from a `BatchResultsPlugin`.
3. At the requested batch the thread blocks, which keeps the closure alive, and Dask's threads
   call `compute_task` for the tasks that the scheduler assigns to this worker.
4. When another batch is requested or the run ends, `RunAborted` unwinds the thread.

A batch key is a path. The key of a batch nested in task 3 of the batch `a/` starts with `a/3/`.
"""

import pickle
import tempfile
import threading
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from distributed import Worker, WorkerPlugin, get_worker

from regwire import _core
from regwire._errors import Error
from regwire._request import Request

# At least the interval at which the C++ library calls the `poll` callback.
CANCEL_POLL_INTERVAL_SECONDS = 0.1


@dataclass
class BatchSpec:
    """Identifies a task batch to a worker."""

    run_plugin_name: str
    key: str
    is_sequential: bool  # Its tasks run one at a time, each on all threads, and may have batches.
    previous_batches: dict[str, str]  # Batch key to the name of its `BatchResultsPlugin`.
    skip_nested: bool  # Return None for a task that contains a batch.


class BatchResultsPlugin(WorkerPlugin):
    """The serialised task results of a completed batch."""

    def __init__(self, results: list[bytes]) -> None:
        self.results = results


class RunPlugin(WorkerPlugin):
    """The request and input files of a run. On a worker it also owns the `SuspendedRun`."""

    def __init__(self, client_version: str, payload: bytes) -> None:
        self._client_version = client_version
        self._payload = payload

    def setup(self, worker: Worker) -> None:
        self._lock = threading.Lock()
        self._request: Request | None = None
        self._input_directory: tempfile.TemporaryDirectory[str] | None = None
        self._suspended_run: SuspendedRun | None = None

    def teardown(self, worker: Worker) -> None:
        if self._suspended_run is not None:
            self._suspended_run.close()
        if self._input_directory is not None:
            self._input_directory.cleanup()

    def get_suspended_run(self, spec: BatchSpec, worker: Worker) -> SuspendedRun:
        """Returns the run that is suspended at `spec`, and starts it if necessary."""
        if self._client_version != _core.version:
            raise Error(
                f"version mismatch: a worker has regwire {_core.version}, "
                f"but the client has {self._client_version}"
            )
        with self._lock:
            self._request = self._request or self._unpack_request(worker)
            if self._suspended_run is None or self._suspended_run.spec.key != spec.key:
                if self._suspended_run is not None:
                    self._suspended_run.close()
                self._suspended_run = SuspendedRun(self._request, spec, worker)
            return self._suspended_run

    def _unpack_request(self, worker: Worker) -> Request:
        """Writes the input files to a local directory, and redirects the request's paths to it."""
        payload: tuple[Request, dict[str, dict[str, bytes]]] = pickle.loads(self._payload)
        request, contents_by_input = payload
        self._payload = b""
        self._input_directory = tempfile.TemporaryDirectory(dir=worker.local_directory)
        for index, source in enumerate(request.list_inputs()):
            if source.data is not None or source.path not in contents_by_input:
                continue
            contents = contents_by_input[source.path]
            path = Path(self._input_directory.name, str(index), Path(source.path).name or "input")
            source.path = str(path)
            # An input is a file, possibly with sibling files, or a directory of files.
            directory = path.parent if path.name in contents else path
            directory.mkdir(parents=True)
            for name, content in contents.items():
                (directory / name).write_bytes(content)
        return request


class RunAborted(Exception):
    """Unwinds the C++ stack of a run or task whose result is not needed."""


class SuspendedRun:
    """A run on a background thread that blocks at the batch `spec.key`."""

    def __init__(self, request: Request, spec: BatchSpec, worker: Worker) -> None:
        self.spec = spec
        self._plugins = worker.plugins
        self._thread_count = worker.state.nthreads
        self._batch: Future[_core.TaskBatch] = Future()
        self._state_changed = threading.Condition()
        self._sequential_lock = threading.Lock()
        self._active_task_count = 0
        self._is_closed = False
        threading.Thread(target=self._replay_run, args=(request,), daemon=True).start()

    def compute_task(self, task_index: int) -> bytes | None:
        """Returns the serialised result, or None if the task was skipped or cancelled."""
        batch = self._batch.result()
        with self._state_changed:
            self._abort_if_closed()
            self._active_task_count += 1
        try:
            with self._sequential_lock if batch.is_sequential else nullcontext():
                return batch.compute_task(task_index)
        except RunAborted:
            return None
        finally:
            with self._state_changed:
                self._active_task_count -= 1
                self._state_changed.notify_all()

    def close(self) -> None:
        with self._state_changed:
            self._is_closed = True
            self._state_changed.notify_all()

    def _abort_if_closed(self) -> None:
        if self._is_closed:
            raise RunAborted

    def _replay_run(self, request: Request) -> None:
        try:
            request.to_core().run(
                # Dask's threads run parallel tasks side by side; a sequential task uses them all.
                threads=self._thread_count if self.spec.is_sequential else 1,
                seed=request.seed,
                poll=self._abort_if_closed,
                executor=self._handle_batch,
            )
            raise Error(
                f"a worker finished without reaching the task batch {self.spec.key!r}; "
                "client and worker execution diverged"
            )
        except BaseException as error:
            if not self._batch.done():
                self._batch.set_exception(error)

    def _handle_batch(self, batch: _core.TaskBatch) -> None:
        """The executor of the replayed run."""
        requested_key = self.spec.key
        if batch.key == requested_key:
            self._suspend_until_closed(batch)
        elif batch.key.startswith(requested_key):  # Nested in a task of the requested batch.
            if self.spec.skip_nested:
                raise RunAborted
        elif requested_key.startswith(batch.key):  # One of its tasks contains the requested batch.
            batch.compute_task(int(requested_key.removeprefix(batch.key).partition("/")[0]))
        elif batch.key in self.spec.previous_batches:
            plugin = self._plugins[self.spec.previous_batches[batch.key]]
            assert isinstance(plugin, BatchResultsPlugin)
            for task_index, result in enumerate(plugin.results):
                batch.set_result(task_index, result)

    def _suspend_until_closed(self, batch: _core.TaskBatch) -> None:
        self._batch.set_result(batch)
        with self._state_changed:
            self._state_changed.wait_for(lambda: self._is_closed)
            # The batch must outlive its active tasks. `report_progress` polls, which cancels them.
            while self._active_task_count:
                with suppress(Error):
                    batch.report_progress()
                self._state_changed.wait(CANCEL_POLL_INTERVAL_SECONDS)
        raise RunAborted


def compute_task(task_index: int, spec: BatchSpec) -> bytes | None:
    """The function that the client submits to Dask for each task."""
    worker = get_worker()
    plugin = worker.plugins[spec.run_plugin_name]
    assert isinstance(plugin, RunPlugin)
    return plugin.get_suspended_run(spec, worker).compute_task(task_index)
