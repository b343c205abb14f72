"""The layers of a backbone that serve as features. Importing this module imports torch."""

import inspect
import math
from collections.abc import Sequence
from typing import Any

import torch
from torch.nn import functional

from eyechart.backends.module import channels_of

STRIDES = (8, 16)  # The stages whose positions lie this many pixels apart describe the cells.
DEPTHS = (0.5, 0.75)  # In a network with one stride throughout, the layers at these depths do.


class _Layers(torch.nn.Module):
    def __init__(self, backbone: Any):
        super().__init__()
        self.backbone = backbone
        self.accepted = inspect.signature(backbone.forward).parameters
        if hasattr(getattr(backbone, "config", None), "mask_ratio"):
            backbone.config.mask_ratio = 0.0

    def options(self, planes: Any) -> dict[str, Any]:
        """A masked autoencoder sorts its patches by a noise. One that rises leaves them in their order."""
        options: dict[str, Any] = {"interpolate_pos_encoding": True}
        if "noise" in self.accepted:
            size = self.backbone.config.patch_size
            patches = (planes.shape[2] // size) * (planes.shape[3] // size)
            options["noise"] = torch.arange(patches, device=planes.device).expand(planes.shape[0], -1).float()
        return {name: value for name, value in options.items() if name in self.accepted}


class LastLayer(_Layers):
    """The last layer, averaged over the picture: (n, d)."""

    def forward(self, planes: Any) -> Any:
        output = self.backbone(planes, **self.options(planes))
        values = getattr(output, "last_hidden_state", output)
        if values.ndim == 3:  # These are tokens, and the first may sum up the others.
            return torch.cat([values[:, 0], values[:, 1:].mean(dim=1)], dim=1)
        return values if values.ndim == 2 else values.flatten(2).mean(dim=2)


class MiddleStages(_Layers):
    """Two stages side by side on a grid of cells, for pictures of one shape: (n, rows, columns, d)."""

    def __init__(self, backbone: Any, shape: Sequence[int], grid: Sequence[int]):
        super().__init__(backbone)
        self.shape, self.grid = tuple(shape), tuple(grid)
        with torch.no_grad():
            probe = torch.zeros(1, channels_of(backbone), *shape).to(next(backbone.parameters()))
            self.chosen = _middle([shape[1] / stage.shape[3] for stage in self._stages(probe, None)])

    def forward(self, planes: Any) -> Any:
        stages = [self._on_grid(stage) for stage in self._stages(planes, self.chosen)]
        return torch.cat(stages, dim=1).permute(0, 2, 3, 1)

    def _stages(self, planes: Any, chosen: list[int] | None) -> list[Any]:
        """Return all stages or the chosen ones, each as (n, channels, height, width)."""
        if hasattr(self.backbone, "forward_intermediates"):  # This is timm's, which can skip later stages.
            return self.backbone.forward_intermediates(
                planes, indices=chosen, stop_early=True, intermediates_only=True
            )
        output = self.backbone(planes, output_hidden_states=True, **self.options(planes))
        stages = output.get("reshaped_hidden_states") or output.hidden_states
        return [self._as_planes(stages[index]) for index in chosen or range(len(stages))]

    def _as_planes(self, stage: Any) -> Any:
        if stage.ndim == 4:
            return stage
        rows, columns = (side // self.backbone.config.patch_size for side in self.shape)
        return stage[:, -rows * columns :].transpose(1, 2).reshape(-1, stage.shape[2], rows, columns)

    def _on_grid(self, stage: Any) -> Any:
        """A finer stage keeps the highest of its values in each cell."""
        factor = max(round(int(stage.shape[3]) / self.grid[1]), 1)
        stage = functional.max_pool2d(stage, factor, ceil_mode=True) if factor > 1 else stage
        return functional.interpolate(stage, self.grid, mode="bilinear")


def _middle(strides: Sequence[float]) -> list[int]:
    octaves = [round(math.log2(stride)) for stride in strides]
    if len(set(octaves)) == 1:
        return sorted({int(depth * (len(strides) - 1)) for depth in DEPTHS})
    last_first = range(len(strides))[::-1]
    return sorted({min(last_first, key=lambda index: abs(2 ** octaves[index] - each)) for each in STRIDES})
