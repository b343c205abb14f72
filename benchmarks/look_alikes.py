"""The search for look-alikes among generated pictures: python benchmarks/look_alikes.py

One picture in ten is a JPEG copy of another. The time leaves out making the pictures.
"""

import time

import cv2
import numpy as np

from eyechart.data.likeness import look_alikes, signature
from eyechart.degrade.camera import through_jpeg

for count in (5_000, 50_000):
    rng, signatures = np.random.default_rng(0), []
    for index in range(count):
        if index % 10 != 1:
            picture = cv2.resize(rng.integers(256, size=(24, 24), dtype=np.uint8), (64, 64))
        signatures.append(signature(through_jpeg(picture, 50) if index % 10 == 1 else picture))
    start = time.process_time()
    first = look_alikes(np.stack(signatures), np.arange(count) // 10 % 10)
    seconds, expected = time.process_time() - start, np.arange(count) - (np.arange(count) % 10 == 1)
    found = np.mean(first[1::10] == expected[1::10])
    false = np.sum((first != expected) & (first != np.arange(count)))
    print(
        f"{count:,} pictures: {seconds:.1f} processor s, {found:.1%} of the copies found, {false} false links"
    )
