"""Time, memory and disk of whole runs on generated images.

    python benchmarks/scale.py paper|photos|growth|classes FOLDER

The images are written to FOLDER once, and are not timed. It takes up to 15 GB.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from eyechart.data.textures import write_textures

PHOTO = (1280, 960)
NEAREST_TINT = """import numpy as np
TINTS = 38 + 20 * np.array(list(np.ndindex(10, 10, 10)))
def predict(images):
    return (images.mean(axis=(1, 2)) @ TINTS.T - (TINTS**2).sum(axis=1) / 2) / 36
"""


def write_photos(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as small:
        write_textures(Path(small), classes=10, per_class=500, size=192, colour=True)
        for file in Path(small).glob("*/*"):
            (folder / file.parent.name).mkdir(parents=True, exist_ok=True)
            photo = Image.open(file).resize(PHOTO, Image.Resampling.BILINEAR)
            photo.save(folder / file.parent.name / f"{file.stem}.jpg", quality=85)


def write_classes(folder: Path) -> None:
    """Ten tinted images of each of 1,000 classes, and beside them a function that gives 1,000 scores."""
    rng = np.random.default_rng(0)
    for label, tint in enumerate(np.ndindex(10, 10, 10)):
        (folder / f"{label:03}").mkdir(parents=True)
        for index in range(10):
            pixels = 38 + 20 * np.array(tint) + rng.normal(0, 6, 3) + rng.normal(0, 9, (32, 32, 3))
            Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(folder / f"{label:03}/{index}.png")
    folder.with_suffix(".py").write_text(NEAREST_TINT)


# Each run's name, how to write its images, and its options.
RUNS = {
    "paper": [
        (
            "kylberg",
            lambda to: write_textures(to, classes=28, per_class=160, size=576),
            ("--config", "kylberg"),
        )
    ],
    "photos": [("photos", write_photos, ())],
    "classes": [("classes", write_classes, ("--model", "classes.py:predict", "--size", "32"))],
    "growth": [
        (f"textures-{10 * count}", partial(write_textures, classes=10, per_class=count, size=128), ())
        for count in (100, 1000)
    ],
}


def timed(data: Path, out: Path, options: tuple[str, ...]) -> str:
    shutil.rmtree(out, ignore_errors=True)
    start = time.monotonic()
    process = subprocess.Popen(
        [sys.executable, "-m", "eyechart", "run", data, "--out", out, *options], cwd=data.parent
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The run on {data} failed.")
    minutes = (time.monotonic() - start) / 60
    disk = sum(file.stat().st_size for file in out.rglob("*"))
    return (
        f"{data.name}: {minutes:.1f} min, {(usage.ru_utime + usage.ru_stime) / 60:.1f} "
        f"processor min, largest job {usage.ru_maxrss * 1024 / 1e9:.2f} GB, disk {disk / 1e9:.2f} GB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=RUNS)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    arguments = parser.parse_args()
    for name, write, options in RUNS[arguments.what]:
        data = arguments.folder / name
        if not data.exists():
            write(data)
        print(timed(data, arguments.folder / f"{name}-results", options), flush=True)
