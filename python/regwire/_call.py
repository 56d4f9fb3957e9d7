"""The implementation that all generated functions share."""

from __future__ import annotations

import warnings
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TYPE_CHECKING, Any

from regwire._anndata import annotate_anndata, copy_anndata, is_anndata
from regwire._errors import Error, RegwireWarning, UsageError
from regwire._progress import ProgressWriter
from regwire._request import Request, RequestBuilder
from regwire._result import Result
from regwire._scalars import to_integer, to_path_string

if TYPE_CHECKING:
    from distributed import Client

    from regwire._types import PathLike

DEFAULT_KEY = "score_regwire"
MAX_THREAD_COUNT = 1024
# Skips `call_command` and the generated function.
CALLER_STACK_LEVEL = 3


def call_command(
    command: str,
    arguments: dict[str, Any],
    *,
    output: PathLike | None,
    overwrite: bool,
    threads: int | None,
    seed: int,
    quiet: bool,
    client: Client | None = None,
    key_added: str | None = None,
    copy: bool | None = None,
    **array_labels: Any,
) -> Any:
    """Runs `command`, and returns its `Result`, or with `copy` an annotated AnnData object.

    `copy` is None for a command that does not annotate AnnData objects.
    """
    expression: Any = arguments.get("expression")
    if copy and not is_anndata(expression):
        raise UsageError("`copy` requires an AnnData object as `expression`")
    if key_added is not None and not is_anndata(expression):
        raise UsageError(f"`key_added` ({key_added!r}) requires an AnnData object as `expression`")
    if key_added is not None and (not key_added or "/" in key_added):
        raise UsageError(f"`key_added` ({key_added!r}) must be a non-empty name without a slash")
    progress = ProgressWriter(quiet)
    with closing(RequestBuilder(**array_labels)) as builder:
        request = builder.build_request(command, arguments, seed)
        try:
            with _open_executor(client, request) as executor:
                handle = request.to_core().run(
                    threads=to_integer("threads", threads or 0, 0, MAX_THREAD_COUNT),
                    seed=request.seed,
                    output=None if output is None else to_path_string(output),
                    overwrite=bool(overwrite),
                    write_progress=progress,
                    can_redraw=progress.can_redraw,
                    executor=executor,
                    original_paths=builder.original_paths,
                )
        except Error as error:
            for temporary, original in builder.original_paths.items():
                error.args = (str(error).replace(temporary, original),)
            raise

    result = Result(handle)
    messages = builder.warnings + result.warnings
    if copy is not None and is_anndata(expression):
        if copy:
            expression = copy_anndata(expression)
        messages += annotate_anndata(expression, result, key_added or DEFAULT_KEY)
    for message in messages:
        warnings.warn(message, RegwireWarning, stacklevel=CALLER_STACK_LEVEL)
    return expression if copy else result


def _open_executor(client: Client | None, request: Request) -> AbstractContextManager[Any]:
    if client is None:
        return nullcontext()
    from regwire._dask_executor import DaskExecutor  # Dask is an optional dependency.

    return closing(DaskExecutor(client, request))
