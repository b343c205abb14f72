"""The folds of a manifest."""

import pandas as pd

from eyechart.core.folds import Folds, make_folds, sides_of
from eyechart.core.truth import Truth
from eyechart.settings.sections import Settings


def folds_of(manifest: pd.DataFrame, settings: Settings) -> Folds:
    options = {"folds": settings.folds, "repeats": settings.repeats, "seed": settings.seed}
    return make_folds(Truth.of(manifest), sides_of(manifest), **options, tuning_images=settings.tuning.images)
