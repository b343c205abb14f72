from eyechart.flow.job import Job

from eyechart.core.blocks import Blocks
from eyechart.flow.files.features import described
from eyechart.io.store import write_arrays
from eyechart.measures import measure

with Job(snakemake) as job:
    arrays = described(
        job.input.pictures, lambda pictures, _: measure(pictures)[:, None], Blocks(), block_levels=[]
    )
    write_arrays(job.output.measures, arrays)
