from eyechart.flow.job import Job

from pathlib import Path

from eyechart.flow.tables import read_tables, write_tables
from eyechart.report.tables import public_tables
from eyechart.spreadsheet import to_csv
from eyechart.store import write_text

with Job(snakemake) as job:
    tables = public_tables(read_tables(*job.input.stages), job.manifest, job.given.judged, job.given.traits)
    write_tables(job.output.tables, tables)
    for sheet in map(Path, job.output.sheets):
        write_text(sheet, to_csv(tables[sheet.stem]))
