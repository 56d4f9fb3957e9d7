"""The entry point of the `regwire` command in an installed package."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec


def main() -> int:
    # Loads only the extension module: importing the package would import pandas, which takes
    # longer than a small run.
    package = find_spec("regwire")
    assert package is not None
    spec = PathFinder.find_spec("regwire._core", package.submodule_search_locations)
    assert spec is not None and spec.loader is not None
    core = module_from_spec(spec)
    spec.loader.exec_module(core)
    return int(core.run_command_line([os.fsencode(argument) for argument in sys.argv]))
