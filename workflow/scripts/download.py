from eyechart.flow.job import Job

from pathlib import Path

import pooch

from eyechart.data.download import download

with Job(snakemake) as job:
    download(job.given.name, Path(job.output.images), cache=pooch.os_cache("eyechart"), **job.given.options)
