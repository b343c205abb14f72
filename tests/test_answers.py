"""The answers in words."""

import numpy as np
import pytest

import eyechart


def test_losing_a_rare_class_is_a_break(tmp_path):
    rng, labels = np.random.default_rng(0), np.repeat(["good", "cracked"], [240, 10])
    images = rng.integers(100, 103, (250, 16, 16), dtype=np.uint8)
    images[240:, 8] = 0

    def sees_the_line(pictures):
        return np.where(pictures.min(axis=(1, 2, 3)) < 40, "cracked", "good")

    result = eyechart.test(sees_the_line, (images, labels), size=16, modes=["blur"], relations=[])
    assert result.summary["answers"]["Where does it break?"][1] == (
        "blur: accuracy falls off at level 3 (sigma 1 px), from 100.0% to 50.0%. "
        "The class cracked alone falls off at level 3 (sigma 1 px), from 100.0% to 0.0%."
    )
    (harm,) = result.summary["harm"]
    assert (harm["loss"], harm["limit_level"], harm["last_accuracy"]) == (pytest.approx(0.5 * 7 / 8), 2, 0.5)
    assert "sigma 4 px: 50.0%" in result.report(tmp_path / "report.html").read_text()  # In the chart.


def test_a_limit_that_lies_before_the_clear_fall_is_explained():
    labels = np.repeat(["lined", "plain"], 10)
    images = np.random.default_rng(0).integers(100, 103, (20, 16, 16), dtype=np.uint8)
    images[:2, 8], images[2:10, 2:14] = 0, 0  # Blur hides the two thin lines, and never the bars.

    def sees_the_line(pictures):
        return np.where(pictures.min(axis=(1, 2, 3)) < 40, "lined", "plain")

    result = eyechart.test(sees_the_line, (images, labels), size=16, modes=["blur"], look_alikes=False)
    assert result.summary["answers"]["Where does it break?"][1] == (
        "blur: no clear fall up to level 9 (sigma 4 px), from 100.0% to 90.0%. "
        "A loss of over 5 points is seen from level 3, if not clearly."
    )
    assert any("blur (sigma 0.5 px)" in step for step in result.summary["next_steps"])
