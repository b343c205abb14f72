"""What was read from the field. Only some jobs have the file, so it comes as a list of at most one."""

from collections.abc import Sequence

from eyechart.degrade.chains import Mixture
from eyechart.field.reading import Reading
from eyechart.io.store import PathLike, read_json


def load_reading(files: Sequence[PathLike]) -> Reading | None:
    return read_json(files[0], Reading) if files else None


def load_mixture(files: Sequence[PathLike]) -> Mixture:
    return reading.mixture() if (reading := load_reading(files)) else ()
