"""The flags, Python names, files, columns and keys of regwire 0.1.0 still exist."""

import inspect
import io
import json
import operator
import re
from functools import reduce

import pytest
import regwire

from tests.support.format_1 import STORED_COMMANDS, STORED_DIRECTORY
from tests.support.runs import read_record, read_table

RELEASED_NAMES = json.loads((STORED_DIRECTORY.parent / "released_names.json").read_text())


def read_header(path):
    return path.read_text().partition("\n")[0].split("\t")


@pytest.mark.parametrize("command", RELEASED_NAMES["flags"])
def test_flags_exist(cli, command):
    flags = re.findall(r"(?<![\w-])--?[a-z][\w-]*", cli(command, "--help").stdout)
    assert set(RELEASED_NAMES["flags"][command].split()) <= set(flags)


@pytest.mark.parametrize("function", RELEASED_NAMES["python_parameters"])
def test_python_parameters_keep_their_names_and_positions(function):
    positional, keyword_only = RELEASED_NAMES["python_parameters"][function].split("*")
    parameters = inspect.signature(operator.attrgetter(function)(regwire)).parameters
    assert list(parameters)[: len(positional.split())] == positional.split()
    assert set(keyword_only.split()) <= set(parameters)


def test_python_classes_keep_their_members():
    members = "edges removed regulators dropped activities tables matrices files summary notes"
    assert {*members.split(), "warnings", "record", "groups", "save", "report"} <= {
        *dir(regwire.Result)
    }
    for name, base in {"Usage": ValueError, "Input": ValueError, "Output": OSError}.items():
        assert {regwire.Error, base} <= set(getattr(regwire, f"{name}Error").__mro__)
    assert issubclass(regwire.RegwireWarning, Warning)


@pytest.mark.parametrize("name", STORED_COMMANDS)
def test_command_writes_the_released_files_columns_and_keys(cli, name, tmp_path):
    cli(*STORED_COMMANDS[name], "-o", tmp_path, cwd=STORED_DIRECTORY)
    record_paths = list((STORED_DIRECTORY / name).rglob("run.json"))
    assert record_paths
    for record_path in record_paths:
        stored_directory = record_path.parent
        output_directory = tmp_path / stored_directory.relative_to(STORED_DIRECTORY / name)
        stored, current = read_record(stored_directory), read_record(output_directory)
        for file_name in stored["contents"]["files"]:
            assert (output_directory / file_name).is_file()
        assert set(stored["settings"]) <= set(current["settings"])
        for table in stored["contents"]["tables"]:
            expected = read_header(stored_directory / f"{table}.tsv")
            columns = read_header(output_directory / f"{table}.tsv")
            assert [column for column in columns if column in expected] == expected, table

    record = read_record(tmp_path)
    for key in RELEASED_NAMES["record_keys"][name].split():
        *parents, leaf = key.split("/")
        assert leaf in reduce(operator.getitem, parents, record), key


def test_explain_prints_the_released_columns(cli):
    arguments = ("activity", "-e", "simulate/expression.tsv", "--tf", "TF1")
    table = read_table(io.StringIO(cli("explain", *arguments, cwd=STORED_DIRECTORY).stdout))
    assert set(read_header(STORED_DIRECTORY / "explain.txt")) <= set(table.columns)
