from eyechart.flow.job import Job

from eyechart.analysis.results import Recommendation
from eyechart.controls.faults import fault_table
from eyechart.flow.files.shards import picture_reader
from eyechart.flow.files.tables import write_tables
from eyechart.io.store import read_json

with Job(snakemake) as job:
    pair = read_json(job.input.choice, Recommendation).pair
    table = fault_table(pair, picture_reader(job.input.originals), job.manifest, job.settings)
    write_tables(job.output.tables, {"faults": table}, **pair._asdict())
