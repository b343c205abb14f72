"""The exit statuses of a command, and its plain error messages."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from eyechart.errors import InputError

DONE, CHECK_FAILED, BAD_INPUT, JOB_FAILED = 0, 1, 2, 3


@contextmanager
def plain_errors() -> Iterator[None]:
    """An error that a user can fix ends in one message instead of a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError | PermissionError) else JOB_FAILED)
