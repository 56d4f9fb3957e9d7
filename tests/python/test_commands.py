"""Compares the Python functions with the command line."""

import inspect
import json
import pickle
import re
import subprocess
import sys

import pandas as pd
import pytest
import regwire
from pandas.testing import assert_frame_equal
from regwire import _commands

PYTHON_ONLY = {"var_names", "obs_names", "tf_names", "key_added", "copy", "client"}


def read_output_files(directory):
    files = (path for path in directory.rglob("*") if path.is_file() and path.name != "run.json")
    return {str(path.relative_to(directory)): path.read_bytes() for path in files}


def test_every_command_is_a_function(cli):
    command_list = cli("--help").stdout.lower().partition("subcommands:")[2]
    assert sorted(re.findall(r"^  (\w+)  ", command_list, re.MULTILINE)) == sorted(
        _commands.__all__
    )


@pytest.mark.parametrize("name", _commands.__all__)
def test_options_are_those_of_the_command_line(cli, name):
    function = getattr(regwire, name)
    help_text = cli(name, "--help").stdout
    parameters = inspect.signature(function).parameters
    parameter_flags = {
        parameter.rstrip("_").replace("_", "-") for parameter in set(parameters) - PYTHON_ONLY
    }
    flags = set(re.findall(r"^ +(?:-\w, ?)? *--([\w-]+)", help_text, re.MULTILINE)) - {
        "help",
        "json",
    }
    assert flags <= parameter_flags
    assert all(
        re.search(rf"^ +{flag} ", help_text, re.MULTILINE) for flag in parameter_flags - flags
    )
    assert all(f"\n{parameter}\n" in inspect.getdoc(function) for parameter in parameters)


@pytest.mark.parametrize(
    ("name", "options"),
    [("infer", {}), ("activity", {}), ("netrex", {"bootstraps": 2}), ("genie3", {"trees": 5})],
)
def test_same_files_as_the_command_line(cli, data, files, tmp_path, name, options):
    regulators = {"tfs": files / "tfs.txt"} if name == "genie3" else {"prior": files / "prior.tsv"}
    arguments = {"expression": files / "expression.tsv", **regulators, **options, "seed": 5}
    cli(name, "-o", tmp_path / "cli", *(f"--{key}={value}" for key, value in arguments.items()))
    function = getattr(regwire, name)

    function(**arguments, output=tmp_path / "python")
    assert read_output_files(tmp_path / "python") == read_output_files(tmp_path / "cli")

    tfs = data.files["tfs.txt"].split()
    in_memory = function(
        data.expression, tfs if name == "genie3" else data.prior, **options, seed=5
    )
    written = pd.read_csv(tmp_path / "cli" / "edges.tsv", sep="\t")
    assert_frame_equal(in_memory.edges, written.astype(in_memory.edges.dtypes), check_exact=True)


def test_saving_and_pickling_preserve_a_result(data, tmp_path):
    result = regwire.infer(data.expression, data.prior)
    result.save(tmp_path)
    assert (tmp_path / "report.html").read_text() == result.report()
    for reloaded in [regwire.load(tmp_path), pickle.loads(pickle.dumps(result))]:
        assert (reloaded.command, reloaded.summary) == ("infer", result.summary)
        assert reloaded.record["settings"] == result.record["settings"]
        for name, frame in (result.tables | result.matrices).items():
            assert_frame_equal(getattr(reloaded, name), frame, check_exact=True)
    with pytest.raises(regwire.OutputError, match="overwrite"):
        result.save(tmp_path)


def test_activities_have_samples_in_rows_and_outlive_their_result(data):
    activities = regwire.activity(data.expression, data.prior).activities
    regwire.activity(data.expression.iloc[::-1] * 2, data.prior)
    assert list(activities.index) == list(data.expression.index)
    assert activities.corrwith(data.activities).abs().median() > 0.7


def test_a_result_is_an_input_of_other_commands(cli, data, files, tmp_path):
    result = regwire.infer(data.expression, data.prior, output=tmp_path)
    edges = result.edges.copy()
    process = cli("evaluate", tmp_path / "edges.tsv", "--gold", files / "gold.tsv", "--json")
    assert regwire.evaluate(result, data.gold).aupr == json.loads(process.stdout)["aupr"]
    (exported,) = regwire.export(result, format="decoupler").files.values()
    assert exported == cli("export", tmp_path, "--format", "decoupler").stdout
    assert_frame_equal(pickle.loads(pickle.dumps(result)).edges, edges)


def test_by_fits_each_group_separately(data):
    result = regwire.activity(data.expression, data.prior, groups=data.samples, by="group")
    for label, samples in data.samples.groupby("group")["sample"]:
        separate = regwire.activity(data.expression.loc[samples], data.prior)
        assert_frame_equal(result.groups[label].activities, separate.activities)
    with pytest.raises(AttributeError, match=r"see \.groups"):
        _ = result.edges


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fdr": 10}, "write 10% as 0.1"),
        ({"fdr": "low"}, r"`fdr` \(.low.\) must be a number"),
        ({"max_edges": 2.5}, r"`max_edges` \(2.5\) must be an integer"),
        ({"max_edges": 2**40}, r"`max_edges` \(\d+\) must be in"),
        ({"seed": -1}, r"`seed` \(-1\) must be in"),
        ({"threads": -1}, r"`threads` \(-1\) must be in"),
        ({"copy": True}, "`copy` requires an AnnData"),
        ({"layer": "counts"}, "require an AnnData"),
        ({"key_added": "tf"}, "requires an AnnData"),
        ({"tf_names": ["SPI1"]}, "`tf_names` applies only"),
        ({"var_names": ["SPI1"]}, "apply only to arrays"),
        ({"separator": "comma"}, "`separator`"),
        ({"header": "no"}, "`header`"),
        ({"prior_decimal": "comma"}, "decimal`"),
    ],
)
def test_invalid_options_raise_usage_error(data, options, message):
    with pytest.raises(regwire.UsageError, match=message):
        regwire.infer(data.expression, data.prior, **options)


def test_warnings_are_attributed_to_the_caller(data):
    with pytest.warns(regwire.RegwireWarning, match="repeat a name") as caught:
        result = regwire.activity(pd.concat([data.expression] * 2), data.prior)
    assert [str(warning.message) for warning in caught] == result.warnings
    assert caught[0].filename == __file__


def test_running_the_module_starts_the_command_line(cli):
    code = (
        f"import sys, runpy; sys.path = {sys.path!r}; runpy.run_module('regwire', None, '__main__')"
    )
    process = subprocess.run([sys.executable, "-c", code, "infer"], capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (2, cli("infer", code=2).stderr)
