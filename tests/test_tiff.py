"""TIFF in all its forms, and damaged files of every format."""

import tracemalloc

import numpy as np
import pillow_heif
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

from eyechart.errors import InputError
from eyechart.images import load_pixels

COLOUR = np.random.default_rng(0).integers(0, 256, (37, 50, 3), dtype=np.uint8)
ALPHA = np.random.default_rng(1).integers(0, 256, (37, 50, 1), dtype=np.uint8)
STORED = {
    "uint8": lambda pixels: pixels,
    "uint16": lambda pixels: pixels * np.uint16(257),
    "12 in 16": lambda pixels: np.rint(pixels * (4095 / 255)).astype(np.uint16),
    "uint32": lambda pixels: pixels * np.uint32(0x01010101),
    "int8": lambda pixels: (pixels - np.int16(128)).astype(np.int8),
    "int16": lambda pixels: (pixels * np.int32(257) - 32768).astype(np.int16),
    "int32": lambda pixels: pixels.astype(np.int32),
    "float16": lambda pixels: (pixels / 255).astype(np.float16),
    "float32": lambda pixels: pixels / np.float32(255),
    "float64 to 255": lambda pixels: pixels.astype(float),
}


def read(folder, data, **options):
    tifffile.imwrite(folder / "a.tif", data, **options)
    return load_pixels(folder / "a.tif")


@settings(max_examples=150)
@given(
    st.integers(0, 99),
    st.sampled_from(["grey", "contig", "separate"]),
    st.sampled_from(list(STORED)),
    st.fixed_dictionaries(
        {
            "compression": st.sampled_from([None, "lzw", "zlib", "packbits", "lzma", "zstd"]),
            "tile": st.sampled_from([None, (16, 32)]),
            "rowsperstrip": st.sampled_from([None, 5]),
            "byteorder": st.sampled_from("<>"),
            "bigtiff": st.booleans(),
        }
    ),
)
def test_every_layout_gives_the_same_pixels(tmp_path_factory, seed, bands, stored, options):
    rng = np.random.default_rng(seed)
    pixels = rng.integers(256, size=(*rng.integers(12, 50, 2), 3), dtype=np.uint8)
    if bands == "grey":
        data = pixels = pixels[..., 0]
    else:
        data = np.moveaxis(pixels, 2, 0 if bands == "separate" else 2)
        options = options | {"photometric": "rgb", "planarconfig": bands}
    assert np.array_equal(read(tmp_path_factory.getbasetemp(), STORED[stored](data), **options), pixels)


@pytest.mark.parametrize("stored", ["uint8", "uint16", "float32"])
def test_a_fourth_band_is_what_the_file_says(tmp_path, stored):
    def with_band(colour, kind):
        return read(
            tmp_path, STORED[stored](np.dstack([colour, ALPHA])), photometric="rgb", extrasamples=[kind]
        )

    multiplied = np.rint(COLOUR * (ALPHA / 255)).astype(np.uint8)
    assert np.array_equal(with_band(COLOUR, "unspecified"), COLOUR)
    np.testing.assert_allclose(with_band(COLOUR, "unassalpha"), multiplied + (255 - ALPHA), atol=1)
    np.testing.assert_allclose(with_band(multiplied, "assocalpha"), multiplied + (255 - ALPHA), atol=1)


def test_cmyk_in_deep_planes(tmp_path):
    inks = np.moveaxis(np.dstack([255 - COLOUR, 0 * ALPHA]), 2, 0) * np.uint16(257)
    assert np.array_equal(read(tmp_path, inks, photometric="separated", planarconfig="separate"), COLOUR)


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        *((mode, {}) for mode in ("1", "P", "CMYK", "YCbCr", "LAB")),
        ("1", {"compression": "group4"}),
        ("RGB", {"compression": "jpeg"}),
        ("YCbCr", {"compression": "jpeg"}),
    ],
)
def test_what_pillow_writes_is_read_as_pillow_reads_it(tmp_path, mode, options):
    Image.fromarray(COLOUR).convert(mode).save(tmp_path / "a.tif", **{"compression": "tiff_lzw"} | options)
    expected = np.asarray(Image.open(tmp_path / "a.tif").convert("L" if mode == "1" else "RGB"))
    np.testing.assert_allclose(load_pixels(tmp_path / "a.tif"), expected, atol=2)


def test_four_bits_fill_the_range(tmp_path):
    assert np.array_equal(read(tmp_path, COLOUR[..., 0] >> 4, bitspersample=4), (COLOUR[..., 0] >> 4) * 17)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_matches_pillow(tmp_path, orientation):
    expected = Image.fromarray(COLOUR)
    expected.getexif()[274] = orientation
    assert np.array_equal(
        read(tmp_path, COLOUR, extratags=[(274, "H", 1, orientation)]), ImageOps.exif_transpose(expected)
    )


@pytest.mark.parametrize("options", [{"subfiletype": 1}, {}, {"subfiletype": 1, "subifds": 1}])
def test_a_thumbnail_in_front_is_not_the_picture(tmp_path, options):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(COLOUR[::4, ::4], **options)
        file.write(COLOUR)
    assert np.array_equal(load_pixels(tmp_path / "a.tif"), COLOUR)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (np.zeros((9, 9, 5), np.uint16), {"planarconfig": "contig"}, "has 5 bands.*save the bands"),
        (np.zeros((2, 9, 9), np.uint8), {"planarconfig": "separate"}, "has 2 bands"),
        (np.zeros((7, 9, 9), np.uint8), {}, "7 pages"),
        (np.zeros((7, 9, 9), np.uint8), {"imagej": True, "truncate": True}, "7 pages"),
        (np.zeros((7, 16, 16), np.uint8), {"volumetric": True}, "7 pages"),
        (np.zeros((9, 9), np.complex64), {}, "complex64 numbers"),
        (np.zeros((9, 9), np.uint16), {"photometric": "cfa"}, "CFA data"),
    ],
)
def test_what_is_no_picture_is_named_for_what_it_is(tmp_path, data, options, cause):
    with pytest.raises(InputError, match=rf"a\.tif: .*{cause}"):
        read(tmp_path, data, **{"photometric": "minisblack"} | options)


def _by_pillow(kind):
    return lambda path: Image.fromarray(COLOUR).save(path, kind)


WRITERS = {
    **{
        kind: _by_pillow(kind)
        for kind in ("PNG", "JPEG", "BMP", "WEBP", "PPM", "GIF", "AVIF", "HEIF", "TIFF")
    },
    "tiled": lambda path: tifffile.imwrite(path, COLOUR * np.uint16(257), tile=(16, 16), compression="zlib"),
    "big": lambda path: tifffile.imwrite(path, COLOUR, bigtiff=True, rowsperstrip=9, compression="lzw"),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_damaged_file_gives_a_picture_or_a_clear_error_in_little_memory(tmp_path, kind):
    pillow_heif.register_heif_opener()
    WRITERS[kind](path := tmp_path / "a")
    whole, picture, rng = path.read_bytes(), load_pixels(path), np.random.default_rng(0)
    tracemalloc.start()
    for trial in range(80):
        cut = trial % 4 == 0
        content = bytearray(whole[: rng.integers(len(whole))] if cut else whole)
        for place in rng.integers(300, size=0 if cut else 2):
            content[place] = rng.integers(256)
        path.write_bytes(content)
        try:
            pixels = load_pixels(path)
        except InputError as error:
            assert str(error).startswith(f"{path}: ") and "\n" not in str(error)
        else:
            assert np.array_equal(pixels, picture) if cut else pixels.dtype == np.uint8
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**29
