"""These functions find the type, the digest and the text of a user's file."""

import hashlib
import re
from pathlib import Path

from charset_normalizer import from_bytes

from eyechart.errors import InputError

# Files with these endings are listed unopened, so an unreadable one is an error and is not quietly skipped.
IMAGE_SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".bmp", ".webp", ".pgm", ".ppm", ".pnm"),
    *(".gif", ".avif", ".heic", ".heif", ".jp2", ".dcm", ".exr", ".jxl", ".tga"),
}
READABLE = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\x00|MM\x00[*+]",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\x00\x00\x00",
    "WEBP": rb"RIFF.{4}WEBP",
    "PPM": rb"P[1-6f]\s+[#\d]",
    "GIF": rb"GIF8[79]a",
    "AVIF": rb".{4}ftyp(.{4}){0,6}avi[fs]",
    "HEIF": rb".{4}ftyp(he[iv][cxms]|m[is]f1)",
    "JPEG2000": rb"\x00\x00\x00\x0cjP  |\xff\x4f\xff\x51",
}
FOREIGN = {
    "a DICOM file": rb".{128}DICM",
    "an OpenEXR image": rb"v/1\x01",
    "a JPEG XL image": rb"\xff\x0a|\x00\x00\x00\x0cJXL ",
    "a Photoshop file": rb"8BPS",
    "a PDF": rb"%PDF",
    "a NumPy array": rb"\x93NUMPY",
    "a video": rb".{4}ftyp",
    "a web page or an SVG drawing": rb"\s*<",
    "a Git LFS pointer, whose image was not fetched": rb"version https://git-lfs",
}


def kind_of_file(path: str | Path) -> str | None:
    """Identify a file by its first bytes, and return its key in `READABLE` or `FOREIGN`."""
    with Path(path).open("rb") as file:
        start = file.read(132)
    signatures = READABLE | FOREIGN
    return next((kind for kind in signatures if re.match(signatures[kind], start, re.DOTALL)), None)


def content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_text(path: Path) -> str:
    """Read text as an editor or Excel saves it, in UTF-8, UTF-16 or Windows-1252."""
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    best = from_bytes(path.read_bytes(), cp_isolation=encodings, threshold=10).best()
    if best is None or "\0" in str(best):
        raise InputError(f"{path}: not a text file. Save it as UTF-8.")
    return str(best)
