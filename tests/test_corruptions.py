"""ImageNet-C: each corruption, the photographs of frost, and the corruption error."""

import hashlib

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import corruption_references as references
import eyechart
from eyechart.degrade import at_level
from eyechart.degrade.framing import Frame
from eyechart.degrade.imagenet_c import ALEXNET, photographs
from eyechart.degrade.scene import Scene
from eyechart.degrade.table import DEGRADATIONS
from eyechart.errors import InputError
from loopback import serve
from making import QUICK, hues, means

NOISES = [name for name in ALEXNET if name.endswith("noise")]
PHOTO = (
    (128 + 330 * ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(45, 58, 3)), (1.5, 1.5, 0)))
    .clip(0, 255)
    .astype(np.uint8)
)
PHOTO[:3, :3] = 0


@pytest.fixture(scope="module")
def frost(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("frost"), np.random.default_rng(1)
    for name in photographs.CHECKSUMS:
        Image.fromarray(rng.integers(256, size=(70, 90, 3), dtype=np.uint8)).save(folder / name)
    return folder


def reference(name, image, severity, frost=None):
    more = [photographs.frost_photographs(frost)] if name == "frost" else []
    rng = Scene(image, Frame("resize", image.shape[:2])).random(severity + 1)
    return references.eight_bits(getattr(references, name)(image / 255, severity - 1, rng, *more))


@pytest.mark.parametrize("image", [PHOTO[:40, :56], PHOTO[:32, :24, 1]], ids=["colour", "grey"])
@pytest.mark.parametrize("name", [name for name in ALEXNET if name not in NOISES])
def test_a_corruption_is_its_plain_reference(name, image, frost):
    for severity in range(1, 6):
        gap = np.abs(
            at_level(image, name, severity + 1, frost=frost) - 1.0 * reference(name, image, severity, frost)
        )
        assert gap.mean() < 0.4
        assert np.quantile(gap, 0.99) <= 2


@pytest.mark.parametrize("grey", [0, 40, 200])
@pytest.mark.parametrize("name", NOISES)
def test_a_noise_has_the_distribution_of_its_plain_reference(name, grey):
    image = np.full((200, 200, 3), grey, np.uint8)
    for severity in range(1, 6):
        ours = at_level(image, name, severity + 1)
        shares = [
            np.bincount(each.ravel(), minlength=256).cumsum() / image.size
            for each in (ours, reference(name, image, severity))
        ]
        assert np.abs(shares[0] - shares[1]).max() < 0.01
        assert not ours.any() or abs(np.corrcoef(ours[..., 0].ravel(), ours[..., 1].ravel())[0, 1]) < 0.02


@pytest.mark.parametrize("mode", DEGRADATIONS)
def test_any_size_works_and_gives_a_new_array_by_the_seed_alone(mode, frost):
    for image in (PHOTO[:1, :1], PHOTO[:2, :37, 0], PHOTO[::-1, :5], np.tile(PHOTO, (3, 1, 1))):
        before = image.copy()
        assert np.array_equal(at_level(image, mode, 1), image)
        for level in {1, DEGRADATIONS[mode].levels}:
            result = at_level(image, mode, level, 3, frost=frost)
            assert (result.shape, result.dtype, result.flags.writeable) == (image.shape, np.uint8, True)
            assert np.array_equal(result, at_level(before, mode, level, 3, frost=frost))
            assert np.array_equal(image, before) and not np.shares_memory(result, image)


@pytest.mark.parametrize(
    ("image", "mode", "level", "message"),
    [
        (PHOTO / 255, "fog", 2, "uint8"),
        (PHOTO, "fgo", 2, "The nearest is 'fog'"),
        (PHOTO, "fog", 7, "1 to 6"),
    ],
)
def test_at_level_refuses_what_it_cannot_do(image, mode, level, message):
    with pytest.raises(InputError, match=message):
        at_level(image, mode, level)


def test_a_run_frames_and_saves_as_the_benchmark_does(frost):
    photo, seen = np.tile(PHOTO, (7, 7, 1)), []
    eyechart.test(
        lambda batch: seen.extend(batch) or means(batch)[:, :2],
        ([photo, 255 - photo], ["a", "b"]),
        modes=["imagenet-c"],
        frost=frost,
    )
    framed = np.asarray(Image.fromarray(photo).resize((329, 256), Image.Resampling.BILINEAR))[16:240, 52:276]
    for expected in (framed, references.saved(at_level(framed, "snow", 4), 85)):
        assert any(np.array_equal(expected, picture) for picture in seen)


def test_the_corruption_error_and_its_mean(frost):
    settings = QUICK | {"frost": frost, "modes": ["imagenet-c", "blur"]}
    result = eyechart.test(lambda batch: batch[:, 3, 3, ::-1], hues(3), **settings)
    table, levels = result.tables["corruption_error"].set_index("mode"), result.tables["model_levels"]
    errors = 1 - levels.query("eval_level > 1").groupby("mode")["accuracy"].mean()[list(ALEXNET)]
    relative = errors / list(ALEXNET.values())
    assert list(table.index) == [*ALEXNET, "mean"]
    assert list(table["error"]) == pytest.approx([*errors, errors.mean()])
    assert list(table["ce"]) == pytest.approx([*relative, relative.mean()])
    assert 0 <= table.loc["mean", "ce_low"] < relative.mean() < table.loc["mean", "ce_high"]
    assert any("not comparable" in note for note in result.summary["data"]["notes"])


@pytest.mark.parametrize(
    "change", [{"modes": [name for name in ALEXNET if name != "frost"]}, {"levels": {"fog": [1, 5]}}]
)
def test_a_mean_of_fourteen_is_no_mce(change, frost):
    result = eyechart.test(means, hues(1), **QUICK | {"frost": frost, "modes": ["imagenet-c"]} | change)
    assert len(result.tables["corruption_error"]) == 14
    assert "mCE" not in str(result)


def test_frost_is_downloaded_with_checksums_or_refused_before_any_work(frost, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with serve(frost) as address:
        monkeypatch.setattr(photographs, "ADDRESS", address)
        with pytest.raises(InputError, match=r"(?s)does not match the known hash.*--frost"):
            eyechart.test(lambda batch: pytest.fail("asked"), hues(1), modes=["imagenet-c"])
        digests = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in frost.iterdir()}
        monkeypatch.setattr(photographs, "CHECKSUMS", digests)
        assert (
            eyechart.test(means, hues(1), **QUICK | {"modes": ["frost"]})
            .summary["config"]["frost"]
            .startswith(str(tmp_path))
        )
    with pytest.raises(InputError, match="are not there"):
        eyechart.test(means, hues(1), modes=["frost"], frost=tmp_path)


def test_the_checksums_are_those_of_the_real_photographs(real_data):
    files = photographs.frost_files(real_data / "frost")
    assert {
        file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files
    } == photographs.CHECKSUMS
