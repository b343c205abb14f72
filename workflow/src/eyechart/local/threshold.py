"""Where a local model starts to flag a picture. It is set on pictures that its scorer has not seen.

With n good pictures, false alarms can be held to no less than one in n + 1.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

from eyechart.core.intervals import upper_quantile

STEEPNESS = 2  # Without defects, the log odds rise by this much for each standard deviation of good pictures.
LEAST_SLOPE = 0.01


def weighed(strengths: np.ndarray, is_defective: np.ndarray) -> tuple[float, float]:
    """Return the slope and the offset of a logistic regression in which both sides count the same."""
    spread = float(strengths.std()) + 1e-6
    regression = LogisticRegression(C=10, class_weight="balanced").fit(
        strengths[:, None] / spread, is_defective
    )
    return max(regression.coef_.item(), LEAST_SLOPE) / spread, regression.intercept_.item()


def at_false_alarms(good: np.ndarray, share: float, slope: float | None = None) -> tuple[float, float]:
    """Return the slope and the offset with which at most `share` of new good pictures are flagged."""
    slope = slope or STEEPNESS / (float(good.std()) + 1e-6)
    return slope, -slope * upper_quantile(good, share) - 1e-3
