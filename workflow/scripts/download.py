from pathlib import Path

import pooch

from eyechart.data.download import download
from eyechart.flow.job import Job

with Job(snakemake) as job:
    settings = job.settings
    folder, cache = Path(job.output.images), pooch.os_cache("eyechart")
    download(settings.download, folder, cache=cache, mirror=settings.mirror, per_class=settings.per_class)
