"""Validates scalar arguments, and converts them to the types that the C++ options have."""

import numbers
import os
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from regwire._errors import UsageError

MAX_INT32 = 2**31 - 1


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def to_path_string(value: Any) -> str:
    return os.path.expanduser(os.fsdecode(value))  # noqa: PTH111 (Path would turn "" into ".")


def to_integer(
    name: str, value: Any, min_value: int = -MAX_INT32, max_value: int = MAX_INT32
) -> int:
    if not _is_number(value) or value % 1 != 0:
        raise UsageError(f"`{name}` ({value!r}) must be an integer")
    if not min_value <= value <= max_value:
        raise UsageError(f"`{name}` ({value}) must be in [{min_value}, {max_value}]")
    return int(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _to_float(name: str, value: Any) -> float:
    if not _is_number(value):
        raise UsageError(f"`{name}` ({value!r}) must be a number")
    return float(value)


def _to_bool(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise UsageError(f"`{name}` ({value!r}) must be True or False")
    return bool(value)


def _to_string(name: str, value: Any) -> str:
    if isinstance(value, os.PathLike):
        return to_path_string(value)
    if not pd.api.types.is_scalar(value):
        raise UsageError(f"`{name}` must be a string, not a {type(value).__name__}")
    return str(value)


# Each converter takes the option's name, for error messages, and the value.
CONVERTER_BY_KIND: dict[str, Callable[[str, Any], Any]] = {
    "bool": _to_bool,
    "int": to_integer,
    "float": _to_float,
    "str": _to_string,
    "choice": _to_string,
}
