"""Reading a field, whose pictures are generated and then degraded by other code."""

import numpy as np
import pandas as pd
import pytest
import yaml
from PIL import Image

import eyechart
from browser import cells, needs_chromium, opened
from eyechart.core.pixels import resize
from eyechart.errors import InputError
from eyechart.field.faults import Units
from eyechart.field.grouping import Grouping
from eyechart.field.lab import Lab
from eyechart.field.reading import quantities
from eyechart.field.specimen import Specimen
from making import QUICK, cloudy, hues, means
from networks import write_network
from other_camera import photographed
from running import eyechart as command
from running import planned, summary, table, write_config

pytestmark = pytest.mark.slow
SIDE, CLASSES = 64, ["fine", "plain"]
NIGHT = {"dark": 4, "noise": 3, "jpeg": 70}


def parts(count, seed, names=CLASSES):
    """Generated surfaces. Those of the class `fine` have a fine weave, whose depth varies."""
    rng, labels = np.random.default_rng(seed), np.resize(names, count)
    weave = np.sin(np.arange(SIDE) * np.pi / 3)[:, None] * np.sin(np.arange(SIDE) * np.pi / 3)
    depths = rng.uniform(15, 60, count) * (labels == "fine")
    images = [
        cloudy((SIDE, SIDE), [seed, index], 1) // 2 + 64 + depth * weave for index, depth in enumerate(depths)
    ]
    return [image.clip(0, 255).astype(np.uint8) for image in images], labels


def by_weave(batch):
    spectrum = np.abs(np.fft.fft2(batch[:, :60, :60, 0]))
    return np.where(spectrum[:, 10, 10] / 900 > 8, "fine", "plain")


def taken(images, **steps):
    rng = np.random.default_rng(1)
    return [photographed(image, rng, **steps) for image in images]


def write(folder, images, labels=None):
    for index, image in enumerate(images):
        place = folder / ("" if labels is None else labels[index])
        place.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(place / f"{index}.png")
    return folder


@pytest.fixture(scope="module")
def groups_of():
    lab = Lab([Specimen.of(image) for image in parts(60, 0)[0]], range(60), Units(SIDE))
    survey = lab.survey(0)
    return lambda images: Grouping(
        lab, survey, np.array([Specimen.of(each).under({}) for each in images])
    ).groups()


@pytest.mark.parametrize(
    "steps", [{"blur": 1.2, "noise": 4}, {"motion": 6, "noise": 2, "jpeg": 60}, {"noise": 20}, NIGHT]
)
def test_faults_are_read_together(groups_of, steps):
    (group,) = groups_of(taken(parts(40, 1)[0], **steps))
    slack = {"blur": 0.3, "motion": 1.5, "dark": 0.3, "noise": 1.5, "jpeg": 6}
    assert group.explained
    assert quantities(group.chain) == {
        key: pytest.approx(value, abs=slack[key]) for key, value in quantities(steps).items()
    }


def test_a_blur_is_read_through_the_grain_that_both_sides_share():
    lab = Lab([Specimen.of(image) for image in taken(parts(40, 0)[0], noise=10)], range(40), Units(SIDE))
    field = [Specimen.of(image).under({}) for image in taken(parts(30, 1)[0], blur=1, noise=10)]
    (group,) = Grouping(lab, lab.survey(0), np.array(field)).groups()
    assert group.explained and quantities(group.chain)["blur"] == pytest.approx(1, abs=0.3)


def test_a_tint_is_not_explained(groups_of):
    tinted = [(image[..., None] * [1, 0.85, 0.7]).astype(np.uint8) for image in parts(20, 1)[0]]
    assert not any(group.explained for group in groups_of(tinted))


def test_an_unchanged_field_has_no_fault_whatever_its_classes(groups_of):
    for images, _ in (parts(40, 2), parts(40, 3, ["plain"])):
        assert [(group.chain, group.explained) for group in groups_of(images)] == [({}, True)]


def test_day_and_night_are_told_apart(groups_of):
    images, _ = parts(50, 4)
    day, night = groups_of(images[:30] + taken(images[30:], **NIGHT))
    assert (sorted(day.members), day.chain) == (list(range(30)), {})
    assert quantities(night.chain)["dark"] == pytest.approx(4, abs=0.3)


def examined(field, labels=True, **settings):
    images, names = parts(80, 0)
    settings = {"size": SIDE, "modes": [], "relations": [], "look_alikes": False} | settings
    return eyechart.test(by_weave, (images, names if labels else None), field=field, **settings)


def values(result):
    return result.tables["field"].set_index("quantity").drop(columns="model")


def test_the_accuracy_is_foreseen_and_demanded_and_its_cause_is_named(tmp_path):
    images, labels = parts(80, 5)
    images = taken(images, blur=1.25, noise=3)
    true = np.mean(by_weave(np.stack(images)[..., None]) == labels)
    result = examined(write(tmp_path / "<b>field", images, labels))
    expected = values(result).loc["accuracy"]
    assert 0.55 < true < 0.85
    assert expected["value_low"] < true < expected["value_high"] and abs(expected["value"] - true) < 0.08
    assert values(result).loc["true_accuracy", "value"] == pytest.approx(true)
    assert result.tables["field_classes"].set_index("label")["accuracy"].idxmin() == "fine"
    assert not result.passed and "In the field, first refocus" in str(result)
    assert "mix of classes" not in str(result)
    assert result.report(tmp_path / "report.html").read_text().count('alt="from the field"') == 3

    (line,) = (each for each in str(result).splitlines() if "For a config" in each)
    again = examined(None, **yaml.safe_load(line.partition("For a config: ")[2]))
    assert (
        again.tables["model_levels"]["balanced_accuracy"].iloc[-1]
        == result.tables["model_levels"]["balanced_accuracy"].iloc[-1]
    )


@needs_chromium
def test_the_report_of_a_field_in_a_browser(tmp_path):
    images, labels = parts(30, 5)
    result = examined(write(tmp_path / "field", taken(images, blur=1.25, noise=3), labels))
    classes = result.tables["field_classes"].sort_values("accuracy")
    with opened(result.report(tmp_path / "report.html"), result.summary) as page:
        assert f"{values(result).loc['accuracy', 'value']:.1%}" in page.inner_text("#findings")
        assert cells(page, "#field", 0) == list(classes["label"])
        assert cells(page, "#field", 2) == [f"{each:.1%}" for each in classes["true_accuracy"]]
        assert page.locator("#field figure img").count() == 6


def test_without_labels_it_gives_the_share_of_answers_that_stay(tmp_path):
    images, _ = parts(40, 6)
    result = examined(write(tmp_path, taken(images, blur=2, noise=2)), labels=False)
    assert values(result).loc["agreement", "value"] == pytest.approx(0.5, abs=0.05)
    assert "accuracy" not in values(result).index and not result.passed


def test_another_mix_of_classes_is_named_and_costs_nothing(tmp_path):
    result = examined(write(tmp_path, parts(40, 7, ["plain"])[0], ["monday", "tuesday"] * 20))
    assert "another mix of classes" in str(result)
    assert values(result).loc["accuracy", "value"] == 1 and "true_accuracy" not in values(result).index
    assert result.passed


def test_another_product_gets_no_accuracy_and_no_pass(tmp_path):
    rng = np.random.default_rng(0)
    tiles = [
        resize(rng.integers(256, size=(5, 5), dtype=np.uint8), (SIDE, SIDE), None, "nearest")
        for _ in range(20)
    ]
    result = examined(write(tmp_path / "field", tiles), modes=["noise"])
    assert values(result).loc["accuracy"].isna().all() and "field" not in set(
        result.tables["model_levels"]["mode"]
    )
    assert "No camera setting explains" in result.report(tmp_path / "report.html").read_text()
    assert not result.passed


def test_the_fields_own_labels_are_demanded_against_the_baseline(tmp_path):
    """The new model knows the lab's images by heart, so no simulation shows what it lacks."""
    images, labels = parts(20, 0)
    known = {image.tobytes(): label for image, label in zip(images, labels, strict=True)}

    def by_heart(batch):
        return [known.get(picture[..., 0].tobytes(), "plain") for picture in batch]

    field = write(tmp_path, *parts(20, 1))
    result = eyechart.test(by_heart, (images, labels), baseline=by_weave, field=field, size=SIDE, modes=[])
    assert values(result).loc["true_gain", "value"] == -0.5
    assert any("own labels against the baseline" in each for each in result.summary["check"]["failures"])


def test_a_bad_field_is_refused_with_its_cause(tmp_path):
    images, _ = parts(12, 0)
    with pytest.raises(InputError, match="no such folder"):
        examined(tmp_path / "missing")
    with pytest.raises(InputError, match=r"few: it takes 10 images.*here are 3"):
        examined(write(tmp_path / "few", images[:3]))
    with pytest.raises(InputError, match="rename your own"):
        examined(write(tmp_path / "field", images), conditions={"field": {"blur": 1}})
    (tmp_path / "field/3.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    with pytest.raises(InputError, match=r"3\.png"):
        eyechart.test(means, hues(4), field=tmp_path / "field", **QUICK)


def test_next_months_folder_computes_only_what_is_new(tmp_path):
    data, out = write(tmp_path / "lab", *hues(6)), tmp_path / "out"
    network = write_network(tmp_path / "net.onnx", weights=np.eye(3)[::-1])
    arguments = "run", data, "--model", network, "--modes", "noise", "--out", out, "--field"
    command(*arguments, write(tmp_path / "may", taken(hues(5, seed=1)[0], dark=3)))
    assert table(out, "field").set_index("quantity").loc["dark", "value"] == pytest.approx(3, abs=0.3)
    june = planned(*arguments, write(tmp_path / "june", hues(5, seed=2)[0]))
    assert june == {"field", "ask/field/0", "verify", "gather", "draw", "publish"}


def test_a_trained_pipeline_learns_the_field(tmp_path):
    images, labels = parts(30, 8)
    field = write(tmp_path / "field", taken(images, blur=1, noise=6), labels)
    config, out = write_config(tmp_path / "c.yaml", modes=[], size=SIDE, relations=[]), tmp_path / "out"
    command("run", write(tmp_path / "lab", *parts(30, 9)), "--config", config, "--field", field, "--out", out)
    scores = table(out, "model_levels").query("mode == 'field' and eval_level == 2").set_index("training")
    assert scores["accuracy"].iloc[-1] > scores["accuracy"].iloc[0] + 0.1
    answers = eyechart.model.load(out / "model.eyechart").predict(field)
    right = np.mean(
        [label in path for label, path in zip(answers["label"].radd("/"), answers["path"], strict=True)]
    )
    assert pd.DataFrame(summary(out)["field"]).set_index("quantity").loc[
        "true_accuracy", "value"
    ] == pytest.approx(right)


def test_a_small_picture_among_large_ones_is_still_read(tmp_path):
    images = [resize(image, (4 * SIDE, 4 * SIDE)) for image in parts(12, 7)[0]]
    assert "unexplained" in values(examined(write(tmp_path, [*images, images[0][:40, :40]]))).index
