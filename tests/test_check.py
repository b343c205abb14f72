"""What the check passes and fails under its defaults."""

import numpy as np
import pytest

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


def test_two_swapped_classes_among_many_fail():
    labels = np.repeat(np.arange(12), 25)
    noise = np.random.default_rng(0).integers(20, size=(len(labels), 16, 16))
    data = (20 * labels[:, None, None] + noise).astype(np.uint8), [f"c{label:02}" for label in labels]
    order = np.array([1, 0, *range(2, 12)])
    settings = QUICK | {"modes": [], "verify": {"blocks_show_class": False}}
    result = eyechart.test(
        lambda batch: order[batch[:, 8, 8, 0].clip(max=239) // 20], data, **settings | {"size": 16}
    )
    assert result.summary["scores"][0]["accuracy"] == pytest.approx(10 / 12)
    assert failed(result) == ["clean accuracy of the weakest class (c00, c01)"]


def test_a_collapse_at_the_mildest_blur_fails():
    def model(batch):
        return np.where(batch[..., 0].std(axis=(1, 2)) > 10, means(batch).argmax(axis=1), 0)

    result = eyechart.test(model, hues(), **QUICK | {"size": 40, "modes": ["blur", "noise"]})
    assert failed(result) == ["balanced accuracy at the mildest blur (sigma 0.5 px)"]
    assert "33.3%; it must be at least 66.7%" in repr(result)


def test_wrong_on_whole_images_and_right_on_blocks_fails():
    result = eyechart.test(
        lambda batch: means(batch) * (-1 if batch.shape[1:3] == (24, 24) else 1),
        hues(),
        **QUICK,
        resize_blocks=False,
    )
    assert failed(result) == ["balanced accuracy on clean images"]


def test_blocks_count_only_where_they_can_show_the_class():
    def model(batch):
        return means(batch) * (1 if batch.shape[1:3] == (24, 24) else -1)

    settings = QUICK | {"resize_blocks": False}
    assert failed(eyechart.test(model, hues(), **settings)) == [
        "the verdict on separation (small parts show the class)",
        "the verdict on occlusion (large parts show the class)",
    ]
    assert eyechart.test(model, hues(), **settings, verify={"blocks_show_class": False}).passed


@pytest.mark.parametrize("count", [1, 2])
def test_too_little_evidence_fails_nothing(count):
    result = eyechart.test(means, hues(count), **QUICK | {"modes": ["blur"]})
    assert result.passed, result
    assert [row["measured"] for row in result.summary["check"]["demands"]] == ["100.0%"] * 3 + [
        "untestable"
    ] * 2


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
        (True, {"check": {"accuracy": None}, "verify": {"blocks_show_class": False}}, "switched off"),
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
