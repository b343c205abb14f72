"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad input or usage. The message names the file and the cause; the command exits with status 2."""
