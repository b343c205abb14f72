"""Seeded, random, valid settings on tiny data, from end to end."""

import io
import random

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import eyechart
from eyechart.degrade.relations import RELATIONS
from eyechart.degrade.table import DEGRADATIONS
from making import hues, means
from running import eyechart as command
from running import summary, table, textures, write_config

pytestmark = pytest.mark.slow


def some(rng, items, least, most):
    return rng.sample(list(items), rng.randint(least, most))


def shared_settings(rng, most_modes):
    return {
        "seed": rng.randrange(100),
        "framing": rng.choice(["resize", "crop", "centre"]),
        "size": [rng.randint(16, 40), rng.randint(16, 40)],
        "modes": some(rng, [mode for mode in DEGRADATIONS if mode not in ("frost", "cast")], 0, most_modes),
        "relations": some(rng, RELATIONS, 0, 2),
        "blocks": {
            "grid": rng.randint(2, 4),
            "masks": some(rng, [[0, 0, 0.5, 1], [0.2, 0.3, 1, 1], [0, 0, 1, 1]], 1, 3),
        },
        "block_levels": some(rng, range(1, 10), 1, 3),
        "folds": rng.randint(3, 4),
        "repeats": rng.randint(1, 2),
    }


@pytest.mark.parametrize("seed", range(3))
def test_pipelines(seed, tmp_path):
    rng = random.Random(seed)
    classes, data, out = ["a", "b", "c"][: 2 + seed % 2], tmp_path / "data", tmp_path / "out"
    for number, side in enumerate(["train", "test"] if seed == 1 else [""]):
        textures(data / side, classes, per_class=rng.randint(4, 7), colour=rng.random() < 0.5, seed=number)
    settings = shared_settings(rng, 1) | {
        "positive": "b" if seed == 2 else None,
        "features": some(rng, ["lbp", "hog", "ecm+colour"], 1, 1),
        "classifiers": some(rng, ["lin", "nn", "knn", "rf", "svm"], 1, 1),
        "recommend": {"classifiers": []},
        "shard_size": rng.choice([9, 500]),
        "rf": {"trees": 3},
        "study": {"runs": 1, "analysis_runs": 1, "trees": [2]},
        "tuning": {"images": rng.choice([8, 1000]), "train_on_blocks": rng.random() < 0.5},
        "faults": {"trials": rng.randint(0, 1)},
    }
    command("run", data, "--out", out, "--config", write_config(tmp_path / "config.yaml", **settings))
    assert set(table(out, "model_levels")["mode"]) == {"clean", *settings["modes"]}
    shipped = eyechart.model.load(out / "model.eyechart").predict(data)
    assert list(shipped["label"]) == list(table(out, "refit")["predicted"])


@pytest.mark.parametrize("seed", range(12))
def test_trained_models(seed):
    rng = random.Random(seed)
    images, labels = hues(rng.randint(1, 4), seed)
    settings = shared_settings(rng, 3) | {"resize_blocks": rng.random() < 0.5, "rectify": rng.random() < 0.5}
    result = eyechart.test(means, (images, labels), baseline=rng.choice([None, means]), **settings)
    clean = result.tables["model_levels"].query("eval_level == 1")
    assert set(clean["mode"]) == {"clean", *settings["modes"]}
    assert set(clean["accuracy"]) == {1}


def test_a_rectifier_for_several_classes_is_shipped(tmp_path):
    """A blot in one corner spoils the feature of the whole image, and leaves that of most blocks alone."""
    rng, data, out = np.random.default_rng(0), tmp_path / "data", tmp_path / "out"
    for label, grey in enumerate((90, 120, 150)):
        (data / str(label)).mkdir(parents=True)
        for index in range(40):
            image = rng.normal(grey, 2, (32, 32))
            image[:16, :16] += rng.choice([-90, 0, 90])
            Image.fromarray(image.clip(0, 255).astype(np.uint8)).save(data / f"{label}/{index}.png")
    (tmp_path / "mine.py").write_text("def grey(images):\n    return images.mean(axis=(1, 2))[:, None]\n")
    custom = {"features": {"grey": {"path": "mine.py:grey"}}}
    config = write_config(
        tmp_path / "config.yaml", features=["grey"], modes=[], custom=custom, adaptive={"candidates": []}
    )
    command("run", data, "--out", out, "--config", config)
    choice = summary(out)["recommended"]
    assert choice["rectifier"]
    assert choice["scores"]["clean"]["accuracy"] > 0.9 > table(out, "robustness")["accuracy"].iloc[0]
    assert table(out, "comparison").set_index("pipeline")["accuracy"]["recommended"] == pytest.approx(
        choice["scores"]["clean"]["accuracy"]
    )
    rows = pd.read_csv(
        io.StringIO(command("predict", out / "model.eyechart", data, "--config", config).stdout)
    )
    assert np.mean(rows["label"] == [int(path.split("/")[-2]) for path in rows["path"]]) > 0.9
