from eyechart.flow.data_job import DataJob
from eyechart.predict.folds import make_folds

with DataJob(snakemake) as job:
    settings = job.settings
    folds = make_folds(
        job.truth,
        job.held_out,
        folds=settings.folds,
        repeats=settings.repeats,
        seed=settings.seed,
        tuning_images=settings.images,
    )
    folds.save(job.output.folds)
