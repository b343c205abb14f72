"""What the stages of a run and its report need to know of a data set as a whole."""

from dataclasses import dataclass, field, replace

from eyechart.images.depth import Window


@dataclass(frozen=True)
class Facts:
    images: int
    scored: int  # All images are scored, or the test side of a split.
    sources: int
    classes: dict[str, int]  # The number of images in each class, sorted by name. It is empty without labels.
    all_classes: list[str]  # A sample may lack some of these.
    black: float | None  # With `white`, the scale of images of over 8 bits.
    white: float | None
    colour: bool
    grain: float  # The sensor's noise, in grey levels.
    smallest_side: int
    duplicates: list[list[str]]  # The names in each set of identical images.
    conflicts: list[list[str]]  # Those sets whose labels differ.
    moved: list[str]  # These test images are also trained on, and went to the training side.
    look_alikes: int
    idle: list[str]  # These training images look like test images, and are not trained on.
    test_look_alikes: int
    notes: list[str] = field(default_factory=list)
    is_ordered: bool = False  # Whether the data gives `all_classes` an order. They are sorted otherwise.
    skipped: dict[str, int] = field(default_factory=dict)  # The files that are no images, counted by kind.

    def with_notes(self, notes: list[str], skipped: dict[str, int]) -> "Facts":
        """Add what the set-up of a run has noticed. It changes no result, so no stage has to wait for it."""
        return replace(self, notes=[*self.notes, *notes], skipped=skipped)

    @property
    def window(self) -> Window | None:
        return None if self.white is None else Window(self.black or 0, self.white)
