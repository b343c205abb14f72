"""A pretrained network without its classifier, as a feature."""

import inspect

import numpy as np

from eyechart.backends.hub import HubFolder
from eyechart.backends.module import Module
from eyechart.core.pixels import resize


class Backbone:
    """A backbone sees pictures at their own size where it can, so that the working size sets its cost."""

    def __init__(self, spec: str):
        module, preprocessing = HubFolder(spec).load(threads=1, device="cpu", backbone=True)
        adapts = "interpolate_pos_encoding" in inspect.signature(module.forward).parameters
        self._module = Module(module, spec, {"interpolate_pos_encoding": True} if adapts else {})
        self._normalisation, config = preprocessing.normalisation, getattr(module, "pretrained_cfg", {})
        self._shape = config["input_size"][1:] if config.get("fixed_input_size") else None

    def __call__(self, images: np.ndarray) -> np.ndarray:
        """Turn RGB images (n, height, width, 3) into (n, d): the last layer, averaged over the picture."""
        if self._shape:
            images = np.stack([resize(image, self._shape) for image in images])
        output = self._module(images, self._normalisation)
        values = getattr(output, "last_hidden_state", output).float().numpy()
        if values.ndim == 3:  # These are tokens, and the first may sum up the others.
            return np.hstack([values[:, 0], values[:, 1:].mean(axis=1)])
        return values.reshape(*values.shape[:2], -1).mean(axis=2)
