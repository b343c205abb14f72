from eyechart.flow.job import Job

from pathlib import Path

from eyechart.flow.files.field import load_reading
from eyechart.flow.files.models import load_maps
from eyechart.flow.files.tables import read_tables
from eyechart.flow.pictures import job_pictures
from eyechart.io.store import atomic, read_json, write_arrays
from eyechart.report.contents import FORMATS, figures_for
from eyechart.report.examples import examples
from eyechart.report.figures.data import FigureData
from eyechart.report.figures.draw import draw
from eyechart.subjects.card import Card, pictures_of

with Job(snakemake) as job:
    tables, cards = read_tables(job.input.tables), read_json(job.input.cards, list[Card])
    shown, reading = pictures_of(cards, job_pictures(job)), load_reading(job.input.field)
    made = examples(
        shown, job.manifest, tables, reading, load_maps(*job.input.maps) if job.input.maps else {}
    )
    data = FigureData(tables, dict(made), job.settings, list(shown))
    write_arrays(job.output.examples, data.examples.items())

    folder = Path(job.output.examples).parents[1] / "figures"
    for name in figures_for(job.given.traits):
        for suffix, content in draw(data, name, FORMATS).items():
            with atomic(folder / f"{name}.{suffix}") as partial:
                partial.write_bytes(content)
