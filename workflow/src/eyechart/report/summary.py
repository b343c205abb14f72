"""summary.json: the answers for machines."""

import json
import platform
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from typing import Any

import pandas as pd

from eyechart import __version__
from eyechart.core.predictions import AS_GIVEN, CLEAN, REPAIRED
from eyechart.core.settings import Dataset
from eyechart.core.tables import Tables
from eyechart.degrade.framing import Frame
from eyechart.degrade.imagenet_c import FRAME
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.modes import corruptions_of, degradation_of
from eyechart.evaluate.breaks import find_breaks
from eyechart.evaluate.check import demands
from eyechart.evaluate.checkable import uncheckable
from eyechart.evaluate.differences import won_back
from eyechart.evaluate.harm import harm_rows
from eyechart.report.answers import answers
from eyechart.report.contents import RECOMMENDED
from eyechart.report.coverage import coverage
from eyechart.report.steps import next_steps

PACKAGES = ("numpy", "scipy", "scikit-learn", "numba", "opencv-python-headless", "pillow", "snakemake")
Json = dict[str, Any]


@dataclass(frozen=True)
class Run:
    """All that a summary tells besides the tables."""

    settings: Dataset
    facts: Mapping[str, Any]
    cards: Sequence[Json] = ()  # Of the trained models, each from `Card.introduced`.
    baseline: str | None = None
    frame: Frame | None = None  # Of the pipelines that were fitted.
    choice: Json | None = None
    repair: Json | None = None

    @property
    def judged(self) -> list[str]:
        return [model["name"] for model in self.cards] or [RECOMMENDED]


def summarise(tables: Tables, run: Run) -> Json:
    settings, labelled = run.settings, "model_levels" in tables
    frame = Frame(**run.cards[0]["frame"]) if run.cards else run.frame or Frame()
    scores = _records(tables.get("model_scores"))
    classes = list(_clean_classes(tables)) if labelled else []
    summary: Json = {
        "dataset": settings.name,
        "judged": "model" if run.cards else RECOMMENDED,
        "models": [model | {"baseline": model["name"] == run.baseline} for model in run.cards],
        "data": {**run.facts, "notes": list(_notes(run))},
        "clean": [row for row in scores if row["mode"] == CLEAN and row["training"] in (AS_GIVEN, REPAIRED)],
        "inflated": _records(tables.get("inflation")),
        "scores": scores,
        "levels": _records(tables.get("model_levels")),
        "harm": list(harm_rows(tables["model_levels"], tables["model_class_levels"])) if labelled else [],
        "classes": classes,
        "breaks": list(find_breaks(tables["model_levels"], "training", settings)) if labelled else [],
        "class_breaks": list(find_breaks(tables["model_class_levels"], "label", settings))
        if labelled
        else [],
        "differences": _records(tables.get("model_differences")),
        "difference_levels": _records(tables.get("model_difference_levels")),
        "repair": run.repair and run.repair | {"won_back": won_back(tables["model_difference_levels"])},
        "corruption_error": _records(tables.get("corruption_error")),
        "verdicts": _records(tables.get("model_verification")),
        "invariance": _records(_of(tables, run.judged).get("invariance"), without=["feature", "classifier"]),
        "repairs": _records(_of(tables, run.judged[:1]).get("repairs")),
        "comparison": _records(tables.get("comparison")),
        "shortcut": _records(tables.get("shortcut")),
        "recommended": run.choice,
        "unattended": _records(tables.get("unattended")),
        "unknowns": _records(tables.get("unknowns")),
        "check": _check(tables, run, classes),
        "seed": settings.seed,
        "config": settings.model_dump(mode="json") | {"framing": frame.framing, "size": list(frame.shape)},
        "versions": {"eyechart": __version__, "python": platform.python_version(), **_versions()},
    }
    words = {"answers": answers(summary), "next_steps": next_steps(summary)}
    return json.loads(json.dumps(words | summary))  # The same in memory as in the file.


def _of(tables: Tables, models: Sequence[str]) -> Tables:
    return {name: table[table["model"].isin(models)] for name, table in tables.items() if "model" in table}


def _check(tables: Tables, run: Run, classes: Sequence[Json]) -> Json:
    """The baseline is the yardstick, and is not itself checked."""
    rows = [
        {"model": name, **each._asdict(), "text": f"[{name}] {each}" if len(run.judged) > 1 else str(each)}
        for name in run.judged
        if name != run.baseline
        for each in demands(_of(tables, [name]), run.settings)
    ]
    errors = list(uncheckable(run.settings, "model_levels" in tables, bool(run.baseline)))
    errors = errors or [row["text"] for row in rows if row["passed"] is None]
    errors = errors or ([] if rows else ["every demand is switched off"])
    failures = [row["text"] for row in rows if row["passed"] is False]
    outcome = {"passed": not failures and not errors, "failures": failures, "errors": errors, "demands": rows}
    return outcome | {"coverage": coverage(run.settings, run.facts, classes, "model_differences" in tables)}


def _records(table: pd.DataFrame | None, without: Sequence[str] = ()) -> list[Json]:
    return [] if table is None else json.loads(table.drop(columns=list(without)).to_json(orient="records"))


def _versions() -> dict[str, str]:
    return {name: found.version for name in PACKAGES for found in list(metadata.distributions(name=name))[:1]}


def _clean_classes(tables: Tables) -> Iterator[Json]:
    """Each class on clean images, and what it is most often mistaken for."""
    mistakes = (
        tables["model_confusion"]
        .query("label != predicted and images > 0")
        .sort_values("images", kind="stable")
    )
    rivals = {(row.model, row.label): row.predicted for row in mistakes.itertuples()}
    clean = tables["model_class_levels"][tables["model_class_levels"]["mode"] == CLEAN]
    changes = ["gain", "gain_low", "gain_high", "p_worse", "large_loss"]
    for row in _records(clean, without=["mode", "eval_level", *changes]):
        yield row | {"taken_for": rivals.get((row["model"], row["label"]))}


def _notes(run: Run) -> Iterator[str]:
    facts, settings = run.facts, run.settings
    if settings.generate:
        yield f"These {settings.generate.kind} are generated, not real images."
    yield from facts["notes"]
    if facts["skipped"]:
        yield f"Skipped: {', '.join(f'{kind} ({count})' for kind, count in facts['skipped'].items())}."
    frames = {Frame(**model["frame"]) for model in run.cards}
    if len(frames) > 1:
        yield "The models differ in their preprocessing, so each sees pictures of its own size and framing."
    if any(frame.framing == "crop" and facts["smallest_side"] < max(frame.shape) for frame in frames):
        yield "Images that are too small for the crop are enlarged to fill it."
    if corruptions_of(settings) and (frames != {FRAME}):
        yield "The images are not framed as ImageNet-C's are, so the corruption errors are not comparable."
    if run.frame:
        yield from _fitting_notes(run.frame, run)


def _fitting_notes(frame: Frame, run: Run) -> Iterator[str]:
    for mode in run.settings.modes:
        ladder = Ladder(degradation_of(mode, run.settings), frame).fitted(run.facts["smallest_side"])
        if ladder.frame != frame:
            yield f"To fit the smallest image, the pictures for {mode} are {ladder.frame}."
        if ladder.most_shrink < float("inf"):
            yield f"To fit the smallest image, shrinking in {mode} stops at {ladder.most_shrink:.2f}x."
