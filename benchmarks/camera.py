"""The simulated camera against other code, and against real pictures.

python benchmarks/camera.py steel OUT NEU            # A shipped model under a camera by other code.
python benchmarks/camera.py agree MODEL IMAGES       # Conditions and limits against brute force.
python benchmarks/camera.py large NET.onnx PHOTOS    # The same on files of 12 MP.
python benchmarks/camera.py dark NET.onnx LOW_LIGHT  # `dark` against real dark photos.
python benchmarks/camera.py distance KTH_TIPS        # `scale` against real distances.
"""

import re
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from scipy.special import softmax

import eyechart
from eyechart.backends.network import Network
from eyechart.classify.build import build_classifier
from eyechart.core.pixels import grain_of, resize, with_channels
from eyechart.degrade import chains
from eyechart.degrade.framing import Frame
from eyechart.degrade.scene import Scene
from eyechart.images import load, load_pixels
from unseen import other_sources

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from other_camera import light, photographed

app = typer.Typer()
FRAMINGS = ("resize", "centre", "crop")
LEVELS = {"blur": [1, 2.5], "noise": [8, 24]}
STEEL = [
    {},
    *({"box": width, "noise": 2, "jpeg": 85} for width in (5, 9, 15)),
    {"box": 15, "noise": 5, "jpeg": 60},
    {"defocus": 7.5, "noise": 3, "jpeg": 75},
    {"motion": 15, "noise": 4, "jpeg": 70},
    {"blur": 4.3, "noise": 2, "jpeg": 90},
    {"blur": 4.3},
]


@app.command()
def steel(out: Path, images: Path, count: int = 600) -> None:
    """OUT is a run on a sample of IMAGES. Its model is scored on other sources."""
    model, others = eyechart.model.load(out / "model.eyechart"), other_sources(images.resolve(), out)
    others, frame, rng = others.head(count), Frame(model.framing, model.shape), np.random.default_rng(0)
    files = list(map(load_pixels, others["path"]))
    print(f"{len(files)} images of {others['source'].nunique()} other sources")
    for steps in STEEL:
        pictures = np.stack([frame(photographed(file, rng, **steps)) for file in files])
        answers = np.array(model.classes)[model.examine(pictures).ranking.votes]
        print(f"{(others['label'] == answers).groupby(others['label']).mean().mean():.1%} under {steps}")


@app.command()
def agree(model: Path, images: Path, side: int = 200, grey: bool = False, count: int = 300) -> None:
    """Each image is first brought to that side. Brute force tests degraded files as if they were clean."""
    paths = sorted(images.glob("*/*"))
    paths = paths[:: max(len(paths) // count, 1)]
    files = [resize((load if grey else load_pixels)(path), (side, side)) for path in paths]
    labels, rng = [path.parent.name for path in paths], np.random.default_rng(0)
    conditions = {
        "soft": {"blur": 1.5, "noise": 3, "jpeg": 60},
        "night": {"defocus": 2, "dark": 3, "noise": 4},
    }
    for framing in FRAMINGS:
        common = {"framing": framing, "relations": [], "look_alikes": False, "probe": False}
        result = eyechart.test(
            model, (files, labels), modes=list(LEVELS), levels=LEVELS, conditions=conditions, **common
        )
        levels = result.tables["model_levels"].set_index(["mode", "eval_level"])["balanced_accuracy"]
        cases = [(steps, levels[name, 2]) for name, steps in conditions.items()]
        limits = result.tables["limits"].dropna(subset="balanced_accuracy")
        cases += [({row.mode: row.camera_value}, row.balanced_accuracy) for row in limits.itertuples()]
        for steps, ours in cases:
            degraded = [photographed(file, rng, **steps) for file in files]
            theirs = eyechart.test(model, (degraded, labels), modes=[], **common).summary["clean"][0]
            print(
                f"{framing} {steps}: {ours:.1%}, and {theirs['balanced_accuracy']:.1%} by brute force",
                flush=True,
            )


@app.command()
def large(model: Path, photos: Path, grey: bool = False, count: int = 12) -> None:
    """Photos are enlarged to 12 MP and given grain. They are few, so probabilities are compared too."""
    network, rng, rows = Network(str(model)), np.random.default_rng(0), []
    conditions = [{"dark": 4, "noise": 12, "jpeg": 15}, {"defocus": 40, "noise": 6, "jpeg": 60}]
    for path in sorted(photos.glob("*/*"))[::4][:count]:
        file = photographed(resize((load if grey else load_pixels)(path), (3000, 4000)), rng, noise=3)
        scenes = [Scene(file, Frame(framing, network.size)) for framing in FRAMINGS]
        for number, steps in enumerate(conditions):
            degraded = photographed(file, rng, **steps)
            for scene in scenes:
                pictures = [scene.picture, chains.condition(scene, steps, 2), scene.frame(degraded)]
                clean, ours, theirs = _probabilities(network, pictures)
                same = {"ours": ours, "brute force": theirs}
                rows += [
                    (number, scene.frame.framing, who, each[clean.argmax()], each.argmax() == clean.argmax())
                    for who, each in same.items()
                ]
    table = pd.DataFrame(rows, columns=["condition", "framing", "by", "probability", "same answer"])
    print(conditions, 100 * table.groupby(["condition", "framing", "by"]).mean().unstack().round(3), sep="\n")


@app.command()
def dark(model: Path, pairs: Path) -> None:
    """Each bright photo is darkened by the stops that its real dark twin has lost."""
    network, rows = Network(str(model)), []
    frame = Frame(**network.metadata.frame, shape=network.size)
    for path in sorted(pairs.glob("bright/*")):
        bright, real = load_pixels(path), load_pixels(pairs / "dark" / path.name)
        stops = float(np.log2(light(bright) / light(real)))
        simulated = chains.condition(Scene(bright, Frame("resize", bright.shape[:2])), {"dark": stops}, 2)
        clean, *answers = _probabilities(network, list(map(frame, (bright, real, simulated)))).argmax(axis=1)
        for kind, picture, answer in zip(("real", "simulated"), (real, simulated), answers, strict=True):
            rows.append((kind, stops, 100 * (answer == clean), picture.mean(), grain_of(picture)))
    table = pd.DataFrame(rows, columns=["kind", "stops", "same answer", "mean grey", "noise"])
    print(table["stops"].describe().round(1), table.groupby("kind").mean().round(1), sep="\n")


@app.command()
def distance(images: Path) -> None:
    """A classifier learns from the nearest pictures, and meets them shrunk, or their real twins from afar.

    The pictures are split by pose and light, so that none is scored by a classifier that knows it.
    """
    files = {
        (path.parent.name, *map(int, re.findall(r"_(\d)", path.name))): path for path in images.glob("*/*")
    }
    shots, scores = sorted({(label, shot) for label, _, shot in files}), {}
    labels, folds = np.array([label for label, _ in shots]), np.array([shot % 3 for _, shot in shots])
    for framing in ("crop", "resize"):
        frame = Frame(framing, (64, 64))
        scenes = [Scene(load(files[label, 1, shot]), frame, camera_order=True) for label, shot in shots]
        near = eyechart.features.scalespace(np.stack([scene.picture for scene in scenes]))
        for step, kind in product((0, 2, 4, 6), ("simulated", "real")):
            if kind == "real":
                pictures = [frame(load(files[label, 1 + step, shot])) for label, shot in shots]
            else:
                pictures = [
                    chains.single("scale", scene, 2 ** (step / 4), 2) if step else scene.picture
                    for scene in scenes
                ]
            far, right = eyechart.features.scalespace(np.stack(pictures)), 0
            for fold in range(3):
                mean, spread = near[folds != fold].mean(axis=0), near[folds != fold].std(axis=0) + 1e-6
                fitted = build_classifier("lin").fit(
                    (near[folds != fold] - mean) / spread, labels[folds != fold]
                )
                right += (fitted.predict((far[folds == fold] - mean) / spread) == labels[folds == fold]).sum()
            scores[framing, kind, f"{2 ** (step / 4):.2f}x"] = round(100 * right / len(labels))
    print(pd.Series(scores).unstack())


def _probabilities(network: Network, pictures: list[np.ndarray]) -> np.ndarray:
    return softmax(network(with_channels(np.stack(pictures), colour=True), network.normalisation()), axis=1)


if __name__ == "__main__":
    app()
