"""`eyechart decode` reads the Artcodes in image files."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from PIL import Image

from eyechart.artcodes.decode import decode
from eyechart.artcodes.draw import draw_markers
from eyechart.artcodes.rules import CLASSIC, LOOSE
from eyechart.data.listing import images_in
from eyechart.errors import all_at_once, collected
from eyechart.images import load_pixels, to_grey


def decode_files(
    paths: Iterable[Path], *, classic: bool, doubtful: bool, drawings: Path | None
) -> Iterator[dict[str, str]]:
    """Yield a row per image and distinct code. After the last row, one error lists all the bad files."""

    def rows(path: Path) -> list[dict[str, str]]:
        image = load_pixels(path)
        grey = to_grey(image) if image.ndim == 3 else image
        markers = decode(grey, CLASSIC if classic else LOOSE, doubtful=doubtful)
        if drawings:
            drawings.mkdir(parents=True, exist_ok=True)
            Image.fromarray(draw_markers(image, markers)).save(_free_name(drawings, path.stem))
        return [{"path": str(path), "code": code} for code in sorted({marker.text for marker in markers})]

    with all_at_once() as faults:
        for path in images_in(paths, faults):
            with collected(faults):
                yield from rows(path)


def _free_name(folder: Path, stem: str) -> Path:
    names = (folder / f"{stem}.decoded{number if number > 1 else ''}.png" for number in count(1))
    return next(name for name in names if not name.exists())
