"""The texture and colour features: their definitions, and the contract that all of them keep."""

import importlib
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import skimage.feature
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import references
from eyechart import features
from eyechart.images import load, load_pixels

WIDTHS = {"lbp": 59, "hog": 9, "ecm": 64, "fra": 78, "scalespace": 205, "colour": 27}
FROM_THE_PAPER = ["lbp", "hog", "ecm", "fra"]
every_feature = pytest.mark.parametrize("name", WIDTHS)
paper_features = pytest.mark.parametrize("name", FROM_THE_PAPER)


def texture(shape, grain=1.5, seed=0, contrast=40):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), grain, mode="wrap")
    return as_pixels(128 + contrast * field / field.std())


def as_pixels(values):
    return np.rint(values).clip(0, 255).astype(np.uint8)


def describe(name, image):
    return getattr(features, name)(image[None])[0]


def of_boxes(name):
    return getattr(importlib.import_module(features.FEATURES[name].module), f"{name}_of_boxes")


SAMPLES = {
    "smallest": texture((8, 8)),
    "narrow": texture((11, 70)),
    "smooth": texture((61, 47), grain=4),
    "full of ties": texture((40, 40), contrast=1),
    "black and white": texture((33, 40), grain=0.3, contrast=10_000),
    "flat": np.full((20, 20), 255, np.uint8),
}


@paper_features
@pytest.mark.parametrize("sample", SAMPLES)
def test_equals_the_plain_reference(name, sample):
    image = SAMPLES[sample]
    assert_allclose(describe(name, image), getattr(references, name)(image), atol=1e-7)


def test_hog_bins_every_possible_gradient_like_the_reference():
    dx, dy = (axis.ravel() for axis in np.mgrid[-255:256, 0:256])
    image = np.zeros((3, len(dx), 3), np.uint8)
    image[1, :, 0], image[1, :, 2], image[2, :, 1] = np.maximum(-dx, 0), np.maximum(dx, 0), dy
    centres = [(0, 3 * i, 3, 3 * i + 3) for i in range(256)]
    for strip in np.split(image, 511, axis=1):
        strip = strip.reshape(3, -1)
        across, down = strip[1, 2::3] - strip[1, ::3].astype(float), strip[2, 1::3].astype(float)
        expected = np.degrees(np.arctan2(down, across)) % 180 // 20
        assert_array_equal(of_boxes("hog")(strip[None], centres)[0].argmax(axis=1), expected)


def test_hog_agrees_with_scikit_image():
    image = np.pad(texture((60, 60)), 2)  # The two treat only the border differently, so it is made flat.
    theirs = skimage.feature.hog(image, pixels_per_cell=image.shape, cells_per_block=(1, 1), block_norm="L1")
    assert_allclose(describe("hog", image), theirs, atol=1e-5)


def test_ecm_puts_a_ramp_in_the_bin_of_its_direction():
    brighter_to_the_east = np.tile(np.arange(0, 200, 10, dtype=np.uint8), (20, 1))
    for turns, direction in enumerate([0, 2, 4, 6]):
        assert describe("ecm", np.rot90(brighter_to_the_east, -turns))[9 * direction] == 1


def test_fra_finds_the_dimensions_of_a_plane_and_a_line():
    image = np.full((70, 70), 50, np.uint8)
    assert_allclose(describe("fra", image).reshape(3, 26)[:, 13], 2)
    image[30] = 250
    assert describe("fra", image)[0] == pytest.approx(1)


@st.composite
def boxes_within(draw, height, width):
    top, left = draw(st.integers(0, height - 1)), draw(st.integers(0, width - 1))
    return top, left, draw(st.integers(top + 1, height)), draw(st.integers(left + 1, width))


@paper_features
@given(boxes=st.lists(boxes_within(45, 52), max_size=6))
def test_boxes_equal_their_crops(name, boxes):
    images = texture((2, 45, 52))
    boxes = [*boxes, (0, 0, 45, 52), (0, 0, 22, 26), (22, 0, 45, 52), (0, 26, 45, 52)]
    crops = [getattr(features, name)(images[:, top:bottom, left:right]) for top, left, bottom, right in boxes]
    assert_array_equal(of_boxes(name)(images, boxes), np.stack(crops, axis=1))


@paper_features
@pytest.mark.parametrize(
    "boxes", [[(0, 0, 17, 16)], [(-1, 0, 8, 8)], [(4, 4, 4, 8)], [(0, 0, 8.0, 8)], [(0, 0, 8)], (0, 0, 8, 8)]
)
def test_bad_boxes_are_refused(name, boxes):
    with pytest.raises(ValueError, match="box"):
        of_boxes(name)(texture((1, 16, 16)), boxes)


@paper_features
def test_no_boxes_give_no_rows(name):
    assert of_boxes(name)(texture((2, 16, 16)), []).shape == (2, 0, WIDTHS[name])


@every_feature
@pytest.mark.parametrize("shape", [(0, 16, 16), (1, 1, 1), (1, 2, 40), (1, 40, 3), (2, 8, 8), (1, 513, 300)])
def test_any_size_gives_finite_values_flat_or_not(name, shape):
    random = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    for images in random, np.zeros_like(random), np.full_like(random, 255):
        values = getattr(features, name)(images)
        assert values.shape == (shape[0], WIDTHS[name])
        assert np.isfinite(values).all()


@every_feature
def test_bad_images_are_refused(name):
    feature = getattr(features, name)
    with pytest.raises(TypeError, match="uint8, not float64"):
        feature(np.zeros((1, 16, 16)))
    for shape in (16, 16), (1, 16, 16, 4), (1, 0, 16):
        with pytest.raises(ValueError, match="shape"):
            feature(np.zeros(shape, np.uint8))


@every_feature
def test_a_result_depends_on_neither_batch_nor_memory_layout(name):
    images = texture((5, 70, 37))[::-1, ::2].transpose(0, 2, 1)
    images.flags.writeable = False
    assert_array_equal(getattr(features, name)(images), [describe(name, image.copy()) for image in images])


@every_feature
def test_memory_grows_only_with_the_output(name):
    def overhead(count):
        tracemalloc.start()
        values = getattr(features, name)(np.broadcast_to(image, (count, *image.shape)))
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak - values.nbytes

    image = texture((96, 96))
    describe(name, image)
    assert overhead(40) < overhead(2) + 20 * image.nbytes


@every_feature
def test_a_block_resembles_its_whole_more_than_another_texture(name):
    fine, coarse = texture((256, 256), grain=(1, 2)), texture((256, 256), grain=(5, 3), contrast=15)
    own, other = describe(name, fine), describe(name, coarse)
    assert np.linalg.norm(describe(name, fine[:128, :128]) - own) < 0.3 * np.linalg.norm(other - own)


@pytest.mark.parametrize("image", [*SAMPLES.values(), texture((30, 600))], ids=[*SAMPLES, "long"])
def test_scalespace_equals_the_plain_reference(image):
    assert_allclose(describe("scalespace", image), references.scalespace(image), atol=1e-3)


def test_scalespace_sees_brightness_in_its_first_two_values_alone():
    image = texture((50, 64), contrast=20)
    change = describe("scalespace", image + 30) - describe("scalespace", image)
    assert np.flatnonzero(abs(change) > 1e-3).tolist() == [0, 1]


@pytest.mark.parametrize("shape", [(64, 64), (57, 83)])
def test_scalespace_ignores_flips_and_quarter_turns(shape):
    image = texture(shape, grain=(1, 3))
    for turned in np.rot90(image), np.rot90(image, 2), image.T, image[::-1]:
        assert_allclose(describe("scalespace", turned), describe("scalespace", image), atol=2e-3)


def test_scalespace_tells_shapes_apart_at_angles_it_was_not_trained_on():
    def patch(kind, angle, seed):
        field = (texture((96, 96), grain=(1.5, 3), seed=seed) - 128.0) / 40
        shaped = [field, np.abs(field), -np.abs(field), np.tanh(2 * field)][kind]
        shaped = ndimage.rotate(shaped, angle, reshape=False)[16:-16, 16:-16]
        return as_pixels(128 + 30 * (shaped - shaped.mean()) / shaped.std())

    kinds, angles = np.arange(96) % 4, np.repeat([0, 20, 45, 110], 24)
    values = features.scalespace(np.array(list(map(patch, kinds, angles, range(96)))))
    model = make_pipeline(StandardScaler(), LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.5))
    upright_then_turned = [(np.flatnonzero(angles == 0), np.flatnonzero(angles != 0))]
    assert cross_val_score(model, values, kinds, cv=upright_then_turned)[0] >= 0.95


def tinted(tint, seed, noise=0):
    grey = texture((96, 96), seed=seed, contrast=20)[..., None] + np.array(tint, float)
    return as_pixels(grey + np.random.default_rng(seed).normal(0, noise, grey.shape))


def test_colour_equals_the_plain_reference():
    image = np.dstack([texture((45, 62), grain=3, seed=seed) for seed in range(3)])
    assert_allclose(describe("colour", image), references.colour(image), atol=1e-9)


def test_colour_takes_grey_as_three_equal_channels():
    grey = texture((30, 41))
    assert_array_equal(describe("colour", grey), describe("colour", np.dstack([grey] * 3)))


def test_colour_of_a_plain_red_image():
    values = describe("colour", np.full((16, 16, 3), (255, 0, 0), np.uint8))
    assert_allclose(values[:3], [1 / 3, 1, 0])
    assert_allclose(values[3:18], 0, atol=1e-7)
    assert_allclose(values[18:24] ** 2, [1, 0.5, 0, 0, 0, 0.5], atol=1e-12)


def test_colour_tells_hues_apart_through_noise():
    tints = [(20, -10, -10), (10, 10, -20), (-10, 20, -10), (-10, -10, 20)]
    clean = features.colour([tinted(tint, seed=0) for tint in tints])
    noisy = features.colour([tinted(tint, seed=1, noise=32) for tint in tints])
    assert_array_equal(np.linalg.norm(noisy[:, None] - clean, axis=2).argmin(axis=1), range(4))


def test_colour_notices_a_small_stain_through_noise():
    images = np.array([tinted((0, 0, 0), seed, noise=16) for seed in range(12)])
    images[6:, 31:37, 52:58] = 170, 110, 70
    stained_share = features.colour(images)[:, -1]
    assert stained_share[6:].min() > stained_share[:6].max()


FIXTURES = Path(__file__).parent / "fixtures"


def values_to_pin(name):
    read = load_pixels if features.FEATURES[name].colour else load
    return [describe(name, read(FIXTURES / f"generated-{kind}.png")) for kind in ("canvas", "sand")]


@pytest.mark.parametrize("name", features.FEATURES)
def test_values_change_only_with_the_version(name):
    """Saved models depend on these values. To change them, raise the version and pin the new values."""
    pins = json.loads((FIXTURES / "feature-values.json").read_text())
    values, version = values_to_pin(name), features.FEATURES[name].version
    rounded = [[float(f"{value:.6g}") for value in row] for row in values]
    entry = json.dumps({"version": version, "values": rounded}, separators=(",", ":"))
    assert pins.get(name, {}).get("version") == version, f'add to feature-values.json: "{name}":{entry}'
    # scalespace sums in float32, in an order that depends on the processor.
    assert_allclose(values, pins[name]["values"], rtol=1e-5, atol=1e-4 if name == "scalespace" else 1e-7)
