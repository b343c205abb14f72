from eyechart.flow.job import Job

from pathlib import Path

from eyechart.charts.findings import Findings
from eyechart.flow.judged import judged_pictures
from eyechart.flow.tables import read_tables
from eyechart.report.contents import FORMATS
from eyechart.report.examples import examples
from eyechart.report.figures.draw import draw
from eyechart.store import atomic, write_arrays

with Job(snakemake) as job:
    tables, pictures = read_tables(job.input.tables), judged_pictures(job)
    findings = Findings(tables, dict(examples(pictures, job.manifest, tables)), job.settings, list(pictures))
    write_arrays(job.output.examples, findings.examples.items())

    folder = Path(job.output.examples).parents[1] / "figures"
    for name in job.given.figures:
        for suffix, content in draw(findings, name, FORMATS).items():
            with atomic(folder / f"{name}.{suffix}") as partial:
                partial.write_bytes(content)
