import io
import json
import re
import time
from xml.etree import ElementTree

import pandas as pd
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from bench.browser import start_chromium
from tests.support.runs import read_table


class Page:
    """A page object for a report in the browser."""

    def __init__(self, driver, directory_factory):
        self.driver = driver
        self.directory_factory = directory_factory

    def open(self, directory, width=1280, fragment=""):
        self.driver.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False},
        )
        self.driver.get("about:blank")
        self.driver.get((directory / "report.html").as_uri() + fragment)
        # A key that a command renames would show as one of these.
        displayed = self.run_script("return document.querySelector('main').innerHTML")
        assert not re.findall(r"\b(?:undefined|null|NaN|Infinity)\b", displayed)
        return self

    def run_script(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find_element(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def get_texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)"
        return self.run_script(script, selector)

    def click(self, target):
        element = self.find_element(target) if isinstance(target, str) else target
        self.run_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def get_tooltip(self, selector):
        element = self.find_element(selector)

        def read_tooltip():
            ActionChains(self.driver, duration=0).move_to_element(element).perform()
            return self.find_element("#tooltip").text

        # Scrolling to the element hides the tooltip again, so it may take two tries.
        self.run_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return wait_until(read_tooltip)

    def search_name(self, text):
        self.find_element("#search").send_keys(text, Keys.ENTER)

    def select_option(self, label, option):
        menu = self.driver.find_element(By.XPATH, f"//label[text()='{label}']/select")
        Select(menu).select_by_visible_text(option)

    def get_selected_name(self):
        return self.run_script("return document.querySelector('#selection .name').firstChild.data")

    def read_table(self, label):
        header, *rows = self.run_script(
            """const table = [...document.querySelectorAll('table')]
                 .find(table => table.ariaLabel === arguments[0]);
               return [...table.rows].map(row => [...row.cells].map(cell => cell.textContent))""",
            label,
        )
        return pd.DataFrame(rows, columns=header)

    def get_figure_names(self):
        return self.run_script(
            "return [...document.querySelectorAll('figure')].map(f => f.dataset.name)"
        )

    def download_file(self, button):
        """Clicks `button`, and returns the bytes of the file that it downloads."""
        downloads = self.directory_factory.mktemp("downloads")
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)}
        )
        self.click(button)

        # Chromium reserves the name with an empty file, and then moves the whole download there.
        def read_downloads():
            files = [file for file in downloads.iterdir() if file.suffix in (".svg", ".tsv")]
            return [content for file in files if (content := file.read_bytes())]

        (content,) = wait_until(read_downloads)
        return content

    def save_figure(self, name):
        """Saves a figure with its button, and parses the file."""
        buttons = self.driver.find_elements(By.CSS_SELECTOR, "figure .heading button")
        button = buttons[self.get_figure_names().index(name)]
        return ElementTree.fromstring(self.download_file(button))

    def find_button(self, accessible_name):
        script = """return [...document.querySelectorAll('button')]
                      .find(button => button.ariaLabel === arguments[0])"""
        return self.run_script(script, accessible_name)

    def download_table(self, label):
        """Returns all rows of a table at full precision."""
        content = self.download_file(self.find_button(f"Download TSV: {label}"))
        return read_table(io.BytesIO(content))

    def copy_text(self, subject):
        """Clicks the Copy button of `subject`, and returns the content of the clipboard."""
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        self.driver.execute_cdp_cmd("Browser.grantPermissions", {"permissions": permissions})
        button = self.find_button(f"Copy: {subject}")
        self.click(button)
        wait_until(lambda: button.text != "Copy")
        return self.run_script("return navigator.clipboard.readText()")

    def sort_table(self, label, column):
        path = f"//table[@aria-label='{label}']//button[text()='{column}']"
        self.click(self.driver.find_element(By.XPATH, path))

    def go_back(self):
        self.run_script(
            """return new Promise(resolve => {
                 addEventListener('popstate', () => resolve(), {once: true});
                 history.back();
               })"""
        )

    def wait_for_selection(self, name):
        wait_until(lambda: self.get_selected_name() == name)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not (value := condition()):
        assert time.monotonic() < deadline, "timeout: the condition stayed false for 30 s"
        time.sleep(0.02)
    return value


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    try:
        driver = start_chromium(with_logs=True)
    except FileNotFoundError as error:
        pytest.skip(str(error))
    with driver:
        driver.get("about:blank")
        driver.get_log("performance")
        yield Page(driver, tmp_path_factory)


@pytest.fixture
def page(browser):
    """Fails a test whose pages log anything or request any other resource."""
    yield browser
    assert browser.driver.get_log("browser") == []
    events = [
        json.loads(entry["message"])["message"] for entry in browser.driver.get_log("performance")
    ]
    for event in events:
        if event["method"] == "Network.requestWillBeSent":
            url = event["params"]["request"]["url"]
            assert re.match(r"file:.*/report\.html|data:|blob:", url)


@pytest.fixture(scope="session")
def simulated(cli, tmp_path_factory):
    directory = tmp_path_factory.mktemp("simulated")
    cli("simulate", "-o", directory, "--genes", 400, "--tfs", 12, "--samples", 48, "--groups", 3)
    return directory


@pytest.fixture(scope="session")
def fit(cli, simulated, tmp_path_factory):
    """Runs a command on the files in the directory `data`, and returns its output directory."""

    def run_command(command, *options, data=simulated):
        output = tmp_path_factory.mktemp(command)
        inputs = ["-e", data / "expression.tsv", "-p", data / "prior.tsv"]
        cli(command, *inputs, *options, "-o", output)
        return output

    return run_command


@pytest.fixture(scope="session")
def inferred(fit, simulated):
    return fit("infer", "--groups", simulated / "samples.tsv")


@pytest.fixture(scope="session")
def compare(cli, inferred, simulated, tmp_path_factory):
    """Runs `compare` on the run `inferred`, and returns its output directory."""

    def run_comparison(*options, samples=simulated / "samples.tsv"):
        output = tmp_path_factory.mktemp("compare")
        inputs = ["-e", simulated / "expression.tsv", "--groups", samples]
        cli("compare", inferred, *inputs, *options, "-o", output)
        return output

    return run_comparison
