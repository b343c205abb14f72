"""A scene is the input of a degradation."""

import hashlib
import math
from functools import cached_property

import numpy as np

from eyechart.core.pixels import resize
from eyechart.degrade.framing import Frame, Slices, central_patch


class Scene:
    """An image in its frame.

    Most degradations need only `picture`. Those of the lens act before the crop, and use `surroundings`.
    """

    def __init__(self, image: np.ndarray, frame: Frame, seed: int = 0, most_shrink: float = math.inf):
        self.picture = np.ascontiguousarray(frame(image))
        self.most_shrink = most_shrink
        self._image, self._frame, self._seed = image, frame, seed

    @cached_property
    def _content(self) -> int:
        return int.from_bytes(hashlib.sha256(self.picture.data).digest()[:16])

    def random(self, level: int) -> np.random.Generator:
        """Return a generator that depends only on the seed, the picture's content and the level."""
        return np.random.default_rng([self._seed, self._content, level])

    def surroundings(self, margin: int, shrink: float = 1) -> tuple[np.ndarray, Slices]:
        """The picture with up to `margin` pixels around it, and where it lies within them.

        Shrinking moves the camera away from a crop. Other frames keep their view, and lose resolution.
        """
        shape = self._frame.shape
        if self._frame.framing == "crop":
            return central_patch(self._image, shape, shrink, margin)
        small = [max(round(side / shrink), 1) for side in shape]
        return resize(resize(self.picture, small), shape), (slice(None), slice(None))
