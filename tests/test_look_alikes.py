"""Copies and exposures of one part are one source. Different parts in one fixture are not."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw, ImageEnhance
from scipy import ndimage
from sklearn.metrics.cluster import pair_confusion_matrix

from eyechart.core.pixels import resize
from eyechart.data.folds import folds_of
from eyechart.data.likeness import look_alikes, thumbnail
from eyechart.data.listing import list_images
from eyechart.data.manifest import build_manifest, check_manifest
from eyechart.degrade.steps.compression import through_jpeg
from eyechart.errors import InputError
from eyechart.settings.sections import Settings
from making import hues
from running import eyechart, summary, table, write_config


def surface(seed, contrast=30, side=96, grain=1.5):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(side, side)), grain)
    return contrast * field / field.std()


def shot(scene, seed=0, gain=1, noise=1.5):
    return (
        (gain * (128 + scene) + np.random.default_rng([seed, 1]).normal(0, noise, scene.shape))
        .clip(0, 255)
        .astype(np.uint8)
    )


def copies(scene):
    first = shot(scene)
    return [first, through_jpeg(first, 60), through_jpeg(resize(first, (60, 60)), 80), shot(scene, 1, 0.6)]


def sources(images):
    """Numbered in the order in which they first appear."""
    return list(pd.factorize(look_alikes([thumbnail(np.asarray(image)) for image in images]))[0])


def runs(parts, pictures):
    return list(np.repeat(np.arange(parts), pictures))


def fixture(seed):
    """Strong edges all over, but for a window in the middle."""
    edges = 70 * np.sign(ndimage.gaussian_filter(surface(seed), 2))
    return edges, np.pad(np.ones((32, 32)), 32)


def in_fixture(which, part):
    edges, window = fixture(1000 + which)
    return edges * (1 - window) + surface(part) * window


@pytest.mark.parametrize("parts", [1, 12, 100])
@pytest.mark.slow
def test_copies_and_exposures_are_one_source(parts):
    images = [image for part in range(parts) for image in copies(surface(part))]
    assert sources(images) == runs(parts, 4)


def trimmed(picture, shares):
    """Less a share of its size on the left, at the top, on the right and at the bottom."""
    left, top, right, bottom = np.rint(np.multiply(shares, picture.size * 2)).astype(int)
    return picture.crop((left, top, picture.width - right, picture.height - bottom))


def moved(picture, x, y):
    """The middle of the scene, as a camera sees it that has moved by these shares of the view."""
    return trimmed(picture, [0.25 + x / 2, 0.25 + y / 2, 0.25 - x / 2, 0.25 - y / 2])


CHANGES = {  # Each has the least and the most of its amounts.
    "shifted": ([-0.05] * 2, 0.05, lambda scene, by: moved(scene, *by)),
    "overlapping": ([0.2, -0.2], [0.5, 0.2], lambda scene, by: moved(scene, *by)),
    "cropped": ([0] * 4, 0.18, lambda scene, by: trimmed(moved(scene, 0, 0), by)),
    "turned": (-20, 20, lambda scene, by: moved(scene, 0, 0).rotate(by, Image.Resampling.BILINEAR)),
    "zoomed": (0.18, 0.32, lambda scene, by: trimmed(scene, [by] * 4).resize((160, 160))),
    "stretched": (80, 400, lambda scene, by: moved(scene, 0, 0).resize((int(by), 120))),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.slow
def test_a_changed_picture_joins_its_original_and_no_other(change):
    *amounts, changed = CHANGES[change]
    for seed in range(24):
        rng, turn = np.random.default_rng(seed), [None, *Image.Transpose][seed % 8]
        scenes = [Image.fromarray(shot(surface(seed + part, side=320, grain=2))) for part in range(3)]
        copy = changed(scenes[0], rng.uniform(*amounts))
        copy = ImageEnhance.Brightness(copy).enhance(rng.uniform(0.3, 1.4))
        copy = through_jpeg(np.array(copy if turn is None else copy.transpose(turn)), rng.integers(60, 96))
        assert sources([copy, *(moved(scene, 0, 0) for scene in scenes)]) == [0, 0, 1, 2], seed


def still(video, frame):
    return shot(surface(video), 100 * video + frame, noise=6)


def smooth_and_compressed(video, frame):
    return through_jpeg(shot(surface(video, 15, 64, grain=3), 100 * video + frame, noise=4), 75)


def panning(video, frame):
    return shot(surface(video, side=300)[:96, 10 * frame :][:, :96], 100 * video + frame)


def with_a_clock(video, frame):
    picture = Image.fromarray(shot(surface(video, side=300, grain=4), 100 * video + frame))
    ImageDraw.Draw(picture).text((5, 5), f"12:{7 * frame:03}", fill=255, font_size=16)
    return picture


def with_a_moving_thing(video, frame):
    scene = surface(video)
    scene[30:62, 3 * frame :][:, :32] = surface(100 + video, side=32)
    return shot(scene, 100 * video + frame)


def with_a_cut_out(video, frame):
    picture, (y, x) = still(video, frame), np.random.default_rng(frame).integers(70, size=2)
    picture[y : y + 26, x : x + 26] = 0
    return picture


@pytest.mark.parametrize(
    "frame_of", [still, smooth_and_compressed, panning, with_a_clock, with_a_moving_thing, with_a_cut_out]
)
@pytest.mark.parametrize("videos", [1, 4])
@pytest.mark.slow
def test_many_frames_of_one_scene_are_no_fixture(frame_of, videos):
    assert sources([frame_of(video, frame) for video in range(videos) for frame in range(20)]) == runs(
        videos, 20
    )


def test_five_copies_in_a_small_set_are_one_source():
    images = [still(0, frame) for frame in range(5)] + [still(part, 0) for part in range(1, 16)]
    assert sources(images) == [0] * 5 + list(range(1, 16))


@pytest.mark.parametrize("shape", [(24, 24), (30, 3000), (1500, 2000)])
def test_copies_are_found_at_any_size_and_in_colour(shape):
    rng, images = np.random.default_rng(0), []
    for _ in range(4):
        coarse = rng.integers(256, size=(min(shape[0], 80) // 2, min(shape[1], 160) // 2, 3), dtype=np.uint8)
        picture = Image.fromarray(coarse).resize(shape[::-1])
        images += [
            picture,
            through_jpeg(np.array(picture.convert("L").transpose(Image.Transpose.ROTATE_90)), 90),
        ]
    assert sources(images) == runs(4, 2)


def small_part(part):
    scene = fixture(1000)[0]
    scene[40:62, 40:62] = surface(part, side=22)
    return scene


def under_a_dense_print(part):
    return fixture(1000)[0] + surface(part, 12)


def under_printed_bars(part):
    return 60 * ((np.arange(96)[:, None] % 24 < 4) | (np.arange(96) % 40 < 3)) + surface(part, 6)


@pytest.mark.parametrize("scene_of", [small_part, under_a_dense_print, under_printed_bars])
@pytest.mark.parametrize("exposures", [1, 8])
@pytest.mark.slow
def test_parts_that_share_most_of_their_picture_stay_apart(scene_of, exposures):
    images = [
        shot(np.roll(scene_of(part), index % 3, 0), index, 1 - index % exposures / 20)
        for index, part in enumerate(runs(12, exposures))
    ]
    assert sources(images) == runs(12, exposures)


def test_too_few_parts_to_tell_a_fixture_are_one_source():
    assert sources([shot(small_part(part), part) for part in range(3)]) == [0, 0, 0]


@pytest.mark.parametrize("fixture_of", [lambda part: 0, lambda part: part % 2, lambda part: part % 3])
@pytest.mark.parametrize("exposures", [1, 3])
@pytest.mark.slow
def test_parts_in_one_fixture_stay_apart_and_their_exposures_together(fixture_of, exposures):
    parts = np.repeat(np.arange(36), exposures)
    images = [shot(in_fixture(fixture_of(part), part), index) for index, part in enumerate(parts)]
    assert sources(images) == runs(36, exposures)


def test_blank_images_are_like_nothing():
    images = [np.full((20, 20), grey, np.uint8) for grey in range(3)] + [
        shot(surface(seed)) for seed in range(30)
    ]
    assert sources(images) == runs(33, 1)


def test_noise_and_tiny_pictures_are_like_nothing():
    rng = np.random.default_rng(0)
    tiny = [rng.integers(256, size=shape, dtype=np.uint8) for shape in [(1, 1), (1, 900), (7, 2), (8, 8)] * 2]
    assert sources([*hues(20)[0], *tiny]) == runs(68, 1)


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
    assert any("train/0/0.png" in note for note in facts.notes)


def test_a_video_on_both_sides_of_a_split_is_not_trained_on(tmp_path):
    for frame in range(12):
        save(tmp_path, f"{'train' if frame < 8 else 'test'}/a/{frame}.png", panning(0, frame))
    for part in range(1, 5):
        save(tmp_path, f"train/{'ab'[part % 2]}/part{part}.png", still(part, 0))
    manifest, _ = build_manifest(list_images(tmp_path), Settings())
    check_manifest(manifest, tmp_path, folds=5, positive=None)
    assert set(manifest["name"][manifest["idle"]]) == {f"train/a/{frame}.png" for frame in range(8)}

    (tmp_path / "train/a/part2.png").unlink()
    with pytest.raises(
        InputError, match="needs 2 to train on, apart from those on the test side, but 'a' has 1"
    ):
        check_manifest(build_manifest(list_images(tmp_path), Settings())[0], tmp_path, folds=5, positive=None)


@pytest.mark.slow
def test_a_run_stops_if_too_few_sources_remain_for_the_folds(tmp_path):
    data, out = tmp_path / "data", tmp_path / "out"
    for index, video in enumerate(runs(8, 8)):
        save(data, f"{'ab'[video % 2]}/{index}.png", still(video, index))
    config = write_config(tmp_path / "config.yaml", folds=5)
    message = " ".join(eyechart("run", data, "--out", out, "--config", config, status=2).stderr.split())
    assert "64 images are only 8 sources" in message and "`folds: 4`" in message
    assert pd.read_csv(out / "manifest.csv")["group"].nunique() == 8
    check_manifest(build_manifest(list_images(data), Settings())[0], data, folds=4, positive=None)


def test_sources_do_not_depend_on_names_formats_or_labels(tmp_path):
    images = [panning(video, 4 * frame) for video in range(3) for frame in range(4)]
    for index, image in enumerate(images):
        save(tmp_path, f"labelled/{index % 2}/{index}.png", image)
        save(tmp_path, f"bare/{-index % 13}.bmp", image)
    labelled, bare = (
        build_manifest(list_images(tmp_path / name), Settings())[0] for name in ("labelled", "bare")
    )
    assert list(labelled["source"]) == list(bare["source"]) and bare["source"].nunique() == 3


def test_the_exposures_of_a_real_tile_are_one_source(real_data):
    manifest, _ = build_manifest(list_images(real_data / "tiles"), Settings())
    parts = pd.read_csv(real_data / "tile-parts.csv", index_col="path")["group"]["tiles/" + manifest["name"]]
    (_, wrong), (missed, right) = pair_confusion_matrix(parts, manifest["source"])
    assert right / (right + missed) >= 0.97 and right / (right + wrong) >= 0.9


@pytest.mark.parametrize(("name", "least"), [("solar-cells", 190), ("imagenet", 492), ("kylberg6", 240)])
def test_distinct_real_things_stay_apart(real_data, name, least):
    assert build_manifest(list_images(real_data / name), Settings())[1].sources >= least


@pytest.mark.slow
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
    assert (
        f"by {100 * np.diff(table(out, 'inflation')['balanced_accuracy']).item():+.1f} points"
        in (out / "report.html").read_text()
    )
    assert pd.read_csv(out / "manifest.csv")["group"].nunique() == 40
