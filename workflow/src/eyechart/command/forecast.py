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

# Processor seconds for a picture of 128 x 128 px, from the runs in docs/performance.md.
MAKING, FITTING = 0.004, 0.00015
FEATURE_SECONDS = {"scalespace": 0.0018, "topology": 0.002, "fra": 0.0007}
LIGHT_FEATURE, OWN_FEATURE = 0.0003, 0.04  # One of your own is taken for a small backbone.
SHIPPING = 0.0009  # This part runs on one core.
PAIRING = 7e-8  # For each other image, with a classifier that compares them all.
PAIRWISE = ("nn", "knn", "svm")
NETWORK = 0.03  # For a picture of any size. This is ResNet-18's.
REPAIR = 20  # For each level.
BLOCK_AREA = 3  # All blocks of a picture, in pictures.

GREY_BYTES, COLOUR_BYTES = 0.7, 1.6  # For a pixel, once it is packed.
FEATURE_BYTES, ANSWER_BYTES = 500, 50  # For each picture and feature, or model.
REPORT_BYTES = 10**7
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


def seconds(plan: Plan, cores: int) -> float:
    asked = Load.of(plan, plan.settings.model.block_levels)
    asking = len(plan.models) * plan.images * (asked.versions + asked.blocks(plan)) * NETWORK
    repairing = plan.settings.repair * REPAIR * asked.versions
    return (asking + repairing) / cores + _fitting_seconds(plan, cores)


def _fitting_seconds(plan: Plan, cores: int) -> float:
    if not plan.frame:
        return 0
    load, own = Load.of(plan, plan.settings.block_levels), plan.settings.custom.features
    features = sum(
        OWN_FEATURE if part in own else FEATURE_SECONDS.get(part, LIGHT_FEATURE) for part in plan.parts
    )
    area = math.prod(plan.frame.shape) / 128**2
    pixels = area * (MAKING + (1 + BLOCK_AREA * load.cut / load.versions) * features)
    pairwise = sum(pair.classifier in PAIRWISE for pair in plan.pairs)
    fitting = FITTING * len(plan.candidates) + PAIRING * pairwise * plan.images
    return plan.images * load.versions * ((pixels + fitting) / cores + SHIPPING)


def disk_bytes(plan: Plan) -> int:
    asked, fitted = Load.of(plan, plan.settings.model.block_levels), Load.of(plan, plan.settings.block_levels)
    each: float = len(plan.models) * (asked.versions + asked.blocks(plan)) * ANSWER_BYTES
    if plan.frame:
        pixel = COLOUR_BYTES if has_colour(plan.settings, plan.listing, glance=GLANCE) else GREY_BYTES
        each += fitted.versions * math.prod(plan.frame.shape) * pixel
        each += (fitted.versions + fitted.blocks(plan)) * len(plan.parts) * FEATURE_BYTES
    return int(plan.images * each) + REPORT_BYTES


def require_room(plans: Sequence[Plan], out: Path) -> None:
    """What an earlier run left in its work folder will be used again, or replaced."""
    present = sum(file.stat().st_size for plan in plans for file in (out / plan.folder).glob("work/**/*.npz"))
    needed, free = sum(map(disk_bytes, plans)) - present, shutil.disk_usage(out).free
    if needed > free:
        raise InputError(
            f"{out}: the run needs about {decimal(needed)} of disk, and {decimal(free)} is free. "
            "Choose another folder, fewer --modes, a smaller --size or a --sample."
        )
