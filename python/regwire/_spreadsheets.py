"""Reads the file formats that only pandas supports: workbooks and Parquet."""

from pathlib import Path
from typing import Any

import pandas as pd

from regwire._errors import InputError

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
PARQUET_SUFFIXES = {".parquet", ".pq"}


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() in PARQUET_SUFFIXES


def read_parquet(path: Path) -> pd.DataFrame:
    frame: pd.DataFrame = _read_file(pd.read_parquet, path)
    return frame


def convert_workbook_to_text(path: Path, text_path: Path) -> str | None:
    """Writes the first non-empty sheet as TSV, so that the C++ reader detects its layout.

    Returns a warning if the workbook has other non-empty sheets.
    """
    sheets = _read_file(
        pd.read_excel, path, sheet_name=None, header=None, dtype=object, na_filter=False
    )
    sheet_names = [name for name, sheet in sheets.items() if not sheet.empty]
    if not sheet_names:
        raise InputError(f"{path} is empty")
    sheets[sheet_names[0]].to_csv(text_path, sep="\t", header=False, index=False)
    if len(sheet_names) == 1:
        return None
    return (
        f"{path}: only the first of {len(sheet_names)} sheets, {sheet_names[0]!r}, was read; "
        "for another, pass pandas.read_excel(path, sheet_name=...)"
    )


def _read_file(reader: Any, path: Path, **options: Any) -> Any:
    try:
        return reader(path, **options)
    except ImportError, MemoryError:
        raise
    except Exception as error:  # Each pandas engine has its own exception types.
        raise InputError(f"cannot read {path}: {error}") from error
