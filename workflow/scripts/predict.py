from eyechart.flow.job import Job

from eyechart.classify import Pair
from eyechart.classify.build import configured_classifier
from eyechart.classify.crossval import CrossValidation
from eyechart.classify.variant import Adaptable, variants_for
from eyechart.core.folds import Votes
from eyechart.core.predictions import CLEAN, RELATED, REPAIRED, no_votes
from eyechart.flow.kept import save_predictions, save_votes
from eyechart.flow.shelf import Shelf
from eyechart.flow.tables import write_tables
from eyechart.papers.adaptation.study import run_experiments

with Job(snakemake) as job:
    settings, mode = job.settings, job.wildcards.mode
    pair = Pair(job.wildcards.feature, job.wildcards.classifier)
    adaptable = Adaptable.of(mode, job.given.measure)
    shelf = Shelf(job.input.features, job.input.measures)
    classifier = configured_classifier(pair.classifier, settings, job.truth)
    validation = CrossValidation(classifier, shelf(pair.feature, mode), job.truth, job.folds)

    variants, predictions, tables = variants_for(pair.classifier, adaptable, settings), {}, {}
    if job.given.reported:
        predictions[mode], votes = validation.trials(variants)
        if mode == CLEAN and settings.relations:
            predictions[RELATED] = validation.outer(scored=shelf(pair.feature, RELATED))
        tables = run_experiments(validation, pair, job.manifest, adaptable, settings)
    else:  # A mere candidate for the recommended model, which inner folds choose.
        votes = {each: Votes(no_votes([0]), inner) for each, inner in validation.inner(variants).items()}
    save_predictions(job.output.predictions, {REPAIRED: predictions})
    save_votes(job.output.votes, votes)
    write_tables(job.output.tables, tables, mode=mode, **pair.columns)
