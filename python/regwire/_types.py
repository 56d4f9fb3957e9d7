"""The argument types of the public functions. Imported only by type checkers."""

import os
from collections.abc import Collection, Mapping
from typing import Any

import numpy.typing as npt
import pandas as pd
from anndata import AnnData
from scipy.sparse import sparray, spmatrix

from regwire._result import Result

type PathLike = str | os.PathLike[str]
type ArrayLike = npt.NDArray[Any] | sparray | spmatrix
type NamesLike = Collection[str] | pd.Index[Any] | pd.Series[Any] | npt.NDArray[Any]
type ExpressionLike = PathLike | pd.DataFrame | AnnData | ArrayLike
type TableLike = (
    PathLike
    | pd.DataFrame
    | Result
    | ArrayLike
    | NamesLike
    | Mapping[str, Any]
    | Collection[tuple[Any, ...]]
)
