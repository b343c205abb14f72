"""This runs the stages that test a trained model, one after the other."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from rich.console import Console
from rich.progress import Progress
from threadpoolctl import threadpool_limits

from eyechart.analysis.public import public_tables
from eyechart.analysis.results import Results
from eyechart.api.arguments import settings_of
from eyechart.api.result import Details, Result
from eyechart.api.sources import Source, source_of
from eyechart.data.entries import Listing
from eyechart.data.manifest import build_manifest
from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.errors import UnsteadyModel
from eyechart.field.lab import Lab
from eyechart.field.pictures import read_field
from eyechart.field.reading import Reading
from eyechart.images import load_in, load_pixels
from eyechart.report.brief import Brief, unsteady
from eyechart.report.examples import examples
from eyechart.report.figures.data import FigureData
from eyechart.run.setup import Setup
from eyechart.run.verification import tested_model, verify
from eyechart.settings.sections import Dataset
from eyechart.subjects.card import pictures_of
from eyechart.subjects.kinds import Opener
from eyechart.subjects.model_list import ModelList
from eyechart.subjects.stream import Record, Stream, asked_rows
from eyechart.subjects.subject import Subject

PATIENCE = 2  # After this many seconds, a progress bar appears.


def test(model: Any, data: Any, *, baseline: Any = None, transform: Any = None, **settings: Any) -> Result:
    """Find where a trained classifier breaks, and whether it passes the check.

    Parameters
    ----------
    model : a callable from uint8 (n, height, width, 3) to labels or scores, a torch module or exported
        program, anything that `--model` takes, or a list of these.
    data : a folder, a CSV sheet, a Dataset of torch or Hugging Face, a DataLoader, or the pair
        (images, labels) or (paths, labels). `labels` may be None.
    baseline : the model in production, of the same kinds.
    transform : the model's whole preprocessing of one image. By default it is the dataset's own.
    settings : the keys of the config, and those of its section `model`, such as `modes=["blur"], size=32`.

    Returns
    -------
    Result
        The outcome of the check, with the summary, the tables and the report. A model that gives one image
        different answers fails the check, and raises nothing.

    Raises
    ------
    InputError
        If the model, the data or a setting cannot be used. That includes the settings that only
        `eyechart run` takes, such as `features` and `repair`.

    Examples
    --------
    >>> import numpy as np, eyechart
    >>> images = np.random.default_rng(0).integers(0, 64, (12, 32, 32, 3), dtype=np.uint8)
    >>> images[6:] += 192
    >>> labels = ["dark"] * 6 + ["light"] * 6
    >>> def model(batch):
    ...     return np.where(batch.mean(axis=(1, 2, 3)) > 128, "light", "dark")
    >>> eyechart.test(model, (images, labels), modes=["blur"])
    Check passed.
    """
    if isinstance(transform, str):
        settings, transform = settings | {"transform": transform}, None
    resolved = settings_of(settings, data, baseline is not None)
    with tempfile.TemporaryDirectory() as scratch:
        source, tested = (
            source_of(data, transform, Path(scratch)),
            model if isinstance(model, list | tuple) else [model],
        )
        return _test(ModelList.of(tested, baseline, resolved.model, source.transform), source, resolved)


def _test(models: ModelList, source: Source, resolved: Dataset) -> Result:
    setup, threads = Setup(resolved, models, source.listing, source.read or load_pixels), joblib.cpu_count()
    subjects = [Opener(each, resolved, threads).open() for each in models]
    assert setup.listing
    manifest, facts = build_manifest(setup.listing, resolved, source.read)
    read, paths = source.read or partial(load_in, window=facts.window), manifest["path"].tolist()
    pictures = Pictures(lambda row: read(paths[row]), Frame(), resolved, facts)
    reading = _read_field(setup.field, pictures, manifest) if setup.field else None
    pictures = replace(pictures, mixture=reading.mixture() if reading else ())

    try:
        records = _ask(subjects, pictures, manifest, threads)
    except UnsteadyModel as error:
        return Result(unsteady(resolved.name, error))
    tested = [
        tested_model(record, partial(subjects.__getitem__, index), manifest, pictures, threads)
        for index, record in enumerate(records)
    ]
    stages, cards = verify(tested, manifest, pictures, reading)
    tables, shown = public_tables(stages, manifest, cards, setup.traits), pictures_of(cards, pictures)
    results = Results(resolved, facts.with_notes(setup.notes, setup.skipped), tables, cards, field=reading)
    figure_data = FigureData(tables, dict(examples(shown, manifest, tables, reading)), resolved, list(shown))
    return Result(Brief.of(results), Details(results, figure_data, setup.traits))


test.__test__ = False  # type: ignore[attr-defined]  # Otherwise pytest collects it wherever it is imported.


def _read_field(listing: Listing, pictures: Pictures, manifest: pd.DataFrame) -> Reading:
    seed = pictures.settings.seed
    with threadpool_limits(1):  # The matrices are small.
        lab = Lab.of(pictures.file, manifest, seed)
        return read_field(listing, lab, lab.survey(seed), pictures.facts, seed)


def _ask(
    subjects: Sequence[Subject], pictures: Pictures, manifest: pd.DataFrame, threads: int
) -> list[Record]:
    settings = pictures.settings
    asked = asked_rows(manifest["split"], settings)
    progress, start = Progress(console=Console(stderr=True), transient=True), time.monotonic()
    task = progress.add_task("eyechart")

    def show(done: int, total: int) -> None:
        progress.update(task, completed=done, total=total)
        if time.monotonic() - start > PATIENCE:
            progress.start()

    stream = Stream(subjects, pictures, threads, show)
    try:
        stream.screen(manifest["label"].tolist(), asked)
        return stream(settings.modes, range(len(manifest)), asked)
    finally:
        progress.live.stop()
