import os
import subprocess
import sys
import unicodedata

import pytest

from eyechart.data.listing import Entry, check_classes, find_images, list_images
from eyechart.errors import InputError

SHEET = "path,label,group,split\ncat/a.png,01,g1,train\ndog/b c.png,NA,,test\n"
ENTRIES = (Entry("cat/a.png", "01", "g1", "train"), Entry("dog/b c.png", "NA", "", "test"))


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def from_folder(folder, *names):
    return list_images(touch(folder, *names))


def from_sheet(folder, text):
    (folder / "samples.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    return list_images(folder / "samples.csv")


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def test_listing_needs_no_heavy_library():
    script = "import sys, eyechart.data.listing, eyechart.data.catalogue; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pandas", "PIL", "pooch"} & set(modules)


class TestFolders:
    def test_the_first_folder_is_the_class(self, tmp_path):
        accented = decomposed("é {x} 画/c.webp")
        listing = from_folder(tmp_path, "01/day 1/a.JPG", "None/b.tiff", accented)
        assert listing.root == tmp_path
        assert listing.entries == (
            Entry("01/day 1/a.JPG", "01"),
            Entry("None/b.tiff", "None"),
            Entry(accented, "é {x} 画"),
        )

    def test_what_is_skipped_is_counted(self, tmp_path):
        junk = [".DS_Store", "a/._x.png", "__MACOSX/a/x.png", "a/Thumbs.db", "a/.ipynb_checkpoints/x.png"]
        listing = from_folder(tmp_path, "a/x.png", "a/x.xml", "docs/README", *junk)
        assert listing.entries == (Entry("a/x.png", "a"),)
        assert listing.skipped == {
            ".xml files": 1,
            "files without an extension": 1,
            "folders without images": 1,
            "hidden and system files": 5,
        }

    def test_links_are_followed_but_not_in_circles(self, tmp_path):
        data = touch(tmp_path, "data/a/x.png", "elsewhere/y.png") / "data"
        links = {"b": "../elsewhere", "a/up": "..", "a/top": "../..", "c": "gone", "a/z.png": "gone.png"}
        for name, target in (links | {"self": "self"}).items():
            (data / name).symlink_to(target)
        listing = list_images(data)
        assert [entry.path for entry in listing.entries] == ["a/x.png", "a/z.png", "b/y.png"]
        assert listing.skipped == {"broken links": 2, "links that loop": 2}

    @pytest.mark.parametrize("layout", ["{split}/cat/a.png", "cat/{split}/a.png"])
    def test_split_folders(self, tmp_path, layout):
        names = [layout.format(split=split) for split in ("Testing", "Train", "valid")]
        entries = from_folder(tmp_path, *names).entries
        assert [entry.split for entry in entries] == ["test", "train", "val"]
        assert {entry.label for entry in entries} == {"cat"}

    @pytest.mark.parametrize("classes", [("car", "train"), ("invalid", "valid")])
    def test_a_class_may_be_named_like_a_split(self, tmp_path, classes):
        listing = from_folder(tmp_path, *(f"{label}/a.png" for label in classes))
        assert listing.entries == tuple(Entry(f"{label}/a.png", label) for label in classes)

    def test_a_stray_folder_beside_splits_is_refused(self, tmp_path):
        with pytest.raises(InputError, match="extra cannot lie beside"):
            from_folder(tmp_path, "train/a/x.png", "test/a/x.png", "extra/a/x.png")

    def test_a_flat_folder_has_no_labels(self, tmp_path):
        listing = from_folder(tmp_path, "a.png", "b.png")
        assert not listing.labelled
        check_classes(listing, folds=None, positive=None)

    def test_find_images(self, tmp_path):
        touch(tmp_path, "in/b.png", "in/a/c.jpg", "in/._b.png", "in/notes.txt", "none/notes.txt")
        found = find_images([tmp_path / "odd.name", tmp_path / "in"])
        assert found == [tmp_path / "odd.name", tmp_path / "in/a/c.jpg", tmp_path / "in/b.png"]
        with pytest.raises(InputError, match="none: no images"):
            find_images([tmp_path / "none"])

    @pytest.mark.parametrize(("name", "cause"), [("gone", "no such folder"), ("a.png", "not one image")])
    def test_data_is_a_folder_or_a_sheet(self, tmp_path, name, cause):
        with pytest.raises(InputError, match=cause):
            list_images(touch(tmp_path, "a.png") / name)


class TestSheets:
    @pytest.mark.parametrize(
        "text",
        [
            SHEET,
            SHEET.replace(",", ";"),
            SHEET.replace(",", "\t"),
            SHEET.replace(",", " , "),
            "\ufeff" + SHEET.replace("\n", "\r\n"),
            SHEET.replace("\n", "\r"),
            "\n" + SHEET.replace("\n", "\n\n,,,\n"),
            SHEET.replace("\n", ",,\n"),
            SHEET.replace("path,label", '"Path", "LABEL"').replace("train", "Training"),
            SHEET.replace("/", "\\").replace("cat", ".\\cat"),
            "Line 3; week 12,,,\n\n" + SHEET,
            "sep=;\n" + SHEET.replace(",", ";"),
            SHEET.replace("dog", "path,label,group,split\ndog"),
            'note,split,group,label,path\n"two\nlines",train,g1,01,cat/a.png\n,test,,NA,dog/b c.png',
        ],
    )
    def test_ordinary_ways_to_save_a_sheet(self, tmp_path, text):
        listing = from_sheet(tmp_path, text)
        assert (listing.root, listing.entries) == (tmp_path, ENTRIES)

    def test_a_title_is_counted(self, tmp_path):
        assert from_sheet(tmp_path, "Week 12\n,,\n" + SHEET).skipped == {"rows above the header": 1}

    def test_formula_guards_are_removed(self, tmp_path):
        listing = from_sheet(tmp_path, "path,label,group\n'-a.png,'=1+1,'s-Gravenhage\n")
        assert listing.entries == (Entry("-a.png", "=1+1", "'s-Gravenhage"),)

    def test_accents_match_however_they_are_stored(self, tmp_path):
        touch(tmp_path, decomposed("é.png"))
        (entry,) = from_sheet(tmp_path, f"path,label\né.png,{decomposed('ü')}\n").entries
        assert (tmp_path / entry.path).exists()
        assert entry.label == "ü"

    def test_labels_are_optional(self, tmp_path):
        listing = from_sheet(tmp_path, "path\n/images/a.png\n")
        assert (listing.labelled, listing.entries) == (False, (Entry("/images/a.png"),))

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            ("", "file is empty"),
            ("thing,label\na.png,x", "no header .* starts with 'thing,label'"),
            ("path,label,patient_id\n1,a,p\n2,a,q\n3,b,q", "'patient_id' but no 'group'.*group: none"),
            ("path,label,Video No\n1,a,p\n2,a,p\n3,b,q\n4,b,r", "'video_no' but no 'group'"),
            ("path,label,set\n1,a,train\n2,a,test\n3,b,test", "'set' but no 'split'"),
            ("path,label,is_valid\n1,a,True\n2,a,False\n3,b,True", "'is_valid' but no 'split'"),
            (b"PK\x03\x04\x00\x00\x81\x00", "not a text file"),
            ("path,Class\na.png,x", "'class' but no 'label'"),
            ("path,label,groups\na.png,x,g", "'groups' but no 'group'"),
            ("path,label,label\na.png,x,y", "label more than once"),
            ("path,label\na,b.png,x", "line 2: 3 cells"),
            ("path,label\n\n,x", "line 3: the path is empty"),
            ("path,label\na.png,x\nb.png", "label is empty on line 3"),
            ("path,label,split\na.png,x,\nb.png,x,test", "split is empty on line 2"),
            ("path,label,split\na.png,x,spare", "line 2: the split is 'spare'"),
            ('path,label,note\na.png,x,"odd\nb.png,y,\n', "line 2: a quote is left open"),
            ('path,label\na.png,"x\ny"', "line 2: .* line break"),
        ],
    )
    def test_unclear_sheets_are_refused(self, tmp_path, text, cause):
        with pytest.raises(InputError, match=f"samples.csv.*{cause}"):
            from_sheet(tmp_path, text)


class TestFingerprint:
    @pytest.mark.parametrize(
        "change",
        [
            lambda image: image.write_text("edited"),
            lambda image: image.unlink(),
            lambda image: image.with_name("new.png").touch(),
            lambda image: image.rename(image.parents[2] / "b" / image.name),
        ],
        ids=["edited", "removed", "added", "relabelled"],
    )
    def test_it_follows_files_at_any_depth(self, tmp_path, change):
        before = from_folder(tmp_path, "a/deep/x.png", "b/y.png").fingerprint()
        assert list_images(tmp_path).fingerprint() == before
        os.utime(tmp_path / "a/deep/x.png", ns=(0, 0))
        assert list_images(tmp_path).fingerprint() == before
        change(tmp_path / "a/deep/x.png")
        assert list_images(tmp_path).fingerprint() != before

    def test_it_follows_a_sheets_content_and_not_its_form(self, tmp_path):
        before = from_sheet(tmp_path, SHEET).fingerprint()
        assert from_sheet(tmp_path, SHEET.replace(",", ";")).fingerprint() == before
        for old, new in [("01", "02"), ("g1", "g2"), ("test", "val")]:
            assert from_sheet(tmp_path, SHEET.replace(old, new)).fingerprint() != before


class TestClasses:
    TWO = "ok/1.png ok/2.png bad/1.png bad/2.png"
    SPLIT = "train/a/1.png train/a/2.png train/b/1.png train/b/2.png test/a/1.png"

    @pytest.mark.parametrize(
        ("names", "folds", "positive"),
        [(TWO, 2, "bad"), (TWO, None, None), (SPLIT, 5, None), ("test/a/1.png test/b/1.png", None, "a")],
    )
    def test_enough(self, tmp_path, names, folds, positive):
        check_classes(from_folder(tmp_path, *names.split()), folds=folds, positive=positive)

    @pytest.mark.parametrize(
        ("names", "positive", "cause"),
        [
            ("", None, "no images found"),
            ("a/x.npy", None, r"no images found. NumPy files.*eyechart\.test"),
            ("a/x.xml", None, r"no images found \(skipped .xml files: 1"),
            ("1.png 2.png", None, "no labels"),
            ("a/1.png a/2.png", None, "only one class, 'a'"),
            ("all/a/1.png all/b/1.png", None, "subfolders are the classes, use .*all"),
            (f"{TWO} loose.png", None, "outside the class folders: loose.png"),
            (f"{SPLIT} test/7.png", None, "outside the class folders: test/7.png"),
            ("train/1.png test/2.png 3.png", None, "outside the split folders: 3.png"),
            (f"{TWO} rare/1.png", None, "2 images for 2 folds, but 'rare' has 1"),
            (f"{SPLIT} test/new/1.png", None, "2 images to train on, but 'new' has 0"),
            ("test/a/1.png test/b/1.png", None, "nothing to train on"),
            (TWO, "BAD", "nearest is 'bad'"),
            (f"{TWO} odd/1.png", "bad", "exactly two classes"),
        ],
    )
    def test_not_enough(self, tmp_path, names, positive, cause):
        with pytest.raises(InputError, match=cause):
            check_classes(from_folder(tmp_path, *names.split()), folds=2, positive=positive)

    def test_groups_are_counted_once(self, tmp_path):
        listing = from_sheet(tmp_path, "path,label,group\n1.png,a,g\n2.png,a,g\n3.png,b,\n4.png,b,\n")
        with pytest.raises(InputError, match=r"2 groups .* but 'a' has 1\. .* distinct parts"):
            check_classes(listing, folds=2, positive=None)
