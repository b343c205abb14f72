"""Figures and the report show a few pictures, which are made again here from their images."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from eyechart.core.cells import drawn_over
from eyechart.core.pixels import resize, with_channels
from eyechart.core.predictions import CLEAN, FIELD, RELATED
from eyechart.core.tables import Tables
from eyechart.degrade.pictures import Pictures
from eyechart.evaluate.defects import FALSE_ALARM, FOUND, MISSED
from eyechart.field.reading import Reading
from eyechart.images import load_in

GALLERY = 6  # The number of pictures in a small gallery.
MOST_SHOWN = 18  # The most pictures in a gallery that has some for each mode.
LONGEST_SIDE, LARGE_SIDE = 256, 512  # The latter is for pictures in which a small defect must be seen.


def examples(
    pictures: Mapping[str, Pictures],
    manifest: pd.DataFrame,
    tables: Tables,
    reading: Reading | None,
    maps: Mapping[str, np.ndarray] | None = None,
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the reported subjects' pictures by name. A gallery's pictures are named by their table row."""
    first, rows = next(iter(pictures)), {name: row for row, name in enumerate(manifest["name"])}
    settings = pictures[first].settings

    def stack(name: str, mode: str, levels: list[int] | None = None, model: str = first) -> np.ndarray:
        wanted = levels or range(1, 1 + pictures[model].ladder(mode).levels)
        return np.stack([_small(picture) for picture in pictures[model].of(rows[name], {mode: wanted})[mode]])

    for mode in settings.modes:
        yield f"ladder/{mode}", stack(min(rows), mode)
    if settings.positive is not None:  # Show the first scored positive image or, without one, any image.
        scored = manifest[manifest["split"] != "train"]
        name = min(scored["name"][scored["label"] == settings.positive], default=scored["name"].min())
        yield "positive/name", np.array(name)
        yield "positive/image", stack(name, CLEAN)[0]
    for name, models in (("model_failures", [first]), ("model_regressions", list(pictures))):
        count = min(max(MOST_SHOWN // len(settings.modes), 1), GALLERY)
        for row in _first_of_each(tables.get(name), models, "mode", count):
            yield f"{name}/{row.Index}", stack(row.path, row.mode, [1, row.level], row.model)
    for row in _first_of_each(tables.get("invariance_images"), [first], "relation", 2):
        level = 2 + settings.relations.index(row.relation)
        yield f"invariance_images/{row.Index}", stack(row.path, RELATED, [1, level])
    for _, group in list(tables["look_alikes"].groupby("group", sort=False))[:GALLERY]:
        first_and_last = [stack(name, CLEAN) for name in group["path"].iloc[[0, -1]]]
        yield f"look_alikes/{group.index[0]}", np.concatenate(first_and_last)
    if maps:
        for row in _located(tables["locations"]):
            image = _small(pictures[first].file(rows[row.path]), LARGE_SIDE)
            yield (
                f"locations/{row.Index}",
                np.stack([with_channels(image[None], True)[0], drawn_over(image, maps[row.path])]),
            )
    if reading:
        yield from _twins(pictures[first], reading)


def _located(table: pd.DataFrame) -> Iterator[Any]:
    """Yield the surest few of each outcome, one of each part, and taking the classes in turn."""
    for outcome in (FOUND, MISSED, FALSE_ALARM):
        rows = table[table["outcome"] == outcome].drop_duplicates("source")
        turn = rows.groupby("label").cumcount().sort_values(kind="stable")
        yield from rows.loc[turn.index[:GALLERY]].itertuples()


def _twins(pictures: Pictures, reading: Reading) -> Iterator[tuple[str, np.ndarray]]:
    for number, group in enumerate(reading.groups):
        matched = replace(pictures, mixture=[(group.chain if group.explained else {}, 1)])
        for member, row in zip(group.members, group.twins, strict=False):
            image = load_in(reading.pictures[member].path, pictures.facts.window)
            pair = pictures.of_image(image, {CLEAN: [1]})[CLEAN][0], matched.of(row, {FIELD: [2]})[FIELD][0]
            yield (
                f"twins/{number}/{member}",
                np.concatenate([with_channels(_small(each)[None], colour=True) for each in pair]),
            )


def _first_of_each(table: pd.DataFrame | None, models: list[str], column: str, count: int) -> Iterator[Any]:
    """Yield the first few rows of each kind, preferring images and classes that were shown the least."""
    if table is None:
        return
    seen, label = Counter[str](), "label" if "label" in table else "before"
    for _, rows in table[table["model"].isin(models)].groupby(["model", column], sort=False):
        for _ in range(min(count, len(rows))):
            times = pd.DataFrame({key: rows[key].map(seen) for key in ("path", label)})
            index = times.sort_values(["path", label], kind="stable").index[0]
            seen.update(rows.loc[index, ["path", label]])
            yield from rows.loc[[index]].itertuples()
            rows = rows.drop(index)


def _small(image: np.ndarray, longest: int = LONGEST_SIDE) -> np.ndarray:
    factor = min(longest / max(image.shape[:2]), 1)
    return resize(image, [max(round(factor * side), 1) for side in image.shape[:2]])
