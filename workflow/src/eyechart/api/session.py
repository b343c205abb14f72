"""The stages that test a trained model, one after the other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import joblib
import pandas as pd
from tqdm import tqdm

from eyechart.api.arguments import images_of, roster_of, settings_of
from eyechart.api.result import Result
from eyechart.charts.findings import Findings
from eyechart.config.fitting import checked_listing, fit_modes
from eyechart.data.manifest import build_manifest
from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.errors import UnsteadyModel
from eyechart.evaluate.stream import Record, Stream, asked_rows
from eyechart.images import load_in
from eyechart.images.depth import window_of
from eyechart.report.contents import traits_of
from eyechart.report.examples import examples
from eyechart.report.stopped import unsteady
from eyechart.report.summary import Run, summarise
from eyechart.report.tables import public_tables
from eyechart.report.trained import evaluate_trained
from eyechart.subjects.kinds import Opener
from eyechart.subjects.subject import Subject


def test(model: Any, data: Any, *, baseline: Any = None, **settings: Any) -> Result:
    """Find where a trained classifier breaks, and whether it passes the check.

    Parameters
    ----------
    model : a callable from uint8 (n, height, width, 3) to labels or scores, a torch module, anything that
        `--model` takes, or a list of these.
    data : a folder, a CSV sheet, or the pair (images, labels). `labels` may be None.
    baseline : the model in production, of the same kinds.
    settings : the keys of the config, and those of its section `model`, such as `modes=["blur"], size=32`.
    """
    chosen = settings_of(settings, data, baseline is not None)
    listing, read = images_of(data, chosen)
    listing = checked_listing(chosen, listing)
    notes = fit_modes(chosen, listing, read)
    models = [
        *(model if isinstance(model, list | tuple) else [model]),
        *([] if baseline is None else [baseline]),
    ]
    roster, threads = roster_of(models, baseline is not None, chosen.model), joblib.cpu_count()
    subjects = [
        Opener(name, given, chosen, threads).open(each)
        for (name, given), each in zip(roster.models.items(), models, strict=True)
    ]
    manifest, facts = build_manifest(listing, chosen, read)
    read_path, paths = read or partial(load_in, window=window_of(facts)), manifest["path"].tolist()
    pictures = Pictures(lambda row: read_path(paths[row]), Frame(), chosen, facts)
    framed = {each.card.name: replace(pictures, frame=each.card.frame) for each in subjects}

    try:
        records = _ask(subjects, pictures, manifest, threads)
    except UnsteadyModel as error:
        return Result(unsteady(chosen.name, error), Findings({}, {}, chosen, list(framed)), [])
    found, cards = evaluate_trained(records, subjects.__getitem__, roster.baseline, manifest, pictures)
    traits = traits_of(chosen, labelled=listing.labelled, trained=True, baseline=bool(roster.baseline))
    tables = public_tables(found, manifest, list(framed), traits)
    facts |= {"skipped": listing.skipped, "notes": [*facts["notes"], *notes]}
    summary = summarise(tables, Run(chosen, facts, cards, roster.baseline))
    return Result(
        summary, Findings(tables, dict(examples(framed, manifest, tables)), chosen, list(framed)), traits
    )


test.__test__ = False  # type: ignore[attr-defined]  # Or pytest would collect it from modules that import it.


def _ask(
    subjects: Sequence[Subject], pictures: Pictures, manifest: pd.DataFrame, threads: int
) -> list[Record]:
    settings = pictures.settings
    asked = asked_rows(manifest["split"], settings)
    with tqdm(desc="eyechart", unit="image", delay=2, mininterval=2, leave=False) as progress:
        stream = Stream(subjects, pictures, threads, progress.update)
        stream.screen(asked)
        progress.total = int(asked.sum()) * len(settings.modes) * len(stream.alike)
        return stream(settings.modes, range(len(manifest)), asked)
