"""The five photographs of frost that ImageNet-C lays over its images. They are not ours to ship."""

import functools
from pathlib import Path

import numpy as np

from eyechart.errors import InputError
from eyechart.images import load_pixels

ADDRESS = "https://raw.githubusercontent.com/hendrycks/robustness/8190fe329f5f072a06e3a2aea02bb5dda69aed9f/ImageNet-C/create_c/"
CHECKSUMS = {
    "frost1.png": "ff9f907860bd7a835d459e32f9d588062b7f61ee267343cc7222b56753a14755",
    "frost2.png": "fe211a89b336999c207a852ce05818d4545d0b57c5beadd824b4cc9d9a9b6137",
    "frost3.png": "2d0d50b4a9bb213f38b024ef7768731bb83cc08d2f26b5766bbc167cdfa0e504",
    "frost4.jpg": "3f8b91ca1a9fa7167b09e773da53f5ae60d0a1fd88f02a783f6e328a72887f6e",
    "frost5.jpg": "5fc6a19df4a429ba68abdcc8f8a4278d4c9f81c9ccafd2c92ab0c8cf8992ebd2",
}


def frost_files(folder: str | Path | None) -> list[Path]:
    """Return the photographs in the user's folder. Without a folder, they are downloaded once."""
    if folder is None:
        return _download()
    files = [Path(folder, name) for name in CHECKSUMS]
    if missing := [file.name for file in files if not file.is_file()]:
        raise InputError(f"{folder}: the frost photographs {', '.join(missing)} are not there")
    return files


@functools.cache
def frost_photographs(folder: str | Path | None) -> list[np.ndarray]:
    return [load_pixels(file) for file in frost_files(folder)]


def _download() -> list[Path]:
    import pooch  # This is slow to import.

    fetcher = pooch.create(pooch.os_cache("eyechart") / "frost", ADDRESS, registry=CHECKSUMS)
    try:
        return [Path(fetcher.fetch(name)) for name in CHECKSUMS]
    except (OSError, ValueError) as error:  # The network or the disk failed, or a checksum is wrong.
        raise InputError(
            f"frost needs ImageNet-C's photographs, and their download failed: {error}\n"
            f"Put {', '.join(CHECKSUMS)} from {ADDRESS} in a folder, and name it with --frost or the setting `frost`."
        ) from error
