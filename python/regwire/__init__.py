"""Regulatory networks and TF activities from gene expression and a prior network.

Each command of `regwire` is a function here, with the same options, defaults and numbers:

>>> data = regwire.simulate()
>>> regwire.infer(data.expression, data.prior).edges
"""

import importlib
from typing import TYPE_CHECKING

from regwire import _core
from regwire._commands import *  # noqa: F403
from regwire._errors import Error as Error
from regwire._errors import InputError as InputError
from regwire._errors import OutputError as OutputError
from regwire._errors import RegwireWarning as RegwireWarning
from regwire._errors import UsageError as UsageError
from regwire._result import Result as Result
from regwire._result import load as load

__version__ = _core.version

if TYPE_CHECKING:
    from regwire import pl as pl
else:

    def __getattr__(name: str) -> object:
        # `pl` imports matplotlib, which is optional and slow to import.
        if name == "pl":
            return importlib.import_module("regwire.pl")
        raise AttributeError(f"module 'regwire' has no attribute {name!r}")
