"""Runs with a user's model, features, degradations and classifiers."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from making import HUES, write_hues
from networks import write_network
from running import eyechart, planned, summary, table, write_config

pytestmark = pytest.mark.slow

ONLY_MODEL = {"features": [], "classifiers": []}


def test_a_good_network_passes_the_check_on_the_test_split_alone(tmp_path):
    write_hues(tmp_path / "data/train", 4)
    write_hues(tmp_path / "data/test", 7, seed=1)
    network = write_network(tmp_path / "net.onnx", classes=list(HUES))
    out = tmp_path / "out"
    done = eyechart("run", tmp_path / "data", "--out", out, "--model", network, "--modes", "noise", "--check")
    assert "Check passed" in done.stdout
    assert summary(out)["config"]["size"] == [24, 24]
    assert table(out, "model_confusion")["images"].sum() == 21
    robustness = table(out, "robustness")
    assert set(robustness["feature"]) == set(robustness["classifier"]) == {"model"}
    assert (robustness["accuracy"] == 1).all()
    assert not (out / "model.eyechart").exists()
    assert not (out / "work/degraded").exists()


def test_an_inverted_function_fails_the_check_on_a_test_side_alone(tmp_path):
    data, out = write_hues(tmp_path / "data/test").parent, tmp_path / "out"
    (tmp_path / "mine.py").write_text("def predict(images):\n    return -images.mean(axis=(1, 2))[:, ::-1]\n")
    floors = [{"mode": "clean", "level": 1, "accuracy": 0.5}]
    config = write_config(
        tmp_path / "config.yaml", modes=[], check={"floors": floors, "verdicts": True}, **ONLY_MODEL
    )
    arguments = ("run", data, "--out", out, "--config", config, "--model", "mine.py:predict")
    done = eyechart(*arguments, "--check", status=1, cwd=tmp_path)
    assert "FAILED the verdict on separation (small parts show the class): violated" in done.stdout
    assert "FAILED balanced accuracy at clean level 1: 0.0%; it must be at least 50.0%" in done.stdout

    (tmp_path / "mine.py").write_text("def predict(images):\n    raise RuntimeError('no weights')\n")
    assert "no weights" in eyechart(*arguments, status=2, cwd=tmp_path).stderr
    assert not list(out.glob("report*")) and (out / "earlier/report.html").exists()
    assert not list(out.glob("tables/*")) and (out / "earlier/tables/model_levels.csv").exists()


def test_a_function_is_asked_afresh_and_earlier_outputs_are_put_away(tmp_path):
    data, out = write_hues(tmp_path / "data"), tmp_path / "out"
    (tmp_path / "mine.py").write_text(
        "def predict(images):\n    return int(open('si' + 'gn').read()) * images.mean(axis=(1, 2))[:, ::-1]\n"
    )
    config = write_config(tmp_path / "config.yaml", modes=[], **ONLY_MODEL)
    arguments = ("run", data, "--out", out, "--config", config, "--check", "--model")
    (tmp_path / "sign").write_text("1")
    eyechart(*arguments, f"{tmp_path}/mine.py:predict")
    (tmp_path / "sign").write_text("-1")
    (out / "model.eyechart").write_text("of an earlier run")
    assert "would replace its own model" in eyechart(*arguments, out / "model.eyechart", status=2).stderr
    eyechart(*arguments, f"{tmp_path}/mine.py:predict", status=1)
    assert [path.relative_to(out).parts for path in out.rglob("*.eyechart")] == [
        ("earlier", "model.eyechart")
    ]


def test_images_without_labels_get_the_label_free_relations(tmp_path):
    data, out = tmp_path / "data", tmp_path / "out"
    data.mkdir()
    for index in range(4):
        pixels = np.full((32, 32), 60 + index, np.uint8)
        pixels[:, : 16 if index < 3 else 32] = 200
        Image.fromarray(pixels).save(data / f"{index}.png")
    code = "def side(images):\n    return images[:, 0, 0, 0] > images[:, 0, -1, 0]\n"
    (tmp_path / "predict.py").write_text(code)  # The workflow has a script of this name too.
    (tmp_path / "mine.py").write_text("from predict import side\n")
    eyechart("run", data, "--out", out, "--model", f"{tmp_path}/mine.py:side", "--size", 32)
    rates = table(out, "invariance").set_index("relation")["rate"]
    assert (rates["flip_horizontal"], rates["flip_vertical"]) == (0.75, 0)
    offenders = table(out, "invariance_images").query("relation == 'flip_horizontal'")
    assert list(offenders["path"]) == ["0.png", "1.png", "2.png"]


def test_a_model_that_does_not_fit_the_classes_is_bad_input(tmp_path):
    network = write_network(tmp_path / "net.onnx", classes=["x", "y", "z"])
    done = eyechart(
        "run", write_hues(tmp_path / "data"), "--out", tmp_path / "out", "--model", network, status=2
    )
    assert "net.onnx: none of its 3 classes is 'blue', 'green', 'red'" in done.stderr


def test_own_feature_degradation_and_classifier(tmp_path):
    write_hues(tmp_path / "data/train")
    unseen = write_hues(tmp_path / "data/test", 4, seed=1)
    write_network(tmp_path / "net.onnx", ("n", 3, "height", "width"))
    code = "def dim(image, level, rng):\n    return (image * (1 - level / 40)).astype('uint8')\n"
    (tmp_path / "mine.py").write_text(code)
    custom = {
        "features": {"means": {"path": "net.onnx"}},
        "degradations": {"dim": "mine.py:dim"},
        "classifiers": {
            "bayes": {"class": "sklearn.naive_bayes.GaussianNB", "params": {"var_smoothing": 1e-3}}
        },
    }
    chosen = {
        "features": ["means"],
        "classifiers": ["bayes"],
        "modes": ["dim"],
        "recommend": {"classifiers": []},
    }
    config, out = write_config(tmp_path / "config.yaml", custom=custom, **chosen), tmp_path / "out"
    eyechart("run", tmp_path / "data", "--out", out, "--config", config, "--", "tables")
    assert set(table(out, "robustness")["mode"]) == {"clean", "dim"}

    again = planned("run", tmp_path / "data", "--out", out, "--config", config)
    assert "degrade/dim/0" in again and "extract/means/clean/0" not in again

    model = out / "model.eyechart"
    assert "needs your own feature 'means' (net.onnx)" in eyechart("predict", model, unseen, status=2).stderr
    rows = pd.read_csv(io.StringIO(eyechart("predict", model, unseen, "--config", config).stdout))
    assert list(rows["label"]) == [path.split("/")[-2] for path in rows["path"]]
