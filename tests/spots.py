"""Generated parts with small defects, and folders of them as people lay them out."""

import numpy as np
from PIL import Image

from making import cloudy

SHAPE = (96, 128)


def part(kind, seed):
    """A cloudy surface with a dark `hole`, a light `scratch` or no defect, and its mask."""
    image, mask = cloudy(SHAPE, seed, grain=2) // 2 + 60, np.zeros(SHAPE, bool)
    top, left = np.random.default_rng(seed).integers(8, np.subtract(SHAPE, 24))
    if kind == "hole":
        mask[top : top + 6, left : left + 6] = True
    elif kind == "scratch":
        mask[top : top + 1, left : left + 16] = True
    return np.where(mask, np.uint8(250) if kind == "scratch" else image // 4, image), mask


def write_parts(folder, counts, first=0, mask_of=None):
    """`mask_of` gives the path of an image's mask."""
    kinds = [kind for kind, count in counts.items() for _ in range(count)]
    for seed, kind in enumerate(kinds, first):
        file = folder / kind / f"{seed}.png"
        image, mask = part(kind, seed)
        save(image, file)
        if mask_of and mask.any():
            save(255 * mask.astype(np.uint8), mask_of(file))
    return folder


def save(image, file):
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(file)
