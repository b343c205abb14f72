"""The subjects of a run, read back from the files of the jobs that tested them."""

from eyechart.flow.job import Job

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from eyechart.analysis.results import Recommendation
from eyechart.data.folds import folds_of
from eyechart.degrade.pictures import Pictures
from eyechart.flow.files.models import load_fold_models
from eyechart.flow.files.predictions import load_predictions
from eyechart.flow.files.records import load_record
from eyechart.io.store import read_json
from eyechart.run.verification import tested_model
from eyechart.subjects.card import RECOMMENDED, Card
from eyechart.subjects.kinds import Opener
from eyechart.subjects.tested import Tested
from eyechart.subjects.trials import PipelineTrials


def tested_subjects(job: Job, pictures: Pictures) -> Iterator[Tested]:
    """Yield the user's models, then the pipelines that are compared, and then the recommended one."""
    given = job.given
    for index, model in enumerate(given.models):
        opener = Opener(model, job.settings, job.threads)
        yield tested_model(
            load_record(job.input.records, index), opener.open, job.manifest, pictures, job.threads
        )
    if given.frame:
        files_by_pair = np.reshape(job.input.predictions, (len(given.pairs), -1))
        for pair, files in zip(given.pairs, files_by_pair, strict=True):
            card = Card(pair.columns["model"], "pipeline", given.frame, reported=False)
            yield Tested(card, load_predictions(*files), pair.columns)
    if job.input.choice:
        choice = read_json(job.input.choice[0], Recommendation)
        card = Card(RECOMMENDED, "pipeline", choice.frame, reported=not given.models)
        models = cache(partial(load_fold_models, job.input.fold_models[0], job.settings.custom.own_features))
        folds = folds_of(job.manifest, job.settings).outer[0]
        if choice.local or choice.local_folds:  # The stored originals are reduced for the pipelines' frame.
            pictures = replace(pictures, read=job.read_image)
        trials = PipelineTrials(models, folds, replace(pictures, frame=given.frame or choice.frame, fit=True))
        yield Tested(card, load_predictions(*job.input.shipped), trials=trials)
