"""How quickly the default modes are made, in processor time on one thread.

python benchmarks/modes.py peer PHOTOS   # Beside albumentations 2.0.8, which must be installed for this.
python benchmarks/modes.py stream PHOTOS # The pictures a second that a run makes at 224 px.
python benchmarks/modes.py busy PHOTOS   # The share of a run in which a model that sleeps is busy.
"""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pandas as pd
import typer
from threadpoolctl import threadpool_limits

import eyechart
from eyechart.core.pixels import resize, with_channels
from eyechart.data.listing import find_images
from eyechart.degrade import at_level
from eyechart.degrade.steps import STEPS
from eyechart.images import load_pixels
from eyechart.settings.sections import Settings

app = typer.Typer()
SIZES = {"64 px": ((64, 64), 40), "224 px": ((224, 224), 12), "12 MP": ((3000, 4000), 1)}  # With the photos.
LEVELS = range(2, 10)
SLEEP = 0.001  # The seconds that the sleeping model takes for a picture.


def peers(level: int) -> dict[str, Callable[..., Any]]:
    """The peer's nearest transform to each mode at a level. Its `camera` has our middle strengths."""
    os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"
    import albumentations as peer

    def at(share: float) -> dict[str, Any]:
        sigma, length, stops, noise = (
            share * STEPS[name].strengths[level - 2] for name in ("blur", "motion", "dark", "noise")
        )
        side, quality = (
            max(int(length) | 1, 3),
            round(100 - share * (100 - STEPS["jpeg"].strengths[level - 2])),
        )
        cubic = dict.fromkeys(["downscale", "upscale"], cv2.INTER_CUBIC) | {"downscale": cv2.INTER_AREA}
        dimmed = peer.MultiplicativeNoise((2 ** (-stops / 2.2),) * 2, p=1)
        return {
            "blur": peer.GaussianBlur(blur_limit=0, sigma_limit=(sigma, sigma), p=1),
            "noise": peer.GaussNoise((noise / 255,) * 2, p=1),
            "scale": peer.Downscale((1 / STEPS["scale"].strengths[level - 2],) * 2, cubic, p=1),
            "motion": peer.MotionBlur((side, side), p=1),
            "jpeg": peer.ImageCompression(quality_range=(quality, quality), p=1),
            "dark": peer.Sequential([dimmed, peer.ShotNoise((2**stops / 5000,) * 2, p=1)], p=1),
        }

    middle = at(0.5)
    halves = [peer.Sequential([middle[name]], p=0.5) for name in ("motion", "dark")]
    return at(1) | {
        "camera": peer.Compose([middle["blur"], *halves, middle["noise"], middle["jpeg"]], seed=0)
    }


def seconds(work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    start = time.process_time()
    work(*arguments, **options)
    return time.process_time() - start


@app.command()
def peer(photos: Path) -> None:
    """The two take turns on each picture, as a machine's speed drifts."""
    cv2.setNumThreads(1)
    files, transforms, rows = find_images([photos]), {level: peers(level) for level in LEVELS}, []
    for size, (shape, count) in SIZES.items():
        images = [with_channels(resize(load_pixels(file), shape)[None], True)[0] for file in files[:count]]
        for mode in Settings().modes:
            transforms[2][mode](image=at_level(images[0][:500, :500], mode, 2))  # This imports and compiles.
            for level, image in ((level, image) for level in LEVELS for image in images):
                times = seconds(transforms[level][mode], image=image), seconds(at_level, image, mode, level)
                rows.append((size, mode, *np.multiply(times, 1000)))
    table = (
        pd.DataFrame(rows, columns=["size", "mode", "peer", "ours"])
        .groupby(["size", "mode"], sort=False)
        .mean()
    )
    table["speed_up"] = table["peer"] / table["ours"]
    print(table.round(2), f"Geometric mean: {np.exp(np.log(table['speed_up']).mean()):.2f}", sep="\n")


def asked(photos: Path, sample: int, pause: float, clock: Callable[[], float]) -> tuple[int, float, float]:
    """Return the pictures that a model gets, its own seconds, and those from its first call to its last."""
    calls = []

    def model(batch: np.ndarray) -> np.ndarray:
        start = clock()
        time.sleep(pause * len(batch))
        calls.append((len(batch), start, clock()))
        return np.zeros(len(batch), int)

    paths = find_images([photos])[:: -(-len(find_images([photos])) // sample)]
    options = {"size": 224, "framing": "centre", "crop": 0.875, "probe": False, "look_alikes": False}
    eyechart.test(model, (paths, np.arange(len(paths)) % 2), **options)
    counts, starts, ends = np.array(calls).T
    return int(counts.sum()), (ends - starts).sum(), ends[-1] - starts[0]


@app.command()
def stream(photos: Path, sample: int = 100) -> None:
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        pictures, _, spent = asked(photos, sample, 0, time.process_time)
    print(f"{pictures} pictures, {pictures / spent:.0f} in a processor second")


@app.command()
def busy(photos: Path, sample: int = 250) -> None:
    start = time.monotonic()
    pictures, own, spent = asked(photos, sample, SLEEP, time.monotonic)
    whole = time.monotonic() - start
    print(
        f"{pictures} pictures: busy for {own / spent:.0%} from its first call on, and {own / whole:.0%} of "
        "all"
    )


if __name__ == "__main__":
    app()
