from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from eyechart.data import manifest as manifests
from eyechart.data.listing import list_images
from eyechart.data.manifest import check_manifest
from eyechart.errors import InputError
from eyechart.images import load_in
from eyechart.io.spreadsheet import to_csv
from eyechart.settings.sections import Settings


def write(folder, pictures):
    """Write {name: picture}, where a number stands for the random picture of that seed."""
    for name, picture in pictures.items():
        if isinstance(picture, int):
            picture = np.random.default_rng(picture).integers(0, 256, (6, 8), dtype=np.uint8)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture).save(folder / name, lossless=True)
    return folder


def build_manifest(listing, **settings):
    return manifests.build_manifest(listing, Settings(**settings), fitting=True)


def from_folder(folder, pictures, **options):
    return build_manifest(list_images(write(folder, pictures)), **options)


def from_rows(folder, *rows):
    """Build from rows of (picture, group, split). The files are named 0.png, 1.png and so on."""
    write(folder, {f"{index}.png": row[0] for index, row in enumerate(rows)})
    lines = [f"{index}.png,x,{group},{split}" for index, (_, group, split) in enumerate(rows)]
    (folder / "samples.csv").write_text("\n".join(["path,label,group,split", *lines]))
    return build_manifest(list_images(folder / "samples.csv"))


def by_name(manifest, column):
    return list(manifest.sort_values("name")[column])


def test_columns_and_summary(tmp_path):
    manifest, summary = from_folder(tmp_path, {"b/x.png": 1, "01/y.png": 2, "01/z.png": 3})
    row = (
        manifest.set_index("name").loc["01/y.png"].drop(["digest", "source", "known_group", "alike", "idle"])
    )
    assert row.to_dict() == {
        "path": str(tmp_path / "01/y.png"),
        "label": "01",
        "group": "01/y.png",
        "split": "",
        "part": "",
        "mask": "",
        "good": False,
        "kind": "01",
        "width": 8,
        "height": 6,
    }
    assert list(manifest["source"]) == [0, 1, 2]
    assert asdict(summary) == {
        "grain": 8,
        "is_ordered": False,
        "images": 3,
        "sources": 3,
        "classes": {"01": 2, "b": 1},
        "scored": 3,
        "all_classes": ["01", "b"],
        "black": None,
        "white": None,
        "colour": False,
        "smallest_side": 6,
        "duplicates": [],
        "conflicts": [],
        "moved": [],
        "look_alikes": 0,
        "idle": [],
        "test_look_alikes": 0,
        "skipped": {},
        "notes": [],
    }


def test_rows_do_not_depend_on_names_or_formats(tmp_path):
    plain, _ = from_folder(tmp_path / "1", {"a/1.png": 1, "a/2.png": 2, "b/3.png": 3, "b/4.png": 3})
    other, _ = from_folder(tmp_path / "2", {"a/z.BMP": 1, "a/y/é.webp": 2, "b/x.tif": 3, "b/w.png": 3})
    columns = ["label", "source", "digest"]
    pd.testing.assert_frame_equal(plain[columns], other[columns])


def test_shape_is_part_of_a_picture(tmp_path):
    pictures = {"a.png": np.zeros((2, 6), np.uint8), "b.png": np.zeros((3, 4), np.uint8)}
    _, summary = from_folder(tmp_path, pictures)
    assert (summary.sources, summary.classes, summary.smallest_side) == (2, {}, 2)


def test_duplicates_share_a_source_and_conflicts_are_named(tmp_path):
    manifest, summary = from_folder(tmp_path, {"a/1.png": 1, "a/2.bmp": 1, "a/3.png": 2, "b/4.png": 2})
    assert by_name(manifest, "group") == ["a/1.png", "a/1.png", "a/3.png", "a/3.png"]
    assert summary.duplicates == [["a/1.png", "a/2.bmp"], ["a/3.png", "b/4.png"]]
    assert summary.conflicts == [["a/3.png", "b/4.png"]]
    assert any("different labels" in note and "(a/3.png, b/4.png)" in note for note in summary.notes)


def test_duplicates_link_groups_in_a_chain(tmp_path):
    manifest, _ = from_rows(tmp_path, (1, "r", ""), (1, "q", ""), (2, "q", ""), (2, "p", ""), (3, "s", ""))
    assert by_name(manifest, "group") == ["p", "p", "p", "p", "s"]
    assert list(manifest["source"].unique()) == [0, 1]


def test_classes_are_checked_again_after_merging(tmp_path):
    listing = list_images(write(tmp_path, {"a/1.png": 1, "a/2.png": 1, "b/3.png": 3, "b/4.png": 4}))
    with pytest.raises(InputError, match=r"'a' has 1\. .* distinct parts"):
        check_manifest(build_manifest(listing)[0], tmp_path, folds=2, positive=None)


@pytest.mark.parametrize(
    ("splits", "sides"),
    [
        (["train", "val", "test"], ["train", "train", "test"]),
        (["train", "val"], ["train", "test"]),
        (["test", "test"], ["test", "test"]),
        (["train", "train"], ["", ""]),
    ],
)
def test_splits_become_two_sides(tmp_path, splits, sides):
    manifest, _ = from_rows(tmp_path, *((seed, "", split) for seed, split in enumerate(splits)))
    assert by_name(manifest, "split") == sides


def test_a_group_on_both_sides_is_refused(tmp_path):
    with pytest.raises(InputError, match="on both: 'patient 7'"):
        from_rows(tmp_path, (1, "patient 7", "train"), (2, "patient 7", "test"))


def test_a_leaked_test_image_moves_with_its_group(tmp_path):
    rows = [(1, "", "train"), (1, "g", "test"), (2, "g", "test"), (3, "", "test")]
    manifest, summary = from_rows(tmp_path, *rows)
    assert by_name(manifest, "split") == ["train", "train", "train", "test"]
    assert summary.moved == ["1.png", "2.png"]
    assert any("2 test images (1.png, 2.png)" in note for note in summary.notes)
    with pytest.raises(InputError, match="no test image is left"):
        from_rows(tmp_path, *rows[:3])


def test_all_unreadable_files_come_in_one_error(tmp_path):
    write(tmp_path, {"good.png": 1, "cut.png": 2, "good.gif": 3})
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:60])
    (tmp_path / "phone.HEIC").write_text("....ftypheic")
    (tmp_path / "gone.png").symlink_to("nowhere")
    with pytest.raises(InputError, match="3 of 5 images") as error:
        build_manifest(list_images(tmp_path))
    for fault in ["cut.png: the image is truncated", "gone.png: no such", "HEIC: the image is"]:
        assert fault in str(error.value)


def test_deep_images_share_one_scale(tmp_path):
    dark, bright = np.array([[0, 819]], np.uint16), np.array([[0, 4095]], np.uint16)
    pictures = {"dark.png": dark, "bright.tif": bright, "plain.png": np.array([[0, 51]], np.uint8)}
    _, summary = from_folder(tmp_path, pictures)
    assert summary.white == 4095
    assert summary.duplicates == [["dark.png", "plain.png"]]
    assert load_in(tmp_path / "bright.tif", summary.window).tolist() == [[0, 255]]


def test_a_sample_is_seeded_stratified_and_keeps_small_classes(tmp_path):
    labels = ["big"] * 120 + ["half"] * 60 + ["rare"] * 6
    listing = list_images(write(tmp_path, {f"{label}/{i}.png": i for i, label in enumerate(labels)}))
    manifest, summary = build_manifest(listing, sample=51)
    assert summary.classes == {"big": 30, "half": 15, "rare": 6}
    assert "51 of 186" in summary.notes[0]
    assert build_manifest(listing, sample=9)[1].classes == {"big": 3, "half": 3, "rare": 3}
    assert build_manifest(listing, sample=999)[1].images == 186
    assert not build_manifest(listing, sample=51, seed=1)[0].equals(manifest)
    with pytest.raises(InputError, match="sample of 2 is too small"):
        build_manifest(listing, sample=2)

    for name in {entry.path for entry in listing.entries} - set(manifest["name"]):
        (tmp_path / name).write_text("never decoded")
    pd.testing.assert_frame_equal(build_manifest(listing, sample=51)[0], manifest)


def test_a_sample_holds_every_class_on_both_sides(tmp_path):
    folders = ["train/a", "train/b"] * 20 + ["test/a", "test/b"]
    manifest, _ = from_folder(tmp_path, {f"{name}/{i}.png": i for i, name in enumerate(folders)}, sample=8)
    assert list(manifest.groupby(["split", "label"]).size()) == [1, 1, 3, 3]


def test_kylberg_names_give_class_and_part_wherever_files_lie(tmp_path):
    pictures = {"any/where/rice1.b-p001.png": 1, "wall1-d-p040.png": 2}
    manifest, _ = from_folder(tmp_path, pictures, kylberg_names=True)
    assert (by_name(manifest, "label"), by_name(manifest, "part")) == (["rice1", "wall1"], ["b", "d"])
    with pytest.raises(InputError, match=r"not photo\.png"):
        from_folder(tmp_path, {"photo.png": 3}, kylberg_names=True)


def test_kylbergs_samples_are_groups_where_a_class_has_several(tmp_path):
    names = [f"{label}-{part}-p00{number}.png" for label in "xy" for part in "ab" for number in (1, 2)]
    assert (
        from_folder(tmp_path / "1", dict(zip(names, range(8), strict=True)), kylberg_names=True)[1].sources
        == 4
    )
    assert (
        from_folder(tmp_path / "2", dict(zip(names[:6], range(6), strict=True)), kylberg_names=True)[
            1
        ].sources
        == 6
    )


def test_the_spelling_of_a_group_does_not_divide_it(tmp_path):
    with pytest.raises(InputError, match="on both: 'part 0'"):
        from_rows(tmp_path, (1, "part 0", "train"), (2, "Part  0", "test"))


def test_a_manifest_is_a_sheet(tmp_path):
    manifest, _ = from_folder(
        tmp_path / "in", {"train/NA/1.png": 1, "train/NA/2.png": 1, "val/=1+1/3.png": 3}
    )
    (tmp_path / "manifest.csv").write_text(to_csv(manifest))
    again, _ = build_manifest(list_images(tmp_path / "manifest.csv"))
    pd.testing.assert_frame_equal(again.drop(columns="name"), manifest.drop(columns="name"))


def test_the_input_is_not_written_to(tmp_path):
    before = list_images(write(tmp_path, {"a/1.png": 1, "b/2.png": 2})).fingerprint()
    build_manifest(list_images(tmp_path))
    assert list_images(tmp_path).fingerprint() == before


def test_real_groups_and_duplicates(real_data):
    _, artcodes = build_manifest(list_images(real_data / "artcodes" / "samples.csv"))
    assert (artcodes.classes, artcodes.sources) == ({"artcode": 34, "other": 116}, 23 + 116)
    _, neu = build_manifest(list_images(real_data / "neu"))
    assert neu.duplicates == [["patches/patches_101.jpg", "patches/patches_105.jpg"]]
