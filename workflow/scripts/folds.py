from eyechart.flow.job import Job

from pathlib import Path

from eyechart.core.folds import folds_of
from eyechart.data.manifest import check_manifest
from eyechart.store import write_arrays

with Job(snakemake) as job:
    check_manifest(
        job.manifest, Path(job.given.origin), folds=job.given.needed, positive=job.settings.positive
    )
    write_arrays(job.output.folds, vars(folds_of(job.manifest, job.settings)).items())
