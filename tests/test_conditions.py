"""Chains in a camera's order, the user's conditions, and limits in the files' own units."""

import numpy as np
import pytest
from scipy import ndimage

import eyechart
from corruption_references import saved
from eyechart.degrade import chains
from eyechart.degrade.framing import Frame
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.scene import Scene
from eyechart.degrade.table import DEGRADATIONS
from eyechart.errors import InputError
from making import QUICK, cloudy, hues, means
from other_camera import photographed

FRAMINGS = ("resize", "centre", "crop")


def distance(first, second):
    return np.sqrt(np.mean((first.astype(float) - second) ** 2))


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("shape", [(100, 140), (100, 140, 3), (600, 800), (600, 800, 3)])
@pytest.mark.parametrize("steps", [{"blur": 9, "noise": 0}, {"defocus": 14, "noise": 0}])
def test_a_condition_gives_the_picture_of_brute_force(framing, shape, steps):
    file, frame = cloudy(shape), Frame(framing, (48, 48))
    expected = frame(photographed(file, np.random.default_rng(0), **steps))
    change = distance(expected, frame(file))
    assert distance(chains.condition(Scene(file, frame), steps, 2), expected) < max(0.25 * change, 0.9)


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("shape", [(100, 140), (100, 140, 3), (600, 800), (600, 800, 3)])
def test_jpeg_changes_a_picture_as_much_as_brute_force_does(framing, shape):
    """On a reduced copy the errors are as large, though they fall on other pixels."""
    file, frame = cloudy(shape), Frame(framing, (48, 48))
    ours, theirs = chains.condition(Scene(file, frame), {"jpeg": 8}, 2), frame(saved(file, 8))
    assert distance(ours, frame(file)) == pytest.approx(distance(theirs, frame(file)), rel=0.2)


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("shape", [(160, 200, 3), (900, 1200)])
@pytest.mark.parametrize("steps", [{"noise": 40}, {"dark": 7}, {"dark": 3, "noise": 20}])
def test_a_condition_has_the_noise_of_brute_force(framing, shape, steps):
    file, frame = np.full(shape, 90, np.uint8), Frame(framing, (96, 96))
    ours = chains.condition(Scene(file, frame), steps, 2)
    theirs = frame(photographed(file, np.random.default_rng(0), **steps))
    assert ours.mean() == pytest.approx(theirs.mean(), abs=0.5 + 2 * theirs.std() / theirs.size**0.5)
    assert ours.std() == pytest.approx(theirs.std(), rel=0.12, abs=0.15)


def test_steps_act_in_a_cameras_order_however_they_are_written():
    scene, steps = Scene(cloudy((64, 64)), Frame("resize", (64, 64))), {"noise": 10, "blur": 3}
    noisy = chains.condition(scene, steps, 2)
    assert np.array_equal(noisy, chains.condition(scene, dict(reversed(steps.items())), 2))
    assert distance(noisy, ndimage.gaussian_filter(scene.picture.astype(float), 3)) == pytest.approx(
        10, rel=0.05
    )


@pytest.mark.parametrize("mode", ["blur", "defocus", "motion", "scale"])
def test_the_sensors_grain_follows_a_lens_mode(mode):
    file = np.random.default_rng(0).normal(128, 4, (96, 96)).round().astype(np.uint8)
    ladder = Ladder(DEGRADATIONS[mode], Frame("resize", (96, 96)))
    (as_camera,), (as_paper,) = (ladder.pictures(file, 0, [9], order, grain=4) for order in (True, False))
    assert as_camera.std() == pytest.approx(4, rel=0.15)
    assert as_paper.std() < 1.2


def test_fine_texture_does_not_outlive_a_blur_as_grain():
    """Both classes have a sensor's noise of 2. One has fine texture too, which a real blur would hide."""
    rng, labels, seen = np.random.default_rng(0), np.repeat(["plain", "rough"], 10), []
    images = [
        rng.normal(128, 2 if label == "plain" else 7, (48, 48)).round().astype(np.uint8) for label in labels
    ]

    def model(batch):
        seen.extend(batch.std(axis=(1, 2, 3)))
        return np.where(batch.std(axis=(1, 2, 3)) > 4, "rough", "plain")

    result = eyechart.test(model, (images, labels), size=48, modes=["blur"], levels={"blur": [4]})
    assert result.tables["model_levels"]["balanced_accuracy"].tolist() == [1, 1, 0.5]
    assert min(seen) > 1.2


def test_jpeg_acts_on_the_files_own_pixels():
    file, frame = cloudy((100, 100, 3)), Frame("resize", (48, 48))
    (picture,) = Ladder(DEGRADATIONS["jpeg"], frame).pictures(file, 0, [8], camera_order=True)
    assert np.array_equal(picture, frame(saved(file, 10)))


def test_the_mode_camera_grows_worse_with_its_level():
    ladder, files = Ladder(DEGRADATIONS["camera"], Frame("resize", (48, 48))), range(12)
    levels = np.stack([ladder.pictures(cloudy((64, 64), seed), 0, [1, 2, 5, 9], True) for seed in files])
    changes = [distance(levels[:, level], levels[:, 0]) for level in (1, 2, 3)]
    assert changes == sorted(changes)
    assert len({round(distance(each[3], each[0])) for each in levels}) > 5


def gratings(period=40, count=20, side=200):
    """Generated stripes that run across or down, each in another phase and with its own grain."""
    rng, labels = np.random.default_rng(0), np.repeat(["across", "down"], count)
    waves = [128 + 60 * np.sin(2 * np.pi * np.arange(side) / period + rng.uniform(0, 7)) for _ in labels]
    images = [np.tile(wave, (side, 1)) + rng.normal(0, 2, (side, side)) for wave in waves]
    return [
        (each.T if label == "across" else each).astype(np.uint8)
        for each, label in zip(images, labels, strict=True)
    ], labels


def by_contrast(least):
    """A model that sees the stripes while they keep that contrast, and otherwise says "across"."""
    return lambda batch: np.where(batch.mean(axis=(1, 3))[:, 10:-10].std(axis=1) > least, "down", "across")


def examined(model, **settings):
    return eyechart.test(model, gratings(), size=50, relations=[], look_alikes=False, **settings)


def test_a_condition_is_a_mode_of_two_levels_that_the_check_demands():
    conditions = {"haze": {"blur": 2}, "night": {"dark": 5, "noise": 3, "jpeg": 70}}
    result = examined(by_contrast(20), modes=[], conditions=conditions, check={"level": 1})
    levels = result.tables["model_levels"].groupby("mode")["balanced_accuracy"].agg(list)
    assert levels.to_dict() == {"clean": [1], "haze": [1, 1], "night": [1, 0.5]}
    assert all("night" in failure for failure in result.summary["check"]["failures"])
    assert not result.passed
    assert "Under night (dark 5 stops under, noise sigma 3 of 255, jpeg quality 70)" in str(result)


def test_limits_are_in_the_files_pixels_and_hold_under_brute_force():
    model, (files, labels), rng = by_contrast(20), gratings(), np.random.default_rng(1)
    limits = examined(model, modes=["blur", "dark"]).tables["limits"].set_index("mode")
    # The contrast of 42 falls to 20 at a sigma of 7.8 px of the file, and the frame is four times smaller.
    assert limits.loc["blur", ["camera_value", "camera_unit"]].tolist() == [6, "px"]
    assert limits.loc["blur", "share_of_width"] == 6 / 200
    assert limits.loc["dark", "share_of_light"] == 2 ** -limits.loc["dark", "camera_value"]

    def accuracy(**steps):
        pictures = np.stack([Frame("resize", (50, 50))(photographed(file, rng, **steps)) for file in files])
        return np.mean(model(pictures[..., None]) == labels)

    alone = limits["camera_value"].to_dict()
    assert [accuracy(**{mode: value}) for mode, value in alone.items()] == [1, 1]
    assert accuracy(**alone) == 0.5
    assert accuracy(**limits["together"].to_dict()) == 1


def test_the_edge_width_of_a_limit_can_be_measured():
    limit = examined(by_contrast(20), modes=["defocus"]).tables["limits"].iloc[0]
    edge = np.repeat([[0, 250]], [100, 100], axis=1).repeat(80, axis=0).astype(np.uint8)
    profile = photographed(edge, None, defocus=limit["camera_value"])[40]
    assert np.sum((profile > 25) & (profile < 225)) == pytest.approx(limit["edge_width"], abs=1)


def test_a_limit_is_sought_below_a_first_level_that_is_too_much():
    limit = examined(by_contrast(20), modes=["blur"], levels={"blur": [3, 4]}).tables["limits"].iloc[0]
    assert (limit["level"], limit["camera_value"], limit["balanced_accuracy"]) == (1, 6, 1)


def test_scale_is_called_distance_only_under_a_crop():
    texts = {
        framing: str(examined(by_contrast(20), modes=["scale"], framing=framing)) for framing in FRAMINGS
    }
    assert [framing for framing, text in texts.items() if "times as far away" in text] == ["crop"]


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        ({"night": {}}, "name at least one"),
        ({"night": {"blurr": 1}}, "blur"),
        ({"night": {"blur": -1}}, "night.blur"),
        ({"night": {"blur": 1e9}}, "night.blur"),
        ({"night": {"jpeg": 0}}, "from 1 to 100"),
        ({"night": {"jpeg": 0.7}}, "whole number"),
        ({"night": {"dark": "much"}}, "night.dark"),
        ({"night": 3}, "night"),
        ({"blur": {"blur": 1}}, "taken"),
        ({"clean": {"blur": 1}}, "taken"),
        ({"a/b": {"blur": 1}}, "valid name"),
    ],
)
def test_a_bad_condition_is_refused_with_its_cause(conditions, cause):
    with pytest.raises(InputError, match=cause):
        eyechart.test(means, hues(1), **QUICK, conditions=conditions)


@pytest.mark.parametrize("width", [3, 7])
def test_a_square_blur_is_scipys_uniform_filter(width):
    file = cloudy((48, 48), 0, 1)
    ours = chains.condition(Scene(file, Frame("resize", (48, 48))), {"square": width, "noise": 0}, 2)
    assert np.abs(ours - photographed(file, None, box=width).astype(int)).max() <= 1


def test_unseen_trades_a_conditions_blur_for_a_square_of_the_same_spread():
    scene = Scene(cloudy((48, 48), 0, 1), Frame("resize", (48, 48)))
    ours = chains.unseen(scene, 1.5, 2, [({"blur": 1.2, "noise": 2, "jpeg": 21}, 1)])
    assert np.array_equal(ours, chains.condition(scene, {"square": 1.8 * 12**0.5, "noise": 3, "jpeg": 1}, 2))
