"""Our corruptions beside those of the package imagecorruptions, on one thread at 224 px.

python benchmarks/corruptions.py speed|likeness|accuracy PEER_PYTHON PHOTOS FROST [--sample N] [--model M]

Its release needs older libraries, so it runs in an environment of its own:

python3.10 -m venv peer
peer/bin/pip install imagecorruptions scikit-image==0.19.3 "numpy<2" "opencv-python<4.9" "setuptools<80"
"""

import argparse
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from eyechart.backends.outputs import main_output, plain
from eyechart.core.intervals import bounded_mean, rate
from eyechart.core.pixels import with_channels
from eyechart.degrade import at_level
from eyechart.degrade.imagenet_c import ALEXNET, FRAME, SEVERITIES
from eyechart.images import load_pixels
from eyechart.settings.sections import Settings, Trained
from eyechart.subjects.classes import imagenet
from eyechart.subjects.kinds import Opener
from eyechart.subjects.model_list import ListedModel

# This script reads a corruption, a severity and pictures. It writes the time taken and the results.
PEER = """
import sys, time, warnings, cv2, numpy as np
warnings.simplefilter("ignore")
from imagecorruptions import corrupt
cv2.setNumThreads(1)
np.random.seed(0)
while line := sys.stdin.buffer.readline():
    name, severity, count = line.decode().split()
    pictures = np.ndarray((int(count), 224, 224, 3), np.uint8, sys.stdin.buffer.read(int(count) * 150528))
    start = time.process_time()
    corrupted = [corrupt(picture, int(severity), name) for picture in pictures]
    sys.stdout.buffer.write(np.float64(time.process_time() - start).tobytes() + np.stack(corrupted).tobytes())
    sys.stdout.buffer.flush()
"""


@contextmanager
def peer_process(python: str) -> Iterator[subprocess.Popen]:
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": ""}
    with subprocess.Popen(
        [python, "-c", PEER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
    ) as peer:
        yield peer


def both(
    peer: subprocess.Popen, pictures: np.ndarray, name: str, severity: int
) -> dict[str, tuple[np.ndarray, float]]:
    """Each side's pictures, and its processor seconds for one."""
    peer.stdin.write(f"{name} {severity} {len(pictures)}\n".encode() + pictures.tobytes())
    peer.stdin.flush()
    (seconds,) = np.frombuffer(peer.stdout.read(8))
    theirs = np.frombuffer(peer.stdout.read(pictures.size), np.uint8).reshape(pictures.shape)
    start = time.process_time()
    ours = [at_level(picture, name, severity + 1, frost=arguments.frost) for picture in pictures]
    own_seconds = time.process_time() - start
    return {"peer": (theirs, seconds / len(pictures)), "ours": (np.stack(ours), own_seconds / len(pictures))}


def cases(peer: subprocess.Popen, pictures: np.ndarray) -> Iterator[tuple[str, int, str, np.ndarray, float]]:
    for name in arguments.only or ALEXNET:
        both(peer, pictures[:1], name, 1)  # Imports and compiles.
        for severity in SEVERITIES:
            for side, (corrupted, seconds) in both(peer, pictures, name, severity).items():
                yield name, severity, side, corrupted, seconds


def speed(peer: subprocess.Popen, pictures: np.ndarray) -> pd.DataFrame:
    rows = [(name, side, 1e3 * seconds) for name, _, side, _, seconds in cases(peer, pictures)]
    table = pd.DataFrame(rows, columns=["corruption", "side", "ms"]).pivot_table(
        "ms", "corruption", "side", sort=False
    )
    table.loc["all"], table.loc["all but glass_blur"] = table.mean(), table.drop("glass_blur").mean()
    return table.assign(speed_up=table["peer"] / table["ours"])


def likeness(peer: subprocess.Popen, pictures: np.ndarray) -> pd.DataFrame:
    """The largest gap over the severities, in percent of the peer's value."""
    rows = []
    for name, severity, side, corrupted, _ in cases(peer, pictures):
        corrupted = corrupted.astype(np.int16)
        measures = (
            corrupted.mean(),
            np.abs(corrupted - pictures).mean(),
            np.abs(np.diff(corrupted, axis=2)).mean(),
        )
        rows.append((side, name, severity, *measures))
    table = pd.DataFrame(rows, columns=["side", "name", "severity", "brightness", "distance", "roughness"])
    table = table.set_index(["side", "name", "severity"])
    return (100 * (table.loc["ours"] / table.loc["peer"] - 1).abs()).groupby("name", sort=False).max()


def accuracy(peer: subprocess.Popen, pictures: np.ndarray) -> pd.DataFrame:
    """The accuracy in percent over the five severities, with intervals by photo."""
    subject = Opener(ListedModel(Trained(path=arguments.model), name="model"), Settings()).open()
    wordnet, right = np.array([each.wordnet for each in imagenet()]), {"peer": {}, "ours": {}}
    for name, _, side, corrupted, _ in cases(peer, pictures):
        answers = wordnet[plain(main_output(subject(corrupted), len(corrupted))).argmax(axis=1)]
        right[side].setdefault(name, []).append(answers == [path.parent.name for path in paths])
    photos, rows = np.arange(len(pictures)), {}
    for label, names in [*((name, [name]) for name in ALEXNET), ("all", ALEXNET)]:
        theirs, ours = (np.mean([side[name] for name in names], axis=(0, 1)) for side in right.values())
        rows[label] = (
            rate("peer", theirs, photos)
            | {"ours": ours.mean()}
            | bounded_mean("gap", ours - theirs, photos, (-1, 1))
        )
    return 100 * pd.DataFrame(rows).T


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["speed", "likeness", "accuracy"])
    for positional in ("peer", "photos", "frost"):
        parser.add_argument(positional)
    parser.add_argument("--sample", type=int, default=20)
    parser.add_argument("--model", help="An ImageNet classifier as an ONNX file.")
    parser.add_argument("--only", nargs="+", help="The corruptions whose likeness to measure.")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    paths = sorted(Path(arguments.photos).glob("*/*"))
    paths = [paths[index] for index in np.random.default_rng(0).permutation(len(paths))[: arguments.sample]]
    framed = np.concatenate([with_channels(FRAME(load_pixels(path))[None], colour=True) for path in paths])
    with peer_process(arguments.peer) as process:
        print(globals()[arguments.what](process, framed).round(2).to_string())
