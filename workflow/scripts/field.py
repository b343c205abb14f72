from eyechart.flow.job import Job

from pathlib import Path

import numpy as np

from eyechart.data.listing import list_field
from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.field.lab import Lab, Survey
from eyechart.field.pictures import read_field
from eyechart.io.store import write_json

with Job(snakemake) as job, np.load(job.input.survey) as survey:
    settings = job.settings
    lab = Lab.of(Pictures(job.read_image, Frame(), settings, job.facts).file, job.manifest, settings.seed)
    listing = list_field(Path(settings.field), settings.columns.path)
    write_json(job.output.reading, read_field(listing, lab, Survey(**survey), job.facts, settings.seed))
