"""Changed images, killed runs, full disks and bad input."""

import json
import resource
import shutil
import subprocess
import time
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from eyechart.command.events import follow
from eyechart.command.launch import Launch
from eyechart.command.messages import explain_failure
from eyechart.command.options import configure
from eyechart.errors import InputError
from eyechart.flow.failure import Failure
from running import all_tables, command, environment, eyechart, textures, write_config

pytestmark = pytest.mark.slow


@pytest.fixture
def data(tmp_path):
    return textures(tmp_path / "data", ["a", "b"])


def test_a_changed_set_gives_the_tables_of_a_fresh_run_that_was_killed(data, tmp_path):
    """The two runs also differ in their cores and their shard size."""
    config = write_config(tmp_path / "config.yaml")
    first, second, third, fourth, *_ = sorted(data.glob("a/*"))
    (data / "a/deep/er").mkdir(parents=True)
    first = first.rename(data / "a/deep/er" / first.name)
    arguments = ("run", data, "--out", tmp_path / "rerun", "--config", config, "--cores", 2, "--", "tables")
    eyechart(*arguments)
    before = all_tables(tmp_path / "rerun")
    Image.fromarray(255 - np.asarray(Image.open(first))).save(first)
    Image.open(second).rotate(90).save(first.with_name("added.png"))
    third.unlink()
    fourth.rename(data / "b" / fourth.name)
    eyechart(*arguments)

    out, config = tmp_path / "fresh", write_config(tmp_path / "sharded.yaml", shard_size=7)
    arguments = ("run", data, "--out", out, "--config", config, "--cores", 1, "--", "tables")
    with subprocess.Popen(command(*arguments), env=environment(), stderr=subprocess.DEVNULL) as victim:
        while not (out / "work/degraded/clean/0.npz").exists():
            assert victim.poll() is None
            time.sleep(0.05)
        assert "in use by another" in eyechart(*arguments, status=2).stderr
        assert victim.poll() is None
        victim.kill()
    eyechart(*arguments)

    assert all_tables(out) == all_tables(tmp_path / "rerun") != before


def test_a_full_disk_leaves_nothing_that_looks_finished(data, tmp_path):
    def cramp():
        resource.setrlimit(resource.RLIMIT_FSIZE, (140_000, 140_000))

    out = tmp_path / "out"
    config = write_config(tmp_path / "config.yaml", size=48, modes=["noise"], relations=[])
    done = eyechart("run", data, "--out", out, "--config", config, status=3, preexec_fn=cramp)
    assert "The job degrade failed" in done.stderr
    assert "File too large" in done.stderr
    assert not [*out.glob("work/degraded/noise/*"), *out.glob("tables/*"), *out.glob("report.html")]


def test_a_run_that_the_disk_cannot_hold_is_refused_at_the_start(data, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5 * 10**6))
    with pytest.raises(InputError, match=r"needs about 2\d\.\d MB of disk, and 5\.0 MB is free"):
        Launch(configure(data, None, {}), "the options", tmp_path / "out").run()
    assert not (tmp_path / "out/work").exists()


def _empty(data):
    for folder in list(data.iterdir()):
        shutil.rmtree(folder)


def _tiny_class(data):
    for file in sorted(data.glob("b/*"))[2:]:
        file.unlink()


def _unreadable(data):
    (data / "a/text.png").write_text("no image")
    (data / "b/cut.png").write_bytes(next(data.glob("b/*")).read_bytes()[:300])


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (_empty, ["no images found"]),
        (lambda data: shutil.rmtree(data / "b"), ["only one class"]),
        (_tiny_class, ["at least 5 images", "'b' has 2"]),
        (_unreadable, ["2 of 20 images", "text.png", "cut.png"]),
    ],
)
def test_bad_data_gets_one_error(data, tmp_path, spoil, words):
    spoil(data)
    done = eyechart("run", data, "--out", tmp_path / "out", status=2)
    assert done.stderr.count("Error:") == 1
    assert all(word in done.stderr for word in [str(data), *words])
    assert not [path for path in tmp_path.glob("out/[!.]*") if path.name not in ("logs", "work")]


def test_the_output_stays_out_of_the_data(data):
    assert "never written to" in eyechart("run", data, "--out", data / "out", status=2).stderr
    assert not (data / "out").exists()


def test_files_that_are_not_ours_are_not_replaced(data, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert "report.html" in eyechart("run", data, "--out", tmp_path, status=2).stderr
    assert (tmp_path / "report.html").read_text() == "mine"


def test_a_failed_cluster_job_has_two_logs(tmp_path, capsys):
    Failure("it broke").leave(tmp_path / "own.log")
    event = {"event": "job_error", "rule_name": "ship", "log": ["own.log", "slurm/7.log"]}
    explain_failure(
        follow([json.dumps(event) + "\n"], tmp_path, show=False), tmp_path, tmp_path / "snakemake.log"
    )
    assert f"it broke\nSee {tmp_path}/own.log and {tmp_path}/slurm/7.log" in capsys.readouterr().err
