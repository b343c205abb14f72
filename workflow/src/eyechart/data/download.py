"""Fetch a public data set and lay it out as one folder per class."""

import hashlib
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

import pooch

from eyechart.data import kylberg
from eyechart.data.catalogue import DATASETS, Dataset
from eyechart.data.folder import is_system_name
from eyechart.errors import InputError, some_of

RETRIES = 3


class _BadArchive(Exception):
    """An archive opens, but does not hold what it should."""


def download(
    name: str, folder: Path, *, cache: Path, mirror: str | None = None, per_class: int | None = None
) -> None:
    """Leave a data set as folder/<class>/<file>. The folder appears only when it is complete.

    Archives are kept under `cache`. `mirror` replaces the address up to an archive's file name, and
    `per_class` the number of images that a class must have, for a mirror of smaller archives.
    """
    dataset = _dataset(name, mirror, per_class)
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder}: the folder for {name} is not empty")
    # Without checksums, only the address tells a mirror's archives from the real ones.
    archive_dir = cache / f"{name}-{hashlib.sha256(dataset.address.encode()).hexdigest()[:8]}"
    fetcher = pooch.create(archive_dir, dataset.address, registry=dataset.archives, retry_if_failed=RETRIES)

    staging = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(staging, ignore_errors=True)  # A killed run may have left one.
    try:
        for file_name in dataset.archives:
            try:
                archive = Path(fetcher.fetch(file_name))
            except (
                OSError,
                ValueError,
            ) as error:  # The network or the disk failed, or the checksum is wrong.
                raise _failure(name, fetcher.get_url(file_name), error) from error
            try:
                _unpack(archive, staging, dataset)
            except (_BadArchive, zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError) as error:
                archive.unlink()
                raise _failure(name, fetcher.get_url(file_name), error) from error
        staging.rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _dataset(name: str, mirror: str | None, per_class: int | None) -> Dataset:
    if name not in DATASETS:
        raise InputError(f"There is no data set {name!r} to download. Choose from {some_of(DATASETS)}.")
    dataset = DATASETS[name]
    if per_class is not None and any(dataset.archives.values()):
        raise InputError(f"The archive of {name} has a checksum, so its images per class cannot be set.")
    address = mirror.rstrip("/") + "/" if mirror else dataset.address
    return replace(dataset, address=address, per_class=per_class or dataset.per_class)


def _failure(name: str, address: str, cause: Exception) -> InputError:
    return InputError(
        f"{address}: the download failed: {cause}\n"
        f"With a local copy of the images, run: eyechart run FOLDER --config {name} --out DIR"
    )


def _unpack(archive: Path, folder: Path, dataset: Dataset) -> None:
    """Copy out the images. Of a member's path only its class and file name are used, so none can escape."""
    counts: Counter[str] = Counter()
    for member, content in _regular_files(archive):
        label = _label(member, dataset)
        if not label:
            continue
        target = folder / label / member.name
        if target.exists():
            raise _BadArchive(f"{member.name} comes twice")
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            shutil.copyfileobj(content, file)
        counts[label] += 1

    classes = dataset.classes // len(dataset.archives)
    if list(counts.values()) != [dataset.per_class] * classes:
        actual = some_of(f"{count} of {label}" for label, count in counts.items()) or "none"
        raise _BadArchive(f"expected {classes} x {dataset.per_class} images, but found {actual}")


def _label(member: PurePosixPath, dataset: Dataset) -> str:
    """The class of an archive's member, or "" if it is none of the images."""
    if member.is_absolute() or ".." in member.parts:
        raise _BadArchive(f"the path {member} leads outside the archive")
    if member.suffix.lower() != ".png" or any(map(is_system_name, member.parts)):
        return ""
    return member.parent.name if dataset.class_from == "folder" else kylberg.parse_name(member.name)[0]


def _regular_files(archive: Path) -> Iterator[tuple[PurePosixPath, IO[bytes]]]:
    """Yield the path and the content of each file. Links are never followed or made."""
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                if not info.is_dir() and not stat.S_ISLNK(info.external_attr >> 16):
                    with zipped.open(info) as content:
                        yield PurePosixPath(info.filename.replace("\\", "/")), content
    else:
        with tarfile.open(archive) as tarred:
            for member in tarred:
                if member.isfile() and (extracted := tarred.extractfile(member)):
                    yield PurePosixPath(member.name), extracted
