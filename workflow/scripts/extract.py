from eyechart.flow.job import Job

from eyechart.blocks import Blocks
from eyechart.features.extractor import Extractor
from eyechart.flow.shelf import described
from eyechart.store import write_arrays

with Job(snakemake) as job:
    settings = job.settings
    extractor = Extractor(job.wildcards.feature, settings.custom.own_features)
    write_arrays(
        job.output.features,
        described(job.input.pictures, extractor, Blocks.of(settings), settings.block_levels),
    )
