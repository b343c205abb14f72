"""The errors that users are meant to see, and the phrases that messages share."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """The input or the usage is wrong. The command prints the message and exits with status 2.

    It is a `ValueError`.

    Parameters
    ----------
    message : names the file or the setting, and the cause. Several faults get a line each.

    Examples
    --------
    >>> from eyechart.errors import InputError
    >>> from eyechart.images import load
    >>> try:
    ...     load("missing.png")
    ... except InputError as error:
    ...     print(error)
    missing.png: no such file
    """


class UnsteadyModel(Exception):
    """A model gives one picture different answers. It fails the check, as no score would mean anything."""


def nearest(word: str, valid: Iterable[str]) -> str:
    """Return a sentence that suggests the valid name closest to a misspelt one."""
    by_folded = {name.casefold(): name for name in valid}
    (match,) = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0)
    return f"The nearest is {by_folded[match]!r}."


def some_of(items: Iterable[object], most: int = 5) -> str:
    """Name the first few items for a message, as in "a, b and 7 more"."""
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def listed(words: Iterable[str]) -> str:
    """Name all the items for a sentence, as in "a, b and c"."""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


@contextmanager
def collected(faults: list[str]) -> Iterator[None]:
    """Record an `InputError` in `faults` and carry on, so that all faults can be reported together."""
    try:
        yield
    except InputError as fault:
        faults.append(str(fault))


@contextmanager
def all_at_once() -> Iterator[list[str]]:
    """Yield a list for `collected`, and raise whatever it holds at the end as one error."""
    faults: list[str] = []
    yield faults
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
