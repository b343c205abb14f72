"""Time, memory and disk of whole runs on generated images.

    python benchmarks/scale.py paper|photos|growth FOLDER

The images are written to FOLDER once, and are not timed. It takes up to 15 GB.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from eyechart.data.textures import write_textures

PHOTO = (1280, 960)
LEAN = ("--size", "64", "--modes", "noise", "--features", "lbp", "--classifiers", "lin")


def write_photos(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as small:
        write_textures(Path(small), classes=10, per_class=500, size=192, colour=True)
        for file in Path(small).glob("*/*"):
            (folder / file.parent.name).mkdir(parents=True, exist_ok=True)
            photo = Image.open(file).resize(PHOTO, Image.Resampling.BILINEAR)
            photo.save(folder / file.parent.name / f"{file.stem}.jpg", quality=85)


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
    "growth": [
        (
            f"lean-{10 * count}",
            lambda to, count=count: write_textures(to, classes=10, per_class=count, size=64),
            LEAN,
        )
        for count in (100, 1000)
    ],
}


def timed(data: Path, out: Path, options: tuple[str, ...]) -> str:
    shutil.rmtree(out, ignore_errors=True)
    start = time.monotonic()
    process = subprocess.Popen([sys.executable, "-m", "eyechart", "run", data, "--out", out, *options])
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
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    for name, write, options in RUNS[arguments.what]:
        data = arguments.folder / name
        if not data.exists():
            write(data)
        print(timed(data, arguments.folder / f"{name}-results", options), flush=True)
