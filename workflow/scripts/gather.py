from pathlib import Path

from eyechart.adapt.robustness import summarise_robustness
from eyechart.flow.data_job import DataJob
from eyechart.flow.outputs import TABLES
from eyechart.spreadsheet import to_csv
from eyechart.store import write_text
from eyechart.tables import read_tables

with DataJob(snakemake) as job:
    tables = read_tables(*job.input)
    if "robustness" in tables:
        tables["robustness_summary"] = summarise_robustness(tables["robustness"])
    job.write(tables)

    sheets = {Path(sheet).stem: Path(sheet) for sheet in job.output.sheets}
    for name, sheet in sheets.items():
        write_text(sheet, to_csv(tables[name]))
    for stale in TABLES.keys() - sheets.keys():
        sheet.with_stem(stale).unlink(missing_ok=True)
