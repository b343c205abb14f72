from eyechart.flow.job import Job

from pathlib import Path

from eyechart.data.folds import folds_of
from eyechart.data.manifest import check_manifest
from eyechart.io.store import write_arrays

with Job(snakemake) as job:
    origin = Path(job.settings.path or job.settings.name)
    check_manifest(job.manifest, origin, folds=job.given.needed_folds, positive=job.settings.positive)
    write_arrays(job.output.folds, vars(folds_of(job.manifest, job.settings)).items())
