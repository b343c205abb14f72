import hashlib
import io
import shutil
import stat
import tarfile
import zipfile
from dataclasses import replace

import pytest

from eyechart.data.catalogue import DATASETS, KYLBERG_CLASSES
from eyechart.data.download import download
from eyechart.data.listing import list_images
from eyechart.data.manifest import build_manifest
from eyechart.errors import InputError
from eyechart.settings.sections import Settings
from loopback import QuietHandler, serve, write_kylberg_archives

FIRST = "blanket1-without-rotations.zip"
LAST = "wall1-without-rotations.zip"


@pytest.fixture(autouse=True)
def no_pause_between_retries(monkeypatch):
    monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    return write_kylberg_archives(tmp_path_factory.mktemp("archives"), size=16)


@pytest.fixture
def site(archives, tmp_path):
    return shutil.copytree(archives, tmp_path / "site")


def fetch(address, tmp_path, name="kylberg", per_class=4):
    folder = tmp_path / "out" / "images"
    download(name, folder, cache=tmp_path / "cache", mirror=address, per_class=per_class)
    return folder


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())


def test_the_catalogue_has_the_published_sizes():
    sizes = {name: dataset.images for name, dataset in DATASETS.items()}
    assert sizes == {"kylberg": 4480, "kylberg6": 240, "kth-tips": 810}


def test_kylberg_arrives_with_its_classes_and_samples(site, tmp_path):
    with zipfile.ZipFile(site / FIRST, "a") as archive:
        archive.writestr("__MACOSX/blanket1/._blanket1-a-p001.png", "")
        archive.writestr("readme.txt", "")
    with serve(site) as address:
        listing = list_images(fetch(address.rstrip("/"), tmp_path))
    manifest, summary = build_manifest(listing, Settings(kylberg_names=True))
    assert summary.classes == dict.fromkeys(KYLBERG_CLASSES, 4)
    assert listing.skipped == {}
    assert manifest["part"].value_counts().to_dict() == dict.fromkeys("abcd", 28)
    assert "rice1/rice1.b-p001.png" in set(manifest["name"])


def test_the_cache_serves_a_second_run_after_a_killed_one(site, tmp_path):
    with serve(site) as address:
        folder = fetch(address, tmp_path)
        expected = files(folder)
        folder.rename(folder.with_name(".images.partial"))
        shutil.rmtree(site)
        assert files(fetch(address, tmp_path)) == expected


def test_a_refused_and_a_cut_transfer_are_retried(site, tmp_path):
    faults = ["cut", "busy"]

    class Flaky(QuietHandler):
        def do_GET(self):
            if not faults:
                super().do_GET()
            elif faults.pop() == "busy":
                self.send_error(503)
            else:
                with self.send_head() as file:
                    self.wfile.write(file.read(100))

    with serve(site, Flaky) as address:
        assert len(files(fetch(address, tmp_path))) == 28 * 4
    assert not faults


def adding(member):
    def add(path):
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr(member, "")

    return add


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "404"),
        (lambda path: path.write_text("<html>Moved</html>"), "not a zip file"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"IDAT", b"idat")), "Bad CRC"),
        (adding("wall1-a-p999.png"), "expected 1 x 4 images, but found 5 of wall1"),
        (adding("again/wall1-a-p001.png"), "comes twice"),
        (adding("../../wall1-a-p002.png"), "leads outside"),
        (adding("..\\..\\wall1-a-p002.png"), "leads outside"),
    ],
)
def test_a_bad_archive_leaves_nothing_and_can_be_fetched_again(archives, site, tmp_path, damage, cause):
    damage(site / LAST)
    with serve(site) as address:
        with pytest.raises(InputError, match=f"{LAST}.*{cause}") as error:
            fetch(address, tmp_path)
        assert "eyechart run FOLDER --config kylberg --out DIR" in str(error.value)
        assert list((tmp_path / "out").iterdir()) == []
        assert not list(tmp_path.rglob("*.png"))

        shutil.copy(archives / LAST, site)
        assert len(files(fetch(address, tmp_path))) == 28 * 4


def test_a_zipped_link_is_left_out(site, tmp_path):
    link = zipfile.ZipInfo("blanket1-a-p999.png")
    link.external_attr = stat.S_IFLNK << 16
    adding(link)(site / FIRST)
    with serve(site) as address:
        assert len(files(fetch(address, tmp_path))) == 28 * 4


def test_kth_tips_takes_classes_from_folders_and_leaves_links_out(tmp_path, monkeypatch):
    path = tmp_path / "kth_tips_grey_200x200.tar"
    with tarfile.open(path, "w") as archive:
        for label in ("linen", "sponge"):
            archive.addfile(tarfile.TarInfo(f"KTH_TIPS/{label}/01.png"), io.BytesIO())
        link = tarfile.TarInfo("KTH_TIPS/linen/02.png")
        link.type, link.linkname = tarfile.SYMTYPE, "01.png"
        archive.addfile(link)
    checksums = {path.name: f"md5:{hashlib.md5(path.read_bytes()).hexdigest()}"}
    small = replace(DATASETS["kth-tips"], archives=checksums, classes=2, per_class=1)
    monkeypatch.setitem(DATASETS, "kth-tips", small)
    with serve(tmp_path) as address:
        assert files(fetch(address, tmp_path, "kth-tips", None)) == ["linen/01.png", "sponge/01.png"]


@pytest.mark.parametrize("name", ["kylberg6", "kth-tips"])
def test_checksums_hold_for_a_mirror_too(site, tmp_path, name):
    (archive,) = DATASETS[name].archives
    shutil.copy(site / FIRST, site / archive)
    with serve(site) as address, pytest.raises(InputError, match="does not match the known hash"):
        fetch(address, tmp_path, name, None)
    assert files(tmp_path / "cache") == []


def test_misuse_is_refused(site, tmp_path):
    with serve(site) as address:
        with pytest.raises(InputError, match="Choose from kylberg, kylberg6, kth-tips"):
            fetch(address, tmp_path, "kylburg")
        with pytest.raises(InputError, match="has a checksum"):
            fetch(address, tmp_path, "kylberg6", per_class=4)
        (tmp_path / "out" / "images" / "mine").mkdir(parents=True)
        with pytest.raises(InputError, match="not empty"):
            fetch(address, tmp_path)
