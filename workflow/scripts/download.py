from eyechart.flow.job import Job

from pathlib import Path

import pooch

from eyechart.data.download import download

with Job(snakemake) as job:
    settings, folder, cache = job.settings, Path(job.output.images), pooch.os_cache("eyechart")
    download(settings.download, folder, cache=cache, mirror=settings.mirror, per_class=settings.per_class)
