from eyechart.flow.job import Job

from pathlib import Path

from eyechart.analysis.public import public_tables
from eyechart.flow.files.tables import read_tables, write_tables
from eyechart.io.spreadsheet import to_csv
from eyechart.io.store import read_json, write_text
from eyechart.subjects.card import Card

with Job(snakemake) as job:
    cards = read_json(job.input.cards, list[Card])
    tables = public_tables(read_tables(*job.input.stages), job.manifest, cards, job.given.traits)
    write_tables(job.output.tables, tables)
    for sheet in map(Path, job.output.sheets):
        write_text(sheet, to_csv(tables[sheet.stem]))
