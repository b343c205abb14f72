"""Whole runs whose answer is known: shuffled labels, and the kylberg preset from its download on."""

import numpy as np
import pandas as pd
import pytest
import yaml
from PIL import Image

from eyechart.core.home import PRESETS
from loopback import serve, write_kylberg_archives
from running import SMALL, eyechart, table, textures, write_config

pytestmark = pytest.mark.slow


def test_shuffled_labels_are_at_chance_in_every_mode(tmp_path):
    """Each source comes twice, nearly unchanged, so that any leak would score far above chance."""
    files = sorted(textures(tmp_path / "data", ["a", "b"], per_class=40).glob("*/*"))
    rows = []
    for file, label in zip(files, np.random.default_rng(0).permutation(["x", "y"] * 40), strict=True):
        twin = file.with_stem(f"{file.stem}-twin")
        Image.fromarray(np.asarray(Image.open(file)) | 1).save(twin)
        rows += [(path, label, file.stem) for path in (file, twin)]
    pd.DataFrame(rows, columns=["path", "label", "group"]).to_csv(tmp_path / "sheet.csv", index=False)
    modes = ["clean", "blur", "noise", "scale", "mixed"]
    config = write_config(tmp_path / "config.yaml", modes=modes, classifiers=["nn"], block_levels=[1])
    out = tmp_path / "out"
    eyechart("run", tmp_path / "sheet.csv", "--out", out, "--config", config, "--", "tables")

    limit = 3 * 0.5 / np.sqrt(len(files))  # Three standard errors, were each source one coin toss.
    for name in ("repairs", "comparison", "model_scores", "robustness"):
        accuracy = table(out, name).groupby("mode", sort=False)["accuracy"]
        assert list(accuracy.groups) == modes
        assert (accuracy.mean() - 0.5).abs().max() < limit
    assert (table(out, "comparison")["accuracy"] - 0.5).abs().max() < limit
    assert (table(out, "adaptive")["adaptive"] - 0.5).abs().max() < limit * np.sqrt(2)  # Half are scored.


def kylberg_config(path, address):
    preset = yaml.safe_load((PRESETS / "kylberg.yaml").read_text())
    preset["datasets"][0] |= {"mirror": address, "per_class": 4}
    path.write_text(yaml.safe_dump(preset | SMALL | {"block_levels": [1], "size": 64}))
    return path


def test_the_kylberg_preset_runs_from_download_to_figures(tmp_path):
    out, cache = tmp_path / "out", {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    with serve(write_kylberg_archives(tmp_path / "site")) as address:
        eyechart(
            "run", "--out", out, "--config", kylberg_config(tmp_path / "config.yaml", address), env=cache
        )
    manifest = pd.read_parquet(out / "work/manifest.parquet")
    assert manifest["part"].value_counts().to_dict() == dict.fromkeys("abcd", 28)
    assert set(table(out, "robustness")["protocol"]) == {"set A for set B"}
    assert (28 * table(out, "robustness")["accuracy"]).round(6).mod(1).eq(0).all()  # B has one image a class.
    assert table(out, "adaptive")["traditional"].min() > 2 / 28
    assert all(
        (out / f"figures/{name}.png").exists() for name in ("robustness", "adaptive", "adaptive_summary")
    )


def test_a_broken_download_says_how_to_use_a_local_copy(tmp_path):
    site, out = write_kylberg_archives(tmp_path / "site"), tmp_path / "out"
    (site / "canvas1-without-rotations.zip").write_bytes(b"PK cut short")
    with serve(site) as address:
        config, cache = kylberg_config(tmp_path / "config.yaml", address), {"XDG_CACHE_HOME": str(tmp_path)}
        done = eyechart("run", "--out", out, "--config", config, status=2, env=cache)
    assert "eyechart run FOLDER --config kylberg" in done.stderr
    assert not (out / "work/downloaded").exists()
    assert not (out / "manifest.csv").exists()
