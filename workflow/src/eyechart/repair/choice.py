"""Whether a route gets its treatment. That must be shown to help, and harm no class.

The last quarter of the images decides whether each route keeps its treatment. That must bring the scores
nearer to the clean twin's, by Wilcoxon's test by source at 0.15. It must gain a point in the mean of two
things, giving the twin's answer and the overlap with its probabilities, where every class counts the same.
Pure levels that share an expert may pass the test together. If the routes for combined faults clearly gain as
a group, each of them needs only to lose under 5 points. A treatment is dropped if a class loses over a tenth
of its answers, in three parts or more, or half in both of its two. The original's answers are the classes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

ALPHA = 0.15  # A route has few pictures, and a treatment that is only as good does no harm.
RULE_ALPHA = 0.01
CHANCE = 0.05
LEAST_GAIN = 0.01  # A smaller gain in closeness is not worth a changed answer.
CLASS_LOSS = 0.1  # A class is harmed if it clearly loses answers, and over this share of them.
TINY = 1e-9  # The floor of a probability, which keeps its logarithm finite.
QUANTISED_SPREAD = 3.0  # Quantised scores are taken for log odds with this standard deviation.
CHANGES = ["same", "gain", "step"]


class Evidence(NamedTuple):
    sources: int
    gain: float  # The gain in closeness.
    p: float
    harmed_classes: int

    @property
    def is_harmless(self) -> bool:
        return bool(self.sources) and self.gain > -CHANCE and not self.harmed_classes

    @property
    def helps(self) -> bool:
        return self.p <= ALPHA and self.gain >= LEAST_GAIN and not self.harmed_classes


class Changes(NamedTuple):
    """How the treatments changed what `compare` gives, with the source and the class of each picture."""

    values: np.ndarray
    sources: np.ndarray
    classes: np.ndarray


def weigh_routes(changes: Changes, taken: np.ndarray, kin: Sequence[int]) -> list[Evidence]:
    """Weigh each route, from route 1 on. One that gains may be proved together with its `kin`."""

    def weighed(chosen: np.ndarray) -> Evidence:
        return weigh(*(each[chosen] for each in changes))

    together = {number: weighed(np.take(kin, taken - 1) == number) for number in set(kin)}
    evidence = [weighed(taken == route) for route in range(1, len(kin) + 1)]
    return [
        each._replace(p=min(each.p, together[number].p)) if together[number].helps else each
        for each, number in zip(evidence, kin, strict=True)
    ]


def kept(routes: Sequence[Evidence], peers: int) -> list[bool]:
    """Tell which routes keep their treatments. The first `peers` were fitted alike, for combined faults.

    One route's gain is uncertain by about `CHANCE`. If the peers gain as a rule, each needs only not to lose.
    """
    gains = [each.gain for each in routes[:peers] if each.sources]
    as_a_rule = bool(gains) and np.mean(gains) >= LEAST_GAIN and _p_of_rise(pd.Series(gains)) <= RULE_ALPHA
    trusted = peers if as_a_rule else 0
    return [each.helps or (index < trusted and each.is_harmless) for index, each in enumerate(routes)]


def compare(outputs: np.ndarray, clean: np.ndarray) -> np.ndarray:
    """Tell for each picture whether it gets its clean twin's answer, its closeness, and its distance.

    Closeness is what matters: half for the same answer, and half for the overlap of the probabilities. The
    distance, between log odds, moves for every picture, so that a few dozen can show a change.
    """
    if _are_labels(clean):
        same = (outputs == clean).all(axis=1)
        return np.column_stack([same, same, ~same]).astype(float)
    odds = _log_odds(np.stack([outputs, clean]))
    overlap = special.softmax(odds, axis=-1).min(axis=0).sum(axis=-1)
    same = np.equal(*odds.argmax(axis=-1))
    return np.column_stack([same, (same + overlap) / 2, (odds[0] - odds[1]).std(axis=-1)])


def classes_of(clean: np.ndarray) -> np.ndarray:
    """Return the original's answer to each clean picture, which stands in for its label."""
    if _are_labels(clean):
        return pd.factorize(clean.ravel())[0]
    return _log_odds(clean[None])[0].argmax(axis=-1)


def weigh(changes: np.ndarray, sources: np.ndarray, classes: np.ndarray) -> Evidence:
    """Weigh a treatment by how it changes what `compare` gives for a route's pictures.

    Every class counts the same in the gain, so a treatment cannot trade a rare class for a common one.
    """
    by_source = pd.DataFrame(changes, columns=CHANGES).groupby([classes, sources]).mean()
    by_class, means = by_source.groupby(level=0), by_source.groupby(level=1).mean()
    p = min(_p_of_rise(means["gain"]), _p_of_rise(-means["step"]))
    gain = float(by_class["gain"].mean().mean()) if len(means) else 0.0
    return Evidence(len(means), round(gain, 4), p, sum(_is_harmed(same) for _, same in by_class["same"]))


def _p_of_rise(changes: pd.Series) -> float:
    return (
        float(stats.wilcoxon(changes, alternative="greater").pvalue) if np.count_nonzero(changes) > 1 else 1.0
    )


def _is_harmed(changes: pd.Series) -> bool:
    """The sources of a class are few, so the answers that it loses need only outnumber chance a little."""
    lost, won = (changes < 0).sum(), (changes > 0).sum()
    is_lost = lost == len(changes) > 1 and changes.mean() <= -0.5
    return bool(is_lost or (changes.mean() < -CLASS_LOSS and stats.binom.cdf(won, lost + won, 0.5) <= 0.125))


def class_count(clean: np.ndarray) -> int:
    """The least number of classes that a network can have, given its outputs."""
    return max(len(set(classes_of(clean))), clean.shape[1], 2)


def _are_labels(clean: np.ndarray) -> bool:
    return clean.shape[1] == 1 and (clean.dtype.kind != "f" or not (clean % 1).any())


def _log_odds(outputs: np.ndarray) -> np.ndarray:
    """Turn outputs (versions, pictures, scores) into log odds. The last version is the clean one."""
    if outputs.dtype.kind != "f":  # Quantised scores have no known scale.
        outputs = QUANTISED_SPREAD * outputs / (outputs[-1].std() + TINY)
    outputs, bounded = outputs.astype(float), -1e-6 <= outputs[-1].min() <= outputs[-1].max() <= 1 + 1e-6
    if outputs.shape[-1] == 1:
        outputs = np.concatenate([1 - outputs if bounded else 0 * outputs, outputs], axis=-1)
    return np.nan_to_num(np.log(outputs.clip(min=TINY)) if bounded else outputs)
