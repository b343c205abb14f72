"""Repaired networks under plain onnxruntime, on images that they never saw and that other code has degraded.

python benchmarks/repair.py photos NET.onnx PHOTOS OUT [--given N]   # PHOTOS are ImageNet's.
python benchmarks/repair.py dark NET.onnx REPAIRED.onnx LOW_LIGHT    # Real dark photos.
python benchmarks/repair.py steel NEU OUT [--given N]                # It trains a small network, with torch.

With `--given`, the repair is told that one of the conditions, counted from 0, and is scored on it alone.
"""

import sys
import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from eyechart.backends.network import Network
from eyechart.data.listing import list_images
from eyechart.data.manifest import build_manifest
from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.images import load_pixels
from eyechart.repair.procedure import Repair
from eyechart.settings.sections import Settings
from eyechart.subjects.classes import by_name, imagenet
from field import small_network

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from other_camera import photographed

app = typer.Typer()
OF_PHOTOS = [
    {"blur": 3.2, "noise": 3, "jpeg": 90},
    {"box": 15, "noise": 6},
    {"motion": 17, "dark": 2, "noise": 4, "jpeg": 80},
    {"defocus": 3.2, "noise": 18, "jpeg": 40},
    {"box": 9, "dark": 3, "noise": 3, "jpeg": 75},
]
PURE = [{"blur": 3.2}, {"noise": 40}, {"jpeg": 8}]
OF_STEEL = [
    {"box": 7, "noise": 5, "jpeg": 60},
    {"blur": 1.2, "noise": 12, "jpeg": 40},
    {"defocus": 5, "noise": 3, "jpeg": 80},
]


def frame_of(network: Network) -> Frame:
    return Frame(**network.metadata.frame or {}, shape=network.size)


def repaired(
    network: Network, images: Path, given: dict | None, out: Path, without: Collection[str] = ()
) -> tuple[Network, pd.DataFrame]:
    """Fit as `--repair` does. Return the result, and the images of sources that it has not seen."""
    condition = {name.replace("box", "square"): strength for name, strength in (given or {}).items()}
    settings = Settings(repair=True, conditions={"given": condition} if given else {})
    listing = list_images(images.resolve())
    kept = [entry for entry in listing.entries if str(listing.root / entry.path) not in without]
    manifest, facts = build_manifest(replace(listing, entries=tuple(kept)), settings)
    pictures = Pictures(lambda row: load_pixels(manifest["path"][row]), frame_of(network), settings, facts)
    out.mkdir(parents=True, exist_ok=True)
    told = Repair(network, network.normalisation(), pictures, manifest).write(out / "repaired.onnx")
    print(pd.DataFrame(told.routes).round(3).to_string(), told.classes, sep="\n")
    growth = told.repaired.bytes / told.original.bytes
    print(f"{told.processor_seconds / 60:.1f} processor minutes, {growth:.2f} times the size")
    return Network(str(out / "repaired.onnx")), manifest[manifest["split"] == "test"]


def compare(
    networks: Sequence[Network], paths: Sequence[str], labels: np.ndarray, conditions: Sequence[dict]
) -> None:
    """Each file is degraded as it is, and mirrored."""
    frame, rng, labels = frame_of(networks[0]), np.random.default_rng(0), np.repeat(labels, 2)
    files = [np.ascontiguousarray(each) for file in map(load_pixels, paths) for each in (file, file[:, ::-1])]
    for steps in [{}, *conditions]:
        pictures = np.stack(
            [np.atleast_3d(frame(photographed(file, rng, **steps))) * np.ones(3, np.uint8) for file in files]
        )
        answers, seconds = timed(networks, pictures)
        by_class = pd.DataFrame((answers == labels).T).groupby(labels).mean()
        before, after = by_class.mean()
        if not steps:
            clean = before
        won = f"wins back {(after - before) / (clean - before):.0%}" if steps else f"on {len(paths)} images"
        worst = f", the worst class {100 * (by_class[1] - by_class[0]).min():+.1f}" * (len(by_class) < 20)
        print(f"{steps}: {before:.1%} to {after:.1%}, {won}{worst}, {seconds[1] / seconds[0]:.2f}x the time")


def timed(networks: Sequence[Network], pictures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The networks take turns, as a machine's speed drifts."""
    answers, seconds = [[] for _ in networks], np.zeros(len(networks))
    for batch in np.array_split(pictures, len(pictures) // 8):
        for index, network in enumerate(networks):
            start = time.thread_time()
            answers[index].extend(network(batch, network.normalisation()).argmax(axis=1))
            seconds[index] += time.thread_time() - start
    return np.array(answers), seconds


@app.command()
def photos(model: Path, images: Path, out: Path, given: int | None = None) -> None:
    network, conditions = Network(str(model)), [*OF_PHOTOS, *PURE] if given is None else [OF_PHOTOS[given]]
    new, others = repaired(network, images, None if given is None else conditions[0], out)
    indices = by_name(list(others["label"]), imagenet())
    compare(
        [network, new], others["path"], np.array([indices[each][0] for each in others["label"]]), conditions
    )


@app.command()
def dark(model: Path, new: Path, pairs: Path) -> None:
    networks, paths = (
        [Network(str(each)) for each in (model, new)],
        sorted(pairs.glob("bright/*"), key=lambda path: int(path.stem)),
    )
    bright, real = (
        np.stack([frame_of(networks[0])(load_pixels(pairs / kind / path.name)) for path in paths])
        for kind in ("bright", "dark")
    )
    same = timed(networks, real)[0] == timed(networks[:1], bright)[0]
    print(f"The bright twin's answer, for {len(paths)} photos: {same[0].mean():.1%} to {same[1].mean():.1%}")


@app.command()
def steel(images: Path, out: Path, given: int | None = None) -> None:
    """A third of the sources train the network. Of the rest, the repair takes its share."""
    import torch

    manifest, _ = build_manifest(list_images(images.resolve()), Settings())
    training = manifest[manifest["source"] % 3 == 0]
    out.mkdir(parents=True, exist_ok=True)
    if not (file := out / "net.onnx").exists():
        example = (torch.zeros(2, 3, *Frame().shape),)
        names = {"input_names": ["images"], "dynamic_axes": {"images": {0: "n"}}}
        torch.onnx.export(small_network(training).eval(), example, file, **names, dynamo=False)
    network, conditions = Network(str(file)), OF_STEEL if given is None else [OF_STEEL[given]]
    new, others = repaired(
        network, images, None if given is None else conditions[0], out, set(training["path"])
    )
    compare([network, new], others["path"], pd.factorize(others["label"], sort=True)[0], conditions)


if __name__ == "__main__":
    app()
