"""A repaired network under plain onnxruntime, on photos that its run never saw and off its own ladder.

    python benchmarks/repair.py ORIGINAL.onnx REPAIRED.onnx PHOTOS

PHOTOS has a folder for each of some ImageNet classes. Pillow and NumPy make the degradations.
"""

import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image, ImageFilter

from eyechart.backends.network import Network
from eyechart.degrade.framing import Frame
from eyechart.subjects.classes import by_name, imagenet

# The radius of Pillow's blur, and the sigma of the noise that follows it.
CONDITIONS = [(0, 0), (1.25, 0), (2.75, 0), (0, 14), (0, 26), (2.75, 1), (2, 8)]
BATCH = 20


def degraded(picture: np.ndarray, radius: float, sigma: float, rng: np.random.Generator) -> np.ndarray:
    blurred = np.asarray(Image.fromarray(picture).filter(ImageFilter.GaussianBlur(radius)))
    return np.rint(blurred + rng.normal(0, sigma, picture.shape)).clip(0, 255).astype(np.uint8)


if __name__ == "__main__":
    *files, photos = sys.argv[1:]
    network, paths, rng = Network(files[0]), sorted(Path(photos).glob("*/*")), np.random.default_rng(0)
    frame, classes = Frame(**network.metadata.frame, shape=network.size), [path.parent.name for path in paths]
    pictures = [frame(np.asarray(Image.open(path).convert("RGB"))) for path in paths]
    indices = by_name(classes, imagenet())
    labels, options = [indices[name][0] for name in classes], onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Spinning slows the other.
    sessions = [onnxruntime.InferenceSession(file, options) for file in files]

    print("| blur | noise | original | repaired | same scores | time |\n|---|---|---|---|---|---|")
    for radius, sigma in CONDITIONS:
        batch = network.batch(
            np.stack([degraded(each, radius, sigma, rng) for each in pictures]), network.normalisation()
        )
        scores, seconds = ([], []), ([], [])
        for part in network.inlet.parts(batch, BATCH):
            for index, session in enumerate(sessions):
                start = time.perf_counter()
                scores[index].extend(session.run(None, network.inlet.given(part))[0])
                seconds[index].append(time.perf_counter() - start)
        before, after = np.mean(np.argmax(scores, axis=-1) == labels, axis=1)
        same = np.isclose(*scores, atol=1e-3).all(axis=1).mean()
        ratio = min(seconds[1]) / min(seconds[0])
        print(f"| {radius} | {sigma} | {before:.0%} | {after:.0%} | {same:.0%} | {ratio:.2f}x |")
