"""Labels as people keep them. None is dropped in silence."""

import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import eyechart
from eyechart.data.listing import list_field, list_images
from eyechart.errors import InputError
from making import QUICK, clean_accuracy, hues, means, write_hues

LABELS = {"a 1.png": "Cat", "b.png": "dog", "c.png": "Cat"}
RECORDS = [{"file_name": name, "label": label} for name, label in LABELS.items()]


def touch(folder, *names):
    for name in names or LABELS:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("L", (2, 2)).save(folder / name, "PNG")
    return folder


def labels_of(data, **options):
    listing = list_images(data, **options)
    assert all((listing.root / entry.path).is_file() for entry in listing.entries)
    return {entry.path.rpartition("/")[2]: entry.label for entry in listing.entries}


def written(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


@pytest.mark.parametrize("inside", [".", "train", "data/v2/part"])
@pytest.mark.parametrize("name", ["metadata.jsonl", "metadata.parquet", "_classes.csv"])
def test_a_folder_is_read_by_its_metadata_at_any_depth(name, inside, tmp_path):
    sheet = touch(tmp_path / inside) / name
    if name == "metadata.parquet":
        pd.DataFrame(RECORDS).to_parquet(sheet)
    else:
        one_hot = "filename, Cat, dog\na 1.png, 1, 0\nb.png, 0, 1\nc.png, 1.0, 0.0"
        sheet.write_text(one_hot if name == "_classes.csv" else "\r\n\r\n".join(map(json.dumps, RECORDS)))
    assert labels_of(tmp_path) == labels_of(sheet) == LABELS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("val.txt", "a 1.png Cat\nb.png   dog\n\nc.png Cat\n"),
        ("val.lst", "# A comment\na 1.png\tCat\nb.png\tdog\nc.png\tCat"),
        ("val.csv", '"a 1.png","Cat"\nb.png,dog\nc.png,Cat'),
        ("val.txt", "path label\na 1.png Cat\nb.png dog\nc.png Cat"),
        ("labels.json", json.dumps(LABELS)),
        ("labels.json", json.dumps({"labels": list(LABELS.items())})),
        ("labels.json", json.dumps({"Cat": ["a 1.png", "c.png"], "dog": ["b.png"]})),
        ("labels.json", json.dumps(RECORDS, indent=1)),
    ],
)
def test_a_list_is_a_sheet_and_its_folder_names_it(name, text, tmp_path):
    assert labels_of(written(touch(tmp_path) / name, text)) == LABELS
    with pytest.raises(InputError, match=f"{name} may hold its labels"):
        list_images(tmp_path)
    assert not list_images(tmp_path, {"label": "none"}).labelled and not list_field(tmp_path, None).labelled


def test_a_folder_names_annotations_but_not_a_readme(tmp_path):
    written(touch(tmp_path / "images").parent / "README.txt", "Pictures of 1 or 2 pets, such as b.png.")
    assert set(labels_of(tmp_path).values()) == {"images"}
    for name in LABELS:
        written(tmp_path / "boxes" / name.replace("png", "txt"), "0 0.5 0.5 0.1 0.1")
    with pytest.raises(InputError, match="a file for each image"):
        list_images(tmp_path)


def test_a_sheet_without_a_known_label_column_asks_which_it_is(tmp_path):
    sheet = written(
        touch(tmp_path) / "s.csv", "n,image,by,dx\n1,a 1.png,me,Cat\n2,b.png,me,dog\n3,c.png,me,Cat"
    )
    with pytest.raises(InputError, match=r"Does 'dx' hold the classes\?"):
        list_images(sheet)
    assert labels_of(sheet, columns={"label": "dx"}) == LABELS
    assert not list_images(sheet, {"label": "none"}).labelled and not list_field(sheet, None).labelled


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.csv", "path,cat,dog\na 1.png,1,1\nb.png,0,1\nc.png,1,0"),
        ("s.csv", "path,label\na 1.png,cat|dog\nb.png,dog\nc.png,cat"),
        ("s.csv", "path,label\na 1.png,\"['cat', 'dog']\"\nb.png,['fish']"),
        ("s.csv", "path,label,xmin\nb.png,cat,1\nb.png,dog,2"),
        ("s.jsonl", '{"file_name": "b.png", "label": ["cat", "dog"]}'),
        ("s.jsonl", '{"file_name": "b.png", "objects": {"bbox": [[1, 2, 3, 4]]}}'),
        ("s.csv", "path,label\n" + "".join(f"{name},{label}\n" for name in LABELS for label in "xy")),
        ("s.json", '{"images": [], "annotations": []}'),
    ],
)
def test_several_labels_for_an_image_are_refused(name, text, tmp_path):
    with pytest.raises(InputError, match="needs one class for each"):
        list_images(written(touch(tmp_path) / name, text))


def test_a_class_may_be_named_by_the_names_of_others(tmp_path):
    sheet = written(touch(tmp_path) / "s.csv", "path,label\na 1.png,orange juice\nb.png,orange\nc.png,juice")
    assert labels_of(sheet)["a 1.png"] == "orange juice"


def test_a_label_of_one_point_zero_is_the_answer_one(tmp_path):
    files = sorted(write_hues(tmp_path).glob("*/*.png"))
    rows = [f"{file},{['blue', 'green', 'red'].index(file.parent.name) + 1}.0" for file in files]
    sheet = written(tmp_path / "s.csv", "\n".join(["path,label", *rows]))
    assert clean_accuracy(eyechart.test(lambda batch: means(batch).argmax(axis=1) + 1, sheet, **QUICK)) == 1


@pytest.mark.parametrize(
    "prefix", ["/srv/export/images/", "C:\\Users\\me\\pictures\\", "set/images/", "file:///x/"]
)
@pytest.mark.parametrize("place", ["set/s.csv", "set/images/s.csv"])
def test_paths_from_elsewhere_are_found_by_their_tails(prefix, place, tmp_path):
    touch(tmp_path / "set/images", "cat/1.png", "dog/1.png")
    listing = list_images(
        written(tmp_path / place, f"path,label\n{prefix}cat/1.png,cat\n{prefix}dog/1.png,dog")
    )
    found = [(listing.root / entry.path).resolve() for entry in listing.entries]
    assert found == [tmp_path / f"set/images/{name}/1.png" for name in ("cat", "dog")]


def test_a_missing_file_is_not_replaced_by_another_of_its_name(tmp_path):
    touch(tmp_path, "dog/1.png", "dog/2.png")
    sheet = written(tmp_path / "s.csv", "path,label\n/x/cat/1.png,cat\n/x/dog/1.png,dog\n/x/dog/2.png,dog")
    assert [entry.path for entry in list_images(sheet).entries] == ["/x/cat/1.png", "dog/1.png", "dog/2.png"]
    touch(tmp_path, "fox/1.png")
    with pytest.raises(InputError, match="could be"):
        list_images(sheet)


def test_folders_that_hold_the_same_folders_are_no_classes(tmp_path):
    touch(tmp_path, *(f"{level}/{name}/{level}{name}.png" for level in "123" for name in ("cat", "dog")))
    with pytest.raises(InputError, match="hold the same folders"):
        list_images(tmp_path)
    assert [set(labels_of(tmp_path, class_depth=depth).values()) for depth in (1, 2)] == [
        set("123"),
        {"cat", "dog"},
    ]


def test_python_takes_paths_and_one_hot_rows_but_not_several_labels(tmp_path):
    paths, one_hot = sorted(write_hues(tmp_path).glob("*/*.png")), np.eye(3).repeat(9, axis=0)
    assert clean_accuracy(eyechart.test(means, (paths, one_hot), **QUICK)) == 1
    for labels in (np.ones((27, 3)), [[0, 1], *[[0]] * 26]):
        with pytest.raises(InputError, match="needs one class for each"):
            eyechart.test(means, (hues()[0], labels), **QUICK)


def test_indices_past_nine_keep_their_order():
    labels = np.arange(24) % 12
    images = (10 * labels[:, None, None] + np.random.default_rng(0).integers(3, size=(24, 24, 24))).astype(
        np.uint8
    )
    result = eyechart.test(
        lambda batch: -np.abs(batch.mean(axis=(1, 2, 3))[:, None] - 10 * np.arange(12)),
        (images, labels),
        **QUICK,
    )
    assert clean_accuracy(result) == 1


def test_columns_of_attributes_do_not_replace_the_classes(tmp_path):
    touch(tmp_path, "cat/1.png", "dog/2.png", "dog/3.png")
    written(tmp_path / "metadata.csv", "file_name,day,night\ncat/1.png,1,0\ndog/2.png,1,0\ndog/3.png,0,1")
    assert list(labels_of(tmp_path).values()) == ["cat", "dog", "dog"]
    sheet = written(
        tmp_path / "s.csv", "path,pet,day,night\ncat/1.png,a,1,0\ndog/2.png,b,1,0\ndog/3.png,b,0,1"
    )
    with pytest.raises(InputError, match="'pet'"):
        list_images(sheet)
    sheet.write_text("path,bus,car,train\ncat/1.png,1,0,0\ndog/2.png,0,1,0\ndog/3.png,0,0,1")
    assert list(labels_of(sheet).values()) == ["bus", "car", "train"]


def test_a_file_of_another_side_or_class_is_not_taken_for_a_missing_one(tmp_path):
    touch(tmp_path, "test/0.png", "dog/1.png")
    for paths in (["train/0.png"], ["cat/1.png", "fox/2.png"]):
        sheet = written(tmp_path / "s.csv", "\n".join(["path", *paths]))
        assert [entry.path for entry in list_images(sheet).entries] == paths


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("metadata.csv", "picture,label"),
        ("meta/metadata.csv", "path,label"),
        ("truth.csv", "ImageId,ClassId"),
    ],
)
def test_a_folder_names_a_sheet_that_it_cannot_use(name, header, tmp_path):
    written(touch(tmp_path, "0.png", "1.png") / name, f"{header}\n0,a\n1,b")
    with pytest.raises(InputError, match="may hold its labels"):
        list_images(tmp_path)


@pytest.mark.parametrize("rest", ["Cat train", "Cat 10 20 30 40", "Cat,1"])
def test_a_bare_list_glues_no_further_column_into_the_class(rest, tmp_path):
    with pytest.raises(InputError, match="more than a label"):
        list_images(written(touch(tmp_path) / "list.txt", f"b.png {rest}\nc.png {rest}"))


@pytest.mark.parametrize("form", ["{}", "{}.0", "{},00", "{}.000000000000000000e+00"])
def test_whole_numbers_are_read_however_a_program_writes_them(form, tmp_path):
    zero, one = map(form.format, (0, 1))
    sheet = written(touch(tmp_path) / "s.csv", f"path;label\nb.png;{zero}\nc.png;{one}")
    assert labels_of(sheet) == labels_of(written(sheet, f"path;0;1\nb.png;{one};{zero}\nc.png;{zero};{one}"))
    with pytest.raises(InputError, match="the label is empty on line 4"):
        list_images(written(sheet, f"path;label\nb.png;{zero}\nc.png;{one}\na 1.png;NaN"))
