"""The errors that users are meant to see, and the phrases that messages share."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input or usage. The message names the file and the cause; the command exits with status 2."""


class UnsteadyModel(Exception):
    """A model gives one picture different answers. It fails the check, as no score would mean anything."""


def nearest(word: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name most like a misspelt one."""
    by_folded = {name.casefold(): name for name in valid}
    (match,) = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0)
    return f"The nearest is {by_folded[match]!r}."


def some_of(items: Iterable[object], most: int = 5) -> str:
    """The first few items, for a message: "a, b and 7 more"."""
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def listed(words: Iterable[str]) -> str:
    """All the items, for a sentence: "a, b and c"."""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


@contextmanager
def collected(faults: list[str]) -> Iterator[None]:
    """Note bad input and go on, so that all of it can be named at once."""
    try:
        yield
    except InputError as fault:
        faults.append(str(fault))


@contextmanager
def all_at_once() -> Iterator[list[str]]:
    """A list for `collected`. What it holds in the end is raised as one error."""
    faults: list[str] = []
    yield faults
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
