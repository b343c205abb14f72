"""Degraded pictures on disk: an archive per mode and shard, with an array `pictures/MODE/ROW` for each image.

Level 1 is kept under `clean` alone, so `levels/MODE` says which levels the arrays hold.
"""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import imagecodecs
import numpy as np

from eyechart.core.predictions import CLEAN
from eyechart.degrade.scene import Original
from eyechart.io.store import PathLike, write_arrays

if TYPE_CHECKING:
    from eyechart.degrade.pictures import Pictures


def write_shard(path: PathLike, pictures: "Pictures", mode: str, rows: Iterable[int]) -> None:
    """Make the pictures of those rows. The shard of `clean` also keeps what other modes need of each file."""
    levels = {each: pictures.own_levels(each) for each in pictures.with_relations(mode)}

    def arrays() -> Iterator[tuple[str, np.ndarray]]:
        yield from ((f"levels/{each}", np.array(numbers)) for each, numbers in levels.items())
        for row in rows:
            if mode == CLEAN and pictures.frame.framing != "crop":
                image: np.ndarray | Original = (original := pictures.reduced(row))
                yield f"reduced/{row}", packed(original.pixels[None])
                yield f"file/{row}", np.array(original.shape)
            else:
                image = pictures.read(row)
            yield from (
                (f"pictures/{each}/{row}", packed(made))
                for each, made in pictures.of_image(image, levels).items()
            )

    write_arrays(path, arrays())


def stored_levels(path: PathLike) -> dict[str, np.ndarray]:
    """Return the levels that a shard holds for each mode."""
    with np.load(path) as shard:
        return {key.removeprefix("levels/"): shard[key] for key in shard.files if key.startswith("levels/")}


def read_mode(path: PathLike, mode: str) -> Iterator[np.ndarray]:
    """Yield the levels of each image of a shard, in the manifest's order."""
    with np.load(path) as shard:
        yield from (unpacked(shard[key]) for key in shard.files if key.startswith(f"pictures/{mode}/"))


def picture_reader(paths: Sequence[PathLike]) -> Callable[[int], np.ndarray]:
    """Return a function that reads the clean picture of a row from the shards of `clean`."""
    read = _reader(paths)
    return lambda row: unpacked(read(f"pictures/{CLEAN}/{row}"))[0]


def original_reader(paths: Sequence[PathLike]) -> Callable[[int], Original]:
    """Return a function that reads from the shards of `clean` what stands in for the file of a row."""
    read = _reader(paths)

    def original(row: int) -> Original:
        picture, pixels = (unpacked(read(f"{key}/{row}"))[0] for key in (f"pictures/{CLEAN}", "reduced"))
        return Original(picture, pixels, tuple(read(f"file/{row}").tolist()))

    return original


def _reader(paths: Sequence[PathLike]) -> Callable[[str], np.ndarray]:
    shard_of = {key: shard for shard in map(np.load, paths) for key in shard.files}
    return lambda key: shard_of[key][key]


def packed(pictures: np.ndarray) -> np.ndarray:
    """Pack pictures losslessly into about half the bytes.

    Each row is stored as its difference from the row above, and red and blue as their differences from green.
    """
    differences = pictures.copy()
    differences[:, 1:] -= pictures[:, :-1]
    for channel in _red_and_blue(differences):
        channel -= differences[..., 1]
    np.save(stream := io.BytesIO(), differences)
    return np.frombuffer(imagecodecs.zstd_encode(stream.getvalue(), level=1), np.uint8)


def unpacked(stored: np.ndarray) -> np.ndarray:
    pictures = np.load(io.BytesIO(imagecodecs.zstd_decode(stored.tobytes())))
    for channel in _red_and_blue(pictures):
        channel += pictures[..., 1]
    for above, row in pairwise(pictures.swapaxes(0, 1)):  # This is several times quicker than cumsum.
        row += above
    return pictures


def _red_and_blue(pictures: np.ndarray) -> list[np.ndarray]:
    return [pictures[..., 0], pictures[..., 2]] if pictures.ndim == 4 else []
