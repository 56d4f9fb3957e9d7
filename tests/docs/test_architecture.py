"""The include rules of docs/architecture.md."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DIRECT_DEPENDENCIES = {
    "core": [],
    "numeric": ["core"],
    "methods": ["numeric"],
    "io": ["core"],
    "preprocess": ["numeric", "io"],
    "evaluation": ["methods", "io"],
    "run": ["io"],
    # include/regwire/workflow holds the public headers of the commands.
    "workflow": ["preprocess", "evaluation", "run"],
    "commands": ["workflow"],
    "report": ["run"],
    "runner": ["commands", "report"],
}


def collect_allowed_layers(layer):
    return {layer}.union(*map(collect_allowed_layers, DIRECT_DEPENDENCIES[layer]))


def list_includes(*directories):
    """Pairs of a source file and a project header that it includes."""
    files = [file for directory in directories for file in directory.rglob("*.[ch]pp")]
    assert files, directories
    return [
        (file.relative_to(ROOT), header)
        for file in files
        for header in re.findall(r'#include "(\w+/[^"]+)"', file.read_text())
    ]


def test_every_source_directory_is_a_layer():
    names = {path.name for path in (ROOT / "src").iterdir()}
    assert names | {"workflow"} == set(DIRECT_DEPENDENCIES)


@pytest.mark.parametrize("layer", DIRECT_DEPENDENCIES)
def test_a_layer_includes_only_its_dependencies(layer):
    allowed = collect_allowed_layers(layer)
    includes = list_includes(ROOT / "src" / layer, ROOT / "include/regwire" / layer)
    assert [
        (file, header)
        for file, header in includes
        if header.removeprefix("regwire/").split("/")[0] not in allowed
    ] == []


def test_no_command_includes_the_private_headers_of_another():
    assert [
        (file, header)
        for file, header in list_includes(ROOT / "src/commands")
        if header.startswith("commands/") and header.split("/")[1] not in (file.parts[2], "common")
    ] == []


def test_public_headers_include_only_public_headers():
    includes = list_includes(ROOT / "include")
    assert [pair for pair in includes if not pair[1].startswith("regwire/")] == []


def test_the_umbrella_header_includes_every_command():
    headers = sorted((ROOT / "include/regwire/workflow/commands").glob("*.hpp"))
    assert headers
    umbrella = (ROOT / "include/regwire/regwire.hpp").read_text()
    assert [path.name for path in headers if f"commands/{path.name}" not in umbrella] == []
