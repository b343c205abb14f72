from pathlib import Path

from eyechart.data.manifest import check_manifest
from eyechart.flow.data_job import DataJob
from eyechart.predict.folds import make_folds

with DataJob(snakemake) as job:
    settings = job.settings
    check_manifest(job.manifest, Path(settings.origin), folds=settings.needed, positive=settings.positive)
    folds = make_folds(
        job.truth,
        job.held_out,
        folds=settings.folds,
        repeats=settings.repeats,
        seed=settings.seed,
        tuning_images=settings.images,
    )
    folds.save(job.output.folds)
