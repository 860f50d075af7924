"""The errors that users are meant to read."""


class FastrankError(ValueError):
    """Base of every error that the command prints without a traceback.

    Examples
    --------
    >>> import fastrank as fr
    >>> issubclass(fr.FastrankError, ValueError)
    True
    """


class InputError(FastrankError):
    """A file, table or option is wrong; the message names the cause and the place.

    Examples
    --------
    >>> import fastrank as fr
    >>> try:
    ...     fr.synthetic(teams=1)
    ... except fr.InputError as error:
    ...     print(error)
    teams must be a whole number of at least 2, not 1
    """


class UnknownNames(InputError):
    """Its message ends with an alias table, and each of its lines is printable."""


class ConvergenceError(FastrankError):
    """An iteration could not reach its stated accuracy.

    Examples
    --------
    >>> import fastrank as fr
    >>> issubclass(fr.ConvergenceError, fr.FastrankError)
    True
    """
