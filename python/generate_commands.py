"""Generates `_commands.py`: a typed, documented function for each command of the C++ library.

The build runs `python generate_commands.py DIRECTORY`, where DIRECTORY contains `_core`.
"""

import importlib
import keyword
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MODULE_HEADER = '''"""A function for each command. Generated from the option descriptions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from regwire._call import call_command
from regwire._result import Result

if TYPE_CHECKING:
    from anndata import AnnData
    from distributed import Client

    from regwire._types import ExpressionLike, NamesLike, PathLike, TableLike

__all__ = {names}
'''

ANNOTATION_BY_KIND = {
    "bool": "bool",
    "int": "int",
    "float": "float",
    "str": "str",
    "floats": "float | Sequence[float]",
    "names": "str | Sequence[str]",
    "expression": "ExpressionLike",
    "table": "TableLike",
    "tables": "TableLike | Sequence[TableLike]",
    "result": "Result | PathLike",
}
DOCSTRING_WIDTH = 88


@dataclass
class Parameter:
    name: str
    annotation: str
    default: str | None  # Source code; None for a required parameter.
    help: str

    def format_declaration(self) -> str:
        return f"{self.name}: {self.annotation}" + (f" = {self.default}" if self.default else "")


ARRAY_LABELS = [
    Parameter("var_names", "NamesLike | None", "None", "The gene names of an expression array"),
    Parameter("obs_names", "NamesLike | None", "None", "The sample names of an expression array"),
]
TF_NAMES = Parameter(
    "tf_names", "NamesLike | None", "None", "The TF names of a genes x TFs prior array"
)
KEY_ADDED = Parameter(
    "key_added",
    "str | None",
    "None",
    "With AnnData: the key in `.obsm` and `.uns`; by default score_regwire",
)
COPY = Parameter(
    "copy", "bool", "False", "With AnnData: return an annotated copy and do not modify the input"
)
CLIENT = Parameter(
    "client", "Client | None", "None", "A dask.distributed client that executes the run's tasks"
)


def make_parameter(option: Any) -> Parameter:
    name = option.name + "_" if keyword.iskeyword(option.name) else option.name
    annotation = ANNOTATION_BY_KIND.get(option.kind) or f"Literal{option.choices}"
    default = option.default
    if option.name == "activities":
        annotation += " | Result"
    if option.is_required:
        return Parameter(name, annotation, None, option.help)
    if default in (None, "", []):
        return Parameter(name, f"{annotation} | None", "None", option.help)
    default_source = repr(tuple(default) if isinstance(default, list) else default)
    return Parameter(name, annotation, default_source, option.help)


def make_execution_parameters(command: Any, default_seed: int) -> list[Parameter]:
    """The parameters that every function has."""
    output_help = (
        "The file to write the result to"
        if command.writes_single_file
        else "The directory to write the result to. An interrupted run resumes from its checkpoint"
    )
    return [
        Parameter("output", "PathLike | None", "None", output_help),
        Parameter("overwrite", "bool", "False", "Replace a previous result of this command"),
        Parameter("threads", "int", "0", "The number of threads; 0 uses all available CPUs"),
        Parameter("seed", "int", str(default_seed), "Equal input and seed give equal results"),
        Parameter("quiet", "bool", "False", "Do not show progress"),
    ]


def make_python_only_parameters(command: Any) -> list[Parameter]:
    option_names = {option.name for option in command.options}
    parameters = []
    if "expression" in option_names:
        parameters += ARRAY_LABELS + ([TF_NAMES] if "prior" in option_names else [])
    if command.is_distributable:  # These are also the commands that fit a model to the samples.
        parameters += [KEY_ADDED, COPY, CLIENT]
    return parameters


def format_signature(
    name: str, positional: list[Parameter], keyword_only: list[Parameter], return_type: str
) -> str:
    items = [
        *(parameter.format_declaration() for parameter in positional),
        *(["*"] if keyword_only else []),
        *(parameter.format_declaration() for parameter in keyword_only),
    ]
    return f"def {name}(\n" + "".join(f"    {item},\n" for item in items) + f") -> {return_type}:"


def format_docstring(command: Any, parameters: list[Parameter]) -> str:
    lines = [command.purpose + ("" if command.purpose.endswith(("?", ".")) else "."), ""]
    lines += ["Parameters", "----------"]
    for parameter in parameters:
        sentence = parameter.help.rstrip(".") + "."
        lines += [parameter.name, textwrap.indent(textwrap.fill(sentence, DOCSTRING_WIDTH), "    ")]
    lines += ["", "Returns", "-------", "Result", "    The tables, metrics and summary of the run."]
    if COPY in parameters:
        lines += ["AnnData", "    The annotated copy instead, with `copy=True`."]
    text = "\n".join(lines).replace("\\", "\\\\").replace('"""', "'''")
    return textwrap.indent(f'"""{text}\n"""', "    ")


def format_copy_overloads(
    name: str, positional: list[Parameter], keyword_only: list[Parameter]
) -> str:
    """The overloads by which a type checker derives the return type from `copy`."""
    source = ""
    for copy, return_type in [
        (Parameter("copy", "Literal[False]", "False", ""), "Result"),
        (Parameter("copy", "Literal[True]", None, ""), "AnnData"),
    ]:
        variant = [copy if parameter is COPY else parameter for parameter in keyword_only]
        source += f"@overload\n{format_signature(name, positional, variant, return_type)} ...\n"
    return source


def format_function(command: Any, default_seed: int) -> str:
    by_option = {option.name: make_parameter(option) for option in command.options}
    extras = make_python_only_parameters(command) + make_execution_parameters(command, default_seed)
    positional = [by_option[name] for name in command.main_inputs]
    keyword_only = [p for name, p in by_option.items() if name not in command.main_inputs] + extras
    options = ", ".join(f"{name!r}: {parameter.name}" for name, parameter in by_option.items())
    keywords = ", ".join(f"{parameter.name}={parameter.name}" for parameter in extras)

    overloads, return_type = "", "Result"
    if COPY in keyword_only:
        overloads = format_copy_overloads(command.name, positional, keyword_only)
        return_type = "Result | AnnData"
    return (
        f"{overloads}{format_signature(command.name, positional, keyword_only, return_type)}\n"
        f"{format_docstring(command, positional + keyword_only)}\n"
        f"    _options = {{{options}}}\n"
        f"    _keywords: dict[str, Any] = dict({keywords})\n"
        f"    _result: {return_type} = call_command({command.name!r}, _options, **_keywords)\n"
        "    return _result\n"
    )


def main(package_directory: Path) -> None:
    sys.path.insert(0, str(package_directory))
    core = importlib.import_module("_core")
    commands = core.make_all_commands()
    header = MODULE_HEADER.format(names=[command.name for command in commands])
    functions = [format_function(command, core.default_seed) for command in commands]
    source = "\n\n".join([header, *functions])
    compile(source, "_commands.py", "exec")
    (package_directory / "_commands.py").write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
