"""Sheets and folders as other tools and sites lay them out."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from eyechart.artcodes.generate import write_markers
from eyechart.data.listing import Entry, list_images
from eyechart.errors import InputError
from eyechart.settings.files import as_written, read_config
from running import eyechart

FIXTURES = Path(__file__).with_name("fixtures")
PHOTO = np.random.default_rng(0).integers(256, size=(16, 16), dtype=np.uint8)
MASK = (PHOTO > 200) * np.uint8(255)


def write(folder, photos="", masks="", **texts):
    for name, pixels in [
        *((name, PHOTO) for name in photos.split()),
        *((name, MASK) for name in masks.split()),
    ]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(folder / name, "PNG")
    for name, text in texts.items():
        (folder / f"{name}.csv").write_text(text)
    return folder


def listed(data, **columns):
    return sorted((entry.path, entry.label, entry.split) for entry in list_images(data, columns).entries)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("label", ["é", "5 µm", "Größe", "“œuf” — 3€", "año", "Ø±°", "plain"])
def test_sheets_and_configs_in_every_usual_encoding(tmp_path, label, encoding):
    (tmp_path / "sheet").write_bytes(f"path\tlabel\r\na.png\t{label}\r\n".encode(encoding))
    (tmp_path / "config").write_bytes(f"positive: {label}\r\n".encode(encoding))
    assert list_images(tmp_path / "sheet").entries == (Entry("a.png", label),)
    assert read_config(tmp_path / "config") == {"positive": label}


def test_snakemakes_own_reading_of_a_class_is_undone(tmp_path):
    (tmp_path / "config").write_text("positive: no\nmodel: {classes: [01, 010, 1.50]}\nseed: 3")
    parsed = {"positive": False, "model": {"classes": [1, 8, 1.5]}, "seed": 4}
    assert as_written(parsed, [tmp_path / "config"], []) == {
        "positive": "no",
        "model": {"classes": ["01", "010", "1.50"]},
        "seed": 4,
    }
    assert as_written({"positive": 10}, [], ["positive=010"]) == {"positive": "010"}


@pytest.mark.parametrize(
    "text",
    [
        "file_name,label\ntrain/1.jpg,a\ntrain/2.png,b",
        "Filename,label\n1.jpg,a\n2.png,b",
        "image,label\ntrain/1,a\ntrain/2,b",
        "id,label\n1,a\n2,b",
        "id,filename,label\n7,1.jpg,a\n8,2.png,b",
    ],
)
def test_sheets_of_kaggle_and_hugging_face(tmp_path, text):
    write(tmp_path, "train/1.jpg train/2.png test/1.jpg", train=text)
    assert listed(tmp_path / "train.csv") == [("train/1.jpg", "a", ""), ("train/2.png", "b", "")]


@pytest.mark.parametrize(
    ("photos", "text", "cause"),
    [
        ("1.jpg 1.png", "id,label\n1,a", "1 could be 1.jpg, 1.png"),
        ("x/1.png y/1.png", "id,label\n1,a", "1 could be x/1.png, y/1.png"),
        ("1.png 2.png", "id,image,label\n1,2,a", "id and image each name images"),
    ],
)
def test_two_readings_of_a_sheet_are_not_guessed(tmp_path, photos, text, cause):
    with pytest.raises(InputError, match=rf"sheet\.csv: .*{cause}"):
        list_images(write(tmp_path, photos, sheet=text) / "sheet.csv")


def test_columns_can_be_named_or_waived(tmp_path):
    sheet = (
        write(tmp_path, sheet="scan,breed,Patient ID,class_id,age\n1,a,p,0,7\n2,a,q,0,7\n3,b,q,1,9")
        / "sheet.csv"
    )
    named = {"path": "scan", "label": "breed"}
    assert [each.group for each in list_images(sheet, named | {"group": "Patient ID"}).entries] == list("pqq")
    assert [each.group for each in list_images(sheet, named | {"group": "none"}).entries] == [""] * 3


def test_a_metadata_file_within_the_folder_is_read(tmp_path):
    write(tmp_path, "train/1.png train/2.png train/3.png test/img/1.png")
    (tmp_path / "train/metadata.csv").write_text("file_name,label\n1.png,a\n2.png,b")
    (tmp_path / "test/metadata.csv").write_text("file_name,label\nimg/1.png,b")
    assert listed(tmp_path) == [
        ("test/img/1.png", "b", "test"),
        ("train/1.png", "a", "train"),
        ("train/2.png", "b", "train"),
    ]
    assert "train/3.png" in list_images(tmp_path).notes[0]


def test_a_metadata_file_that_contradicts_the_folders_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"differ on the label of b/2\.png"):
        list_images(
            write(
                tmp_path,
                "a/1.png b/2.png b/3.png",
                metadata="file_name,label\na/1.png,a\nb/2.png,a\nb/3.png,b",
            )
        )


@pytest.mark.parametrize(
    "masks",
    [
        "a/1_mask.png b/2-GT.png",
        "a/mask_1.png",
        "a/1.png b/2.png",
        "masks/1.png masks/2.png",
        "a/masks/7.png",
        "ground_truth/a/1_mask.png",
    ],
)
def test_masks_are_left_out_and_named(tmp_path, masks):
    assert listed(write(tmp_path, "a/1.jpg b/2.jpg", masks)) == [("a/1.jpg", "a", ""), ("b/2.jpg", "b", "")]
    assert masks.split()[0] in list_images(tmp_path).notes[0]


@pytest.mark.parametrize("kind", ["photos", "masks"])
def test_a_class_of_faces_or_of_drawings_may_be_called_mask(tmp_path, kind):
    assert len(listed(write(tmp_path, **{kind: "mask/1.png no_mask/1.png hat/1.png"}))) == 3


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ("training_set", "test_set"),
        ("Training Data", "TestData"),
        ("seg_train/seg_train", "seg_test/seg_test"),
        ("train2017/images", "holdout"),
        ("1_train", "2_testing-images"),
    ],
)
def test_split_folders_in_the_spellings_that_people_use(tmp_path, train, test):
    for side in (train, test):
        write(tmp_path / side, "a/1.png b/1.png")
    assert sorted(row[1:] for row in listed(tmp_path)) == [
        (label, side) for label in "ab" for side in ("test", "train")
    ]


def test_classes_that_only_end_like_a_side_stay_classes(tmp_path):
    assert [row[1:] for row in listed(write(tmp_path, "bullet_train/1.png eye_test/1.png"))] == [
        ("bullet_train", ""),
        ("eye_test", ""),
    ]


@pytest.mark.parametrize("bare", ["test/9.png", "test/test/9.png", "test/images/9.png", "test/batch_7/9.png"])
def test_a_side_without_class_folders_has_no_labels(tmp_path, bare):
    assert [row[1] for row in listed(write(tmp_path, f"train/a/1.png train/b/1.png {bare}"))] == ["a", "b"]
    assert list_images(tmp_path).notes == ("Left out, as they have no labels: the 1 test images.",)


def test_a_picture_is_listed_whatever_its_name(tmp_path):
    assert [row[0] for row in listed(write(tmp_path, "a/scan a/scan.001 a/raw.nef"))] == [
        "a/scan",
        "a/scan.001",
    ]


@pytest.mark.parametrize("command", [["predict", FIXTURES / "format-1.eyechart"], ["decode"]])
@pytest.mark.slow
def test_good_rows_are_written_beside_bad_files(tmp_path, command):
    write_markers(tmp_path, markers=2, others=0)
    (tmp_path / "a.png").write_text("no image")
    done = eyechart(*command, tmp_path, tmp_path / "gone.png", status=2)
    assert set(pd.read_csv(io.StringIO(done.stdout))["path"]) == set(map(str, tmp_path.glob("artcode/*")))
    assert "a.png: not a PNG" in done.stderr and "gone.png: no such file" in done.stderr


def test_a_no_break_space_makes_no_second_class(tmp_path):
    write(tmp_path, sheet="path,label\na.png,not good\nb.png,not\N{NO-BREAK SPACE}good\n")
    assert {label for _, label, _ in listed(tmp_path / "sheet.csv")} == {"not good"}
