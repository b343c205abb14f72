"""The answers in words."""

import numpy as np

import eyechart


def test_losing_a_rare_class_is_a_break():
    rng, labels = np.random.default_rng(0), np.repeat(["good", "cracked"], [240, 10])
    images = rng.integers(100, 103, (250, 16, 16), dtype=np.uint8)
    images[240:, 8] = 0

    def sees_the_line(pictures):
        return np.where(pictures.min(axis=(1, 2, 3)) < 40, "cracked", "good")

    result = eyechart.test(sees_the_line, (images, labels), size=16, modes=["blur"], relations=[])
    assert result.summary["answers"]["Where does it break?"][1] == (
        "blur: no clear fall up to level 9 (sigma 4 px), from 100.0% to 96.0%. "
        "The class cracked alone falls off at level 3 (sigma 1 px), from 100.0% to 0.0%."
    )
