from eyechart.flow.job import Job

from eyechart.blocks import Blocks
from eyechart.flow.shelf import described
from eyechart.measures import measure
from eyechart.store import write_arrays

with Job(snakemake) as job:
    arrays = described(
        job.input.pictures, lambda pictures, _: measure(pictures)[:, None], Blocks(), block_levels=[]
    )
    write_arrays(job.output.measures, arrays)
