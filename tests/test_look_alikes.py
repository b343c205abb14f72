"""Copies and exposures of one part are one source. Different parts in one fixture are not."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import ndimage

from eyechart.core.folds import folds_of
from eyechart.core.pixels import resize
from eyechart.data.likeness import look_alikes, signature
from eyechart.data.listing import list_images
from eyechart.data.manifest import build_manifest
from eyechart.degrade.camera import through_jpeg
from eyechart.settings.sections import Settings
from running import eyechart, summary, table, write_config


def surface(seed, contrast=30, side=96):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(side, side)), 1.5)
    return contrast * field / field.std()


def shot(scene, seed=0, gain=1):
    return (
        (gain * (128 + scene) + np.random.default_rng(seed).normal(0, 1.5, scene.shape))
        .clip(0, 255)
        .astype(np.uint8)
    )


def copies(scene):
    first = shot(scene)
    return [first, through_jpeg(first, 60), through_jpeg(resize(first, (60, 60)), 80), shot(scene, 1, 0.6)]


def sources(images, labels):
    return look_alikes(np.stack(list(map(signature, images))), np.asarray(labels))


def fixture(seed):
    """Strong edges all over, but for a window in the middle."""
    edges = 70 * np.sign(ndimage.gaussian_filter(surface(seed), 2))
    return edges, np.pad(np.ones((32, 32)), 32)


def in_fixture(which, part):
    edges, window = fixture(1000 + which)
    return edges * (1 - window) + surface(part) * window


@pytest.mark.parametrize("parts", [12, 300])
def test_copies_and_exposures_are_one_source(parts):
    images = [image for part in range(parts) for image in copies(surface(part))]
    assert list(sources(images, np.arange(4 * parts) // 4 % 2)) == list(np.arange(4 * parts) // 4 * 4)


@pytest.mark.parametrize("fixture_of", [lambda part: 0, lambda part: part % 2, lambda part: part % 3])
@pytest.mark.parametrize("exposures", [1, 3])
def test_parts_in_one_fixture_stay_apart_and_their_exposures_together(fixture_of, exposures):
    parts = np.repeat(np.arange(36), exposures)
    images = [shot(in_fixture(fixture_of(part), part), index) for index, part in enumerate(parts)]
    assert list(sources(images, parts % 2)) == list(parts * exposures)


def test_blank_images_are_like_nothing():
    images = [np.full((20, 20), grey, np.uint8) for grey in range(3)] + [
        shot(surface(seed)) for seed in range(30)
    ]
    assert len(set(sources(images, np.zeros(33, int)))) == 33


def save(folder, name, image):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(folder / name)


def test_the_users_groups_are_merged_with_them(tmp_path):
    for index, image in enumerate([*copies(surface(0))[:2], shot(surface(1)), shot(surface(2))]):
        save(tmp_path, f"{index}.png", image)
    (tmp_path / "sheet.csv").write_text("path,label,group\n0.png,a,\n1.png,a,g\n2.png,a,g\n3.png,a,")
    for wanted, groups in ((True, ["0.png"] * 3 + ["3.png"]), (False, ["0.png", "g", "g", "3.png"])):
        manifest, _ = build_manifest(list_images(tmp_path / "sheet.csv"), Settings(look_alikes=wanted))
        assert list(manifest.sort_values("name")["group"]) == groups


def test_a_test_side_stays_as_given_and_its_look_alikes_are_not_trained_on(tmp_path):
    for part in range(8):
        save(tmp_path, f"train/{part % 2}/{part}.png", shot(surface(part)))
    save(tmp_path, "test/0/copy.png", copies(surface(0))[1])
    save(tmp_path, "test/1/new.png", shot(surface(9)))
    manifest, facts = build_manifest(list_images(tmp_path), Settings())
    ((*_, train, test),) = folds_of(manifest, Settings()).splits()
    assert set(manifest["name"][test]) == {"test/0/copy.png", "test/1/new.png"}
    assert set(manifest["name"]) - set(manifest["name"][[*train, *test]]) == {"train/0/0.png"}
    assert any("train/0/0.png" in note for note in facts["notes"])


def test_copies_do_not_teach_labels_that_are_random(tmp_path):
    data, out = tmp_path / "data", tmp_path / "out"
    for part in range(40):
        first = shot(surface(part, side=48))
        for quality in (90, 94, 98):
            save(data, f"{part % 2}/{part}-{quality}.png", through_jpeg(first, quality))
    settings = {
        "features": ["hog"],
        "classifiers": ["nn"],
        "modes": [],
        "recommend": {"classifiers": []},
        "folds": 5,
    }
    eyechart("run", data, "--out", out, "--config", write_config(tmp_path / "config.yaml", **settings))
    together, apart = table(out, "inflation")["accuracy"]
    assert max(together, summary(out)["clean"][0]["accuracy"]) < 0.7 and apart > 0.9
    assert set(table(out, "look_alikes")["images"]) == {3}
    assert f"{apart:.1%}" in (out / "report.html").read_text()
    assert pd.read_csv(out / "manifest.csv")["group"].nunique() == 40
