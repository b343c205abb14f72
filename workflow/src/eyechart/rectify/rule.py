"""The rule of Xu et al. (section 3.3), and our form of it for many classes."""

from dataclasses import dataclass

import numpy as np

from eyechart.core.blocks import Blocks
from eyechart.core.predictions import ABSENT, Ranking
from eyechart.settings.sections import Settings

DIGITS = 9  # rho often lands exactly on a threshold, where rounding error must not decide.


@dataclass(frozen=True)
class Weights:
    """The weight of one separation block and of one occlusion block."""

    separation: float = 0.1
    occlusion: float = 0.15

    @classmethod
    def of(cls, settings: Settings) -> "Weights":
        return cls(settings.weights.separation, settings.weights.occlusion)

    @classmethod
    def divided(cls, blocks: Blocks, separation_share: float, total: float = 1) -> "Weights":
        separation = total * separation_share / blocks.grid**2
        return cls(separation, total * (1 - separation_share) / len(blocks.masks))

    def total(self, blocks: Blocks) -> float:
        """Return the largest value that rho can take."""
        return self.separation * blocks.grid**2 + self.occlusion * len(blocks.masks)


def rho(votes: np.ndarray, label: int | np.ndarray, blocks: Blocks, weights: Weights) -> np.ndarray:
    """Sum the weighted votes (..., views) of the blocks for `label`, as in equation 4."""
    agree = votes == np.expand_dims(label, -1)
    separation, occlusion = (agree[..., kind].sum(axis=-1) for kind in (blocks.separation, blocks.occlusion))
    return np.round(weights.separation * separation + weights.occlusion * occlusion, DIGITS)


@dataclass(frozen=True)
class Evidence:
    """What the blocks say about each label, ready to be compared with any thresholds."""

    original: np.ndarray
    support: np.ndarray  # The rho of the positive class if there is one, and else of the original label.
    rival: np.ndarray  # The class that the blocks favour, or the original where they tie.
    rival_support: np.ndarray  # The rho of the rival.
    voted: np.ndarray
    positive: int | None

    @classmethod
    def of(cls, votes: np.ndarray, blocks: Blocks, weights: Weights, positive: int | None) -> "Evidence":
        original, voted = votes[..., 0], votes[..., -1] != ABSENT
        if positive is not None:
            support = rho(votes, positive, blocks, weights)
            return cls(original, support, np.full_like(original, positive), support, voted, positive)
        candidates = np.moveaxis(votes[..., 1:], -1, 0)
        supports = np.stack([rho(votes, candidate, blocks, weights) for candidate in candidates])
        strongest = supports.max(axis=0)
        rival = np.take_along_axis(candidates, supports.argmax(axis=0)[None], axis=0)[0]
        tied = ((supports == strongest) & (candidates != rival)).any(axis=0)
        support = rho(votes, original, blocks, weights)
        return cls(original, support, np.where(tied, original, rival), strongest, voted, None)

    def decide(self, t1: float, t2: float) -> np.ndarray:
        weak, strong = self.voted & (self.support < t1), self.voted & (self.rival_support >= t2)
        if self.positive is None:
            return np.where(weak & strong, self.rival, self.original)
        return np.where(strong, self.positive, np.where(weak, 1 - self.positive, self.original))


@dataclass(frozen=True)
class Rule:
    """With a positive class, a label turns negative if rho is below t1, and positive if it reaches t2.

    Without one, the strongest class takes over when it reaches t2 and the original is below t1.
    """

    t1: float
    t2: float
    weights: Weights = Weights()

    @property
    def name(self) -> str:
        return f"({self.t1:g}, {self.t2:g})"


def rectify(votes: np.ndarray, rule: Rule | None, blocks: Blocks, positive: int | None) -> np.ndarray:
    """Turn votes (..., views) into labels. Without a rule or blocks, the whole image's label stays."""
    if rule is None or votes.shape[-1] == 1:
        return votes[..., 0]
    return Evidence.of(votes, blocks, rule.weights, positive).decide(rule.t1, rule.t2)


def overrule(ranking: Ranking, rule: Rule | None, blocks: Blocks, positive: int | None) -> None:
    """Put each whole image's rectified label first. Its other classes follow, and all keep their scores."""
    labels = rectify(ranking.votes, rule, blocks, positive)[..., None]
    classes, scores = ranking.classes[..., 0, :], ranking.scores[..., 0, :]
    unranked = (classes != labels).all(axis=-1)
    classes[unranked, -1], scores[unranked, -1] = labels[unranked, 0], 0
    order = np.argsort(classes != labels, axis=-1, kind="stable")
    classes[:], scores[:] = np.take_along_axis(classes, order, -1), np.take_along_axis(scores, order, -1)


def fixed_rules(settings: Settings) -> list[Rule]:
    return [Rule(t1, t2, Weights.of(settings)) for t1, t2 in settings.thresholds]
