"""This gives plain words for our names, and formats numbers."""

import re
from collections.abc import Sequence

from eyechart.analysis.findings import BALANCED
from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Row
from eyechart.errors import listed
from eyechart.features import CELLS
from eyechart.settings.sections import Settings
from eyechart.settings.specs import HUB

_NUMBER = re.compile(r"\d+(\.\d+)?")
MODES = {
    "blur": "out of focus",
    "noise": "sensor noise",
    "scale": "lower resolution",
    "camera": "blur, smear, dim light, noise and JPEG at once",
    "mixed": "blur, noise and scale at once",
    "unseen": "several faults at once, with a square blur",
    "square": "out of focus, as by a square aperture",
    "motion": "the camera or the object moves",
    "defocus": "out of focus, as by a lens",
    "jpeg": "compression",
    "dark": "too little light",
    "dim": "too little light, without noise",
    "glare": "too much light",
    "cast": "a wrong white balance",
}
FEATURES = {
    "lbp": "local patterns of light and dark",
    "fra": "fractal dimensions",
    "hog": "directions of edges",
    "ecm": "pairs of edges",
    "soh": "symmetry of edges",
    "topology": "nesting of regions",
    "scalespace": "local structure at several scales",
    "colour": "colours",
    CELLS: "its edges, spots and lines",
}
CLASSIFIERS = {
    "lin": "a linear classifier",
    "stiff-lin": "a stiff linear classifier",
    "nn": "the nearest neighbour",
    "knn": "k nearest neighbours",
    "rf": "a random forest",
    "svm": "a support vector machine",
}
CLAIMS = {
    "separation": "small parts of an image show its class",
    "occlusion": "large parts of an image show its class",
    "larger_blocks": "large parts do no worse than small ones",
}
REASONS = {
    "holds": "every class is clearly over 0.5",
    "violated": "a class is clearly under 0.5",
    "inconclusive": "chance can explain the effect for at least one class",
    "untestable": "too few images, or answers that never vary",
}
CHANGES = {
    "flip_horizontal": "mirroring left to right",
    "flip_vertical": "mirroring top to bottom",
    "quarter_turn": "a quarter turn",
    "brightness": "a small change of brightness",
    "translation": "a small shift",
}


def feature_words(feature: str, settings: Settings) -> str:
    return listed(FEATURES.get(part) or _own_feature(part, settings) for part in feature.split("+"))


def _own_feature(name: str, settings: Settings) -> str:
    path = settings.custom.features[name].path
    backbone = path.removeprefix(HUB).partition("@")[0]
    return f"the backbone {backbone}" if path.startswith(HUB) else f"your feature {name}"


def share(row: Row, key: str = BALANCED) -> str:
    return f"{row[key]:.1%} ({row[f'{key}_low']:.1%} to {row[f'{key}_high']:.1%})"


def points(row: Row, key: str = "gain") -> str:
    gain, low, high = (round(100 * row[key + end], 1) + 0.0 for end in ("", "_low", "_high"))
    return f"{gain:+.1f} ({low:+.1f} to {high:+.1f})"


def in_points(share: float) -> str:
    return f"{round(100 * share, 1) + 0.0:.1f} points"


def change_of(difference: Row) -> str:
    """The column of a mode's change against the baseline. Like a mode's loss, it leaves out the original."""
    return "gain" if difference["mode"] == CLEAN else "degraded_gain"


def reason(verdict: Row) -> str:
    """Why a verdict is what it is, which its mean effect alone does not show."""
    is_tied = verdict["verdict"] == "holds" and verdict["weakest_effect"] == 0.5
    return "both do equally well" if is_tied else REASONS[verdict["verdict"]]


def decimal(row: Row, key: str = "effect") -> str:
    if row[key] is None:
        return "none"
    return f"{row[key]:.2f} ({row[f'{key}_low']:.2f} to {row[f'{key}_high']:.2f})"


def strengths(levels: Sequence[Row]) -> list[str]:
    """The first number in each level's strength, which `unit_of` explains."""
    return ["none", *(match[0] if (match := _NUMBER.search(row["strength"])) else "" for row in levels[1:])]


def unit_of(levels: Sequence[Row]) -> str:
    return _NUMBER.sub("…", levels[-1]["strength"], count=1)


def level_headings(levels: Sequence[Row]) -> list[str]:
    return ["level\nstrength", *(f"{level}\n{each}" for level, each in enumerate(strengths(levels), 1))]
