"""The stage that cross-validates one pipeline in one mode."""

from eyechart.classify import Pair
from eyechart.classify.build import configured_classifier
from eyechart.classify.crossval import CrossValidation
from eyechart.classify.variant import Adaptable, Variant, variants_for
from eyechart.core.folds import Folds, Votes
from eyechart.core.predictions import CLEAN, RELATED, ByMode, no_votes
from eyechart.core.samples import SampleSource
from eyechart.core.truth import Truth
from eyechart.settings.sections import Settings


def cross_validate(
    pair: Pair,
    mode: str,
    adaptable: Adaptable,
    samples: SampleSource,
    truth: Truth,
    folds: Folds,
    settings: Settings,
    compared: bool,
) -> tuple[ByMode, dict[Variant, Votes]]:
    """Return the pipeline's predictions, and the votes of its variants.

    One that is not `compared` in the tables is only a candidate to be shipped, and needs only inner folds.
    """
    classifier = configured_classifier(pair.classifier, settings, truth)
    validation = CrossValidation(classifier, samples(pair.feature, mode, None), truth, folds)
    variants = variants_for(pair.classifier, adaptable, settings)
    if not compared:
        return {}, {each: Votes(no_votes([0]), inner) for each, inner in validation.inner(variants).items()}
    plain, votes = validation.trials(variants)
    if mode == CLEAN and settings.relations:
        return {mode: plain, RELATED: validation.outer(scored=samples(pair.feature, RELATED, None))}, votes
    return {mode: plain}, votes
