"""The model file."""

import csv
import json
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from eyechart.artcodes.generate import write_markers
from eyechart.classify import CLASSIFIERS
from eyechart.classify.base import ArrayClassifier
from eyechart.classify.build import build_classifier
from eyechart.classify.pipeline import Pipeline
from eyechart.classify.variant import Variant
from eyechart.core.blocks import Blocks
from eyechart.core.samples import Samples
from eyechart.errors import InputError
from eyechart.features.extractor import Extractor
from eyechart.io.store import write_arrays
from eyechart.local.good_cells import GoodCells
from eyechart.measures import measure
from eyechart.model import Model, load, save
from eyechart.model.confidence import Confidence
from eyechart.model.format import RECORDS, RENAMED, VERSION
from eyechart.model.novelty import Sums
from eyechart.rectify.rule import Rule, Weights
from running import eyechart

FIXTURES = Path(__file__).with_name("fixtures")
LABELS = np.arange(40) % 2
HUES = np.array([(170, 110, 110), (100, 147, 100)])  # They are equally bright.
GRAIN = np.random.default_rng(0).integers(-30, 30, (40, 32, 32, 1))
IMAGES = (HUES[LABELS, None, None] + GRAIN).astype(np.uint8)

FITTED = "n_features_in_ classes_"
# These keys are the format. Files that users hold have them, so none may change unless VERSION does.
KEYS = {
    "model": "classes positive framing shape colour white feature pipeline blocks rule measure_range black "
    "doubt",
    "pipeline": "variant mean spread classifier block_classifier",
    "variant": "measures binning bins overlap on_blocks",
    "doubt": "novelty limit weights offset",
    "novelty": "mean whiteners centres",
    "locator": "scorer good slope offset",
    "cell network": "hidden_weights hidden_offsets weights offsets",
    "good cells": "mean whitener kept",
    "blocks": "grid masks",
    "rule": "t1 t2 weights",
    "weights": "separation occlusion",
    "adaptive": f"estimator bins overlap binning measures min_samples {FITTED} knots_ estimators_ routes_",
    "one class": FITTED,
    "lin": f"{FITTED} centre_ weights_ offsets_",
    "stiff-lin": f"{FITTED} centre_ weights_ offsets_",
    "nn": f"{FITTED} points_ labels_",
    "knn": f"{FITTED} points_ labels_",
    "svm": f"cost miss_cost positive {FITTED} gamma_ vectors_ counts_ coefficients_ offsets_",
    "rf": f"trees random_state {FITTED} roots_ children_ features_ thresholds_ shares_",
    "scikit-learn": f"name params random_state {FITTED} points_ labels_",
}
EVERY_CLASSIFIER = [
    *((name, None) for name in ("lin", "stiff-lin", "nn", "knn", "svm")),
    ("rf", {"trees": 9}),
    ("mine", {"class": "sklearn.linear_model.LogisticRegression", "params": {"C": 2}}),
]


def trained(classifier="lin", options=None, feature="hog+colour"):
    measures = measure(IMAGES[:30])
    samples = Samples.of_views(Extractor(feature)(IMAGES[:30], Blocks().boxes(32, 32)), measures)
    variant = Variant(("noise",), "count", 2, 0.5)
    pipeline = Pipeline.fit(build_classifier(classifier, options), variant, samples, LABELS, np.arange(30))
    known = np.stack([measures.min(axis=0), measures.max(axis=0)])
    confidence = Confidence(
        Sums.of(samples.whole, LABELS, np.arange(30), 2).novelty(), 1, np.array([1, 1, -1.0]), 0
    )
    parts = feature, pipeline, Blocks(), Rule(0.1, 0.9), known
    return Model(["01", "é"], None, "resize", [32, 32], True, None, *parts, confidence=confidence)


def records_in(value):
    """Yield the name and the keys of every record within some JSON of a model file."""
    if isinstance(value, list):
        for item in value:
            yield from records_in(item)
    elif isinstance(value, dict):
        ((name, content),) = value.items()
        if name not in ("array", "dict"):
            yield name, frozenset(content)
            yield from records_in(list(content.values()))


def test_every_record_is_written_with_exactly_the_keys_of_the_format(tmp_path):
    models = [trained(name, options) for name, options in EVERY_CLASSIFIER]
    models[0].pipeline.classifier.estimators_.append(ArrayClassifier().fit([[0.0]], [0]))  # It saw one class.
    local = load(FIXTURES / "format-3-local.eyechart")
    size = len(local.pipeline.scorer.hidden_weights)
    remembered = GoodCells(np.zeros(size), np.ones((size, 2)), np.ones((3, 2)))
    models += [local, replace(local, pipeline=replace(local.pipeline, scorer=remembered))]
    written = set()
    for model in models:
        model.classify(IMAGES[0])  # What a model caches when it is used must stay out of the file.
        save(model, tmp_path / "model")
        with np.load(tmp_path / "model") as file:
            header = json.loads(file["model"].tobytes())
        assert header.keys() == {"format", "written_by", "features", "model"}
        written |= set(records_in({"model": header["model"]}))

    fitted = {name: frozenset(keys.split()) for name, keys in KEYS.items()}
    # The record `adaptive` also holds the unfitted classifier that it copies, which has only its arguments.
    unfitted = {
        name: frozenset(key for key in fitted[name] if not key.endswith("_"))
        for name in (*CLASSIFIERS, "scikit-learn")
    }
    assert written == {*fitted.items(), *unfitted.items()}
    assert KEYS.keys() == {"model", *RECORDS}


@pytest.mark.parametrize(("name", "options"), EVERY_CLASSIFIER)
def test_a_saved_model_answers_as_before_and_tells_hues_apart(name, options, tmp_path):
    model = trained(name, options)
    save(model, tmp_path / "model")
    loaded = load(tmp_path / "model")
    rows = [loaded.classify(image) for image in IMAGES[30:]]
    assert rows == [model.classify(image) for image in IMAGES[30:]]
    assert [row["label"] for row in rows] == ["01", "é"] * 5


@pytest.mark.filterwarnings("ignore:.*earlier model")
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_format_version_still_opens(version):
    """Each fixture gives the answers on record. Format 1 uses all features, the others `lbp` and `colour`."""
    model, expected = load(FIXTURES / f"format-{version}.eyechart"), FIXTURES / f"format-{version}.json"
    rows = model.predict(sorted(FIXTURES.glob("*.png")))
    for column, values in json.loads(expected.read_text()).items():
        assert list(rows[column]) == (
            values if column in ("label", "unknown") else pytest.approx(values, rel=1e-3)
        )


def test_format_1_says_what_it_cannot_do():
    done = eyechart("predict", FIXTURES / "format-1.eyechart", FIXTURES / "generated-sand.png")
    assert "its scores are uncalibrated, and it cannot tell unknowns" in done.stderr
    assert next(csv.DictReader(done.stdout.splitlines()))["unknown"] == ""


def test_the_command_calls_a_foreign_picture_unknown_and_still_labels_it(tmp_path):
    Image.fromarray(np.kron(np.eye(8), np.full((8, 8), 255)).astype(np.uint8)).save(tmp_path / "stairs.png")
    done = eyechart("predict", FIXTURES / "format-2.eyechart", FIXTURES / "generated-sand.png", tmp_path)
    sand, stairs = csv.DictReader(done.stdout.splitlines())
    assert (sand["unknown"], stairs["unknown"], done.stderr) == ("false", "true", "")
    assert stairs["label"] in ("canvas", "sand")


@pytest.mark.filterwarnings("ignore:.*earlier model")
@pytest.mark.parametrize("name", ["lin", "nn", "knn", "rf", "borrowed", "one-class"])
def test_format_1_opens_with_every_kind_of_classifier(name):
    """The first release wrote these, and gave these answers."""
    model = load(FIXTURES / f"format-1/{name}.eyechart")
    labels, scores = json.loads((FIXTURES / "format-1/answers.json").read_text())[name]
    rows = [model.classify(image) for image in IMAGES[30:]]
    assert [row["label"] for row in rows] == labels
    assert [row["score"] for row in rows] == pytest.approx(scores, abs=1e-4)


def test_renaming_an_attribute_leaves_the_file_as_it_is(tmp_path, monkeypatch):
    @dataclass
    class Renamed:
        small: float
        large: float

    model = replace(trained(), rule=Rule(0.1, 0.9, Weights(0.2, 0.3)))
    save(model, tmp_path / "before")
    monkeypatch.setitem(RECORDS, "weights", Renamed)
    monkeypatch.setitem(RENAMED, "small", "separation")
    monkeypatch.setitem(RENAMED, "large", "occlusion")
    save(replace(model, rule=Rule(0.1, 0.9, Renamed(0.2, 0.3))), tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()


def test_every_classifier_has_its_place_in_the_format():
    assert all(type(build_classifier(name)) is RECORDS[name] for name in CLASSIFIERS)


def test_an_image_unlike_any_in_training_is_flagged():
    model = trained()
    assert model.classify(IMAGES[0])["out_of_range"] == ""
    assert "noise" in model.classify(np.full((50, 60), 128, np.uint8))["out_of_range"]


def test_all_bad_files_come_in_one_error(tmp_path):
    (tmp_path / "text.png").write_text("no image")
    with pytest.raises(InputError, match=r"(?s)text\.png.*gone\.png"):
        trained().predict([tmp_path / "text.png", tmp_path / "gone.png"])


def rewritten(path, change):
    with np.load(path) as file:
        arrays = dict(file)
    text = change(arrays["model"].tobytes().decode())
    write_arrays(path, (arrays | {"model": np.frombuffer(text.encode(), np.uint8)}).items())


def _pickled(path):
    with zipfile.ZipFile(path, "w") as archive, archive.open("model.npy", "w") as entry:
        np.save(entry, np.array([print], object))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes().replace(b"\x00\x00\x00", b"\x00\x01\x00")),
            "damaged",
        ),
        (lambda path: path.write_text("hello"), "not an eyechart model"),
        (_pickled, "not an eyechart model"),
        (lambda path: rewritten(path, lambda text: text.replace('"lin"', '"os.system"')), "damaged"),
        (
            lambda path: rewritten(path, lambda text: text.replace(f'"format": {VERSION}', '"format": 99')),
            "upgrade eyechart",
        ),
        (
            lambda path: rewritten(path, lambda text: text.replace('"hog": 1', '"hog": 2')),
            "version 2 of the feature",
        ),
    ],
)
def test_a_bad_model_file_gets_a_clear_error(spoil, message, tmp_path):
    save(trained(), tmp_path / "my.eyechart")
    spoil(tmp_path / "my.eyechart")
    with pytest.raises(InputError, match=rf"my\.eyechart: .*{message}"):
        load(tmp_path / "my.eyechart")


@pytest.mark.parametrize(
    ("version", "message"),
    [
        ("1", "needs version 1 of the feature sift, which this release lacks"),
        ('"sift.py"', r"needs your own feature 'sift' \(sift\.py\); give its definition with --config"),
    ],
)
def test_a_model_that_needs_an_unknown_feature_is_refused_by_name(version, message, tmp_path):
    path = tmp_path / "my.eyechart"
    save(trained(), path)
    rewritten(path, lambda text: text.replace('"hog": 1', f'"hog": {version}').replace("hog", "sift"))
    with pytest.raises(InputError, match=message):
        load(path)


def test_the_decode_command(tmp_path):
    write_markers(tmp_path, markers=1, others=0)
    (marker,) = tmp_path.glob("artcode/*")
    Image.new("L", (80, 80)).save(tmp_path / "blank.png")
    header, row = eyechart(
        "decode", marker, tmp_path / "blank.png", "--draw", tmp_path / "drawn"
    ).stdout.splitlines()
    path, code = row.split(",")
    assert (header, path) == ("path,code", str(marker))
    assert marker.stem.endswith(code)
    assert len(list(tmp_path.glob("drawn/*.png"))) == 2
