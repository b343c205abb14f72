from eyechart.flow.job import Job

from pathlib import Path

from eyechart.flow.earlier import put_away_outdated
from eyechart.flow.tables import read_tables, write_tables
from eyechart.report.contents import TABLES
from eyechart.report.tables import public_tables
from eyechart.spreadsheet import to_csv
from eyechart.store import write_text

with Job(snakemake) as job:
    tables = public_tables(read_tables(*job.input.stages), job.manifest, job.given.judged, job.given.traits)
    write_tables(job.output.tables, tables)
    out = Path(job.output.sheets[0]).parents[1]
    put_away_outdated(out, job.given.traits)
    folder = out / "tables"
    for name in TABLES:
        if name in tables:
            write_text(folder / f"{name}.csv", to_csv(tables[name]))
        else:
            (folder / f"{name}.csv").unlink(missing_ok=True)
