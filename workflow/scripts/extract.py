from eyechart.flow.job import Job

from eyechart.features.extractor import Extractor
from eyechart.flow.files.features import described
from eyechart.io.store import write_arrays

with Job(snakemake) as job:
    settings = job.settings
    extractor = Extractor(job.wildcards.feature, settings.custom.own_features)
    arrays = described(job.input.pictures, extractor, settings.block_layout, settings.block_levels)
    write_arrays(job.output.features, arrays)
