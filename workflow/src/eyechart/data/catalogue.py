"""The public data sets that presets download. docs/your-data.md credits their authors."""

from dataclasses import dataclass
from typing import Literal

KYLBERG_CLASSES = (
    "blanket1", "blanket2", "canvas1", "ceiling1", "ceiling2", "cushion1", "floor1", "floor2", "grass1",
    "lentils1", "linseeds1", "oatmeal1", "pearlsugar1", "rice1", "rice2", "rug1", "sand1", "scarf1",
    "scarf2", "screen1", "seat1", "seat2", "sesameseeds1", "stone1", "stone2", "stone3", "stoneslab1",
    "wall1",
)  # fmt: skip


@dataclass(frozen=True)
class Dataset:
    address: str  # The address without an archive's file name.
    archives: dict[str, str | None]  # File name to checksum, where one is known.
    classes: int  # Each archive holds an equal number of these.
    per_class: int
    class_from: Literal["file name", "folder"]

    @property
    def images(self) -> int:
        return self.classes * self.per_class


DATASETS = {
    "kylberg": Dataset(
        address="https://filedn.com/lkCRue0RhPO7ercIrqFRl2Y/datasets/KylbergTextureDatasetV1/without-rotations-zip/",
        archives={f"{label}-without-rotations.zip": None for label in KYLBERG_CLASSES},
        classes=len(KYLBERG_CLASSES),
        per_class=160,
        class_from="file name",
    ),
    "kylberg6": Dataset(
        address="https://user.it.uu.se/~gusky180/texture/data/",
        archives={
            "subsetOfKylbergTextureDataset-6classes-40samples.zip": (
                "sha256:3dbab1b49cde3b8ae4be4c9eda10ab1c6e9d364ba7fd05b69ca1b487a7a09af0"
            )
        },
        classes=6,
        per_class=40,
        class_from="file name",
    ),
    "kth-tips": Dataset(
        address="https://www.csc.kth.se/cvap/databases/kth-tips/",
        archives={"kth_tips_grey_200x200.tar": "md5:3aab2bffd539865b237cb3a63dffb14a"},
        classes=10,
        per_class=81,
        class_from="folder",
    ),
}
