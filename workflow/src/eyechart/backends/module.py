"""Running a torch module on uint8 images."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from eyechart.backends.normalisation import Normalisation
from eyechart.errors import InputError


def is_module(model: object) -> bool:
    """Whether the model is a torch module. This does not import torch, which is optional."""
    return any(kind.__module__ == "torch.nn.modules.module" for kind in type(model).__mro__)


def channels_of(module: Any) -> int:
    """A module whose first weights are those of a convolution of one channel takes grey pictures."""
    first = next((each for each in module.parameters() if each.is_floating_point()), None)
    return 1 if first is not None and first.ndim == 4 and first.shape[1] == 1 else 3


class Module:
    """A module that takes (n, channels, height, width). It is left on its device and in its mode."""

    def __init__(self, module: Any, name: str):
        import torch

        self.module, self._name, self.channels = module, name, channels_of(module)
        self._first_weight = next(
            (each for each in module.parameters() if each.is_floating_point()), torch.zeros(0)
        )
        place = self._first_weight.device
        self.device = "CPU" if place.type == "cpu" else f"GPU ({place.type})"

    def __call__(self, images: np.ndarray, normalisation: Normalisation) -> Any:
        import torch

        batch = torch.from_numpy(normalisation(images, self.channels)).to(self._first_weight)
        training = [each for each in self.module.modules() if each.training]
        try:
            with torch.no_grad():
                output = self.module.eval()(batch)
        except Exception as error:
            raise InputError(
                f"{self._name}: failed on an input of shape {tuple(batch.shape)}: {error}"
            ) from error
        finally:
            for each in training:
                each.training = True
        return output.get("logits", output) if isinstance(output, Mapping) else output
