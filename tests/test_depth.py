"""Equal pictures get equal answers at any depth, or a refusal that names the cause."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import imagecodecs
import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image

import eyechart
from eyechart.data.listing import list_images
from eyechart.data.manifest import build_manifest
from eyechart.errors import InputError
from eyechart.images import load, load_in
from eyechart.settings.sections import Settings
from running import environment

FIXTURES = Path(__file__).with_name("fixtures")
RNG = np.random.default_rng(0)
PICTURES = [RNG.integers(low, low + 60, (40, 40), dtype=np.uint8) for low in (0, 100, 196)]


def sensed(picture, white):
    """With the detail between 8-bit values that a real sensor has."""
    return (
        ((picture + RNG.uniform(-0.3, 0.3, picture.shape)).clip(0, 255) * white / 255)
        .round()
        .astype(np.uint16)
    )


def as_a_set(folder, arrays, **settings):
    for index, array in enumerate(arrays):
        tifffile.imwrite(folder / f"{index}.tif", array)
    _, facts = build_manifest(list_images(folder), Settings(**settings))
    return [load_in(folder / f"{index}.tif", facts.window) for index in range(len(arrays))]


@pytest.mark.parametrize("white", [1023, 4095, 65535])
def test_one_hot_pixel_changes_one_pixel(tmp_path, white):
    arrays = [sensed(picture, white) for picture in PICTURES]
    arrays[0][5, 5] = 65535
    assert np.count_nonzero(np.array(as_a_set(tmp_path, arrays)) != PICTURES) == 1


def test_a_small_bright_spot_is_no_hot_pixel(tmp_path):
    array = sensed(np.tile(PICTURES[0], (4, 4)), 4095)
    array[5:7, 5:7] = 4095 * 200 // 255
    assert as_a_set(tmp_path, [array])[0][5, 5] == 200


def test_copies_at_mixed_depths_are_the_same_pictures(tmp_path):
    stores = [
        lambda picture: picture,
        lambda picture: picture * np.uint16(257),
        lambda picture: picture * np.uint16(256),
        lambda picture: np.rint(picture * (4095 / 255)).astype(np.uint16),
        lambda picture: picture / np.float32(255),
    ]
    assert np.array_equal(
        as_a_set(tmp_path, [store(each) for store in stores for each in PICTURES]), PICTURES * 5
    )


def test_mixed_depths_that_cannot_be_told_from_darkness_are_refused(tmp_path):
    arrays = [sensed(PICTURES[2], 4095), sensed(PICTURES[2], 65535)]
    with pytest.raises(InputError, match=r"0\.tif seems to have 12 bits, and .*1\.tif 16.*intensity"):
        as_a_set(tmp_path, arrays)
    assert np.array_equal(as_a_set(tmp_path, arrays, intensity=[0, 65535])[1], PICTURES[2])


@pytest.mark.parametrize(
    "store", [lambda v: (29000 + 6 * v).astype(np.uint16), lambda v: (20 + v / 17).astype(np.float32)]
)
def test_a_narrow_band_keeps_its_contrast_and_its_order(tmp_path, store):
    arrays = [store(picture.astype(float)) for picture in PICTURES]
    np.testing.assert_allclose(as_a_set(tmp_path, arrays), (np.array(PICTURES) + 12.75) / 1.1, atol=1)
    with pytest.raises(InputError, match="8-bit images are mixed"):
        as_a_set(tmp_path, [*arrays, PICTURES[0]])


class TestModelOfEightBits:
    model = eyechart.model.load(FIXTURES / "format-1.eyechart")
    picture = load(FIXTURES / "generated-sand.png") // 4  # So dark that it would fit in fewer bits.

    def answer(self, folder, array, model=model):
        tifffile.imwrite(folder / "a.tif", array)
        return model.predict(folder / "a.tif").to_dict("records")

    @pytest.mark.parametrize("factor", [257, 256, 4095 / 255, 1])
    def test_it_reads_deep_copies(self, tmp_path, factor):
        deep = np.rint(self.picture * float(factor)).astype(np.uint16)
        assert self.answer(tmp_path, deep) == self.answer(tmp_path, self.picture)

    def test_it_asks_for_a_scale_that_it_cannot_tell(self, tmp_path):
        with pytest.raises(InputError, match="which of them is white cannot be told"):
            self.answer(tmp_path, deep := sensed(self.picture, 4095))
        assert self.answer(tmp_path, deep, replace(self.model, white=4095)) == self.answer(
            tmp_path, self.picture
        )


def test_a_model_keeps_its_band_and_refuses_what_lies_outside(tmp_path):
    eyechart.model.save(replace(TestModelOfEightBits.model, black=29000, white=31000), tmp_path / "model")
    model = eyechart.model.load(tmp_path / "model")
    assert model.window == (29000, 31000)
    for array, cause in (
        (PICTURES[0], "it has 8 bits"),
        (sensed(PICTURES[0], 4095), "the scale here is 29000 to 31000"),
    ):
        tifffile.imwrite(tmp_path / "a.tif", array)
        with pytest.raises(InputError, match=cause):
            model.predict(tmp_path / "a.tif")


@pytest.mark.parametrize("bits", [12, 16])
def test_white_stays_white_in_deep_colour_jpeg_2000(bits, tmp_path):
    colours = (
        np.array([[1, 1, 1], [1, 0, 0], [0.5, 0.5, 0.5], [0, 0, 0]]).repeat(8, axis=0)[None].repeat(8, axis=0)
    )
    values = np.rint(colours * (2**bits - 1)).astype(np.uint16)
    (tmp_path / "a.jp2").write_bytes(imagecodecs.jpeg2k_encode(values, level=0, bitspersample=bits))
    assert eyechart.images.load(tmp_path / "a.jp2")[0, ::8].tolist() == [255, 76, 128, 0]


def test_a_jpeg_of_12_bits_is_read(tmp_path):
    ramp = np.tile(np.linspace(0, 4095, 64).astype(np.uint16), (16, 1))
    (tmp_path / "a.jpg").write_bytes(imagecodecs.jpeg8_encode(ramp, level=100, bitspersample=12))
    assert eyechart.images.load(tmp_path / "a.jpg") == pytest.approx(ramp / 4095 * 255, abs=1)


def test_a_heic_of_several_pictures_is_refused(tmp_path):
    first, second = (Image.new("RGB", (32, 32), colour) for colour in ("red", "blue"))
    pillow_heif.register_heif_opener()
    first.save(tmp_path / "burst.heic", save_all=True, append_images=[second])
    with pytest.raises(InputError, match="holds 2 pages"):
        eyechart.images.load(tmp_path / "burst.heic")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory in this way")
@pytest.mark.parametrize("spare", [20, 190])
def test_a_jpeg_that_needs_too_much_memory_is_not_called_damaged(spare, tmp_path):
    Image.new("RGB", (6000, 6000), "red").save(tmp_path / "a.jpg", progressive=True, subsampling=0)
    code = f"""
import resource, eyechart.images, PIL.JpegImagePlugin
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + {spare} * 2**20,) * 2)
eyechart.images.load("a.jpg")"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment(), capture_output=True, text=True
    )
    assert "a.jpg: there is not enough memory" in done.stderr


def test_a_model_classifies_floats_as_it_would_their_file():
    model, image = (
        eyechart.model.load(FIXTURES / "format-3.eyechart"),
        eyechart.images.load(FIXTURES / "generated-sand.png"),
    )
    assert model.classify(image / 255) == model.classify(image.astype(float)) == model.classify(image)
    for bad in (image / 100 - 1, image * np.nan, image.T[None].repeat(3, axis=0)):
        with pytest.raises(InputError, match="the image"):
            model.classify(bad)
