"""One run with awkward names, and all that can be asked of it."""

import io
import shutil
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pandas as pd
import pytest

from browser import cells, needs_chromium, opened
from eyechart import test as eyechart_test
from eyechart.analysis.contents import TABLES
from eyechart.core.home import ROOT
from eyechart.report.contents import FIGURES
from eyechart.report.words import share
from running import eyechart, planned, summary, table, textures, write_config

pytestmark = pytest.mark.slow

CLASSES = ["<b>x $a_b$ {é}", "=1+1"]
SETTINGS = {
    "positive": CLASSES[0],
    "block_levels": [3, 7],
    "faults": {"trials": 1},
    "study": {"runs": 1, "analysis_runs": 2},
}
LAST = {"gather", "draw", "publish"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """It uses a copy of the checkout, so that tests can edit the code."""
    folder = tmp_path_factory.mktemp("run") / "a {folder} ü"
    checkout, out = folder.with_name("checkout"), folder / "out"
    for name in ("workflow", "envs"):
        shutil.copytree(ROOT / name, checkout / name)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / name, checkout)
    data = textures(folder / "my images", CLASSES, colour=True)
    (data / ".DS_Store").touch()
    before = sorted(data.rglob("*"))
    write_config(folder / "config.yaml", **SETTINGS)
    arguments = ("run", "my images", "--out", "out", "--config", "config.yaml")
    done = eyechart(*arguments, checkout=checkout, cwd=folder)
    assert sorted(data.rglob("*")) == before

    def would_run(**changes):
        write_config(folder / "config.yaml", **SETTINGS | changes)
        return planned(*arguments, checkout=checkout, cwd=folder)

    return SimpleNamespace(out=out, data=data, done=done, would_run=would_run, checkout=checkout)


def test_every_table_and_figure_comes_out(run):
    assert {path.stem for path in (run.out / "tables").iterdir()} == set(TABLES) - {
        "corruption_error",
        "defects",
        "model_differences",
        "model_difference_levels",
        "model_class_differences",
        "repair_routes",
        *("field", "field_classes", "field_causes", "field_pictures"),
        "model_regressions",
    }
    expected = {f"{name}.{suffix}" for name in FIGURES for suffix in ("png", "pdf")}
    assert {path.name for path in (run.out / "figures").iterdir()} == expected
    assert {"path", "label", "group"} <= set(pd.read_csv(run.out / "manifest.csv"))
    assert set(table(run.out, "rectification")["rectifier"]) == {"none", "(0.2, 0.2)", "(0.15, 0.3)", "tuned"}
    assert set(table(run.out, "comparison")["pipeline"]) == {"plain", "papers", "recommended"}


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("robustness", "mode feature classifier train_level eval_level accuracy"),
        ("adaptive", "mode feature classifier levels traditional adaptive mcnemar_p"),
        ("rectification", "mode feature classifier rectifier accuracy mcc"),
        ("verification", "mode feature classifier relation effect p verdict"),
        ("comparison", "mode pipeline accuracy mcc"),
    ],
)
def test_tables_have_their_public_columns(run, name, columns):
    assert set(columns.split()) <= set(table(run.out, name))


def test_the_terminal_ends_with_the_answers_and_the_report(run):
    found = summary(run.out)
    assert len(found["answers"]) == 7
    assert all(sentence in run.done.stdout for each in found["answers"].values() for sentence in each)
    assert run.done.stdout.endswith("Report: out/report.html\n")
    assert "18 images" in run.done.stderr
    assert any(note.startswith("Skipped") for note in found["data"]["notes"])


def test_every_headline_is_about_the_shipped_model(run):
    found = summary(run.out)
    shipped = found["recommended"]["scores"]
    comparison = table(run.out, "comparison").query("pipeline == 'recommended'")
    assert list(comparison["accuracy"]) == pytest.approx(
        [shipped[mode]["accuracy"] for mode in comparison["mode"]]
    )
    fall = next(row for row in found["breaks"] if row["training"] == "trained on all levels")
    assert f"to {fall['accuracy']:.1%}" in found["answers"]["Where does it break?"][1]
    steps = table(run.out, "model_scores").query("mode == 'blur'")
    assert list(steps["step_gain"][1:]) == pytest.approx(list(steps["accuracy"].diff()[1:]))
    assert len(steps) == 3


def test_the_shortcut_sees_the_pictures_that_a_trained_model_would(run):
    trained = eyechart_test(
        lambda batch: [CLASSES[0]] * len(batch), run.data, size=32, modes=[], folds=3, positive=CLASSES[0]
    )
    pd.testing.assert_frame_equal(table(run.out, "shortcut"), trained.tables["shortcut"], atol=1e-4)


def test_a_formula_is_text_in_tables(run):
    assert set(table(run.out, "model_confusion")["label"]) == {CLASSES[0], "'=1+1"}


def test_the_saved_model_predicts_what_the_refit_does(run):
    done = eyechart("predict", run.out / "model.eyechart", ".", cwd=run.data)
    predicted = pd.read_csv(io.StringIO(done.stdout), keep_default_na=False).set_index("path")
    refit = table(run.out, "refit").set_index("path")
    assert predicted["label"].to_dict() == refit["predicted"].to_dict()
    assert predicted["label"].nunique() == 2
    assert set(predicted["out_of_range"]) == {""}


@needs_chromium
def test_the_report_in_a_browser(run, tmp_path):
    found = summary(run.out)
    with opened(Path(shutil.copy(run.out / "report.html", tmp_path)), found) as page:
        assert page.locator(".matrix th").all_inner_texts() == ["", *CLASSES, *CLASSES]
        assert page.locator("figure[id]").count() == sum(bool(figure.part) for figure in FIGURES.values())
        assert not page.evaluate("[...document.querySelectorAll('b')].some(b => b.innerText.startsWith('x'))")
        assert len(cells(page, "#model", 0)) == 6  # Three rates of errors, and of missed defects.
        assert ("Do not ship" in page.inner_text("#steps")) != found["check"]["passed"]
        assert share(found["clean"][0]) in page.inner_text("#findings")
        assert share(found["recommended"]["scores"]["blur"]) in page.inner_text("#model")


def test_ci_gets_a_summary_and_a_case_for_each_demand(run):
    demands = summary(run.out)["check"]["demands"]
    assert len(ElementTree.parse(run.out / "junit.xml").findall("testsuite/testcase")) == len(demands)
    assert f"of {len(demands)} demands are met" in (run.out / "summary.md").read_text()


@contextmanager
def edited(run, module):
    file = run.checkout / "workflow/src/eyechart" / module
    original = file.read_text()
    file.write_text(original + "\n")
    try:
        yield
    finally:
        file.write_text(original)


def stages(jobs):
    return {job.split("/")[0] for job in jobs}


class TestReruns:
    def test_nothing_changed(self, run):
        assert run.would_run() == set()

    def test_a_threshold(self, run):
        assert stages(run.would_run(thresholds=[[0.1, 0.4]])) == {"rectify", "study", "compare"} | LAST

    def test_the_positive_class_or_the_folds(self, run):
        jobs = stages(run.would_run(positive=CLASSES[1], folds=4))
        assert "predict" in jobs
        assert not jobs & {"index", "degrade", "extract", "measure"}

    def test_swapped_weights(self, run):
        assert "rectify" in stages(run.would_run(weights={"separation": 0.15, "occlusion": 0.1}))

    def test_one_more_feature(self, run):
        jobs = run.would_run(features=["lbp", "hog"])
        assert {"extract/hog/blur/0", "predict/hog/lin/blur"} <= jobs
        assert all("hog" in job for job in jobs if "/" in job)
        assert "index" not in jobs

    def test_one_more_classifier(self, run):
        jobs = run.would_run(classifiers=["lin", "nn"])
        assert "predict/lbp/nn/blur" in jobs
        assert all("nn" in job for job in jobs if "/" in job)

    def test_one_more_mode(self, run):
        jobs = run.would_run(modes=["blur", "noise"])
        assert {
            "degrade/noise/0",
            "extract/lbp/noise/0",
            "predict/lbp/lin/noise",
        } <= jobs
        assert not [job for job in jobs if {"blur", "clean", "index", "folds", "study"} & set(job.split("/"))]

    def test_the_code_of_a_feature(self, run):
        with edited(run, "features/binary_patterns.py"):
            jobs = stages(run.would_run())
        assert {"extract", "predict", "ship"} | LAST <= jobs
        assert not jobs & {"index", "degrade", "measure"}

    def test_the_code_of_an_unused_feature(self, run):
        with edited(run, "features/fractal_spectrum.py"):
            assert run.would_run() == set()

    def test_the_code_of_a_plot(self, run):
        with edited(run, "report/figures/style.py"):
            assert run.would_run() == {"draw", "publish"}

    def test_a_new_version_of_a_library(self, run):
        found = run.checkout / "workflow/src/scipy-0.1.dist-info"
        found.mkdir()
        (found / "METADATA").write_text("Name: scipy\nVersion: 0.1\n")
        jobs = stages(run.would_run())
        shutil.rmtree(found)
        assert {"extract", "predict", "verify"} <= jobs

    def test_the_page_after_clearing_the_degraded_images(self, run):
        eyechart("clean", run.out)
        assert not (run.out / "work/degraded").exists()
        with edited(run, "report/page.css"):
            assert run.would_run() == {"publish"}
