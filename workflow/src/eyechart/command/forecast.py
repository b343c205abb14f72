"""The time and the disk that a run will take, roughly."""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rich.filesize import decimal

from eyechart.blocks import Blocks, block_indices
from eyechart.config.fitting import has_colour
from eyechart.degrade.modes import degradation_of
from eyechart.errors import InputError
from eyechart.flow.plan import Plan

# Processor seconds for a picture of 128 x 128 px.
MAKING, FITTING = 0.0025, 0.0006
FEATURE_SECONDS = {"scalespace": 0.0012, "topology": 0.002, "fra": 0.0004}
LIGHT_FEATURE, OWN_FEATURE = 0.0001, 0.04  # One of your own is taken for a small backbone.
NETWORK = 0.03  # For a picture of any size. This is ResNet-18's.
REPAIR = 20  # For each level.
BLOCK_AREA = 3  # All blocks of a picture, in pictures.
PACKED = 0.7  # Of the pictures' bytes.
FEATURE_BYTES, ANSWER_BYTES = 500, 50  # For each picture and feature, or model.
GLANCE = 10  # Images that are read to tell whether the set is in colour.


class Load(NamedTuple):
    """Of one image."""

    versions: int
    cut: int  # Of those, the ones that are cut into blocks.

    @classmethod
    def of(cls, plan: Plan, block_levels: Sequence[int]) -> "Load":
        settings = plan.settings
        levels = {mode: degradation_of(mode, settings).levels for mode in settings.modes}
        cut = sum(
            block_indices(mode, block_levels, count).clip(max=1).sum() for mode, count in levels.items()
        )
        return cls(
            1 + sum(count - 1 for count in levels.values()) + len(settings.relations),
            (1 + int(cut)) * plan.labelled,
        )

    def blocks(self, plan: Plan) -> int:
        return self.cut * (Blocks.of(plan.settings).views - 1)


def processor_seconds(plan: Plan) -> float:
    asked, fitted = Load.of(plan, plan.settings.model.block_levels), Load.of(plan, plan.settings.block_levels)
    each = len(plan.models) * (asked.versions + asked.blocks(plan)) * NETWORK
    if plan.frame:
        own = plan.settings.custom.features
        features = sum(
            OWN_FEATURE if part in own else FEATURE_SECONDS.get(part, LIGHT_FEATURE) for part in plan.parts
        )
        pixels = fitted.versions * MAKING + (fitted.versions + BLOCK_AREA * fitted.cut) * features
        each += pixels * math.prod(plan.frame.shape) / 128**2 + fitted.versions * FITTING * len(
            plan.candidates
        )
    return plan.images * each + plan.settings.repair * REPAIR * asked.versions


def disk_bytes(plan: Plan) -> int:
    asked, fitted = Load.of(plan, plan.settings.model.block_levels), Load.of(plan, plan.settings.block_levels)
    each: float = len(plan.models) * (asked.versions + asked.blocks(plan)) * ANSWER_BYTES
    if plan.frame:
        each += (
            fitted.versions
            * math.prod(plan.frame.shape)
            * (3 if has_colour(plan.settings, plan.listing, glance=GLANCE) else 1)
            * PACKED
        )
        each += (fitted.versions + fitted.blocks(plan)) * len(plan.parts) * FEATURE_BYTES
    return int(plan.images * each)


def require_room(plans: Sequence[Plan], out: Path) -> None:
    """What an earlier run left in its work folder will be used again, or replaced."""
    present = sum(file.stat().st_size for plan in plans for file in (out / plan.folder).glob("work/**/*.npz"))
    needed, free = sum(map(disk_bytes, plans)) - present, shutil.disk_usage(out).free
    if needed > free:
        raise InputError(
            f"{out}: the run needs about {decimal(needed)} of disk, and {decimal(free)} is free. "
            "Choose another folder, fewer --modes, a smaller --size or a --sample."
        )
