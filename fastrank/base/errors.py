"""The errors that users are meant to read."""


class FastrankError(ValueError):
    """Base of every error that the command prints without a traceback."""


class InputError(FastrankError):
    """A file, table or option is wrong; the message names the cause and the place."""


class ConvergenceError(FastrankError):
    """An iteration could not reach its stated accuracy."""
