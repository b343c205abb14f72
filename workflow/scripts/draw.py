from eyechart.flow.job import Job

from pathlib import Path

from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.flow.files.field import load_mixture, load_reading
from eyechart.flow.files.tables import read_tables
from eyechart.io.store import atomic, read_json, write_arrays
from eyechart.report.contents import FORMATS, figures_for
from eyechart.report.examples import examples
from eyechart.report.figures.data import FigureData
from eyechart.report.figures.draw import draw
from eyechart.subjects.card import Card, pictures_of

with Job(snakemake) as job:
    tables, cards = read_tables(job.input.tables), read_json(job.input.cards, list[Card])
    pictures = Pictures(
        job.read_image, Frame(), job.settings, job.facts, mixture=load_mixture(job.input.field)
    )
    shown, reading = pictures_of(cards, pictures), load_reading(job.input.field)
    data = FigureData(tables, dict(examples(shown, job.manifest, tables, reading)), job.settings, list(shown))
    write_arrays(job.output.examples, data.examples.items())

    folder = Path(job.output.examples).parents[1] / "figures"
    for name in figures_for(job.given.traits):
        for suffix, content in draw(data, name, FORMATS).items():
            with atomic(folder / f"{name}.{suffix}") as partial:
                partial.write_bytes(content)
