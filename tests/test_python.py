"""`eyechart.test`, and how trained models are streamed."""

import re
import runpy

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.special import softmax
from sklearn.metrics import top_k_accuracy_score

import eyechart
from eyechart.core.home import ROOT
from eyechart.core.predictions import Predictions, Ranking
from eyechart.errors import InputError
from eyechart.evaluate.levels import calibration_error
from eyechart.io.spreadsheet import to_csv
from making import HUES, QUICK, clean_accuracy, hues, means, write_hues
from networks import write_network
from running import all_tables, planned, summary, write_config
from running import eyechart as command

MODELS = """
def old(images):
    return images.mean(axis=(1, 2))[:, ::-1] / 20

def new(images):
    return images[:, 3, 3, ::-1] / 20
"""


@pytest.mark.slow
def test_the_command_gives_the_same_tables(tmp_path):
    data, out, file = write_hues(tmp_path / "data"), tmp_path / "out", tmp_path / "mine.py"
    file.write_text(MODELS)
    config = write_config(
        tmp_path / "config.yaml", features=[], classifiers=[], folds=5, shard_size=10, modes=["noise"]
    )
    arguments = ("run", data, "--out", out, "--config", config)
    done = command(*arguments, "--model", f"{file}:new", "--baseline", f"{file}:old", "--check", status=1)
    assert "clearly worse than mine.py:old in: noise" in done.stdout

    functions = runpy.run_path(str(file))
    result = eyechart.test(functions["new"], data, baseline=functions["old"], size=32, modes=["noise"])
    assert {f"{name}.csv": to_csv(table) for name, table in result.tables.items()} == all_tables(out)
    assert result.summary | {"config": None} == summary(out) | {"config": None}


@pytest.mark.slow
def test_a_network_is_asked_only_for_what_is_new(tmp_path):
    network = write_network(tmp_path / "net.onnx", ("n", 3, 32, 32), external=True, classes=list(HUES))
    config = write_config(tmp_path / "config.yaml", features=[], classifiers=[])
    arguments = (
        "run",
        write_hues(tmp_path / "data"),
        "--out",
        tmp_path / "out",
        "--config",
        config,
        "--model",
        network,
    )
    command(*arguments)
    assert "Nothing to be done" in command(*arguments).stderr
    assert {job for job in planned(*arguments, "--modes", "noise,blur") if job.startswith("ask")} == {
        "ask/noise/0"
    }
    (tmp_path / "weights.bin").write_bytes((tmp_path / "weights.bin").read_bytes()[::-1])
    assert {"ask/clean/0", "ask/blur/0"} <= planned(*arguments)


def test_a_sample_may_lack_classes_without_moving_the_others():
    result = eyechart.test(means, hues(), **QUICK, sample=2, seed=1)
    assert clean_accuracy(result) == 1
    assert len(result.summary["data"]["classes"]) == 2


@pytest.mark.slow
def test_arrays_give_what_their_files_give(tmp_path):
    settings = QUICK | {"modes": ["noise"]}
    images, labels = hues()
    found = [
        eyechart.test(lambda batch: batch[:, 3, 3, ::-1], data, **settings).tables["model_levels"]
        for data in (
            write_hues(tmp_path),
            (np.stack(images), labels),
            (list(map(Image.fromarray, images)), list(labels)),
        )
    ]
    assert found[0].equals(found[1]) and found[0].equals(found[2])
    assert found[0]["accuracy"].iloc[-1] < 1


@pytest.mark.slow
def test_each_picture_is_shown_once_in_full_batches_and_to_all_models():
    seen = {"first": [], "second": []}

    def watching(name):
        return lambda batch: seen[name].append(batch) or means(batch)

    eyechart.test(list(map(watching, seen)), hues(), size=40, modes=["blur", "noise"], probe=False)
    first, second = (np.concatenate(batches) for batches in seen.values())
    assert np.array_equal(first, second)
    # The clean pictures are shown once before, to see whether the answers fit the classes.
    # The one combination of the limits is tried last.
    assert len(first[27:]) == len(np.unique(first[27:], axis=0)) == 27 * (1 + 8 + 5 + 2 * 8 + 1)
    assert (
        sum(len(batch) != 32 for batch in seen["first"][1:]) <= 5
    )  # The last of each mode, and of the relations.


@pytest.mark.parametrize(("rectify", "shown"), [(False, 12), (True, 39)])
def test_the_training_side_is_shown_only_to_tune_a_rectifier(rectify, shown, tmp_path):
    write_hues(tmp_path / "train")
    write_hues(tmp_path / "test", 4, seed=1)
    counts = []
    result = eyechart.test(
        lambda batch: counts.append(len(batch)) or means(batch),
        tmp_path,
        **QUICK,
        rectify=rectify,
        probe=False,
    )
    assert sum(counts[1:]) == 9 * shown
    assert result.tables["model_confusion"]["images"].sum() == 12
    assert ("tuned" in set(result.tables["rectification"]["rectifier"])) == rectify


def test_a_crop_keeps_its_size_beside_a_small_image():
    (images, labels), shapes = hues(3), set()
    images[0] = images[0][:17, :19]
    eyechart.test(
        lambda batch: shapes.add(batch.shape[1:]) or means(batch), (images, labels), framing="crop", size=32
    )
    assert shapes == {(32, 32, 3)}


def test_confidence_and_the_top_five_are_those_of_the_scores():
    rng = np.random.default_rng(0)
    labels, logits = np.arange(60) % 12, rng.normal(size=(60, 12))
    logits[np.arange(60), labels] += 1.5
    images = np.broadcast_to(np.arange(60, dtype=np.uint8)[:, None, None], (60, 24, 24))
    result = eyechart.test(
        lambda batch: logits[batch[:, 0, 0, 0]], (images, labels), **QUICK, classes=range(12)
    )
    row = result.tables["model_levels"].iloc[0]
    assert row["accuracy"] == np.mean(logits.argmax(axis=1) == labels)
    assert row["top5"] == pytest.approx(top_k_accuracy_score(labels, logits, k=5))
    assert row["confidence"] == pytest.approx(softmax(logits, axis=1).max(axis=1).mean(), abs=1e-4)


def test_the_calibration_error_of_a_worked_example():
    confidence, right = np.array([0.95, 0.95, 1, 1, 0.55, 0.55]), np.array([1, 0, 1, 0, 1, 1], bool)
    assert calibration_error(confidence, right) == pytest.approx(4 / 6 * 0.475 + 2 / 6 * 0.45)


@pytest.mark.parametrize("sharpness", [5, 0.01])
@pytest.mark.slow
def test_staying_sure_while_going_wrong_is_a_finding(sharpness):
    result = eyechart.test(
        lambda batch: sharpness * batch[:, 3, 3, ::-1].astype(float),
        hues(30),
        **QUICK | {"modes": ["noise"], "levels": {"noise": [60]}},
    )
    assert ("stays sure" in str(result)) == (sharpness == 5)


def test_a_failed_assertion_explains_itself():
    result = eyechart.test(lambda batch: -means(batch), hues(), **QUICK)
    with pytest.raises(AssertionError, match="Check failed: "):
        assert result.passed, result
    assert "gets 0.0%" in str(result)


def test_labels_stay_text_in_a_notebook_and_in_the_report(tmp_path):
    images, labels = hues()
    result = eyechart.test(
        lambda batch: ["<b>red"] * len(batch), (images, "<b>" + labels), **QUICK | {"modes": ["blur"]}
    )
    for page in (result._repr_html_(), result.report(tmp_path / "new/report.html").read_text()):
        assert "&lt;b&gt;red" in page
        assert "<b>red" not in page
        assert "data:image/png" in page


@pytest.mark.slow
def test_a_saved_model_is_a_subject_like_any_other():
    file = ROOT / "tests/fixtures/format-1.eyechart"
    model = eyechart.model.load(file)
    images = [eyechart.images.load(each) for each in sorted(file.parent.glob("*.png"))]
    images += [np.ascontiguousarray(each.T[:40]) for each in images]
    rows = pd.DataFrame(map(model.classify, images))
    for given in (file, model):
        row = (
            eyechart.test(given, (images, ["canvas", "sand"] * 2), modes=["blur"])
            .tables["model_levels"]
            .iloc[0]
        )
        assert row["accuracy"] == np.mean(rows["label"] == ["canvas", "sand"] * 2)
        assert row["confidence"] == pytest.approx(rows["score"].mean(), abs=1e-4)


def test_a_model_that_is_also_the_baseline_is_tested_once():
    result = eyechart.test([means, lambda batch: -means(batch)], hues(), baseline=means, **QUICK)
    assert [(model["name"], model["baseline"]) for model in result.summary["models"]] == [
        ("test_python.py:lambda", False),
        ("making.py:means", True),
    ]


def test_predictions_refuse_a_wrong_shape():
    with pytest.raises(ValueError, match="repeats, images, levels, views"):
        Predictions(Ranking.blank((4, 9), "ab"))
    with pytest.raises(ValueError, match="two arrays"):
        Ranking(np.zeros((4, 5), int), np.zeros((3, 5)), ("a", "b"))


class TestBaseline:
    @staticmethod
    def fragile(batch):
        return batch[:, 3, 3, ::-1]

    def test_a_worse_model_fails_and_its_new_mistakes_are_listed(self):
        result = eyechart.test(self.fragile, hues(), baseline=means, **QUICK | {"modes": ["blur", "noise"]})
        differences = result.tables["model_differences"].set_index("mode")
        assert differences["worse"].to_dict() == {"clean": False, "blur": False, "noise": True}
        scores = result.tables["model_scores"].query("mode == 'noise'")["accuracy"]
        assert differences.loc["noise", "gain"] == pytest.approx(scores.iloc[0] - scores.iloc[1])
        assert differences.loc["noise", "gain_low"] < differences.loc["noise", "gain"] < 0
        assert set(result.tables["model_regressions"]["mode"]) == {"noise"}
        assert not result.passed

    @pytest.mark.parametrize("model", [means, fragile])
    @pytest.mark.slow
    def test_a_better_or_an_equal_model_passes(self, model):
        model = getattr(model, "__func__", model)
        result = eyechart.test(model, hues(), baseline=self.fragile, **QUICK | {"modes": ["noise"]})
        assert result.passed, result
        assert result.tables["model_levels"]["model"].nunique() == 2


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ((np.zeros((4, 8, 8)), "abab"), {}, "4 images need as many labels"),
        ((np.zeros((2, 8, 8)), ["a", "b"]), {}, "expected uint8 .* not float64"),
        ((np.zeros((2, 3, 8, 8), np.uint8), ["a", "b"]), {}, r"not uint8 \(3, 8, 8\)"),
        ((np.zeros((2, 8, 8), np.uint8), ["a", None]), {}, "image 1 has no label"),
        (np.zeros((2, 8, 8), np.uint8), {}, "the pair"),
        (hues(2), {"mode": "blur"}, "The nearest is 'mode[sl]'"),
        (hues(2), {"features": ["lbp"]}, "eyechart run"),
    ],
)
def test_bad_arguments_get_one_clear_error(data, settings, message):
    with pytest.raises(InputError, match=message):
        eyechart.test(means, data, **settings)


@pytest.mark.slow
def test_the_examples_in_the_docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks, names = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL), {}
    for block in blocks:
        exec(block, names)
    tests = [function for name, function in names.items() if name.startswith("test_")]
    for function in tests:
        function()
    assert len(blocks) > 2 and tests and (tmp_path / "report.html").exists()
