from eyechart.blocks import Blocks
from eyechart.extract.extractor import Extractor
from eyechart.extract.shard import describe_shard
from eyechart.flow.job import Job
from eyechart.store import write_arrays

with Job(snakemake) as job:
    settings = job.settings
    extractor = Extractor(job.wildcards.feature, settings.custom)
    arrays = describe_shard(job.input.images, extractor, Blocks(**settings.blocks), settings.block_levels)
    write_arrays(job.output.features, arrays)
