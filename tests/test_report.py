"""The report of trained models, and its forms for CI. test_run and test_repair read those of their runs."""

import html
import re
import shlex
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from pydantic import TypeAdapter

import eyechart
from browser import cells, needs_chromium, opened
from eyechart.analysis.outcome import Case, Outcome
from eyechart.degrade.framing import Frame
from eyechart.evaluate.harm import Harm
from eyechart.report.brief import Brief
from eyechart.report.ci import as_junit, as_markdown
from eyechart.subjects.card import Card
from making import HUES, QUICK, hues, means, write_hues
from networks import write_network
from running import eyechart as command
from running import planned, summary, write_config
from spots import write_parts

MODES = QUICK | {"modes": ["blur", "noise"]}


def fragile(batch):
    return batch[:, 3, 3, ::-1]


def read(result, folder):
    return opened(result.report(folder / "report.html"), result.summary)


@needs_chromium
@pytest.mark.slow
class TestInABrowser:
    def test_one_network(self, tmp_path):
        network = write_network(tmp_path / "net.onnx", classes=list(HUES))
        with read(eyechart.test(network, hues(), modes=["blur", "jpeg"]), tmp_path) as page:
            assert "passed" in page.inner_text("#outcome")
            assert "net.onnx gets 100.0%" in page.inner_text("#findings")
            assert cells(page, "#breaks", 2) == ["every level"] * 2
            assert cells(page, "#soundness", -1) == ["", ""]  # No class is the weakest where all are perfect.
            assert "weakest class (" not in page.inner_text("#check")

    def test_a_failed_check(self, tmp_path):
        floors = [{"mode": "noise", "level": 9, "accuracy": 0.99}]
        result = eyechart.test(fragile, write_hues(tmp_path / "data", 20), **MODES, check={"floors": floors})
        levels = result.tables["model_levels"].query("mode == 'noise'")
        classes = result.tables["model_class_levels"].query("mode == 'noise' and eval_level == 9")
        with read(result, tmp_path) as page:
            assert "accuracy at noise level 9" in page.inner_text("#outcome")
            assert cells(page, "#breaks", 0) == ["noise", "blur"]
            assert float(cells(page, "#breaks", 1)[0]) == pytest.approx(
                100 * (1 - levels["accuracy"][1:].mean()), abs=0.051
            )
            assert sorted(map(int, cells(page, ".heat", -1))) == sorted(5 * classes["right"])
            limit = result.tables["limits"].set_index("mode").loc["noise", "camera_value"]
            assert f"sigma {limit:g} of 255" in page.inner_text("#camera")
            assert f"noise (sigma {limit:g} of 255)" in page.inner_text("#steps")
            assert "Add noise" in page.inner_text("#steps")

            shown = page.locator("#breaks .gallery .path").all_inner_texts()
            failures = result.tables["model_failures"]
            assert all(re.fullmatch(r"(red|green|blue)/\d+\.png", path) for path in shown)
            assert f"Shown: {len(set(shown))} of the {failures['path'].nunique()} images" in page.inner_text(
                "#breaks"
            )
            assert {path.partition("/")[0] for path in shown} == set(failures["label"])
            assert page.locator("nav a[href='#failures']").count() == 1

            loss = f"{100 * (1 - levels['accuracy'][1:].mean()):.1f} points"
            assert f"costs {loss}" in page.inner_text(
                "#findings"
            ) and f"at most the {loss}" in page.inner_text("#steps")
            assert page.locator(".heat th").nth(9).inner_text() == "9\n32"
            page.locator(".charts summary").first.press("Enter")
            assert cells(page, ".charts", 1)[-1].startswith(f"{levels['accuracy'].iloc[-1]:.1%}")

    def test_a_failed_check_with_no_harmful_level(self, tmp_path):
        images, labels = hues(20)
        images[:15] = [255 - each[::-1] for each in images[20:35]]
        result = eyechart.test(
            fragile, (images, labels), **MODES, levels={"noise": [1, 2]}, look_alikes=False
        )
        assert not result.passed and not any(
            each["limit_level"] < each["levels"] for each in result.summary["harm"]
        )
        with read(result, tmp_path) as page:
            assert re.search("What harms|No degradation costs", page.inner_text("#findings"))
            assert "There may be a shortcut" in page.inner_text("#data")

    def test_an_unbalanced_set(self, tmp_path):
        images, labels = (
            first + second
            for first, second in zip(
                *(map(list, each) for each in (hues(60, names=["blue"]), hues(9, names=["red"]))), strict=True
            )
        )

        def loses_red_to_noise(batch):
            return np.where(
                (batch[..., 0].mean(axis=(1, 2)) > 150) & (batch[..., 1].std(axis=(1, 2)) < 12), "red", "blue"
            )

        with read(eyechart.test(loses_red_to_noise, (images, labels), **MODES), tmp_path) as page:
            assert "Under noise, the class red alone falls off" in page.inner_text("#findings")
            page.set_viewport_size({"width": 375, "height": 700})
            page.locator(".grids summary").first.click()
            table = page.locator(".grids details .wide").first
            table.evaluate("table => table.scrollLeft = 300")
            assert table.evaluate("table => table.scrollLeft") > 0
            assert table.locator("th", has_text="red").bounding_box()["x"] >= table.bounding_box()["x"]

    def test_a_shift_that_alters_many_answers_is_on_top(self, tmp_path):
        result = eyechart.test(
            lambda batch: means(batch) + 200 * np.eye(3)[batch[:, -1, -1, 0] % 3], hues(), size=40, modes=[]
        )
        with read(result, tmp_path) as page:
            assert re.search(r"A small (shift|change of brightness) alters", page.inner_text("#findings"))

    def test_several_models_with_a_baseline(self, tmp_path):
        result = eyechart.test([fragile, lambda batch: means(batch)], hues(), baseline=means, **MODES)
        with read(result, tmp_path) as page:
            assert ["clearly worse" in cell for cell in cells(page, "#baseline", -1)] == [False, False, True]
            assert "test_report.py:lambda may replace" in page.inner_text("#steps")
            assert page.locator("svg").first.locator("polyline").count() == 3
            assert "Do not replace making.py:means by test_report.py:fragile" in page.inner_text("#steps")

    def test_a_violated_verdict(self, tmp_path):
        with read(eyechart.test(lambda batch: -means(batch), hues(), **MODES), tmp_path) as page:
            assert cells(page, "#soundness", 2) == ["violated"] * 2
            assert cells(page, "#soundness", 3) == ["a class is clearly under 0.5"] * 2
            assert "Check the order of the classes" in page.inner_text("#steps")

    def test_images_without_labels(self, tmp_path):
        result = eyechart.test(
            lambda batch: batch[:, 0, 0, 0] > batch[:, 0, -1, 0], (hues()[0], None), size=24
        )
        with read(result, tmp_path) as page:
            assert "not possible" in page.inner_text("#outcome")
            assert "ERROR" not in str(result)
            assert "mirroring left to right" in page.inner_text("#steps")
            assert not page.locator("#breaks").count()
            shown = page.locator("#soundness .gallery").inner_text()
            assert re.search(r"left to right: (\w+) became (?!\1)\w+", shown)

    def test_a_thousand_classes(self, tmp_path):
        tints = 38 + 20 * np.array(list(np.ndindex(10, 10, 10)))
        images = (tints[:, None, None] + np.random.default_rng(0).normal(0, 4, (1000, 16, 16, 3))).astype(
            np.uint8
        )
        result = eyechart.test(
            lambda batch: batch[:, :2, :2].mean(axis=(1, 2)) @ tints.T - (tints**2).sum(axis=1) / 2,
            (images, [f"{index:03}" for index in range(1000)]),
            **QUICK | {"size": 16, "modes": ["noise"], "levels": {"noise": [16]}, "verify": {"groups": 1}},
        )
        with read(result, tmp_path) as page:
            assert "the 12 weakest of 1,000 classes" in page.inner_text("#breaks")
            assert page.evaluate("document.documentElement.scrollHeight") < 9000


def test_an_accurate_model_that_misreads_parts_is_not_called_miswired():
    def by_the_corner(batch):
        """Right on whole images, whose two far corners are black, and wrong on every part."""
        whole = np.maximum(batch[:, 0, 0], batch[:, -1, -1]).max(axis=1) < 40
        return np.where(whole[:, None], means(batch), -means(batch))

    images, labels = hues()
    for image in images:
        image[:4, :4] = image[-4:, -4:] = 0
    steps = eyechart.test(by_the_corner, (images, labels), **QUICK, look_alikes=False).summary["next_steps"]
    assert "misreads parts" in steps[0]
    assert not any("order of the classes" in step for step in steps)


@pytest.mark.slow
def test_one_mistake_makes_no_class_weak():
    images, labels = hues(5)
    images[0] = images[5][::-1] + np.uint8(1)
    assert "Collect" not in str(eyechart.test(means, (images, labels), **QUICK).summary["next_steps"])


def test_the_class_that_needs_more_images_is_named():
    images, labels = hues(12)
    images[:5] = images[12:17][::-1] + np.uint8(1)
    result = eyechart.test(means, (images, labels), **QUICK)
    assert any(
        "of red" in step and "7 of 12" in step and "for green" in step
        for step in result.summary["next_steps"]
    )


@pytest.mark.slow
def test_the_command_of_a_next_step_runs_as_it_is_copied(tmp_path):
    write_parts(tmp_path / "my parts", {"it's fine": 20, "hole": 10})
    write_config(tmp_path / "c.yaml", modes=[], relations=[], local={"use": True}, look_alikes=False)
    command("run", "my parts", "--config", "c.yaml", "--cores", 1, "--out", "first", cwd=tmp_path)
    (step,) = (each for each in summary(tmp_path / "first")["next_steps"] if "--good" in each)
    assert f"       {step.splitlines()[-1]}" in (tmp_path / "first/summary.md").read_text()
    assert "index" in planned(*shlex.split(step.splitlines()[-1])[1:], cwd=tmp_path)


def brief_of(result):
    return TypeAdapter(Brief).validate_python(result.summary)


def test_junit_has_a_case_for_each_demand():
    result = eyechart.test(
        fragile, hues(), **MODES, check={"floors": [{"mode": "noise", "level": 9, "accuracy": 1}]}
    )
    cases = ElementTree.fromstring(as_junit(brief_of(result))).findall("testsuite/testcase")
    assert not result.passed
    assert [(case.get("name"), case.find("failure") is None) for case in cases] == [
        (row["demand"], row["passed"]) for row in result.summary["check"]["demands"]
    ]


def test_a_check_that_cannot_be_evaluated_is_an_error_in_junit():
    brief = brief_of(eyechart.test(means, (hues(2)[0], None), size=24))
    assert len(ElementTree.fromstring(as_junit(brief)).findall("testsuite/testcase/error")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> &amp;",
        "a | b\n\n# c",
        "**a** _b_ `c` ~~d~~ \\",
        "![a](b) [c](https://example.org)",
        "- a",
        "1. a",
        "\x07]]>",
    ],
)
def test_users_text_stays_text_for_ci(text):
    def brief(words):
        case = Case(words, "", "", None, False, model="mine", text=words)
        return Brief("mine", Outcome.of([case], [], []), {}, [words])

    def tags(words):
        harm = [Harm("blur", 0.1, 2, words, 9, "", 0.5)]
        subject = SimpleNamespace(name="mine", card=Card("mine", "function", Frame()), harm=harm)
        page = (
            MarkdownIt("commonmark")
            .enable(["table", "strikethrough"])
            .render(as_markdown(brief(words), [subject]))
        )
        return re.findall(r"<\w+", page), html.unescape(page).replace("\u2060", "")

    assert tags(text)[0] == tags("plain")[0]
    assert tags(text)[1].count(" ".join(text.split())) == 3
    case = ElementTree.fromstring(as_junit(brief(text))).find("testsuite/testcase")
    assert case.get("name") == text.replace("\x07", "\ufffd")
