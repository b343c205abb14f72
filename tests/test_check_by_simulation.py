"""The test of the check: seeded draws of sound models and of models with a known fault.

They have 2 to 20 classes, up to 25 times apart in size, and sources of one image or many, with and without a
baseline.
"""

from typing import NamedTuple

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score

from eyechart.core.predictions import AS_GIVEN, CLEAN
from eyechart.core.truth import Truth
from eyechart.evaluate.breaks import class_tables, level_tables
from eyechart.evaluate.check import demands
from eyechart.evaluate.differences import difference_tables
from eyechart.settings.sections import Settings
from making import predictions

MODES = ("blur", "noise")
PLACES = [(CLEAN, 1), *((mode, level) for mode in MODES for level in (2, 3))]  # What a pass covers.


class Scene(NamedTuple):
    truth: Truth
    accuracy: float  # Of a sound model.
    churn: float  # The share of sources whose outcome is drawn anew at each level.
    has_baseline: bool


def draw_scene(rng, fewest, most):
    classes, sources = rng.choice([2, 2, 3, 5, 10, 20]), int(rng.integers(fewest, most))
    shares = np.geomspace(1, rng.choice([1, 3, 10, 25]), classes)
    labels = np.repeat(
        np.arange(classes), np.maximum(np.rint(sources * shares / shares.sum()), 1).astype(int)
    )
    sizes = rng.choice([np.ones(len(labels), int), rng.geometric(0.3, len(labels)), np.full(len(labels), 12)])
    truth = Truth(labels.repeat(sizes), np.arange(len(labels)).repeat(sizes), tuple(map(str, range(classes))))
    return Scene(truth, rng.uniform(0.92, 0.99), rng.choice([0, 0.1, 0.3]), bool(rng.integers(2)))


def sound_model(rng, scene):
    """Whether it is right at each covered place. Most mistakes are shared by all images of a source."""
    sources = scene.truth.sources

    def luck():
        return np.where(
            rng.random(len(sources)) < 0.8, rng.random(sources.max() + 1)[sources], rng.random(len(sources))
        )

    clean = luck()
    redrawn = {place: (rng.random(sources.max() + 1) < scene.churn)[sources] for place in PLACES[1:]}
    degraded = {place: np.where(rows, luck(), clean) for place, rows in redrawn.items()}
    return {place: each < scene.accuracy for place, each in {PLACES[0]: clean, **degraded}.items()}


def labels_of(right, truth):
    return np.where(right, truth.labels, (truth.labels + 1) % len(truth.classes))


def passes(model, baseline, truth):
    def by_mode(right):
        ladders = {CLEAN: PLACES[:1]} | {mode: [PLACES[0], (mode, 2), (mode, 3)] for mode in MODES}
        return {
            mode: predictions(
                np.stack([labels_of(right[each], truth) for each in places], 1)[None, ..., None],
                truth.classes,
            )
            for mode, places in ladders.items()
        }

    check = {"accuracy": None} if baseline else {}
    settings, names = Settings(modes=[CLEAN, *MODES], check=check), np.arange(len(truth.labels))
    if baseline:
        tables = difference_tables(by_mode(model), by_mode(baseline), truth, names, settings)
    else:
        tables = level_tables({AS_GIVEN: by_mode(model)}, truth, settings)
        tables |= class_tables(by_mode(model), truth, names, settings)
    outcomes = [demand.passed for demand in demands(tables, settings)]
    assert len(outcomes) >= 6
    return all(outcomes)


def fifteen_points_under(reference, right, rng, truth):
    """Spoil whole sources, of all classes or of a few, until scikit-learn measures that loss."""
    right, sources = right.copy(), rng.permutation(truth.sources.max() + 1)
    if rng.integers(2):
        label_of = dict(zip(truth.sources, truth.labels, strict=True))
        sources = sorted(sources, key=label_of.get)
    for source in sources:
        by_class = np.bincount(truth.labels, right) / np.bincount(truth.labels)
        if by_class.mean() <= reference - 0.15:
            break
        right[truth.sources == source] = False
    assert balanced_accuracy_score(truth.labels, labels_of(right, truth)) <= max(reference - 0.15, 0) + 1e-9
    return right


@pytest.mark.parametrize("fault", ["worse in the mean", "a lost class"])
@pytest.mark.parametrize(("fewest", "most"), [(6, 40), (40, 400)])
@pytest.mark.slow
def test_no_model_with_a_fault_passes(fault, fewest, most):
    rng, tried = np.random.default_rng(0), 0
    while tried < 40:
        scene = draw_scene(rng, fewest, most)
        truth, model, place = scene.truth, sound_model(rng, scene), PLACES[rng.integers(len(PLACES))]
        baseline = sound_model(rng, scene) if scene.has_baseline else None
        if fault == "a lost class":
            sources = np.bincount(truth.labels[np.unique(truth.sources, return_index=True)[1]])
            if sources.max() < 8:
                continue
            model[place] = model[place] & (truth.labels != np.where(sources >= 8, sources, np.inf).argmin())
        else:
            # Without a baseline, a model can only be worse than it is on clean images.
            place = place if baseline else PLACES[rng.integers(1, len(PLACES))]
            yardstick = baseline[place] if baseline else model[PLACES[0]]
            reference = balanced_accuracy_score(truth.labels, labels_of(yardstick, truth))
            model[place] = fifteen_points_under(reference, model[place], rng, truth)
        assert not passes(model, baseline, truth), (scene, place)
        tried += 1


@pytest.mark.slow
def test_sound_models_with_200_sources_seldom_fail():
    rng, failures, draws = np.random.default_rng(0), 0, 100
    for _ in range(draws):
        scene = draw_scene(rng, 200, 400)
        baseline = sound_model(rng, scene) if scene.has_baseline else None
        failures += not passes(sound_model(rng, scene), baseline, scene.truth)
    assert failures <= 0.05 * draws
