"""What the Snakefile needs of Snakemake, and the forecast that the command makes from its jobs."""

import subprocess
import sys

import pytest

from eyechart.command.forecast import Forecast
from eyechart.core.home import PRESETS, ROOT
from running import planned, textures


@pytest.mark.slow
@pytest.mark.parametrize("module", ["command.launch", "flow.earlier", "analysis.results", "report.page"])
def test_what_every_run_loads_leaves_out_the_slowest_libraries(module):
    script = f"import sys, eyechart.{module}; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy.stats", "sklearn", "numba"} & set(modules)


@pytest.mark.slow
def test_local_runs_have_no_limit_on_the_rate_of_jobs(tmp_path):
    """The Snakefile lifts it by an undocumented attribute. With the limit, a second job waits a day."""
    options = ["--configfile", PRESETS / "smoke.yaml", "--cores", "1", "--max-jobs-per-timespan", "1/24h"]
    snakemake = [sys.executable, "-m", "snakemake", "manifests", "-s", ROOT / "Snakefile", *options]
    subprocess.run(snakemake, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    assert (tmp_path / "results/smoke/manifest.csv").exists()


@pytest.mark.slow
def test_a_folder_named_default_is_not_taken_for_a_profile(tmp_path):
    textures(tmp_path / "default", ["a", "b"])
    assert "ship" in planned("run", "default", "--out", "out", cwd=tmp_path)


def test_the_forecast_follows_the_first_jobs_of_each_rule_and_the_cores_in_use():
    forecast = Forecast({"extract": 10, "ship": 1})
    assert forecast.remaining({}, now=0) == 0
    for job in (1, 2):
        forecast.started(job, "extract", now=0)
        forecast.finished(job, now=30)
    assert forecast.remaining({}, now=30) == pytest.approx(8 * 30 / 2)


def test_the_forecast_of_one_long_job_follows_its_steps():
    forecast = Forecast({"ask": 1})
    forecast.started(1, "ask", now=0)
    assert forecast.remaining({1: 0.1}, now=60) == pytest.approx(540)
