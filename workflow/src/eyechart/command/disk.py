"""This estimates the disk space that a run will take."""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rich.filesize import decimal

from eyechart.core.blocks import block_indices
from eyechart.degrade.modes import degradation_of
from eyechart.errors import InputError
from eyechart.flow.plan import Plan

GREY_BYTES, COLOUR_BYTES = 0.7, 1.6  # The bytes of one packed pixel.
FEATURE_BYTES, ANSWER_BYTES = 500, 50  # The bytes per picture, for one feature or one model.
REDUCED_FILE = 6  # The reduced copy of a file has about as many pixels as this many pictures.
REPORT_BYTES = 10**7
GLANCE = 10  # This many images are read to tell whether the set is in colour.


class Load(NamedTuple):
    """The pictures that are made of one image."""

    versions: int
    cut: int  # The number of versions that are cut into blocks.

    @classmethod
    def of(cls, plan: Plan, block_levels: Sequence[int]) -> "Load":
        settings = plan.settings
        levels = {mode: degradation_of(mode, settings).levels for mode in settings.modes}
        cut = sum(block_indices(mode, block_levels, levels[mode]).clip(max=1).sum() for mode in levels)
        versions = 1 + sum(count - 1 for count in levels.values()) + len(settings.relations)
        return cls(versions, (1 + int(cut)) * plan.labelled)

    def blocks(self, plan: Plan) -> int:
        return self.cut * (plan.settings.block_layout.views - 1)


def disk_bytes(plan: Plan) -> int:
    asked, fitted = Load.of(plan, plan.settings.model.block_levels), Load.of(plan, plan.settings.block_levels)
    per_image: float = len(list(plan.models)) * (asked.versions + asked.blocks(plan)) * ANSWER_BYTES
    if plan.frame:
        pixel = COLOUR_BYTES if plan.has_colour(glance=GLANCE) else GREY_BYTES
        per_image += (fitted.versions + REDUCED_FILE) * math.prod(plan.frame.shape) * pixel
        per_image += (fitted.versions + fitted.blocks(plan)) * len(plan.parts) * FEATURE_BYTES
    return int(plan.images * per_image) + REPORT_BYTES


def require_room(plans: Sequence[Plan], size: int, out: Path) -> None:
    """What an earlier run left in its work folder will be used again, or replaced."""
    present = sum(file.stat().st_size for plan in plans for file in (out / plan.folder).glob("work/**/*.npz"))
    needed, free = size - present, shutil.disk_usage(out).free
    if needed > free:
        raise InputError(
            f"{out}: the run needs about {decimal(needed)} of disk, and {decimal(free)} is free. "
            "Choose another folder, fewer --modes, a smaller --size or a --sample."
        )
