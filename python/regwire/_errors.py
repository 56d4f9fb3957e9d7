"""The exception and warning classes of the package."""


class Error(Exception):
    """The base class of all exceptions that regwire defines."""


class UsageError(Error, ValueError):
    """An option is missing, is out of range, or conflicts with another option."""


class InputError(Error, ValueError):
    """An input cannot be read, or does not meet the requirements of the analysis."""


class OutputError(Error, OSError):
    """A result cannot be written."""


class RegwireWarning(UserWarning):
    """A possible problem with the input data or the fit."""
