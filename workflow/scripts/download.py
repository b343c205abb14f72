from eyechart.flow.job import Job

from pathlib import Path

import pooch

from eyechart.data.download import download

with Job(snakemake) as job:
    settings, cache = job.settings, pooch.os_cache("eyechart")
    download(
        settings.download,
        Path(job.output.images),
        cache=cache,
        mirror=settings.mirror,
        per_class=settings.per_class,
    )
