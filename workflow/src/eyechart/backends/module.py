"""Running a torch module on uint8 images."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from eyechart.backends.normalisation import Normalisation
from eyechart.errors import InputError


def is_module(model: object) -> bool:
    """Whether the model is a torch module. This does not import torch, which is optional."""
    return any(kind.__module__ == "torch.nn.modules.module" for kind in type(model).__mro__)


class Module:
    """A module that takes (n, channels, height, width). It is left on its device and in its mode."""

    def __init__(self, module: Any, name: str, options: Mapping[str, Any] | None = None):
        import torch

        self._module, self._name, self._options = module, name, options or {}
        weights = [each for each in module.parameters() if each.is_floating_point()]
        self._first_weight = weights[0] if weights else torch.zeros(0)
        first_convolution_is_grey = self._first_weight.ndim == 4 and self._first_weight.shape[1] == 1
        self.channels = 1 if first_convolution_is_grey else 3
        place = self._first_weight.device
        self.device = "CPU" if place.type == "cpu" else f"GPU ({place.type})"

    def __call__(self, images: np.ndarray, normalisation: Normalisation) -> Any:
        import torch

        batch = torch.from_numpy(normalisation(images, self.channels)).to(self._first_weight)
        training = [each for each in self._module.modules() if each.training]
        try:
            with torch.no_grad():
                output = self._module.eval()(batch, **self._options)
        except Exception as error:
            raise InputError(
                f"{self._name}: failed on an input of shape {tuple(batch.shape)}: {error}"
            ) from error
        finally:
            for each in training:
                each.training = True
        return output.get("logits", output) if isinstance(output, Mapping) else output
