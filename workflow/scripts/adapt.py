from eyechart.flow.job import Job

from eyechart.classify import Pair, is_quick
from eyechart.classify.build import configured_classifier
from eyechart.classify.crossval import CrossValidation
from eyechart.classify.variant import Adaptable
from eyechart.core.folds import sides_of
from eyechart.flow.shelf import Shelf
from eyechart.flow.tables import write_tables
from eyechart.papers.adaptation.study import MOST_GRID_FEATURES, run_experiments

with Job(snakemake) as job:
    settings, truth, mode = job.settings, job.truth, job.wildcards.mode
    pair = Pair(job.wildcards.feature, job.wildcards.classifier)
    samples = Shelf(job.input.features, job.input.measures)(pair.feature, mode, block_levels=())
    classifier = configured_classifier(pair.classifier, settings, truth)
    tables = run_experiments(
        CrossValidation(classifier, samples, truth, job.folds.first_repeat()),
        job.manifest["part"].to_numpy(),
        sides_of(job.manifest),
        Adaptable.of(mode, job.given.measure),
        settings,
        is_quick(pair.classifier) and samples.whole.shape[-1] <= MOST_GRID_FEATURES,
    )
    write_tables(job.output.tables, tables, mode=mode, **pair.columns)
