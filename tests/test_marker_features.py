import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import matthews_corrcoef

import soh_reference
from eyechart import features
from eyechart.artcodes.generate import picture, random_code
from eyechart.artcodes.motifs import FLAWS
from eyechart.features.histogram_shape import soh_of_boxes

WIDTHS = {"soh": 20, "topology": 31}
SYMMETRY, UNEVENNESS = slice(0, 4), 6  # Columns of `soh`.
BEST_ROOT, EVIDENCE, REGIONS, BLOBS, CLASSIC, COPIES = 6, 14, 17, 18, 21, 22  # Columns of `topology`.


def generated(seed, flaw=None):
    rng = np.random.default_rng(seed)
    return cv2.cvtColor(picture(rng, random_code(rng), flaw=flaw, size=160), cv2.COLOR_RGB2GRAY)


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


def ladder(*code):
    """A marker with one rung for each region."""
    image = np.full((200, 200), 255, np.uint8)
    for rung, blobs in enumerate(code):
        top = 20 + 30 * rung
        cv2.rectangle(image, (20, top), (180, top + 30), 0, 4)
        for blob in range(blobs):
            cv2.circle(image, (40 + 24 * blob, top + 15), 5, 0, cv2.FILLED)
    return image


@pytest.fixture(scope="module")
def markers():
    return np.array([generated(seed) for seed in range(24)])


@pytest.fixture(scope="module")
def near_misses():
    return np.array([generated(100 + seed, FLAWS[seed % 3]) for seed in range(24)])


def test_soh_equals_the_plain_reference(markers):
    for images in (markers[:4], noise(3, 31, 47), noise(2, 5, 5), noise(2, 40, 40) // 128 * 255):
        assert_allclose(features.soh(images), soh_reference.soh(images), atol=1e-12)


def test_soh_of_boxes_equals_the_crops(markers):
    images = np.concatenate([markers[:2], noise(1, 160, 160)])
    boxes = [(0, 0, 160, 160), (80, 0, 160, 80), (13, 41, 99, 160), (0, 0, 1, 1), (70, 157, 90, 160)]
    crops = [features.soh(images[:, top:bottom, left:right]) for top, left, bottom, right in boxes]
    assert_array_equal(soh_of_boxes(images, boxes), np.stack(crops, axis=1))


def test_soh_finds_a_stroke_symmetric_and_a_step_not():
    stroke, step = np.zeros((2, 40, 40), np.uint8)
    stroke[18:22] = step[20:] = 255
    of_stroke, of_step = features.soh(np.array([stroke, step]))[:, SYMMETRY]
    assert_allclose(of_stroke, 0, atol=1e-12)
    assert (of_step > 0.01).all()


def test_soh_finds_a_circle_smoother_than_a_square():
    circle, square = np.zeros((2, 128, 128), np.uint8)
    cv2.circle(circle, (64, 64), 50, 255, 5, cv2.LINE_AA)
    cv2.rectangle(square, (14, 14), (114, 114), 255, 5)
    of_circle, of_square = features.soh(np.array([circle, square]))[:, UNEVENNESS]
    assert 5 * of_circle < of_square


def test_topology_of_a_worked_example():
    marker = ladder(1, 1, 2, 3, 5)
    (values,) = features.topology(np.hstack([marker, marker])[None])
    assert_allclose(
        values[[BEST_ROOT, REGIONS, BLOBS, CLASSIC, COPIES]], [5, 5, np.log(12 / 5), 1, np.log(2)]
    )


def test_topology_describes_the_marker_beside_larger_lettering():
    page = np.hstack([ladder(2, 2, 3, 4), np.full((200, 400), 255, np.uint8)])
    cv2.rectangle(page, (210, 10), (590, 190), 0, cv2.FILLED)
    cv2.putText(page, "o o o", (260, 120), cv2.FONT_HERSHEY_SIMPLEX, 2, 255, 3)
    lettering, both = (features.topology(image[None])[0] for image in (page[:, 200:], page))
    assert (lettering[REGIONS], both[REGIONS]) == (3, 4)
    assert both[EVIDENCE] > 3 * lettering[EVIDENCE]


def test_topology_keeps_the_parts_of_a_marker_whose_code_is_cut_off():
    (values,) = features.topology(ladder(2, 2, 3, 4)[None, :95])
    assert values[BEST_ROOT] == 2
    assert not values[EVIDENCE:].any()


@pytest.mark.parametrize(
    "change",
    [np.invert, lambda images: images[..., ::-1], lambda images: np.rot90(images, axes=(1, 2))],
    ids=["inverted", "mirrored", "turned"],
)
def test_topology_ignores_polarity_and_direction(change, markers):
    assert_allclose(features.topology(change(markers[:6])), features.topology(markers[:6]), atol=0.02)


@pytest.mark.parametrize("sigma", [0, 16])
def test_forest_on_topology_tells_generated_markers_from_near_misses(sigma, markers, near_misses):
    images = np.concatenate([markers, near_misses])
    images = (images + np.random.default_rng(0).normal(0, sigma, images.shape)).clip(0, 255).astype(np.uint8)
    values, labels = features.topology(images), np.repeat([1, 0], 24)
    forest = RandomForestClassifier(30, random_state=0).fit(values[::2], labels[::2])
    assert matthews_corrcoef(labels[1::2], forest.predict(values[1::2])) > 0.8


@pytest.mark.parametrize("name", WIDTHS)
@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (2, 2), (4, 30), (64, 64)])
def test_any_size_gives_finite_values_flat_or_not(name, shape):
    images = np.array([np.zeros(shape), np.full(shape, 255), noise(*shape)], np.uint8)
    values = getattr(features, name)(images)
    assert values.shape == (3, WIDTHS[name])
    assert np.isfinite(values).all()
    assert_array_equal(values[0], values[1])


@pytest.mark.parametrize("name", WIDTHS)
def test_batches_are_checked_and_may_be_empty(name):
    feature = getattr(features, name)
    assert feature(noise(0, 8, 8)).shape == (0, WIDTHS[name])
    with pytest.raises(TypeError, match="uint8"):
        feature(np.zeros((1, 8, 8)))
    with pytest.raises(ValueError, match="shape"):
        feature(noise(8, 8))
