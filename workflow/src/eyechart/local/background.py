"""Which class a local model takes for the one without defects, where the user has named none."""

import re

import numpy as np

from eyechart.core.truth import Truth

MOST_CLASSES = 12  # A task with more classes is no inspection, unless it has masks.
_GOOD = re.compile(
    r"(?:^|[\W_])(good|ok|normal|free|healthy|pass|background)(?:$|[\W_])|^no(n|t|[\W_])", re.IGNORECASE
)


def background_class(truth: Truth, has_mask: np.ndarray) -> int | None:
    """Go by the masks, then by the positive class, then by the names, and last by size.

    A wrong guess costs only time, as the inner folds then prefer a pipeline.
    """
    if truth.good is not None:
        return truth.good
    if len(truth.classes) > MOST_CLASSES and not has_mask.any():
        return None

    def signs(label: int) -> tuple[bool, bool, bool, int]:
        members = truth.labels == label
        named = bool(_GOOD.search(truth.classes[label]))
        return has_mask[members].mean() < 0.5, label != truth.positive, named, int(members.sum())

    return max(np.unique(truth.labels).tolist(), key=signs)
