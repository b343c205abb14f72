"""The blur, noise and scale measures."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage, stats

import references
from eyechart import measures
from eyechart.degrade.framing import Frame
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.table import DEGRADATIONS
from eyechart.images import load

every_measure = pytest.mark.parametrize("name", ["blur", "noise", "scale"])


def texture(shape, grain=2.0, seed=0):
    """Grey levels from 0 to 200, which leaves room to brighten it."""
    field = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), grain)
    return np.rint(200 * (field - field.min()) / np.ptp(field)).astype(np.uint8)


def measure(name, image):
    return getattr(measures, name)(image[None])[0]


@pytest.mark.parametrize(("name", "tolerance"), [("blur", 1e-12), ("noise", 1e-5), ("scale", 0.02)])
@pytest.mark.parametrize(("shape", "grain"), [((8, 8), 1), ((40, 67), 0.4), ((64, 51), 5), ((33, 21), 2)])
def test_equals_the_plain_reference(name, tolerance, shape, grain):
    image = texture(shape, grain)
    assert measure(name, image) == pytest.approx(getattr(references, name)(image), abs=tolerance)


def test_scale_of_a_large_image_is_close_to_that_of_all_its_pixels():
    image = texture((150, 300))
    assert measure("scale", image) == pytest.approx(references.scale(image), abs=0.1)


@pytest.mark.parametrize("period", [8, 16, 64])
def test_scale_of_a_wave_is_the_one_theory_gives(period):
    frequency = 2 * np.pi / period
    wave = np.rint(128 + 120 * np.cos(frequency * (np.arange(128) + 0.5))).astype(np.uint8)
    expected = np.interp(np.sqrt(2) / frequency, references.SIGMAS, range(49))
    assert measure("scale", np.tile(wave, (16, 1))) == pytest.approx(expected, abs=0.6)


def test_blur_is_the_width_of_an_edge_over_its_height():
    edge = np.array([[255, 255, 170, 85, 0, 0, 0, 0], [9] * 8], np.uint8)
    assert measure("blur", edge) == 3 / 255


@every_measure
def test_brightness_changes_nothing(name):
    image = texture((50, 70))
    assert measure(name, image + 55) == measure(name, image + 1) == measure(name, image)


@pytest.mark.parametrize(("name", "expected"), [("blur", 1), ("noise", 0), ("scale", 0)])
@pytest.mark.parametrize("shape", [(0, 8, 8), (1, 1, 1), (2, 2, 9), (1, 200, 31)])
def test_flat_images(name, expected, shape):
    assert getattr(measures, name)(np.full(shape, 77, np.uint8)).tolist() == [expected] * shape[0]


@every_measure
def test_a_result_depends_on_neither_batch_nor_memory_layout(name):
    images = texture((4, 70, 37))[::-1, ::2].transpose(0, 2, 1)
    images.flags.writeable = False
    assert_array_equal(getattr(measures, name)(images), [measure(name, image.copy()) for image in images])


@every_measure
def test_bad_images_are_refused(name):
    with pytest.raises(TypeError, match="uint8"):
        getattr(measures, name)(np.zeros((1, 8, 8), np.uint16))
    with pytest.raises(ValueError, match="shape"):
        getattr(measures, name)(np.zeros((1, 8, 8, 3), np.uint8))


def rank_correlation(name, image):
    """Between a measure and the level of its own mode, on the central 128 pixels."""
    levels = Ladder(DEGRADATIONS[name], Frame("crop")).fitted(min(image.shape)).pictures(image)
    return stats.spearmanr(getattr(measures, name)(levels), range(9)).statistic


directions = pytest.mark.parametrize(("name", "direction"), [("blur", 1), ("noise", 1), ("scale", -1)])


@directions
def test_follows_the_level_on_a_generated_texture(name, direction):
    assert direction * rank_correlation(name, texture((512, 512))) >= 0.9


@directions
def test_follows_the_level_on_kylberg(name, direction, real_data):
    paths = (real_data / "kylberg6").glob("*/*.png")
    correlations = np.array([rank_correlation(name, load(path)) for path in paths])
    median, close = np.median(correlations), np.count_nonzero(direction * correlations >= 0.9)
    print(f"{name}: median {median:.2f}; {close} of {len(correlations)} images reach 0.9")
    assert direction * median >= 0.9
