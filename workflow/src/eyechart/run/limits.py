"""This stage gives each limit in a camera's units, and finds a combination of them that holds.

A limit starts from the last level that the subject bears. Wherever the condition that a user would type is
not the very picture of that level, it is tried, and weakened until it holds.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from eyechart.analysis.findings import BALANCED, Findings
from eyechart.core.predictions import ABSENT, CLEAN
from eyechart.core.scores import merit
from eyechart.core.tables import Row
from eyechart.core.truth import Truth
from eyechart.degrade.chains import Chain, for_camera, partly
from eyechart.degrade.modes import degradation_of
from eyechart.degrade.steps import NOISE, SCALE, STEPS
from eyechart.evaluate.breaks import class_levels
from eyechart.evaluate.harm import Harm
from eyechart.evaluate.losses import FALL, falls
from eyechart.subjects.tested import Tested
from eyechart.subjects.trials import tried_images

SHARES = (1, 0.75, 0.5, 0.25, 0.125)  # A strength is weakened to these shares of itself, in turn.
MOST_NOISE = 50  # No sensor has more grey levels of noise than this.
# These do not join the combination: one changes the framing, and the other undoes `dark`.
APART = (SCALE, "glare")
LIGHT_SIGNS = {"dark": -1, "dim": -1, "glare": 1}  # Each stop halves or doubles the light.
EDGE_WIDTHS = {
    "blur": 2.563,
    "defocus": 1.374,
    "square": 0.8,
    "motion": 0.8,
}  # From 10% to 90%, for a strength of 1.
COLUMNS = [
    *("mode", "level", "strength", "is_last_level", "camera_value", "camera_unit", BALANCED),
    *("share_of_width", "edge_width", "share_of_light", "together", f"together_{BALANCED}"),
]


class Holding(NamedTuple):
    chain: Chain
    accuracy: float | None


@dataclass(frozen=True)
class LimitSearch:
    subject: Tested
    findings: Findings
    manifest: pd.DataFrame

    def table(self) -> pd.DataFrame:
        """A row for each mode, from the most harmful to the least."""
        rows = [self._limit(harm) for harm in self.findings.harm]
        borne = [row for row in rows if "camera_value" in row and row[BALANCED] is not None]
        limits = {row["mode"]: row["camera_value"] for row in borne if row["mode"] not in APART}
        chain, accuracy = self._weakened(limits, SHARES[2:]) if len(limits) > 1 else Holding({}, None)
        table = pd.DataFrame(rows, columns=COLUMNS)
        return table.assign(together=table["mode"].map(chain), **{f"together_{BALANCED}": accuracy})

    def _limit(self, harm: Harm) -> Row:
        settings, frame = self.findings.settings, self.subject.card.frame
        degradation, level = degradation_of(harm.mode, settings), harm.limit_level
        accuracy = self.findings.rows("model_levels", harm.mode)[level - 1][BALANCED]
        row = {"mode": harm.mode, "level": level, "strength": harm.limit, "is_last_level": not harm.has_limit}
        if not (step := degradation.step):
            return row | {BALANCED: accuracy}
        strength = degradation.strengths[max(level - 2, 0)]
        value = _rounded(step, for_camera(step, strength, frame, self._file_shape))
        if level == 1 or not self._is_its_own_condition(step):
            start = {step: min(value, MOST_NOISE) if step == NOISE else value}
            chain, accuracy = self._weakened(start, SHARES if level > 1 else SHARES[2:])
            row["is_last_level"] = not harm.has_limit and chain == start
            value = chain.get(step, _rounded(step, STEPS[step].span[0]))
        return row | {
            "camera_value": value,
            "camera_unit": STEPS[step].unit,
            BALANCED: accuracy,
            **self._in_other_terms(step, value),
        }

    def _is_its_own_condition(self, step: str) -> bool:
        """Whether the levels of a step's mode are the very pictures that a condition would give."""
        sizes = self.manifest[["height", "width"]].drop_duplicates().to_numpy()
        if step == NOISE:
            return all((self.subject.card.frame.factors(size) == 1).all() for size in sizes)
        return self.findings.settings.camera_order and (len(sizes) == 1 or step not in (*EDGE_WIDTHS, SCALE))

    def _in_other_terms(self, step: str, value: float) -> Row:
        if step in EDGE_WIDTHS:
            return {"share_of_width": value / self._file_shape[1], "edge_width": EDGE_WIDTHS[step] * value}
        return {"share_of_light": 2 ** (LIGHT_SIGNS[step] * value)} if step in LIGHT_SIGNS else {}

    def _weakened(self, chain: Chain, shares: Iterable[float]) -> Holding:
        """The strongest of these shares of the chain that the subject bears, or else no step at all."""
        for share in shares:
            weaker = {step: _rounded(step, partly(step, strength, share)) for step, strength in chain.items()}
            if (accuracy := self._accuracy_if_borne(weaker)) is not None:
                return Holding(weaker, accuracy)
        return Holding({}, None)

    def _accuracy_if_borne(self, chain: Chain) -> float | None:
        """The rule is that for levels: the mean loses at most `FALL`, and no class falls off."""
        assert self.subject.trials
        tried = self.subject.trials.under([(chain, 1)], self._asked).votes
        clean = np.where(self._asked, self.subject.predictions[CLEAN].labels[0, :, 0], ABSENT)
        labels = np.column_stack([clean, tried])[None]
        before, after = (merit(labels[..., [level]], self._truth) for level in (0, 1))
        borne = round(before - after, 9) <= FALL and not falls(class_levels(labels, self._truth)).any()
        return after if borne else None

    @cached_property
    def _truth(self) -> Truth:
        return Truth.of(self.manifest)

    @cached_property
    def _asked(self) -> np.ndarray:
        return tried_images(self.manifest, self.findings.settings.seed)

    @cached_property
    def _file_shape(self) -> tuple[int, int]:
        """The height and the width of the file whose area is the median."""
        sizes = self.manifest[["height", "width"]].to_numpy()
        height, width = sizes[np.argsort(sizes.prod(axis=1), kind="stable")[len(sizes) // 2]].tolist()
        return height, width


def _rounded(step: str, strength: float) -> float:
    """Round a strength as a user would, so that the number that is printed is the one that was tried."""
    return min(round(strength), 100) if STEPS[step].whole else float(f"{strength:.3g}")
