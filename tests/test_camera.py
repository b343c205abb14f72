"""The camera modes, and levels and degradations of the user's own."""

import numpy as np
import pytest

import eyechart
from corruption_references import saved
from eyechart.degrade import at_level
from eyechart.degrade.steps.light import FULL_WELL, READ_NOISE
from eyechart.errors import InputError
from making import QUICK, hues, means

POINT = np.zeros((41, 41), np.uint8)
POINT[20, 20] = 255


def light(grey):
    """sRGB, decoded."""
    return np.where(grey <= 10.31, grey / 255 / 12.92, ((grey / 255 + 0.055) / 1.055) ** 2.4)


def spread(image):
    """The variances of the light along its two main axes, and the direction of the larger."""
    variances, axes = np.linalg.eigh(np.cov(np.indices(image.shape).reshape(2, -1), fweights=image.ravel()))
    return *variances, axes[:, 1]


def test_motion_is_a_line_of_its_length_at_one_angle_an_image():
    (thin, short, first), (_, long, second) = (spread(at_level(POINT, "motion", level)) for level in (7, 9))
    assert np.sqrt(12 * np.array([short, long])) == pytest.approx([11, 19], rel=0.05)
    assert thin < 0.15
    assert abs(first @ second) > 0.999
    assert abs(first @ spread(at_level(POINT, "motion", 9, seed=1))[2]) < 0.99


def test_defocus_is_a_disc_of_its_radius():
    disc = at_level(POINT, "defocus", 5)
    assert 2 * np.sqrt(spread(disc)[:2]) == pytest.approx([3, 3], rel=0.04)
    assert set(disc[19:22, 19:22].ravel()) == {round(255 / (np.pi * 9))}


def test_jpeg_is_pillows():
    image = hues(1)[0][0]
    assert np.array_equal(at_level(image, "jpeg", 5), saved(image, 30))
    assert np.array_equal(at_level(image[..., 0], "jpeg", 9), saved(image[..., 0], 5))


def test_dark_takes_stops_of_light_and_adds_shot_and_read_noise():
    electrons = FULL_WELL * light(at_level(np.full((200, 200), 200, np.uint8), "dark", 6).astype(float))
    expected = FULL_WELL * light(200) / 2**4
    assert electrons.mean() == pytest.approx(expected, rel=0.01)
    assert electrons.var() == pytest.approx(expected + READ_NOISE**2, rel=0.06)


def test_glare_doubles_the_light_with_each_stop_and_clips():
    ramp = np.arange(40, 256, dtype=np.uint8)[None]
    assert light(at_level(ramp, "glare", 5) * 1.0) == pytest.approx(
        np.minimum(2 * light(ramp * 1.0), 1), rel=0.025
    )


def test_cast_is_the_light_of_a_warmer_or_cooler_black_body():
    wavelengths = np.array([610e-9, 550e-9, 465e-9])
    planck = [1 / np.expm1(0.014388 / (wavelengths * 1e6 / mired)) for mired in (250, 250 + 70, 250 - 70)]
    expected = [each / planck[0] / (each / planck[0])[1] for each in planck[1:]]
    found = {tuple(at_level(np.full((1, 1, 3), 150, np.uint8), "cast", 6, seed)[0, 0]) for seed in range(8)}
    assert light(np.array(sorted(found, reverse=True), float)) / light(150) == pytest.approx(
        np.array(expected), rel=0.015
    )


def test_cast_is_left_out_for_grey_images():
    images, labels = hues(2)
    settings = QUICK | {"modes": ["cast", "glare"]}
    grey = eyechart.test(means, ([image[..., 0] for image in images], labels), **settings)
    assert set(grey.tables["model_levels"]["mode"]) == {"clean", "glare"}
    assert "The mode cast is left out, as the images are grey." in grey.summary["data"]["notes"]
    assert "cast" in set(eyechart.test(means, (images, labels), **settings).tables["model_levels"]["mode"])


def strengths(result):
    return (
        result.tables["model_levels"].query("eval_level > 1").groupby("mode")["strength"].agg(list).to_dict()
    )


def test_levels_are_set_in_the_modes_own_unit():
    levels, seen, (images, labels) = {"jpeg": [95, 30], "blur": [0, 0.25]}, [], hues(1)
    result = eyechart.test(
        lambda batch: seen.extend(batch) or means(batch),
        (images, labels),
        size=40,
        modes=list(levels),
        levels=levels,
    )
    assert strengths(result) == {"jpeg": ["quality 95", "quality 30"], "blur": ["sigma 0.25 px"]}
    assert any(np.array_equal(picture, saved(images[0], 95)) for picture in seen)


@pytest.mark.parametrize(
    "levels",
    [
        {"jpeg": [30, 60]},
        {"jpeg": [50, 0]},
        {"blur": [-1]},
        {"blur": [0]},
        {"fog": [1.5]},
        {"blur": range(1, 10)},
        {"blurr": [1]},
    ],
)
def test_levels_that_make_no_ladder_are_refused(levels):
    with pytest.raises(InputError, match="levels"):
        eyechart.test(means, hues(1), levels=levels)


def test_a_degradation_of_ones_own_has_its_unit_and_keeps_its_name(tmp_path):
    (tmp_path / "mine.py").write_text("def flood(image, value, rng):\n    return image * 0 + value\n")
    path, seen = f"{tmp_path}/mine.py:flood", set()
    custom = {"degradations": {"dark": path, "fog": {"path": path, "unit": "mm {deep}", "levels": [30, 70]}}}

    def model(batch):
        seen.update(picture.max() for picture in batch if np.ptp(picture) == 0)
        return means(batch)

    result = eyechart.test(model, hues(1), **QUICK | {"modes": ["dark", "fog"]}, custom=custom)
    assert seen == {*range(2, 10), 30, 70}
    assert strengths(result)["fog"] == ["30 mm {deep}", "70 mm {deep}"]
    assert "corruption_error" not in result.tables


@pytest.mark.slow
def test_the_order_of_the_modes_changes_no_result():
    modes = ["motion", "dark", "snow", "glass_blur"]
    first, second = (
        eyechart.test(lambda batch: batch[:, 3, 3, ::-1] / 9, hues(4), **QUICK | {"modes": order})
        .tables["model_levels"]
        .sort_values(["mode", "eval_level"], ignore_index=True)
        for order in (modes, modes[::-1])
    )
    assert first.equals(second)
