"""Measure the Artcode decoder on real markers and other drawings.

    python benchmarks/decoder.py $EYECHART_DATA

The folder holds artcode-sources.csv, with the columns path, code and code_from, and the images under
artcodes/. A row without a code is a drawing that is not a marker.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from numpy.random import Generator

from eyechart.artcodes.decode import CLASSIC, LOOSE, Rules, decode
from eyechart.images import load


def warped(grey: np.ndarray, move: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Move the four corners, in a picture that holds them all and has the shade of the picture's edge."""
    height, width = grey.shape
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    moved = move(corners).astype(np.float32)
    moved -= moved.min(axis=0)
    matrix = cv2.getPerspectiveTransform(corners, moved)
    paper = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
    return cv2.warpPerspective(grey, matrix, np.ceil(moved.max(axis=0)).astype(int), borderValue=paper)


def rotated(grey: np.ndarray, rng: Generator) -> np.ndarray:
    """Turn the picture by any angle."""
    turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1)[:, :2]
    return warped(grey, lambda corners: corners @ turn)


def tilted(grey: np.ndarray, rng: Generator) -> np.ndarray:
    """Show the picture in perspective. Each corner moves by up to 12% of the width and height."""
    return warped(grey, lambda corners: corners + rng.uniform(-0.12, 0.12, (4, 2)) * corners[2])


def shaded(grey: np.ndarray, rng: Generator) -> np.ndarray:
    """Light the picture from one side, with 30% of the light on the other, and add noise of sigma 4."""
    light = np.linspace(0.3, 1, grey.shape[1])
    return (grey * light + rng.normal(0, 4, grey.shape)).round().clip(0, 255).astype(np.uint8)


def compressed(grey: np.ndarray, rng: Generator) -> np.ndarray:
    """Save the picture as a JPEG of quality 20."""
    return cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, 20])[1], cv2.IMREAD_GRAYSCALE)


def distant(grey: np.ndarray, rng: Generator) -> np.ndarray:
    """Place the picture, at most 800 px long, anywhere on a generated mottled background of 3200 x 2400."""
    zoom = min(800 / max(grey.shape), 1)
    small = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    mottle = rng.integers(40, 216, (60, 80), np.uint8)
    scene = cv2.resize(mottle, (3200, 2400), interpolation=cv2.INTER_CUBIC)
    top, left = rng.integers(0, np.subtract(scene.shape, small.shape))
    scene[top : top + small.shape[0], left : left + small.shape[1]] = small
    return scene


CHANGES = {
    "rotated": rotated,
    "mirrored": lambda grey, rng: grey[:, ::-1],
    "inverted": lambda grey, rng: 255 - grey,
    "tilted": tilted,
    "shaded": shaded,
    "compressed": compressed,
    "distant": distant,
}


def read(grey: np.ndarray, rules: Rules = LOOSE, doubtful: bool = False) -> set[str]:
    return {marker.text for marker in decode(grey, rules, doubtful=doubtful)}


def report(name: str, outcomes: pd.Series) -> None:
    print(f"{name:<48}{outcomes.sum():>4} of {len(outcomes)}")


def score(markers: pd.DataFrame, images: list[np.ndarray]) -> pd.DataFrame:
    """Add what was `read`, whether the listed code is among it, and whether any code is `extra`."""
    pairs = [(code, read(image)) for code, image in zip(markers.code, images, strict=True)]
    return markers.assign(
        read=[" ".join(sorted(codes)) or "nothing" for _, codes in pairs],
        listed_read=[code in codes for code, codes in pairs],
        extra=[bool(codes - {code}) for code, codes in pairs],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--seed", type=int, default=0, help="for the angles, tilts, noise and places")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)

    sources = pd.read_csv(arguments.data / "artcode-sources.csv")
    sources["image"] = [load(arguments.data / "artcodes" / path) for path in sources.path]
    markers, others = sources[sources.code.notna()], sources[sources.code.isna()]

    read(markers.image.iloc[0])  # Compile before timing.
    start = time.process_time()
    plain = score(markers, list(markers.image))
    seconds = (time.process_time() - start) / len(markers)
    by_model = plain.code_from == "model-labelled"
    report("listed code read", plain.listed_read)
    report("  codes from the source project", plain.listed_read[~by_model])
    report("  model-labelled codes", plain.listed_read[by_model])
    report("markers with any other reading", plain.extra)
    for row in plain[plain.extra | ~plain.listed_read].itertuples():
        print(f"  {row.path}: listed {row.code}, read {row.read}")

    rng = np.random.default_rng(arguments.seed)
    readable = plain[plain.listed_read]
    for name, change in CHANGES.items():
        changed = score(readable, [change(image, rng) for image in readable.image])
        report(f"still read when {name}", changed.listed_read)
        report("  with any other reading", changed.extra)

    for name, options in {
        "default": {},
        "classic": {"rules": CLASSIC},
        "doubtful": {"doubtful": True},
    }.items():
        report(f"other drawings with a reading, {name}", others.image.apply(read, **options).map(bool))
    print(f"mean CPU time per marker image: {seconds:.2f} s")


if __name__ == "__main__":
    main()
