"""The search for look-alikes, on one thread.

python benchmarks/look_alikes.py speed COUNT [--fixture]
    Generated pictures of 160 px. One in ten is a turned, zoomed, mirrored and darker JPEG of another, or with
    --fixture a second exposure of a part. The time leaves out making the pictures.
python benchmarks/look_alikes.py sources DATA [--parts SHEET]
    The sources of a folder or a sheet, and how they compare with the groups of another sheet of its images.
"""

import argparse
import resource
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from sklearn.metrics.cluster import pair_confusion_matrix
from threadpoolctl import threadpool_limits

from eyechart.data.likeness import look_alikes, thumbnail
from eyechart.data.listing import list_images
from eyechart.data.manifest import build_manifest
from eyechart.degrade.steps.compression import through_jpeg
from eyechart.settings.sections import Settings

SIDE = 160


def pictures(count: int, in_fixture: bool) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(0)

    def surface() -> np.ndarray:
        return cv2.resize(
            rng.integers(40, 216, (48, 48), np.uint8), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC
        )

    fixture = surface()
    for index in range(count):
        if index % 10 != 1:
            picture = surface()
            if in_fixture:
                picture = np.where(np.pad(np.ones((60, 60), bool), 50), picture, fixture)
            yield picture
        elif in_fixture:
            yield through_jpeg(np.roll(picture // 2, rng.integers(-5, 6, 2), (0, 1)), 75)
        else:
            turned = Image.fromarray(picture[::-1] // 2).rotate(
                rng.uniform(-15, 15), Image.Resampling.BILINEAR
            )
            margin = rng.integers(16)
            yield through_jpeg(
                np.array(turned.resize((SIDE, SIDE), box=[margin] * 2 + [SIDE - margin] * 2)), 75
            )


def pairs(true: np.ndarray, sources: np.ndarray) -> str:
    (_, wrong), (missed, right) = pair_confusion_matrix(true, sources)
    return (
        f"{right / (right + missed):.1%} of the pairs of one part are together, "
        f"and {right / (right + wrong):.1%} of those together are of one part"
    )


def speed(count: int, in_fixture: bool) -> None:
    seconds, thumbnails = 0.0, []
    for picture in pictures(count, in_fixture):
        start = time.process_time()
        thumbnails.append(thumbnail(picture))
        seconds += time.process_time() - start
    start = time.process_time()
    groups = look_alikes(thumbnails)
    seconds += time.process_time() - start
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"{count:,} pictures: {1000 * seconds / count:.1f} processor ms each, {memory:.2f} GB")
    print(pairs(np.arange(count) - (np.arange(count) % 10 == 1), groups))


def sources(data: Path, parts: Path | None) -> None:
    manifest, facts = build_manifest(list_images(data), Settings())
    print(f"{facts.images:,} images, {facts.sources:,} sources")
    if parts:
        sheet = list_images(parts)
        part_of = {(sheet.root / entry.path).resolve(): entry.group for entry in sheet.entries}
        print(
            pairs(np.array([part_of[Path(path).resolve()] for path in manifest["path"]]), manifest["source"])
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["speed", "sources"])
    parser.add_argument("subject", metavar="COUNT|DATA")
    parser.add_argument("--fixture", action="store_true")
    parser.add_argument("--parts", type=Path)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        if arguments.what == "speed":
            speed(int(arguments.subject), arguments.fixture)
        else:
            sources(Path(arguments.subject), arguments.parts)
