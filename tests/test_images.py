import re
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import ExifTags, Image, ImageOps

from eyechart.errors import InputError
from eyechart.images import load, load_pixels, to_grey

COLOUR = np.random.default_rng(0).integers(0, 256, (20, 30, 3), dtype=np.uint8)
GREY = COLOUR[..., 0].copy()
both_pictures = pytest.mark.parametrize("picture", [GREY, COLOUR], ids=["grey", "colour"])


def deepen(picture, white):
    return np.rint(picture * (white / 255)).astype(np.uint16)


def write_deep(path, values):
    cv2.imwrite(str(path), values if values.ndim == 2 else values[..., [2, 1, 0, 3][: values.shape[2]]])
    return path


def write(path, pixels, **options):
    Image.fromarray(pixels).save(path, **options)
    return path


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def oriented(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return exif


@both_pictures
@pytest.mark.parametrize("name", ["a.png", "a.TIF", "a.bmp", "a.webp", "a.ppm", "é {x} 画.PNG"])
def test_lossless_formats_give_the_same_pixels(tmp_path, picture, name):
    np.testing.assert_array_equal(load_pixels(write(tmp_path / name, picture, lossless=True)), picture)


def test_grey_is_pillows_luma_for_files_and_batches(tmp_path):
    luma = np.asarray(Image.fromarray(COLOUR).convert("L"))
    np.testing.assert_array_equal(load(write(tmp_path / "a.png", COLOUR)), luma)
    np.testing.assert_array_equal(to_grey(np.stack([COLOUR, COLOUR[::-1]])), [luma, luma[::-1]])
    assert to_grey(np.array([255, 0, 0], np.uint8)) == 76
    assert to_grey(np.empty((0, 4, 4, 3), np.uint8)).shape == (0, 4, 4)


@pytest.mark.parametrize(
    ("mode", "name"),
    [("P", "a.png"), ("P", "a.bmp"), ("RGB", "a.png"), ("RGBA", "a.png"), ("LA", "a.png"), ("CMYK", "a.tif")],
)
def test_a_grey_picture_is_grey_in_any_mode(tmp_path, mode, name):
    Image.fromarray(GREY).convert(mode).save(tmp_path / name)
    np.testing.assert_array_equal(load_pixels(tmp_path / name), GREY)


def test_cmyk_jpeg_keeps_its_colour(tmp_path):
    Image.new("RGB", (16, 16), (200, 30, 60)).convert("CMYK").save(tmp_path / "a.jpg", quality=100)
    np.testing.assert_allclose(load_pixels(tmp_path / "a.jpg")[8, 8], (200, 30, 60), atol=2)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.bmp"])
def test_one_bit_is_black_and_white(tmp_path, name):
    np.testing.assert_array_equal(load_pixels(write(tmp_path / name, GREY > 127)), (GREY > 127) * 255)


def test_alpha_is_laid_over_white(tmp_path):
    black = np.array([[[0, 0, 0, alpha] for alpha in (0, 128, 255)]], np.uint8)
    assert load(write(tmp_path / "a.png", black)).tolist() == [[255, 127, 0]]
    assert load(write_deep(tmp_path / "deep.png", deepen(black, 65535))).tolist() == [[255, 127, 0]]


@pytest.mark.parametrize(("mode", "key"), [("L", 7), ("P", 7), ("RGB", (7, 7, 7)), ("I;16", 7)])
def test_a_transparent_colour_is_white(tmp_path, mode, key):
    image = Image.fromarray(np.array([[7, 9]], np.uint8)).convert(mode)
    image.save(tmp_path / "a.png", transparency=key)
    assert load(tmp_path / "a.png").tolist() == [[255, 9]]


@both_pictures
@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.webp"])
def test_exif_rotation_is_applied(tmp_path, picture, name):
    path = write(tmp_path / name, np.rot90(picture), exif=oriented(6), lossless=True)
    np.testing.assert_array_equal(load_pixels(path), picture)


@pytest.mark.parametrize("orientation", range(9))
def test_every_jpeg_orientation_matches_pillow(tmp_path, orientation):
    path = write(tmp_path / "a.jpg", GREY, exif=oriented(orientation))
    with Image.open(path) as image:
        np.testing.assert_array_equal(load(path), ImageOps.exif_transpose(image))


@both_pictures
def test_deep_images_are_turned_once(tmp_path, picture):
    values = np.rot90(deepen(picture, 4095))
    tifffile.imwrite(tmp_path / "a.tif", values, extratags=[(ExifTags.Base.Orientation, "H", 1, 6)])
    png = write_deep(tmp_path / "a.png", values).read_bytes()
    exif = png_chunk(b"eXIf", oriented(6).tobytes()[6:])
    (tmp_path / "a.png").write_bytes(png[:33] + exif + png[33:])
    for name in ("a.tif", "a.png"):
        np.testing.assert_array_equal(load_pixels(tmp_path / name), picture)


@both_pictures
@pytest.mark.parametrize("white", [255, 1023, 4095, 65535])
@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.pnm"])
def test_deep_images_keep_their_contrast(tmp_path, picture, white, name):
    path = write_deep(tmp_path / name, deepen(picture, white))
    np.testing.assert_array_equal(load_pixels(path), picture)


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (deepen(GREY, 4095), {"byteorder": ">"}),
        (deepen(GREY, 4095).astype(np.int16), {}),
        (deepen(GREY, 4095).astype(np.uint32), {}),
        (deepen(255 - GREY, 65535), {"photometric": "miniswhite"}),
        ((GREY / 255).astype(np.float32), {}),
    ],
    ids=["big-endian", "signed", "32-bit", "white-is-zero", "float"],
)
def test_scientific_tiffs(tmp_path, values, options):
    tifffile.imwrite(tmp_path / "a.tif", values, **options)
    np.testing.assert_array_equal(load_pixels(tmp_path / "a.tif"), GREY)


def test_values_that_are_no_numbers_are_refused(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.full((4, 5), np.nan, np.float32))
    with pytest.raises(InputError, match="not numbers"):
        load(tmp_path / "a.tif")


@pytest.mark.parametrize(
    ("kind", "options"),
    [("GIF", {}), ("AVIF", {"quality": 100}), ("HEIF", {"quality": -1}), ("JPEG2000", {})],
)
def test_a_picture_is_read_by_its_content(tmp_path, kind, options):
    pillow_heif.register_heif_opener()
    path = write(tmp_path / "photo.jpg", GREY, format=kind, **options)
    np.testing.assert_allclose(load(path), GREY, atol=1)


@pytest.mark.parametrize("kind", ["AVIF", "HEIF"])
def test_a_phones_picture_is_turned_once(tmp_path, kind):
    pillow_heif.register_heif_opener()
    path = write(tmp_path / "photo", np.rot90(GREY), format=kind, exif=oriented(6).tobytes(), quality=100)
    np.testing.assert_allclose(load(path), GREY, atol=3)


@pytest.mark.parametrize("name", ["a.tif", "a.png", "a.webp", "a.gif"])
def test_several_pages_are_refused(tmp_path, name):
    path = write(tmp_path / name, GREY, save_all=True, append_images=[Image.fromarray(255 - GREY)])
    with pytest.raises(InputError, match="2 pages"):
        load(path)


def test_previews_are_not_pages(tmp_path):
    preview = Image.new("RGB", (4, 4))
    phone = write(tmp_path / "phone.jpg", COLOUR, format="MPO", save_all=True, append_images=[preview])
    np.testing.assert_array_equal(load(phone), load(write(tmp_path / "plain.jpg", COLOUR)))
    with tifffile.TiffWriter(tmp_path / "scan.tif") as scan:
        scan.write(GREY)
        scan.write(GREY[::2, ::2], subfiletype=1)
    np.testing.assert_array_equal(load(tmp_path / "scan.tif"), GREY)


@pytest.mark.parametrize("side", [11_000, 100_000])
def test_the_pixel_limit_needs_only_the_header(tmp_path, side):
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", b""))
    with pytest.raises(InputError, match="limit of 120 million pixels"):
        load(tmp_path / "a.png")


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.bmp", "a.webp"])
def test_truncated_files_are_named(tmp_path, name):
    path = write(tmp_path / name, COLOUR)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match=f"{name}: the image is truncated or damaged"):
        load(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "the file is empty"),
        (b"hello", "not a PNG"),
        (b"<html>", "this is a web page"),
        (bytes(128) + b"DICM", "this is a DICOM file"),
    ],
)
def test_unreadable_files_are_named(tmp_path, content, cause):
    path = tmp_path / "a.png"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=re.escape(f"{path}: {cause}")):
        load(path)
