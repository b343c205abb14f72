"""JPEG and JPEG 2000 of over 8 bits, which Pillow refuses, or rounds so that white becomes black."""

import struct
from pathlib import Path

from PIL import ExifTags, Image

from eyechart.images.raw import Raw, require_size

EXIF, FRAMES = (
    0xFFE1,
    {0xFFC0, 0xFFC1, 0xFFC2, 0xFFC3, 0xFFC9, 0xFFCA},
)  # These are markers of JPEG's segments.
CODESTREAM, DEPTH_AT = b"\xff\x4f\xff\x51", 42  # This starts JPEG 2000's header, which gives the depth there.


def read_deep_jpeg(path: str | Path) -> Raw | None:
    """Return nothing for a JPEG of 8 bits."""
    exif, metadata = Image.Exif(), b""
    with Path(path).open("rb") as file:
        file.seek(2)
        while len(head := file.read(4)) == 4 and head[0] == 0xFF:
            marker, length = struct.unpack(">HH", head)
            segment = file.read(max(length - 2, 0))
            if marker == EXIF and segment.startswith(b"Exif"):
                metadata = segment
            if marker in FRAMES and len(segment) > 4:
                break
        else:
            return None
    bits, height, width = struct.unpack_from(">BHH", segment)
    if bits <= 8:
        return None
    import imagecodecs  # This is slow to import and seldom needed.

    require_size(height * width)
    exif.load(metadata)
    return Raw(imagecodecs.jpeg8_decode(Path(path).read_bytes())).upright(
        exif.get(ExifTags.Base.Orientation, 1)
    )


def read_deep_jpeg2000(path: str | Path, image: Image.Image) -> Raw | None:
    """Return nothing for a picture that Pillow reads whole."""
    if image.mode not in ("RGB", "RGBA", "LA"):
        return None
    content = Path(path).read_bytes()
    if (bits := 1 + content[content.index(CODESTREAM) + DEPTH_AT] % 128) <= 8:
        return None
    import imagecodecs

    channels = imagecodecs.jpeg2k_decode(content)
    values = channels[..., 0] if image.mode == "LA" else channels[..., :3]
    return Raw(values) if image.mode == "RGB" else Raw.with_opacity(values, channels[..., -1] / (2**bits - 1))
