"""No outcome outlives the start of the next run, and no model file is lost."""

import shutil
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest
import yaml

from eyechart.core.home import ROOT
from eyechart.flow.earlier import make_way
from making import HUES, write_hues
from networks import write_network
from running import command, environment, eyechart, summary, textures, write_config

pytestmark = pytest.mark.slow


def snakemake(config, folder):
    (folder / "plain.yaml").write_text(yaml.safe_dump(config))
    arguments = ["-m", "snakemake", "-s", ROOT / "Snakefile", "--configfile", "plain.yaml", "--cores", "1"]
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


def assert_no_pass_is_left(out):
    assert "check failed" in (out / "summary.md").read_text()
    assert ElementTree.parse(out / "junit.xml").findall("testsuite/testcase/failure")
    assert not (out / "summary.json").exists() and not (out / "report.html").exists()
    assert "check passed" in (out / "earlier/summary.md").read_text()


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    write_hues(folder / "data")
    write_network(folder / "net.onnx", classes=list(HUES))
    write_config(folder / "config.yaml", features=[], classifiers=[], modes=[], size=24)
    eyechart(*ARGUMENTS, cwd=folder)
    return folder


ARGUMENTS = ("run", "data", "--out", "out", "--config", "config.yaml", "--model", "net.onnx", "--check")


@pytest.fixture
def folder(first_run, tmp_path):
    """A folder in which a run has passed."""
    return shutil.copytree(first_run, tmp_path / "copy")


@pytest.mark.parametrize("file", ["net.onnx", "config.yaml", "data/red/0.png"])
def test_a_rerun_with_a_broken_file(file, folder):
    (folder / file).write_text("broken")
    eyechart(*ARGUMENTS, cwd=folder, status=2)
    assert_no_pass_is_left(folder / "out")


def test_a_rerun_with_a_mistyped_option(folder):
    eyechart(*ARGUMENTS, "--sampel", "3", cwd=folder, status=2)
    assert_no_pass_is_left(folder / "out")


def test_plain_snakemake_with_a_model_that_is_gone(folder):
    config = {
        "datasets": [{"name": "mine", "path": "data"}],
        "results": "out",
        "model": {"path": "gone.onnx"},
    }
    assert "no such file" in snakemake(config, folder).stderr
    assert_no_pass_is_left(folder / "out")


def test_a_rerun_that_is_killed_and_the_one_after(folder):
    (folder / "slow.py").write_text("import time\nopen('started', 'w').close()\ntime.sleep(600)\n")
    arguments = [each.replace("net.onnx", "slow.py:predict") for each in ARGUMENTS]
    with subprocess.Popen(command(*arguments), env=environment(), cwd=folder) as victim:
        while not (folder / "started").exists():
            assert victim.poll() is None
            time.sleep(0.05)
        victim.kill()
    assert_no_pass_is_left(folder / "out")

    eyechart(*ARGUMENTS, cwd=folder)
    assert summary(folder / "out")["check"]["passed"]
    assert "check passed" in (folder / "out/summary.md").read_text()


def test_a_dry_run_leaves_the_outcome(folder):
    eyechart(*ARGUMENTS[:-1], "--", "--dry-run", cwd=folder)
    assert summary(folder / "out")["check"]["passed"]


def test_plain_snakemake_withdraws_the_outcome_and_keeps_the_model_that_it_would_remake(tmp_path):
    data, out = textures(tmp_path / "data", ["a", "b"]), tmp_path / "out"
    out.mkdir()
    (next(data.glob("a/*"))).write_text("broken")
    for name in ("model.eyechart", "repaired.onnx", "summary.json", "summary.md"):
        (out / name).write_text(f"check passed, {name}")
    config = {"datasets": [{"name": "mine", "path": str(data)}], "results": "out"}
    assert snakemake(config, tmp_path).returncode
    assert_no_pass_is_left(out)
    for name in ("model.eyechart", "repaired.onnx"):
        assert (out / "earlier" / name).read_text() == f"check passed, {name}"


def test_every_distinct_model_is_kept_once_and_the_last_under_its_own_name(tmp_path):
    for content in ("first", "second", "second", "third"):
        (tmp_path / "repaired.onnx").write_text(content)
        make_way(tmp_path, current=[])
    kept = {file.name: file.read_text() for file in (tmp_path / "earlier").iterdir()}
    assert kept == {"repaired.1.onnx": "first", "repaired.2.onnx": "second", "repaired.onnx": "third"}
