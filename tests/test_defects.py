"""Small defects: masks, local models, their maps, and runs with a good class."""

import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import matthews_corrcoef

import eyechart
from browser import needs_chromium, opened
from eyechart.core.cells import is_on_defect, local_shape, peak_of
from eyechart.core.scores import defect_scores
from eyechart.core.truth import Truth
from eyechart.data.listing import list_images
from eyechart.data.masks import read_mask
from eyechart.errors import InputError
from eyechart.features.cell_structure import cells
from eyechart.local.background import background_class
from eyechart.local.cell_network import NEVER, CellNetwork
from eyechart.local.locator import Locator
from eyechart.local.threshold import at_false_alarms
from eyechart.model import load
from making import QUICK, cloudy, hues, means
from running import eyechart as command
from running import summary, table, write_config
from spots import SHAPE, part, save, write_parts

FIXTURES = Path(__file__).parent / "fixtures"


def beside(file):
    return file.with_stem(f"{file.stem}_mask")


def masks_by_image(data):
    return {Path(each.path).as_posix(): each.mask for each in list_images(data).entries if each.mask}


@pytest.mark.parametrize(
    "layout",
    [
        "hole/{}_mask.png",
        "hole/{}_label.bmp",
        "hole/{}.bmp",
        "ground_truth/hole/{}_mask.png",
        "masks/{}.png",
        "hole/{}_mask_01.png",
    ],
)
def test_each_mask_finds_its_image_from_a_folder_and_from_a_sheet(layout, tmp_path):
    write_parts(tmp_path, {"good": 3, "hole": 3}, mask_of=lambda file: tmp_path / layout.format(file.stem))
    expected = {f"hole/{number}.png": layout.format(number) for number in (3, 4, 5)}
    assert masks_by_image(tmp_path) == expected
    rows = [f"{kind}/{number}.png,{kind}" for number, kind in enumerate(["good"] * 3 + ["hole"] * 3)]
    (tmp_path / "sheet.csv").write_text("\n".join(["path,label", *rows]))
    assert masks_by_image(tmp_path / "sheet.csv") == expected


def test_a_mask_goes_to_the_image_of_its_own_class_or_to_none(tmp_path):
    for folder in ("train/good", "test/good", "test/hole", "test/scratch"):
        save(part("hole", 0)[0], tmp_path / folder / "000.png")
    for name in ("ground_truth/hole/000_mask.png", "ground_truth/000_mask.png"):
        save(np.zeros(SHAPE, np.uint8), tmp_path / name)
    assert masks_by_image(tmp_path) == {"test/hole/000.png": "ground_truth/hole/000_mask.png"}


def test_a_sheet_may_name_masks_but_a_column_of_yes_and_no_is_none(tmp_path):
    write_parts(tmp_path, {"good": 1, "hole": 1}, mask_of=lambda file: tmp_path / "drawn/a.png")
    (sheet := tmp_path / "sheet.csv").write_text(
        "path,label,Mask\ngood/0.png,good,\nhole/1.png,hole,drawn\\a.png"
    )
    assert masks_by_image(sheet) == {"hole/1.png": "drawn/a.png"}
    before = list_images(sheet).fingerprint()
    save(np.zeros(SHAPE, np.uint8), tmp_path / "drawn/a.png")
    assert list_images(sheet).fingerprint() != before
    sheet.write_text("path,label,mask\ngood/0.png,good,no\nhole/1.png,hole,yes")
    assert masks_by_image(sheet) == {}


@pytest.mark.parametrize(
    ("ground", "mark"),
    [
        (0, 255),
        (0, 1),
        (255, 0),
        (1, 2),
        ((68, 1, 84), (253, 231, 36)),
        ((255, 255, 255, 0), (255,) * 4),
        ((0, 0, 0), (128, 0, 0)),
        ((255,) * 3, (255, 0, 0)),
    ],
)
def test_a_mask_may_be_drawn_in_any_value(ground, mark, tmp_path):
    mask = part("hole", 0)[1]
    save(np.array([ground, mark], np.uint8)[mask.astype(int)], tmp_path / "mask.png")
    assert np.array_equal(read_mask(str(tmp_path / "mask.png")), mask)


def test_the_local_frame_keeps_the_files_proportions_and_enlarges_nothing():
    assert local_shape(np.array([[1250, 500]]), 160_000) == (640, 256)
    assert local_shape(np.array([[96, 128], [96, 128], [3000, 4000]]), 160_000) == (96, 128)


def test_a_peak_is_given_in_the_files_pixels_and_may_lie_beside_the_mask():
    chances, mask = np.zeros((4, 8)), np.zeros((400, 1600), bool)
    chances[1, 6], mask[250, 1010] = 1, True
    assert peak_of(chances, mask.shape) == (1300, 150)
    assert is_on_defect(chances, mask) and not is_on_defect(chances, np.roll(mask, -20, axis=1))


@pytest.mark.parametrize("shape", [(64, 96), (50, 70, 3)])
def test_a_spot_changes_its_own_cell_most_and_the_exposure_changes_little(shape):
    image = cloudy(shape, grain=3) // 2 + 100
    spotted = image.copy()
    spotted[22:26, 38:42] //= 2
    plain, marked, dimmer = cells(np.stack([image, spotted, (image * 0.7).astype(np.uint8)]))
    change = np.linalg.norm(marked - plain, axis=-1)
    assert np.unravel_index(change.argmax(), change.shape) == (1, 2)
    assert np.linalg.norm(dimmer - plain, axis=-1).max() < change.max() / 5


def test_networks_are_averaged_over_those_that_know_a_kind():
    rng = np.random.default_rng(0)
    first, second = (CellNetwork(*map(rng.standard_normal, [(5, 4), 4, (4, 3), 3])) for _ in range(2))
    second.weights[:, 1:], second.offsets[1:], first.weights[:, 2], first.offsets[2] = 0, NEVER, 0, NEVER
    values = rng.normal(size=(7, 5))
    expected = [(first(values) + second(values))[:, 0] / 2, first(values)[:, 1], [NEVER] * 7]
    assert pytest.approx(np.array(expected), abs=1e-5) == CellNetwork.mean_of([first, second])(values).T


def test_a_defect_of_unsure_kind_does_not_pass_as_good():
    scores = Locator(None, 1, 1, 0).scores(np.log([[0.4, 0.4, 0.4], [0.3, 0.3, 0.3]]))
    assert (scores.argmax(axis=1) == 1).tolist() == [False, True]


def test_a_threshold_from_good_parts_keeps_its_share_of_false_alarms():
    rng, shares = np.random.default_rng(0), []
    for _ in range(200):
        slope, offset = at_false_alarms(rng.exponential(size=60), 0.1)
        shares.append(np.mean(slope * rng.exponential(size=200) + offset > 0))
    assert 0.07 < np.mean(shares) < 0.11


@pytest.mark.parametrize(
    ("names", "masked", "expected"),
    [("a b c", "", "c"), ("a OK_parts c", "", "OK_parts"), ("a good c", "good c", "a")],
)
def test_without_a_good_class_the_masks_the_names_and_the_sizes_tell_the_background(names, masked, expected):
    labels, names = np.repeat([0, 1, 2], [3, 3, 5]), tuple(names.split())
    has_mask = np.isin(np.array(names)[labels], masked.split())
    assert names[background_class(Truth(labels, np.arange(11), names), has_mask)] == expected


def test_the_scores_of_an_inspection_count_any_defect_as_found():
    rng = np.random.default_rng(0)
    labels, predicted = rng.integers(3, size=(2, 200))
    scores = defect_scores(predicted[None, :, None], Truth(labels, np.arange(200), tuple("abc"), good=1))
    assert scores["missed"] == pytest.approx(np.mean(predicted[labels != 1] == 1))
    assert scores["false_alarms"] == pytest.approx(np.mean(predicted[labels == 1] != 1))
    assert scores["defect_mcc"] == pytest.approx(matthews_corrcoef(labels != 1, predicted != 1))


def passes_blue(images):
    return np.array(["green", "green", "red"])[means(images).argmax(axis=1)]


def test_a_demand_that_is_named_holds_beside_a_baseline():
    settings = QUICK | {"good": "green", "baseline": passes_blue}
    assert eyechart.test(passes_blue, hues(), **settings).passed
    assert not eyechart.test(passes_blue, hues(), **settings, check={"missed": 0.3}).passed


def test_the_check_demands_both_rates_of_a_trained_model():
    result = eyechart.test(passes_blue, hues(), **QUICK, good="green", check={"accuracy": None})
    assert result.summary["check"]["failures"] == [
        "missed defects on clean images: 50.0%; it must be at most 20.0%"
    ]
    assert result.tables["defects"][["label", "passed"]].values.tolist() == [["blue", 9], ["red", 0]]
    assert "passes 9 of 18 defects as good" in str(result)
    with pytest.raises(InputError, match="the good class 'gren' is not among"):
        eyechart.test(passes_blue, hues(), **QUICK, good="gren")


def test_a_model_with_one_class_for_all_defects_is_scored_on_every_kind():
    def scores(images):
        return np.eye(2)[(means(images).argmax(axis=1) == 1).astype(int)]

    def words(images):
        return np.array(["NG", "green"])[scores(images).argmax(axis=1)]

    assert "defective: NG" in eyechart.test(words, hues(), **QUICK, good="green").summary["next_steps"][0]
    for model, named in ((scores, {"classes": ["NG", "green"]}), (words, {"defective": "NG"})):
        result = eyechart.test(model, hues(), **QUICK, good="green", **named)
        assert result.passed and list(result.tables["defects"]["label"]) == ["blue", "red"]


def test_a_missing_mask_is_an_error_at_the_start_but_a_dash_is_no_mask(tmp_path):
    write_parts(tmp_path, {"good": 1, "hole": 1})
    (sheet := tmp_path / "sheet.csv").write_text(
        "path,label,mask\ngood/0.png,good,-\nhole/1.png,hole,gone.png"
    )
    with pytest.raises(InputError, match=r"masks do not exist: \S+gone\.png$"):
        eyechart.test(means, sheet)


def test_the_surest_mistakes_come_first():
    images, labels = hues()
    images[0], images[1] = images[-1] // 2 + images[0] // 2 + np.uint8([0, 0, 9]), images[-2]
    failures = eyechart.test(lambda batch: means(batch) / 9, (images, labels), **QUICK).tables[
        "model_failures"
    ]
    assert failures["path"].tolist() == ["1", "0"] and failures["score"].is_monotonic_decreasing


def test_a_local_model_of_format_3_still_answers_as_it_did():
    row = load(FIXTURES / "format-3-local.eyechart").classify(part("hole", 500)[0])
    expected = json.loads((FIXTURES / "format-3-local.json").read_text())
    assert {key: row[key] for key in expected} == expected | {
        "score": pytest.approx(expected["score"], rel=1e-3)
    }


def test_a_model_without_a_map_says_so(tmp_path):
    with pytest.raises(InputError, match="has no map"):
        load(FIXTURES / "format-3.eyechart").predict(FIXTURES / "generated-sand.png", maps=tmp_path)


def run(folder, *options, status=0, **settings):
    config = write_config(folder / "config.yaml", **{"look_alikes": False, "block_levels": [1]} | settings)
    done = command(
        "run", folder / "data", "--config", config, "--out", folder / "out", *options, status=status
    )
    return folder / "out" if not status else done


@pytest.fixture(scope="module")
def inspected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inspection")
    write_parts(folder / "data", {"good": 30, "hole": 9, "scratch": 9}, mask_of=beside)
    write_parts(folder / "data", {"dent": 1}, first=99)  # It has no mask, and shows nothing.
    return run(folder, "--good", "good", conditions={"shaky": {"motion": 2}})


@pytest.mark.slow
def test_masks_teach_a_model_that_finds_the_defects_and_points_at_them(inspected):
    found, levels = summary(inspected), table(inspected, "model_levels")
    assert found["recommended"]["local"] == {"good": "good", "teacher": "masks", "is_calibrated": True}
    assert levels.loc[0, "missed"] < 0.2 and levels.loc[0, "false_alarms"] < 0.1
    assert levels["missed"].notna().all() and levels.query("mode == 'blur'")["missed"].iloc[-1] > 0.5
    assert found["peak_on_defect"]["share"] == 1
    assert table(inspected, "locations").query("outcome == 'found'").eval("label == predicted").mean() > 0.9
    assert next(iter(found["answers"])) == "Does it find the defects?"
    assert not (inspected / "model.onnx").exists() and found["recommended"]["not_exported"]


@pytest.mark.slow
def test_predict_gives_the_peak_in_each_files_pixels_and_a_map_for_each(inspected, tmp_path):
    image, mask = part("hole", 200)
    save(image, tmp_path / "new/a/1.png")
    save(image.repeat(2, axis=0).repeat(2, axis=1), tmp_path / "new/b/1.png")
    done = command("predict", inspected / "model.eyechart", tmp_path / "new", "--maps", tmp_path / "maps")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    for zoom, row in zip((1, 2), rows, strict=True):
        peak = np.array([row["peak_y"], row["peak_x"]], int) / zoom
        assert row["label"] == "hole" and np.abs(peak - np.argwhere(mask).mean(axis=0)).max() < 16
        assert Image.open(row["map"]).size == Image.open(row["path"]).size


@pytest.mark.slow
def test_a_local_model_can_be_tested_like_any_other(inspected, tmp_path):
    data = write_parts(tmp_path, {"good": 8, "hole": 8}, first=300)
    result = eyechart.test(inspected / "model.eyechart", data, modes=[], relations=[], good="good")
    assert result.tables["model_levels"].loc[0, "defect_mcc"] > 0.7


@pytest.mark.slow
@needs_chromium
def test_the_report_leads_with_the_defects_and_draws_the_maps(inspected):
    with opened(inspected / "report.html", summary(inspected)) as page:
        assert "defects as good" in page.locator("#findings p").first.inner_text()
        captions = page.locator("#defects .maps figcaption").all_inner_texts()
        assert {each.split(",")[0] for each in captions} >= {"hole", "scratch", "dent"}


@pytest.mark.slow
def test_labels_alone_teach_it_and_the_inner_folds_choose_it_unasked(tmp_path):
    write_parts(tmp_path / "data", {"fine": 30, "hole": 15})
    out = run(tmp_path, modes=[], relations=[], local={"use": True})
    assert summary(out)["recommended"]["local"]["good"] == "fine"
    assert table(out, "model_levels").loc[0, "balanced_accuracy"] > 0.9
    assert table(out, "comparison").set_index("pipeline").loc["plain", "balanced_accuracy"] < 0.8


@pytest.mark.slow
def test_good_parts_alone_train_a_model_that_is_scored_on_the_defects_of_mvtecs_layout(tmp_path):
    data = tmp_path / "data"
    write_parts(data / "train", {"good": 40})
    truth = data / "ground_truth"
    counts = {"good": 20, "hole": 6, "scratch": 6}
    write_parts(data / "test", counts, 100, lambda file: truth / file.parent.name / beside(file).name)
    assert "--good" in run(tmp_path, status=2).stderr
    out = run(tmp_path, "--good", "good")
    clean, found = table(out, "model_levels").iloc[0], summary(out)
    assert clean["missed"] < 0.2 and clean["false_alarms"] <= 0.2 and found["peak_on_defect"]["share"] == 1
    assert list(table(out, "defects")["label"]) == ["hole", "scratch"]
    assert load(out / "model.eyechart").classes == ["defective", "good"] and found["unattended"] == []
    assert set(pd.read_csv(out / "manifest.csv")["label"]) == set(counts)


@pytest.mark.slow
def test_without_any_defect_there_is_a_model_but_no_pass(tmp_path):
    write_parts(tmp_path / "data", {"good": 40})
    out = run(tmp_path, "--good", "good", modes=["noise"])
    check, model = summary(out)["check"], load(out / "model.eyechart")
    assert not check["passed"] and "missed defects" in check["errors"][0]
    assert model.classify(part("hole", 200)[0])["label"] == "defective"
