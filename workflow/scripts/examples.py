from eyechart.flow.job import Job
from eyechart.flow.judged import judged_pictures
from eyechart.flow.tables import read_tables
from eyechart.report.examples import examples
from eyechart.store import write_arrays

with Job(snakemake) as job:
    write_arrays(
        job.output.examples,
        examples(judged_pictures(job), job.manifest, read_tables(job.input.tables)),
        compress=True,
    )
