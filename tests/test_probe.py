"""Models whose answers vary from call to call, or with the rest of the batch, fail before the long work."""

from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.special import softmax

import eyechart
from making import QUICK, hues, means, write_hues
from running import eyechart as command
from running import summary

CALLS, BATCH = "from one call to the next", "depends on the rest of its batch"


def dropout(rate):
    rng = np.random.default_rng(0)
    return lambda batch: means(batch) * (rng.random((len(batch), 3)) > rate)


def centred(batch):
    return means(batch) - means(batch).mean(axis=0)


def standardised(batch):
    with np.errstate(invalid="ignore"):
        return centred(batch) / means(batch).std(axis=0)


def masked(batch):
    return (means(batch) + np.random.default_rng().normal(0, 10, (len(batch), 3))) * [1, 1, 0] - [0, 0, 1e6]


def as_labels(model):
    return lambda batch: np.array(["blue", "green", "red"])[model(batch).argmax(axis=1)]


UNSTEADY = {
    "dropout": (lambda: dropout(0.1), CALLS),
    "dropout behind labels": (lambda: as_labels(dropout(0.03)), CALLS),
    "noise that changes no label": (
        lambda: lambda batch: means(batch) + np.random.default_rng().normal(size=(len(batch), 3)),
        CALLS,
    ),
    "noise beside a masked logit": (lambda: masked, CALLS),
    "the batch's mean": (lambda: centred, BATCH),
    "the batch's mean behind labels": (lambda: as_labels(centred), BATCH),
    "the batch's spread": (lambda: standardised, BATCH),
    "a softmax across the batch": (lambda: lambda batch: softmax(means(batch) / 10, axis=0), BATCH),
}


@pytest.mark.parametrize(("make", "cause"), UNSTEADY.values(), ids=UNSTEADY)
@pytest.mark.slow
def test_an_unsteady_model_fails_at_once_and_the_cause_is_named(make, cause, tmp_path):
    model, shown = make(), []
    result = eyechart.test(lambda batch: shown.append(len(batch)) or model(batch), hues(20), size=24)
    assert not result.passed
    assert cause in repr(result) and cause in str(result) and cause in result._repr_html_()
    assert cause in result.report(tmp_path / "report.html").read_text()
    assert sum(shown) < 250  # The whole test takes 3,720 pictures.


def test_a_threshold_at_the_batchs_mean_fails_on_unbalanced_classes_too():
    images, labels = hues(190, names=("red", "blue"))

    def model(batch):
        return np.where(means(batch)[:, 0] > means(batch)[:, 0].mean(), "blue", "red")

    assert BATCH in repr(eyechart.test(model, (images[:200], labels[:200]), **QUICK))


def test_a_model_may_reuse_its_output_buffer():
    buffer = np.empty((32, 3))

    def model(batch):
        buffer[: len(batch)] = means(batch)
        return buffer[: len(batch)]

    assert eyechart.test(model, hues(), **QUICK).passed


def test_an_unsteady_baseline_is_no_yardstick():
    assert CALLS in repr(eyechart.test(means, hues(), baseline=dropout(0.1), **QUICK))


@pytest.mark.parametrize(
    "model",
    [
        lambda batch: means(batch) * (1 + 1e-4 * np.random.default_rng().normal(size=(len(batch), 3))),
        lambda batch: means(batch) - means(batch).max(),
        lambda batch: softmax(means(batch) / 30, axis=1).astype(np.float16),
    ],
    ids=["rounding", "a shift of all logits", "half precision"],
)
@pytest.mark.slow
def test_what_changes_no_answer_passes(model):
    assert eyechart.test(model, hues(), **QUICK).passed


@pytest.mark.slow
def test_a_pass_without_the_probe_says_so():
    result = eyechart.test(dropout(0.01), hues(30), **QUICK, probe=False)
    assert result.passed
    assert "whether one image always gets one answer" in result.summary["check"]["coverage"][-1]


@pytest.mark.slow
def test_the_command_stops_at_its_first_job_and_tells_ci(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def predict(images):\n    means = images.mean(axis=(1, 2))\n    return means - means.mean(axis=0)\n"
    )
    data, out = write_hues(tmp_path / "data"), tmp_path / "out"
    (tmp_path / "config.yaml").write_text("shard_size: 5\nsize: 24\n")
    arguments = ("--model", "mine.py:predict", "--config", "config.yaml", "--cores", 1, "--check")
    done = command("run", data, "--out", out, *arguments, status=1, cwd=tmp_path)
    assert BATCH in done.stdout and BATCH in (out / "summary.md").read_text()
    assert BATCH in ElementTree.parse(out / "junit.xml").find("testsuite/testcase/failure").get("message")
    assert not summary(out)["check"]["passed"]
    assert not list(out.glob("work/answers/*/*.npz"))
