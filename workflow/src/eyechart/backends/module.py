"""Running a torch module, or a program of `torch.export`."""

from contextlib import suppress
from typing import Any

import numpy as np

from eyechart.backends.inlet import Inlet
from eyechart.backends.normalisation import Normalisation
from eyechart.backends.outputs import main_output
from eyechart.errors import InputError

_KINDS = ("torch.nn.modules.module", "torch.export.exported_program")


def is_module(model: object) -> bool:
    """Whether the model is a torch module or program. This does not import torch, which is optional."""
    return any(kind.__module__ in _KINDS for kind in type(model).__mro__)


def channels_of(module: Any) -> int:
    """A module takes grey pictures if its first convolution has one channel."""
    layers = (each for each in module.modules() if getattr(each, "groups", 1) == 1)
    weights = (dict(each.named_parameters(recurse=False)).get("weight") for each in layers)
    return (
        1 if next((each.shape[1] for each in weights if each is not None and each.ndim == 4), 3) == 1 else 3
    )


class Module:
    """A module that takes (n, channels, height, width). It is left on its device and in its mode."""

    def __init__(self, module: Any, name: str):
        import torch

        self.module, self._name = module if isinstance(module, torch.nn.Module) else module.module(), name
        self.inlet = _traced_inlet(self.module)
        self.channels = self.inlet.channels if self.inlet else channels_of(self.module)
        weights = (each for each in self.module.parameters() if each.is_floating_point())
        self._first_weight = next(weights, torch.zeros(0))
        place = self._first_weight.device
        self.device = "CPU" if place.type == "cpu" else f"GPU ({place.type})"

    def __call__(self, images: np.ndarray, normalisation: Normalisation) -> Any:
        return self.run(normalisation(images, self.channels))

    def run(self, batch: np.ndarray) -> Any:
        """Return the module's output, given its own input."""
        import torch

        if not (self.inlet and self.inlet.batch):
            return self._run(batch)
        parts = [main_output(self._run(part), len(part)) for part in self.inlet.parts(batch, len(batch))]
        return torch.cat(parts)[: len(batch)]

    def _run(self, values: np.ndarray) -> Any:
        import torch

        batch = torch.from_numpy(values)
        batch = batch.to(self._first_weight if batch.is_floating_point() else self._first_weight.device)
        training = [each for each in self.module.modules() if each.training]
        try:
            with suppress(NotImplementedError):  # An exported program stays in the mode of its export.
                self.module.eval()
            with torch.no_grad():
                return self.module(batch)
        except Exception as error:
            raise InputError(
                f"{self._name}: failed on an input of shape {tuple(batch.shape)}: {error}"
            ) from error
        finally:
            for each in training:
                each.training = True


def _traced_inlet(module: Any) -> Inlet | None:
    """An exported program knows the shape of its input."""
    import torch

    nodes = module.graph.nodes if isinstance(module, torch.fx.GraphModule) else ()
    example = next((node.meta.get("val") for node in nodes if node.op == "placeholder"), None)
    return None if example is None or example.ndim != 4 else Inlet.of("", np.float32, list(example.shape))
