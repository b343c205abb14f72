"""The model file, and users' own models."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from eyechart.artcodes.generate import write_markers
from eyechart.blocks import Blocks
from eyechart.classify.build import build_classifier
from eyechart.errors import InputError
from eyechart.extract.extractor import Extractor
from eyechart.extract.measure import measure
from eyechart.extract.samples import Samples
from eyechart.features import FEATURES
from eyechart.model import Model, load, save
from eyechart.model.archive import FORMAT_VERSION
from eyechart.parts.network import Network
from eyechart.parts.spec import fingerprint
from eyechart.parts.user_model import UserModel
from eyechart.predict.pipeline import Pipeline
from eyechart.predict.variant import Variant
from eyechart.rectify.rule import Rule
from eyechart.store import write_arrays
from networks import write_network
from running import eyechart

FIXTURES = Path(__file__).with_name("fixtures")
LABELS = np.arange(40) % 2
# Two hues of one brightness.
IMAGES = (np.array([(170, 110, 110), (100, 147, 100)])[LABELS, None, None]) + np.random.default_rng(
    0
).integers(-30, 30, (40, 32, 32, 1))
IMAGES = IMAGES.astype(np.uint8)


def trained(classifier="lin", options=None, feature="hog+colour"):
    measures = measure(IMAGES[:30])
    samples = Samples.of_views(Extractor(feature)(IMAGES[:30], Blocks().boxes(32, 32)), measures)
    variant = Variant(("noise",), "count", 2, 0.5)
    pipeline = Pipeline.fit(build_classifier(classifier, options), variant, samples, LABELS, np.arange(30))
    known = np.stack([measures.min(axis=0), measures.max(axis=0)])
    return Model(
        ["01", "é"], None, "resize", [32, 32], True, None, feature, pipeline, Blocks(), Rule(0.1, 0.9), known
    )


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, None) for name in ("lin", "nn", "knn", "svm")),
        ("rf", {"trees": 9}),
        ("mine", {"class": "sklearn.linear_model.LogisticRegression", "params": {"C": 2}}),
    ],
)
def test_a_saved_model_answers_as_before_and_tells_hues_apart(name, options, tmp_path):
    model = trained(name, options)
    save(model, tmp_path / "model")
    loaded = load(tmp_path / "model")
    rows = [loaded.classify(image) for image in IMAGES[30:]]
    assert rows == [model.classify(image) for image in IMAGES[30:]]
    assert [row["label"] for row in rows] == ["01", "é"] * 5


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_version_still_opens(version):
    """The fixtures hold every feature, so their scores also pin the features' values."""
    model, expected = load(FIXTURES / f"format-{version}.eyechart"), FIXTURES / f"format-{version}.json"
    assert set(model.feature.split("+")) <= set(FEATURES)
    rows = model.predict(sorted(FIXTURES.glob("*.png")))
    for column, values in json.loads(expected.read_text()).items():
        assert list(rows[column]) == (values if column == "label" else pytest.approx(values, rel=1e-3))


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
            lambda path: rewritten(path, lambda text: text.replace('"format": 1', '"format": 99')),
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


@pytest.mark.parametrize("shape", [("n", 3, 8, 8), (1, 3, 8, 8), (4, 8, 8, 3), ("n", 3, "h", "w")])
def test_a_network_gets_normalised_pixels_in_its_own_layout(shape, tmp_path):
    path = write_network(tmp_path / "net.onnx", shape, mean=[0.5, 0, 0], std=[2])
    images = np.full((5, 20, 20, 3), (255, 51, 0), np.uint8)
    assert Network(path)(images) == pytest.approx(np.tile([0.25, 0.1, 0], (5, 1)), abs=1e-5)
    assert Network(path, mean=[0], std=[1])(images)[0] == pytest.approx([1, 0.2, 0], abs=1e-5)


def function(tmp_path, result):
    (tmp_path / "mine.py").write_text(f"def f(images):\n    return {result}\n")
    return f"{tmp_path}/mine.py:f"


@pytest.mark.parametrize(
    ("result", "classes", "order", "expected"),
    [
        ("['b', 'a']", "ab", None, [1, 0]),
        ("[1, 0]", "ab", None, [1, 0]),
        ("[[0.9, 0.1], [0.2, 0.8]]", "ab", ["b", "a"], [1, 0]),
        ("[2, 1]", ["01", "02"], None, [1, 0]),
    ],
)
def test_a_function_may_answer_with_labels_or_scores(result, classes, order, expected, tmp_path):
    assert list(UserModel(function(tmp_path, result), list(classes), order)(IMAGES[:2])) == expected


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("['a']", "expected 2 labels"),
        ("['a', 'z']", "answered z"),
        ("[[1, 2, 3]] * 2", "gave 3 scores an image, but there are 2 classes"),
        ("[0.3, 0.8]", "one score an image"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_function_that_does_not_fit_is_named(result, message, tmp_path):
    with pytest.raises(InputError, match=rf"mine\.py:f.*{message}"):
        UserModel(function(tmp_path, result), ["a", "b"])(IMAGES[:2])


def test_numbers_that_sort_two_ways_need_an_order(tmp_path):
    spec = function(tmp_path, "[[1, 0], [0, 1]]")
    with pytest.raises(InputError, match=r"model\.classes"):
        UserModel(spec, ["10", "2"])(IMAGES[:2])
    assert list(UserModel(spec, ["10", "2"], ["2", "10"])(IMAGES[:2])) == [1, 0]


def test_new_weights_beside_a_function_count_as_a_new_model(tmp_path):
    spec = function(tmp_path, "open('weights.bin')")
    (tmp_path / "weights.bin").write_text("old")
    before = fingerprint(spec)
    (tmp_path / "notes.txt").touch()
    assert fingerprint(spec) == before
    (tmp_path / "weights.bin").write_text("newer")
    assert fingerprint(spec) != before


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
