import numpy as np

from eyechart.blocks import Blocks
from eyechart.degrade.shards import read_mode
from eyechart.extract.extractor import Extractor
from eyechart.flow.job import Job
from eyechart.rectify.layouts import Layouts
from eyechart.store import write_arrays

with Job(snakemake) as job:
    extractor = Extractor(job.wildcards.feature, job.settings.custom)
    layouts = Layouts(Blocks(**job.settings.blocks))
    views = [
        extractor(image, layouts.boxes(*image.shape[1:3])) for image in read_mode(job.input.images, "clean")
    ]
    write_arrays(job.output.features, [("views", np.concatenate(views))])
