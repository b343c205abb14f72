"""Names that give the source, and the user's pattern for groups. No two pictures here look alike."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import eyechart
import running
from eyechart.data.listing import list_images
from eyechart.data.manifest import build_manifest
from eyechart.errors import InputError
from eyechart.settings.sections import Settings
from making import QUICK, hues, means, write_hues

UUID = "3f2b8c1e-7a4d-4e6f-9b0a-5c8d2e1f7a9"


def write(folder, names):
    for seed, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.random.default_rng(seed).integers(256, size=(8, 8), dtype=np.uint8)).save(
            folder / name
        )
    return folder


def sources(data, names, **settings):
    manifest, _ = build_manifest(list_images(data), Settings(**settings))
    return list(pd.factorize(manifest.set_index("name")["source"][names])[0])


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a/s1_jpg.rf.0a.png", "a/s1_jpg.rf.1b.png", "a/s11_jpg.rf.2c.png"], [0, 0, 1]),
        (["a/s1_jpg.rf.0a.png", "a/s1_jpg.rf.1b_jpg.rf.2c.png", "b/s1_jpg.rf.3d.png"], [0, 0, 1]),
        (["v_mp4-1_jpg.rf.0a.png", "v_mp4-25_jpg.rf.1b.png", "w_mp4-1_jpg.rf.2c.png"], [0, 0, 1]),
        ([f"a_original_7.jpg_{UUID}0.png", f"a_original_7.jpg_{UUID}1.png", "7.png", "8.png"], [0, 0, 0, 1]),
        (["7.png", "7_aug2.png", "7 - Copy (2).png", "7_rot90_flip.png", "77.png"], [0, 0, 0, 0, 1]),
        (["cat_aug_1.png", "cat_aug_2.png", "dog.png", "dog (1).png", "dog_2.png"], [0, 1, 2, 3, 4]),
        (["a/monday/1.png", "a/tuesday/1.png", "a/monday/1.bmp"], [0, 1, 2]),
    ],
)
def test_names_that_plainly_give_the_source(tmp_path, names, expected):
    assert sources(write(tmp_path, names), names) == expected
    assert sources(tmp_path, names, look_alikes=False) == list(range(len(names)))


def test_an_export_on_both_sides_is_not_trained_on(tmp_path):
    names = ["train/a/1_jpg.rf.0a.png", "train/b/1_jpg.rf.1b.png", "test/a/1_jpg.rf.2c.png"]
    manifest, _ = build_manifest(list_images(write(tmp_path, names)), Settings())
    assert list(manifest["name"][manifest["idle"]]) == names[:1]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"part\d+", [0, 0, 1, 0]),
        (r"part(\d+)", [0, 0, 1, 0]),
        (r"^(\w)/part(\d+)", [0, 0, 1, 2]),
        (r"^a/(part1)_|(.+)", [0, 0, 1, 2]),
    ],
)
def test_a_pattern_takes_the_group_from_the_path(tmp_path, pattern, expected):
    names = ["a/part1_x.png", "a/part1_y.png", "a/part12_x.png", "b/part1_z.png"]
    assert sources(write(tmp_path, names), names, group_pattern=pattern) == expected


def test_a_pattern_adds_to_the_groups_of_a_sheet(tmp_path):
    names = ["p1_x.png", "p1_y.png", "p2_x.png", "p3_x.png"]
    (write(tmp_path, names) / "sheet.csv").write_text(
        "path,group\np1_x.png,\np1_y.png,g\np2_x.png,g\np3_x.png,"
    )
    assert sources(tmp_path / "sheet.csv", names, group_pattern=r"p\d") == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["a/part1.png", "a/other.png"], "no group in 1 of 2 paths: a/other.png"),
        (["train/a/part1.png", "test/a/part1.png"], "on both: 'part1'"),
    ],
)
def test_a_pattern_that_does_not_fit_is_refused(tmp_path, names, cause):
    with pytest.raises(InputError, match=cause):
        sources(write(tmp_path, names), names, group_pattern=r"part\d")


def test_the_pattern_works_from_python_but_not_on_arrays(tmp_path):
    result = eyechart.test(means, write_hues(tmp_path), **QUICK, group_pattern=r"\d")
    assert result.summary["data"]["sources"] == 9
    with pytest.raises(InputError, match="no paths"):
        eyechart.test(means, hues(), **QUICK, group_pattern=r"\d")


@pytest.mark.slow
def test_the_pattern_works_from_the_command(tmp_path):
    config = running.write_config(tmp_path / "config.yaml", group_pattern="^[a-z]+")
    data, out = write_hues(tmp_path / "data"), tmp_path / "out"
    assert "'red' has 1" in running.eyechart("run", data, "--out", out, "--config", config, status=2).stderr
    assert set(pd.read_csv(out / "manifest.csv")["group"]) == {"red", "green", "blue"}


def test_only_the_paths_that_a_pattern_calls_distinct_are_left_out_of_the_search(tmp_path):
    picture = np.random.default_rng(0).integers(256, size=(24, 24), dtype=np.uint8).repeat(4, 0).repeat(4, 1)
    for shift, name in enumerate(["a/near_1", "a/near_2", "b/one", "b/two"]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.fromarray(picture[shift : shift + 90]).save(tmp_path / f"{name}.png")
    manifest, facts = build_manifest(list_images(tmp_path, {}), Settings(distinct_pattern=r"near_\d"))
    assert sorted(manifest.groupby("source")["name"].agg(sorted)) == [
        ["a/near_1.png"],
        ["a/near_2.png"],
        ["b/one.png", "b/two.png"],
    ]
    assert "among 2 of the images" in facts.notes[-1]
