"""Time, memory and disk of whole runs on generated images.

    python benchmarks/scale.py paper|photos|classes FOLDER

The images are written to FOLDER once, and are not timed. It takes up to 10 GB.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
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


# How to write each run's images, and its options.
RUNS = {
    "paper": (lambda to: write_textures(to, classes=28, per_class=160, size=576), ("--config", "kylberg")),
    "photos": (write_photos, ()),
    "classes": (write_classes, ("--model", "classes.py:predict", "--size", "32")),
}


def timed(arguments: Sequence[object], folder: Path, out: Path) -> str:
    """Run Python in a folder, and tell what that took. `out` is where it writes."""
    start = time.monotonic()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The run for {out} failed.")
    seconds, disk = time.monotonic() - start, sum(file.stat().st_size for file in out.rglob("*"))
    return (
        f"{seconds:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} processor s, "
        f"largest job {usage.ru_maxrss * 1024 / 1e9:.2f} GB, disk {disk / 1e9:.2f} GB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=RUNS)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    arguments = parser.parse_args()
    data, (write, options) = arguments.folder / arguments.what, RUNS[arguments.what]
    if not data.exists():
        write(data)
    shutil.rmtree(out := data.with_suffix(".results"), ignore_errors=True)
    print(timed(["-m", "eyechart", "run", data, "--out", out, *options], data.parent, out))
