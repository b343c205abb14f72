from eyechart.flow.job import Job

from eyechart.classify.build import configured_classifier
from eyechart.classify.crossval import CrossValidation
from eyechart.classify.variant import Adaptable, variants_for
from eyechart.core.predictions import CLEAN, RELATED, REPAIRED
from eyechart.flow.kept import save_predictions, save_votes
from eyechart.flow.shelf import Shelf

with Job(snakemake) as job:
    settings, feature, name, mode = (
        job.settings,
        job.wildcards.feature,
        job.wildcards.classifier,
        job.wildcards.mode,
    )
    shelf, classifier = (
        Shelf(job.input.features, job.input.measures),
        configured_classifier(name, settings, job.truth),
    )
    validation = CrossValidation(classifier, shelf(feature, mode), job.truth, job.folds)
    plain, votes = validation.trials(variants_for(name, Adaptable.of(mode, job.given.measure), settings))
    predictions = {mode: plain}
    if mode == CLEAN and settings.relations:
        predictions[RELATED] = validation.outer(scored=shelf(feature, RELATED))
    save_predictions(job.output.predictions, {REPAIRED: predictions})
    save_votes(job.output.votes, votes)
