from eyechart.flow.job import Job

from pathlib import Path

import numpy as np

from eyechart.analysis.results import Recommendation, Results
from eyechart.flow.files.field import load_reading
from eyechart.flow.files.tables import read_tables
from eyechart.io.store import read_json, write_json, write_text
from eyechart.repair.description import RepairDescription
from eyechart.report.brief import Brief
from eyechart.report.ci import as_junit, as_markdown
from eyechart.report.page import render
from eyechart.report.summary import as_json
from eyechart.subjects.card import Card

with Job(snakemake) as job, np.load(job.input.examples) as examples:
    results = Results(
        job.settings,
        job.facts.with_notes(job.given.notes, job.given.skipped),
        read_tables(job.input.tables),
        read_json(job.input.cards, list[Card]),
        read_json(*job.input.choice, Recommendation) if job.input.choice else None,
        read_json(*job.input.repair, RepairDescription) if job.input.repair else None,
        load_reading(job.input.field),
    )
    brief = Brief.of(results)
    figures = {file.stem: file.read_bytes() for file in map(Path, job.input.figures)}
    write_text(job.output.report, render(results, brief, figures, examples))
    write_text(job.output.markdown, as_markdown(brief, results.subjects))
    write_text(job.output.junit, as_junit(brief))
    write_json(job.output.summary, as_json(results, brief))
