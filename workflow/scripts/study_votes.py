from eyechart.flow.job import Job

import numpy as np

from eyechart.classify.build import configured_classifier
from eyechart.classify.crossval import CrossValidation
from eyechart.core.folds import make_folds, sides_of
from eyechart.core.samples import Samples
from eyechart.flow.kept import save_entries
from eyechart.papers.metamorphic.runs import votes_by_trees

with Job(snakemake) as job:
    settings, truth, name = job.settings, job.truth, job.wildcards.classifier
    parts = np.reshape(job.input.features, (-1, job.given.shards))
    views = np.concatenate(
        [np.concatenate([np.load(file)["views"] for file in part]) for part in parts], axis=-1
    )
    runs = max(settings.study.runs, settings.study.analysis_runs)
    folds = make_folds(truth, sides_of(job.manifest), folds=settings.folds, repeats=runs, seed=settings.seed)
    validation = CrossValidation(
        configured_classifier(name, settings, truth), Samples.of_views(views), truth, folds
    )
    votes = votes_by_trees(validation, settings.study.trees if name == "rf" else None)
    save_entries(job.output.votes, [(trees, [cast]) for trees, cast in votes.items()])
