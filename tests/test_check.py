"""What the check passes and fails under its defaults."""

import html

import numpy as np
import pytest
from PIL import Image

import eyechart
from eyechart.errors import InputError
from making import QUICK, hues, means, write_hues
from networks import write_network
from running import eyechart as command
from running import write_config


def failed(result):
    return [row["demand"] for row in result.summary["check"]["demands"] if not row["passed"]]


def marked():
    """Two of every five images are much brighter."""
    images, labels = hues(20)
    return [
        image.clip(max=190) + np.uint8(60 * (index % 5 < 2)) for index, image in enumerate(images)
    ], labels


@pytest.mark.slow
def test_sixty_percent_fails():
    def model(batch):
        return (means(batch).argmax(axis=1) + (batch.mean(axis=(1, 2, 3)) > 165)) % 3

    result = eyechart.test(model, marked(), **QUICK)
    assert result.summary["check"]["demands"][0]["value"] == pytest.approx(0.6)
    assert failed(result) == ["balanced accuracy on clean images"]
    assert eyechart.test(model, marked(), **QUICK, check={"accuracy": 0.6}).passed
    assert eyechart.test(model, marked(), baseline=model, **QUICK).passed
    assert not eyechart.test(model, marked(), baseline=model, **QUICK, check={"accuracy": 0.8}).passed


def test_a_lost_rare_class_fails():
    images, labels = hues(40, names=("red", "blue"))
    result = eyechart.test(lambda batch: ["red"] * len(batch), (images[:43], labels[:43]), **QUICK)
    assert result.summary["scores"][0]["accuracy"] > 0.9
    assert not result.passed


def numbered(sizes):
    """Images with two flat patches, which give their class and their number in it, above a field of grain."""
    labels, rng = np.repeat(np.arange(len(sizes)), sizes), np.random.default_rng(0)
    numbers = np.concatenate([np.arange(size) for size in sizes])
    images = rng.integers(256, size=(len(labels), 32, 32), dtype=np.uint8)
    images[:, :16, :16], images[:, :16, 16:] = 10 * labels[:, None, None], numbers[:, None, None]
    return images, [f"c{label:02}" for label in labels]


def sheet(data, folder, group_size):
    """The images as files, in groups of neighbours within each class."""
    rows = ["path,label,group"]
    for index, (image, label) in enumerate(zip(*data, strict=True)):
        Image.fromarray(image).save(folder / f"{index}.png")
        rows.append(f"{index}.png,{label},{label}-{image[0, -1] // group_size}")
    (folder / "sheet.csv").write_text("\n".join(rows))
    return folder / "sheet.csv"


def read(batch):
    """The class and the number of each picture, and whether it is blurred by 1 px or more."""
    grey = batch[..., 0].astype(int)
    return grey[:, 6, 6] // 10, grey[:, 6, 25], grey[:, 20:].std(axis=(1, 2)) < 35


def model(mistakes):
    """It answers another class where `mistakes(label, number, blurred)`, and is otherwise right."""

    def predict(batch):
        label, number, blurred = read(batch)
        return [f"c{each:02}" for each in np.where(mistakes(label, number, blurred), label ^ 1, label)]

    return predict


PERFECT = model(lambda label, number, blurred: False)
BLUR = {"size": 32, "modes": ["blur"], "levels": {"blur": [0.5, 1, 2]}, "relations": [], "look_alikes": False}


class TestMustFail:
    def test_a_constant_answer_against_a_baseline(self):
        result = eyechart.test(
            model(lambda label, *_: label == 1), numbered([190, 8]), baseline=PERFECT, **BLUR
        )
        assert "clean against the baseline" in failed(result)
        assert "may replace" not in str(result)
        assert result.tables["model_differences"]["gain"].tolist() == [-0.5, -0.5]

    @pytest.mark.parametrize("mistakes", [lambda label, *_: label == 1, lambda *_: True])
    @pytest.mark.slow
    def test_the_same_on_eight_groups(self, mistakes, tmp_path):
        result = eyechart.test(
            model(mistakes), sheet(numbered([80, 80]), tmp_path, 20), baseline=PERFECT, **BLUR
        )
        assert result.summary["data"]["sources"] == 8
        assert "clean against the baseline" in failed(result)
        assert result.tables["model_differences"]["worse"].all()

    @pytest.mark.parametrize("baseline", [None, PERFECT])
    @pytest.mark.slow
    def test_nearly_all_of_a_class_in_four_groups(self, baseline, tmp_path):
        data = numbered([12] * 9 + [100])
        losing = model(lambda label, number, _: (label == 9) & (number > 0))
        assert not eyechart.test(losing, sheet(data, tmp_path, 25), baseline=baseline, **BLUR).passed

    @pytest.mark.parametrize("modes", [["blur"], ["blur", "noise", "dark"]])
    @pytest.mark.slow
    def test_half_of_a_class_however_many_modes_there_are(self, modes):
        losing = model(lambda label, number, blurred: blurred & (label == 9) & (number < 13))
        assert "loss of a single class under blur" in failed(
            eyechart.test(losing, numbered([26] * 10), **BLUR | {"modes": modes})
        )

    def test_one_of_ten_classes_of_eight_images_against_a_baseline(self):
        result = eyechart.test(
            model(lambda label, *_: label == 7), numbered([8] * 10), baseline=PERFECT, **BLUR
        )
        assert "clean against the baseline, for a single class" in failed(result)
        assert "-100.0 points for c07 (8 images)" in repr(result)

    def test_two_of_ten_classes_swapped(self):
        result = eyechart.test(model(lambda label, *_: label < 2), numbered([15] * 10), **BLUR)
        assert failed(result) == ["clean accuracy of the weakest class"]
        assert "0.0% for c00 (15 images), c01 (15 images)" in repr(result)

    def test_sixty_percent_of_a_class_of_fifty(self):
        missing = model(lambda label, number, _: (label == 3) & (number < 30))
        assert failed(eyechart.test(missing, numbered([50] * 4), **BLUR)) == [
            "clean accuracy of the weakest class"
        ]

    @pytest.mark.parametrize("size", [2, 40])
    def test_chance_from_a_blur_of_one_pixel(self, size):
        result = eyechart.test(
            model(lambda label, _, blurred: blurred & (label == 1)), numbered([size] * 2), **BLUR
        )
        assert "loss of balanced accuracy under blur: 50.0 points at sigma 1 px" in repr(result)
        assert result.summary["breaks"][0]["falls_off_at"] == 3

    @pytest.mark.parametrize("size", [5, 30])
    @pytest.mark.slow
    def test_one_class_lost_at_a_blur_of_one_pixel(self, size):
        losing = model(lambda label, _, blurred: blurred & (label == 4))
        result = eyechart.test(losing, numbered([size] * 20), **BLUR)
        assert failed(result) == ["loss of a single class under blur"]
        assert result.summary["harm"][0]["limit"] == "sigma 0.5 px"


class TestMustPass:
    @pytest.mark.slow
    def test_a_model_that_equals_its_baseline_however_fragile(self):
        fragile = model(lambda label, number, blurred: blurred | (number % 3 == 0))
        assert eyechart.test(fragile, numbered([100] * 3), baseline=fragile, **BLUR).passed

    @pytest.mark.slow
    def test_a_model_that_is_as_good_with_other_mistakes(self):
        new, old = (
            model(lambda label, number, _, rest=rest: (label + number) % 7 == rest) for rest in (0, 1)
        )
        result = eyechart.test(new, numbered([30] * 10), baseline=old, **BLUR)
        assert result.passed, result
        assert "may replace" in result.summary["next_steps"][0]

    @pytest.mark.parametrize("count", [1, 2])
    def test_few_images_without_a_mistake(self, count):
        result = eyechart.test(means, hues(count), baseline=means, **QUICK | {"modes": ["blur"]})
        assert result.passed, result
        assert "Classes of under 5 images count only in the mean" in result.summary["check"]["coverage"][-1]
        assert "cannot rule out a loss" in str(result) and "may replace" not in str(result)


def test_a_model_that_guesses_like_its_baseline_is_not_recommended():
    constant = model(lambda label, *_: label == 1)
    steps = eyechart.test(constant, numbered([99, 99]), baseline=constant, **BLUR).summary["next_steps"]
    assert "better than guessing" in steps[0] and "may replace" not in str(steps)


def test_the_weakest_class_is_the_least_accurate_whatever_its_size():
    weak = model(lambda label, number, _: number < np.choose(label.clip(max=2), [1, 30, 0]))
    demand = eyechart.test(weak, numbered([2, 100, 100]), **BLUR).summary["check"]["demands"][1]
    assert (demand["measured"], demand["value"]) == (
        "50.0% for c00 (2 images), which chance can explain",
        0.5,
    )


@pytest.mark.slow
def test_a_pass_says_what_it_covers_and_a_setting_moves_that(tmp_path):
    late = model(lambda label, _, blurred: blurred & (label == 1))
    settings = BLUR | {"levels": {"blur": [0.3, 0.5, 1]}}
    result = eyechart.test(late, numbered([10, 10]), **settings)
    opening = str(result).splitlines()[:4]
    assert opening[0] == "Check passed."
    assert "clean images, and levels 2 and 3 of blur (to sigma 0.5 px)" in opening[1]
    assert "Levels from 4 on" in opening[2]
    assert "Not tried: cast, dark" in opening[3]
    page = html.unescape(result.report(tmp_path / "report.html").read_text())
    assert all(line.strip() in page[: page.index("In short")] for line in opening[1:])

    further = eyechart.test(late, numbered([10, 10]), **settings, check={"level": 4})
    assert not further.passed and "levels 2 to 4 of blur (to sigma 1 px)" in str(further)
    assert eyechart.test(late, numbered([10, 10]), **settings, check={"level": 4, "loss": 0.5}).passed


def test_a_floor_is_on_the_balanced_accuracy():
    losing = model(lambda label, _, blurred: blurred & (label == 1))
    check = {"level": 2, "floors": [{"mode": "blur", "level": 4, "accuracy": 0.9}]}
    result = eyechart.test(losing, numbered([95, 5]), **BLUR, check=check)
    assert failed(result) == ["balanced accuracy at blur level 4"]


@pytest.mark.slow
def test_wrong_on_whole_images_and_right_on_blocks_fails():
    result = eyechart.test(
        lambda batch: means(batch) * (-1 if batch.shape[1:3] == (24, 24) else 1),
        hues(),
        **QUICK,
        resize_blocks=False,
    )
    assert failed(result) == ["balanced accuracy on clean images", "clean accuracy of the weakest class"]


@pytest.mark.slow
def test_the_verdicts_on_blocks_gate_only_on_request():
    def model(batch):
        return means(batch) * (1 if batch.shape[1:3] == (24, 24) else -1)

    settings = QUICK | {"resize_blocks": False}
    assert eyechart.test(model, hues(), **settings).passed
    assert failed(eyechart.test(model, hues(), **settings, check={"verdicts": True})) == [
        "the verdict on separation (small parts show the class)",
        "the verdict on occlusion (large parts show the class)",
    ]


def weave(rng, kind):
    rows, columns = np.indices((64, 64)) + rng.integers(64, size=(2, 1, 1))
    return (rows // 2**kind + columns // 2**kind) % 2


def by_coarseness(light):
    edges = (np.diff(light, axis=1).mean(axis=(1, 2)) + np.diff(light, axis=2).mean(axis=(1, 2))) / 2
    return -np.log2(edges + 1e-6)


def disc(rng, kind):
    rows, columns = np.indices((64, 64)) - 16 - 32 * rng.integers(2, size=(2, 1, 1))
    return np.hypot(rows, columns) < 1.6 * 2**kind


def by_size(light):
    return np.log2(np.sqrt(light.sum(axis=(1, 2)) / np.pi) / 1.6 + 1e-6)


@pytest.mark.parametrize(("draw", "measure"), [(weave, by_coarseness), (disc, by_size)])
@pytest.mark.slow
def test_a_model_that_goes_by_size_violates_nothing(draw, measure):
    rng, kinds = np.random.default_rng(0), np.repeat([1, 2, 3], 15)
    images = [(200 * draw(rng, kind) + rng.integers(30, size=(64, 64))).astype(np.uint8) for kind in kinds]

    def model(batch):
        return np.rint(measure(batch[..., 0] > 115)).clip(0, 4).astype(int).astype(str)

    settings = QUICK | {"size": 64, "look_alikes": False, "check": {"verdicts": True}}
    result = eyechart.test(model, (images, kinds), **settings)
    assert result.passed, result
    verdicts = result.tables["model_verification"].set_index("relation")
    assert verdicts.loc["separation", "verdict"] != "violated"
    assert verdicts["enlarging"].any()


@pytest.mark.slow
def test_the_least_effect_is_opt_in():
    def model(batch):
        return means(batch) * (batch.shape[1:3] == (24, 24))

    assert eyechart.test(model, hues(), **QUICK, resize_blocks=False).passed
    assert len(failed(eyechart.test(model, hues(), **QUICK, resize_blocks=False, check={"auc": 0.7}))) == 2


FLOOR = {"mode": "clean", "level": 1, "accuracy": 0.5}


@pytest.mark.parametrize(
    ("labelled", "settings", "message"),
    [
        (True, {"check": {"violation_rate": 0.1}, "relations": []}, "no `relations`"),
        (True, {"check": {"floors": [FLOOR | {"level": 2}]}}, "has only 1"),
        (True, {"check": {"floors": [FLOOR | {"mode": "blur"}]}}, "no tested mode 'blur'"),
        (True, {"check": {"accuracy": None}}, "switched off"),
        (False, {}, "nothing to demand"),
        (False, {"check": {"violation_rate": 1, "floors": [FLOOR]}}, "floors needs images with labels"),
        (False, {"check": {"violation_rate": 1}, "baseline": means}, "baseline needs images with labels"),
    ],
)
def test_a_demand_that_cannot_be_evaluated_is_an_error(labelled, settings, message):
    images, labels = hues(2)
    with pytest.raises(InputError, match=message):
        assert eyechart.test(
            means, (images, labels if labelled else None), size=24, modes=[], **settings
        ).passed


def test_the_command_says_so_before_any_work(tmp_path):
    config = write_config(tmp_path / "config.yaml", relations=[], check={"violation_rate": 0.1}, size=24)
    arguments = (
        "--out",
        tmp_path / "out",
        "--config",
        config,
        "--model",
        write_network(tmp_path / "net.onnx"),
    )
    assert (
        "no `relations`"
        in command("run", write_hues(tmp_path / "data"), *arguments, "--check", status=2).stderr
    )
    assert not (tmp_path / "out").exists()
