"""Predictions for many settings of the adaptation at once, such as the paper's grid of (C, d).

Sorted by a measure, every subset of every setting is a run of rows. Neighbours then need each distance
only once, and the linear classifier grows its class statistics from one overlap to the next. The results
are those of `DegradationAdaptiveClassifier`, which serves every other case.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from eyechart.classify.adaptive import MIN_SAMPLES, learn_knots, position
from eyechart.classify.linear import LinearBayes, Moments
from eyechart.classify.neighbours import CHUNK, NearestNeighbour, NearestNeighbours, augmented, count_votes
from eyechart.classify.pipeline import Pipeline, adapted, learn_scaler
from eyechart.classify.variant import PLAIN, Variant
from eyechart.core.samples import MEASURES, Samples


class Rows(NamedTuple):
    features: np.ndarray  # (n, d), standardised.
    measures: np.ndarray  # (n, 3)
    labels: np.ndarray

    def take(self, rows: np.ndarray) -> "Rows":
        return Rows(*(array[rows] for array in self))


def rows_of(samples: Samples, labels: np.ndarray, train: np.ndarray, test: np.ndarray) -> tuple[Rows, Rows]:
    """Return the whole pictures of `train` and all pictures of `test`, standardised by the former."""
    whole, (levels, _) = samples.whole[train], samples.places
    scaler = Pipeline(PLAIN, *learn_scaler(whole))

    def flat(features: np.ndarray, images: np.ndarray) -> Rows:
        measures = samples.measures[images][:, levels[: features.shape[1]]].reshape(-1, len(MEASURES))
        return Rows(scaler.inputs(features, measures), measures, labels[images].repeat(features.shape[1]))

    return flat(whole, train), flat(samples.pictures(test), test)


# Each run (start, stop) of training rows maps to its uses, which are a setting and a run of test rows.
Runs = dict[tuple[int, int], list[tuple[int, int, int]]]
Answers = Iterator[tuple[int, int, np.ndarray]]  # A setting, a first test row, and the labels from there on.


def grid_predictions(classifier: Any, train: Rows, test: Rows, settings: Sequence[Variant]) -> np.ndarray:
    """Predict the test rows under every setting, and return labels (settings, test rows)."""
    predicted = np.empty((len(settings), len(test.labels)), np.int16)
    sharing = _SHARING.get(type(classifier))
    # The plain classifier is one bin of any measure.
    settings = [replace(each, measures=each.measures or MEASURES[:1]) for each in settings]
    by_measure: dict[int, dict[int, Variant]] = defaultdict(dict)
    for index, setting in enumerate(settings):
        if sharing and len(setting.measures) == 1:
            by_measure[setting.columns[0]][index] = setting
        else:
            predicted[index] = refit_predictions(classifier, train, test, setting)
    for column, group in by_measure.items():
        assert sharing
        order = np.argsort(test.measures[:, column], kind="stable")
        sorted_train = train.take(np.argsort(train.measures[:, column], kind="stable"))
        runs = _runs(sorted_train.measures[:, column], test.measures[order, column], group)
        for index, start, labels in sharing(classifier, sorted_train, test.features[order], runs):
            predicted[index, order[start : start + len(labels)]] = labels
    return predicted


def refit_predictions(classifier: Any, train: Rows, test: Rows, setting: Variant) -> np.ndarray:
    X_train, X_test = (
        np.hstack([rows.features, rows.measures[:, setting.columns]]) for rows in (train, test)
    )
    return adapted(classifier, setting).fit(X_train, train.labels).predict(X_test)


def _runs(train: np.ndarray, test: np.ndarray, settings: dict[int, Variant]) -> Runs:
    """Find the subsets for sorted measures. Each bin's wider overlaps follow its narrower ones."""
    grids = defaultdict(list)
    for index, setting in settings.items():
        grids[setting.binning, setting.bins].append((setting.overlap, index))
    runs: Runs = defaultdict(list)
    for (binning, bins), members in grids.items():
        knots = learn_knots(train, binning)
        places = position(train, knots, binning) * bins
        edges = np.searchsorted(position(test, knots, binning) * bins, np.arange(bins + 1)).tolist()
        overlaps, indices = zip(*sorted(members), strict=True)
        reach = np.column_stack([np.negative(overlaps), np.add(overlaps, 1)])
        for cell in range(bins):
            if edges[cell] < edges[cell + 1]:
                bounds = np.searchsorted(places - cell, reach).tolist()
                for index, (start, stop) in zip(indices, bounds, strict=True):
                    run = (start, stop) if stop - start >= MIN_SAMPLES else (0, len(train))
                    runs[run].append((index, edges[cell], edges[cell + 1]))
    return runs


def _linear(classifier: Any, train: Rows, test: np.ndarray, runs: Runs) -> Answers:
    shape = train.labels.max() + 1, test.shape[1]
    moments, low, high = Moments.empty(*shape), 0, 0
    for (start, stop), uses in runs.items():
        if start > low or stop < high:
            moments, low, high = Moments.empty(*shape), start, start
        for new in slice(start, low), slice(high, stop):
            moments.add(train.features[new], train.labels[new])
        low, high = start, stop
        weights, offsets = moments.discriminant()
        for setting, first, last in uses:
            yield setting, first, (test[first:last] @ weights + offsets).argmax(axis=1)


def _neighbours(classifier: Any, train: Rows, test: np.ndarray, runs: Runs) -> Answers:
    classes = train.labels.max() + 1
    tasks = defaultdict(list)
    for (start, stop), uses in runs.items():
        k = classifier.neighbours(stop - start, np.count_nonzero(np.bincount(train.labels[start:stop])))
        for setting, first, last in uses:
            tasks[start, stop, k, first, last].append(setting)
    queries, points = augmented(test, train.features)
    table = np.array(list(tasks))
    for offset in range(0, len(test), CHUNK):
        active = table[(table[:, 3] < offset + CHUNK) & (table[:, 4] > offset)]
        low, high = int(active[:, 0].min()), int(active[:, 1].max())
        close, voters = queries[offset : offset + CHUNK] @ points[low:high].T, train.labels[low:high]
        for start, stop, k, first, last in active.tolist():
            top = max(first - offset, 0)
            votes = count_votes(close[top : last - offset], voters, (start - low, stop - low), k, classes)
            labels = votes.argmax(axis=1)
            yield from ((setting, offset + top, labels) for setting in tasks[start, stop, k, first, last])


_SHARING = {LinearBayes: _linear, NearestNeighbours: _neighbours, NearestNeighbour: _neighbours}
