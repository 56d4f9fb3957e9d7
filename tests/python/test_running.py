"""Interrupts, threads and progress."""

import io
import signal
import sys
import threading

import pytest
import regwire
from pandas.testing import assert_frame_equal
from regwire import _progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


def test_a_run_releases_the_gil_and_stops_at_sigint(data, monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)

    run_ended = threading.Event()

    def interrupt_after_start():
        while not run_ended.wait(0.01):
            if "Growing" in terminal.getvalue():
                signal.raise_signal(signal.SIGINT)
                return

    thread = threading.Thread(target=interrupt_after_start)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            regwire.genie3(data.expression, trees=100_000)
    finally:
        run_ended.set()
        thread.join()
    assert terminal.getvalue().endswith("\r\033[K")
    assert len(regwire.genie3(data.expression, trees=1).edges) > 0


@pytest.mark.parametrize("stream", [Terminal, Notebook])
def test_progress_is_redrawn_unless_quiet(data, monkeypatch, stream):
    monkeypatch.setattr(_progress, "NOTEBOOK_DELAY_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", stream())
    regwire.genie3(data.expression, trees=1, quiet=True)
    assert sys.stderr.getvalue() == ""
    regwire.genie3(data.expression, trees=1)
    output = sys.stderr.getvalue()
    assert "Growing forests: 0 of" in output and "\n" not in output
    assert ("\033" in output) == (stream is Terminal)


def test_runs_on_several_python_threads_agree(data, fitted):
    results = []
    threads = [
        threading.Thread(
            target=lambda: results.append(regwire.activity(data.expression, data.prior))
        )
        for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(results) == 4
    for result in results:
        assert_frame_equal(result.activities, fitted.activities, check_exact=True)
