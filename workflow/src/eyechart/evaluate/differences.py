"""Whether a model is worse than the baseline, on the same images."""

import numpy as np

from eyechart.core.predictions import ByMode
from eyechart.core.scores import accuracy, gain
from eyechart.core.settings import Settings
from eyechart.core.significance import holm, sign_flip_p
from eyechart.core.tables import Tables, keyed, stacked
from eyechart.core.truth import Truth
from eyechart.evaluate.breaks import first_failures


def difference_tables(
    model: ByMode, baseline: ByMode, truth: Truth, names: np.ndarray, settings: Settings
) -> Tables:
    """The paired change in accuracy over all levels of each mode, and the images that are newly wrong.

    `p_worse` is corrected for the number of modes. It is held to half of alpha, as one end of an interval is.
    """
    parts = []
    for mode in settings.modes:
        new, old = model[mode].labels, baseline[mode].labels
        right, was_right = (labels[0] == truth.labels[:, None] for labels in (new, old))
        row = {
            "accuracy": accuracy(new, truth)["accuracy"],
            "baseline_accuracy": accuracy(old, truth)["accuracy"],
            **gain(new, old, truth),
            "p_worse": p_worse(new, old, truth),
        }
        newly_wrong = first_failures(was_right & ~right, model[mode], truth, names)
        parts.append(keyed({"model_differences": [row], "model_regressions": newly_wrong}, mode=mode))
    tables = stacked(parts)
    differences = tables["model_differences"]
    differences["p_worse"] = holm(differences["p_worse"].to_numpy())
    differences["worse"] = differences["p_worse"] <= settings.verify.alpha / 2
    return tables


def p_worse(predicted: np.ndarray, baseline: np.ndarray, truth: Truth) -> float:
    """The chance of so many more mistakes than the baseline makes, were the two equally good."""
    lost = (baseline == truth.labels[:, None]).astype(int) - (predicted == truth.labels[:, None])
    return sign_flip_p(np.bincount(truth.sources, lost.sum(axis=(0, 2))))
