"""What the report costs a run, how large it is, and how soon a browser can use it.

Needs the Python package in build/python, and Chromium with its driver. Directories of other runs
may be given as arguments, to measure the size and opening time of their reports too.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from browser import start_chromium
from harness import ROOT, format_markdown_table, get_data_directory, make_noisy_prior
from selenium.webdriver.remote.webdriver import WebDriver

sys.path.insert(0, str(ROOT / "build" / "python"))
import regwire

# The second frame begins once the first, with every figure in it, has been painted.
TIME_OF_FIRST_PAINT = """
    const done = arguments[0];
    requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now())));"""


def get_cpu_seconds(browser: WebDriver) -> float:
    """The CPU time of the page's process, with all its threads."""
    browser.execute_cdp_cmd("Performance.enable", {})
    metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return float(next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime"))


def measure_opening(browser: WebDriver, report: Path) -> list[str]:
    """The medians of three, each in a new tab."""
    wall_times, cpu_times = [], []
    for _ in range(3):
        browser.switch_to.new_window("tab")
        browser.get(report.resolve().as_uri())
        wall_times.append(browser.execute_async_script(TIME_OF_FIRST_PAINT) / 1000)
        cpu_times.append(get_cpu_seconds(browser))
        browser.close()
        browser.switch_to.window(browser.window_handles[0])
    return [f"{median(times):.2f}" for times in (wall_times, cpu_times)]


def measure_writing(run: Callable[..., regwire.Result], directory: Path) -> list[str]:
    """The minimum of three CPU times for the report, and for reading, fitting and saving."""
    report_times, run_times = [], []
    for _ in range(3):
        start = time.process_time()
        result = run(threads=1, quiet=True)
        fitted = time.process_time()
        result.report()
        report_times.append(time.process_time() - fitted)
        result.save(directory, overwrite=True)
        run_times.append(time.process_time() - start - report_times[-1])
    return [
        f"{min(run_times):.2f}",
        f"{1000 * min(report_times):.0f}",
        f"{min(report_times) / min(run_times):.1%}",
    ]


def make_cases(work_directory: Path) -> dict[str, Callable[..., regwire.Result]]:
    """Mostly `activity`, since the report weighs most in the quickest runs."""
    bacillus, human = (
        get_data_directory() / "bsubtilis",
        get_data_directory() / "human_tf_knockdown",
    )
    small = bacillus / "expression.tsv.gz", make_noisy_prior(bacillus / "gold.tsv", work_directory)
    wide = human / "expression.tsv.gz", human / "prior.tsv"
    regwire.simulate(
        genes=20_000, tfs=1_000, samples=500, density=0.01, output=work_directory / "large"
    )
    large = work_directory / "large" / "expression.tsv", work_directory / "large" / "prior.tsv"
    return {
        "`netrex`, bsubtilis": partial(regwire.netrex, *small),
        "`activity`, bsubtilis": partial(regwire.activity, *small),
        "`activity`, human_tf_knockdown": partial(regwire.activity, *wide),
        "`activity --method ulm`, human_tf_knockdown": partial(
            regwire.activity, *wide, method="ulm"
        ),
        "`activity`, 20,000 genes, 1,000 TFs, 500 samples, 200,000 edges": partial(
            regwire.activity, *large, groups=work_directory / "large" / "samples.tsv"
        ),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        work_directory = Path(name)
        runs = [
            (title, work_directory / str(index), measure_writing(run, work_directory / str(index)))
            for index, (title, run) in enumerate(make_cases(work_directory).items())
        ]
        runs += [(directory, Path(directory), ["", "", ""]) for directory in sys.argv[1:]]
        with start_chromium() as browser:
            rows = []
            for title, directory, cost in runs:
                report = directory / "report.html"
                size = report.stat().st_size / 1e6
                rows.append([title, *cost, f"{size:.1f}", *measure_opening(browser, report)])
    header = ["Run", "Run (CPU s)", "Report (CPU ms)", "Added", "MB", "Opens (s)", "Opens (CPU s)"]
    print(format_markdown_table(header, rows))


if __name__ == "__main__":
    main()
