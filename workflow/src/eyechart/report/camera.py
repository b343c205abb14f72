"""The limits and the conditions in a camera's terms."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
import yaml

from eyechart.analysis.findings import Findings
from eyechart.core.tables import Row
from eyechart.degrade.chains import Chain
from eyechart.degrade.steps import NOISE, SCALE, STEPS, in_words
from eyechart.degrade.steps.light import MID_GREY, encoded
from eyechart.report.words import points, share

ON_TOP = "They are in the files' own units, and come on top of what the test images already suffer."


def camera_answers(subject: Findings) -> Iterator[str]:
    for row in subject.conditions:
        outcome = f"{subject.name} gets {share(row)}, a change of {points(row)} points"
        yield f"Under {row['mode']} ({row['strength']}), {outcome}."
    if limits := camera_limits(subject):
        yield f"The limits of {subject.name}, one at a time. {ON_TOP}"
        yield from (f"{row['mode']}: {limit(row)}. {sign(row, subject)}".strip() for row in limits)
        yield from together(subject)


def camera_limits(subject: Findings) -> list[Row]:
    return [row for row in subject.rows("limits") if row["camera_value"] is not None]


def limit(row: Row) -> str:
    """The limit as `conditions` takes it, with its unit."""
    if row["balanced_accuracy"] is None:
        return "none at all"
    strength = in_words(row["mode"], row["camera_value"])
    return f"{strength}, the most that was tried" if row["is_last_level"] else strength


def sign(row: Row, subject: Findings) -> str:
    """How a person can tell that a camera is at the limit."""
    value = row["camera_value"]
    if row["balanced_accuracy"] is None:
        return ""
    if row["edge_width"] is not None:
        return (
            f"That is {100 * row['share_of_width']:.2g}% of the width. A sharp edge then rises from 10% to "
            f"90% over {row['edge_width']:.1f} px."
        )
    if row["share_of_light"] is not None:
        light = row["share_of_light"]
        grey = int(encoded(np.array(MID_GREY * light)))
        return f"That is {100 * light:.3g}% of the test images' light. Their grey 128 then reads {grey}."
    if row["mode"] == SCALE:
        if subject.card.frame.framing == "crop":
            return f"The camera may be {value:.2f} times as far away."
        return f"The same view may have {1 / value:.0%} of the pixels on each side. Distance costs more."
    if row["mode"] == NOISE:
        return f"An even patch without grain then has a standard deviation of {value:g} grey levels."
    return ""


def together(subject: Findings) -> Iterator[str]:
    if combined := subject.combined_limit:
        chain, accuracy = combined
        opening = f"Limits may not hold together. This combination was tried and holds, at {accuracy:.1%}"
        yield f"{opening}: {as_setting({'together': chain})}"
    elif len(camera_limits(subject)) > 1:
        yield "Limits may not hold together, and no combination of these was shown to hold."


def as_setting(conditions: Mapping[str, Chain]) -> str:
    """Write conditions as a line of a config."""
    ordered = {
        name: {step: chain[step] for step in STEPS if step in chain} for name, chain in conditions.items()
    }
    text = yaml.safe_dump(ordered, default_flow_style=True, sort_keys=False, width=math.inf)
    return f"conditions: {text.strip()}"
