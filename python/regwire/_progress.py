"""Writes the progress line of a run to a terminal or a notebook."""

import sys
import time

ERASE_LINE = "\r\033[K"
# A notebook keeps an empty output box once anything was written, so a short run writes nothing.
NOTEBOOK_DELAY_SECONDS = 1.0


class ProgressWriter:
    """Writes to `sys.stderr`, which in a notebook is the cell's output."""

    def __init__(self, quiet: bool) -> None:
        self._is_quiet = quiet or sys.stderr is None
        self._is_notebook = type(sys.stderr).__module__.startswith("ipykernel")
        self._start_time = time.monotonic()
        self._line_width = 0
        self.can_redraw = not self._is_quiet and (self._is_notebook or sys.stderr.isatty())

    def __call__(self, text: str) -> None:
        if self._is_quiet:
            return
        if self._is_notebook:
            line = text.removeprefix(ERASE_LINE)
            is_delayed = time.monotonic() - self._start_time < NOTEBOOK_DELAY_SECONDS
            if is_delayed or not (line or self._line_width):
                return
            # Notebooks support the carriage return but not the erase sequence, so pad with spaces.
            text = f"\r{line:{self._line_width}}"
            self._line_width = len(line)
        sys.stderr.write(text)
        sys.stderr.flush()
