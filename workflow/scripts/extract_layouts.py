from eyechart.flow.job import Job

import numpy as np

from eyechart.core.predictions import CLEAN
from eyechart.features.extractor import Extractor
from eyechart.flow.files.shards import read_mode
from eyechart.io.store import write_arrays
from eyechart.papers.metamorphic.layouts import Layouts

with Job(snakemake) as job:
    extractor = Extractor(job.wildcards.feature, job.settings.custom.own_features)
    layouts = Layouts(job.settings.block_layout)
    images = read_mode(job.input.pictures, CLEAN)
    views = [extractor(image, layouts.boxes(*image.shape[1:3])) for image in images]
    write_arrays(job.output.features, [("views", np.concatenate(views))])
