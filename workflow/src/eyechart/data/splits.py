"""The names that people give to the sides of a split."""

import re
from collections import defaultdict
from collections.abc import Iterable

_SIDES = {
    "train": "train|training|trn",
    "val": "val|valid|validation|validate|validating|dev|eval|evaluation",
    "test": "test|testing|tst|hold ?out|held ?out",
}
_AFTER = r" ?(data ?sets?|data|sets?|images?|imgs?|pics|photos|split|dir|folder|files|samples|\d+)"


def side_of(name: str) -> str | None:
    """The side of a name such as test, `Training Set`, valData or train2017."""
    prefix, side = _parsed(name)
    return None if prefix else side


def ends_in_a_side(name: str) -> bool:
    return _parsed(name)[1] is not None


def sides_of(names: Iterable[str]) -> dict[str, str]:
    """The sides among sibling folders. A prefix, as in seg_train, is accepted if two sides share it."""
    by_prefix: dict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        prefix, side = _parsed(name)
        if side:
            by_prefix[prefix][name] = side
    shared = [sides for prefix, sides in by_prefix.items() if not prefix or len(set(sides.values())) > 1]
    return max(shared, key=len, default={})


def _parsed(name: str) -> tuple[str, str | None]:
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip().casefold()
    for side, spellings in _SIDES.items():
        if match := re.fullmatch(rf"(?:\d+ )?(.* )?(?:{spellings})(?:{_AFTER}){{0,2}}", words):
            return match[1] or "", side
    return "", None
