import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from eyechart.core.blocks import Blocks, crop
from eyechart.core.pixels import resize_quickly
from eyechart.degrade import at_level
from eyechart.degrade.framing import Frame
from eyechart.degrade.imagenet_c import ALEXNET
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.relations import RELATIONS
from eyechart.degrade.scene import Scene
from eyechart.degrade.steps import lens
from eyechart.degrade.table import DEGRADATIONS
from eyechart.errors import InputError
from eyechart.flow.files.shards import packed, unpacked
from making import cloudy

IMAGE = np.random.default_rng(0).integers(64, 192, (260, 300), dtype=np.uint8)
CENTRE = np.s_[98:162, 118:182]


def ladder(mode, framing, shape):
    return Ladder(DEGRADATIONS[mode], Frame(framing, shape))


def degrade(image, ladder, seed=0):
    return ladder.pictures(image, seed)


@pytest.mark.parametrize("mode", [mode for mode in DEGRADATIONS if mode not in ALEXNET])
def test_level_one_is_the_original(mode):
    levels = degrade(IMAGE, ladder(mode, "crop", (64, 64)))
    assert len(levels) == {"clean": 1, "unseen": 5}.get(mode, 9)
    assert np.array_equal(levels[0], IMAGE[CENTRE])


def test_blur_comes_before_the_crop():
    for level, patch in enumerate(degrade(IMAGE, ladder("blur", "crop", (64, 64)))):
        assert np.abs(patch - ndimage.gaussian_filter(IMAGE.astype(float), level / 2)[CENTRE]).max() < 0.51


def test_noise_comes_after_resizing_and_per_channel():
    levels = degrade(np.full((900, 700, 3), 128, np.uint8), ladder("noise", "resize", (128, 128)))
    assert levels.std(axis=(1, 2, 3)) == pytest.approx(np.arange(0, 33, 4), rel=0.02)
    assert abs(np.corrcoef(levels[8, ..., 0].ravel(), levels[8, ..., 1].ravel())[0, 1]) < 0.03


def test_noise_is_clipped_and_follows_the_seed_and_the_content():
    def noise(value, seed):
        return degrade(np.full((32, 32), value, np.uint8), ladder("noise", "resize", (32, 32)), seed)[
            1
        ] - float(value)

    assert noise(255, 0).min() > -25
    assert np.array_equal(noise(100, 0), noise(100, 0))
    assert not np.array_equal(noise(100, 0), noise(100, 1))
    assert not np.array_equal(noise(100, 0), noise(101, 0))


def test_a_crop_shrinks_the_pattern_without_aliasing():
    waves = np.tile(128 + 100 * np.sin(np.arange(256) * 2 * np.pi / 32), (256, 1)).astype(np.uint8)
    rows = degrade(waves, ladder("scale", "crop", (64, 64)))[[0, 4, 8], 0].astype(float)
    assert list(np.abs(np.fft.rfft(rows - 128)).argmax(axis=1)) == [2, 4, 8]
    stripes = np.tile(np.array([0, 0, 255], np.uint8), (256, 86))
    assert degrade(stripes, ladder("scale", "crop", (64, 64)))[8, :, 2:-2].std() < 10


def test_resizing_keeps_the_corners():
    image = np.zeros((400, 200), np.uint8)
    image[:80, :40] = 255
    assert (degrade(image, ladder("scale", "resize", (64, 64)))[:, 1, 1] > 240).all()


@pytest.mark.parametrize(
    ("mode", "side", "patch", "levels"),
    [("scale", 576, 128, 9), ("scale", 300, 75, 9), ("scale", 200, 70, 7), ("blur", 113, 113, 9)],
)
def test_small_images_shrink_the_patch_and_then_the_ladder(mode, side, patch, levels):
    fitted = ladder(mode, "crop", (128, 128)).fitted(side)
    assert degrade(np.zeros((side, side + 7), np.uint8), fitted).shape == (levels, patch, patch)


def test_an_image_too_small_to_crop_is_an_error():
    with pytest.raises(InputError, match="--framing resize"):
        ladder("blur", "crop", (128, 128)).fitted(50)


@pytest.mark.parametrize("name", RELATIONS)
def test_a_relation_changes_an_image_but_not_its_shape(name):
    image = np.dstack([IMAGE] * 3)
    changed = RELATIONS[name](Scene(image, Frame("resize", image.shape[:2])))
    assert (changed.shape, changed.dtype) == (image.shape, np.uint8)
    assert not np.array_equal(changed, image)


def test_blocks_are_the_quadrants_and_the_halves():
    image = np.array([[[1, 2], [3, 4]]])
    views = [crop(image, box).ravel().tolist() for box in Blocks().boxes(2, 2)]
    assert views == [[1, 2, 3, 4], [1], [2], [3], [4], [1, 2], [3, 4], [1, 3], [2, 4]]


def test_centre_resizes_the_shorter_side_and_crops_the_middle():
    expected = np.asarray(Image.fromarray(IMAGE).resize((73, 64), Image.Resampling.BILINEAR))[4:60, 8:64]
    assert np.array_equal(Frame("centre", (56, 56), 0.875, "bilinear")(IMAGE), expected)


@pytest.mark.parametrize("mode", [mode for mode in DEGRADATIONS if mode not in ALEXNET])
def test_a_crop_that_is_not_fitted_keeps_its_size_on_a_small_image(mode):
    assert degrade(IMAGE[:40, :101], ladder(mode, "crop", (64, 80))).shape[1:] == (64, 80)


@pytest.mark.parametrize("shape", [(4, 9, 3), (4, 9, 7, 3), (1, 1, 1)])
def test_packing_loses_nothing(shape):
    pictures = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    assert np.array_equal(unpacked(packed(pictures)), pictures)


@pytest.mark.parametrize("interpolation", ["bilinear", "bicubic"])
@pytest.mark.parametrize(
    ("shape", "size"), [((375, 500, 3), (256, 341)), ((90, 70), (411, 333)), ((900, 130), (7, 140))]
)
def test_quick_resizing_is_pillows_but_for_rounding(shape, size, interpolation):
    image, part = cloudy(shape, grain=10) // 2 + 64, (range(2, size[0] - 1), range(5, size[1]))
    expected = np.asarray(Image.fromarray(image).resize(size[::-1], Image.Resampling[interpolation.upper()]))
    assert (
        np.abs(resize_quickly(image, size, interpolation, part) - expected[2:-1, 5:].astype(int)).max() <= 1
    )


@pytest.mark.parametrize("mode", ["motion", "defocus"])
def test_a_large_picture_is_smeared_as_opencv_would(mode, monkeypatch):
    image = cloudy((200, 230, 3), grain=10)
    ours = at_level(image, mode, 7)
    monkeypatch.setattr(lens, "MOST_TERMS", 0)
    assert np.abs(ours - at_level(image, mode, 7).astype(int)).max() <= 1


def test_noise_is_white_and_normal_and_differs_between_pictures():
    first, second = (
        at_level(np.full((512, 512), 128, np.uint8), "noise", 6, seed) - 128.0 for seed in (0, 1)
    )
    power = np.abs(np.fft.fft2(first)) ** 2 / first.size / first.var()
    assert power.max() < 25 and power.reshape(8, 64, 8, 64).mean(axis=(1, 3)) == pytest.approx(1, abs=0.12)
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.01
    assert np.mean(np.abs(first) > 40.5) == pytest.approx(0.043, abs=0.003)


@pytest.mark.parametrize("framing", ["resize", "centre", "crop"])
def test_a_shift_invents_no_border(framing):
    ramp = np.add.outer(np.arange(120), np.arange(120)).astype(np.uint8)
    scene = Scene(ramp, Frame(framing, (60, 60)))
    shifted = RELATIONS["translation"](scene).astype(int)
    assert (np.diff(shifted, axis=0) > 0).all() and (np.diff(shifted, axis=1) > 0).all()
    assert 2 < (scene.picture - shifted).mean() < 6


def test_a_single_stop_is_put_into_the_singular():
    assert [DEGRADATIONS["dark"].describe(level) for level in (3, 4)] == ["1 stop under", "2 stops under"]
