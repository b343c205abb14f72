"""A trained network under eyechart, and alone. PHOTOS has a folder for each class, named by its WordNet id.

python benchmarks/network.py cost MODEL PHOTOS
python benchmarks/network.py reference ORG/NAME OUT
"""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import typer
from PIL import Image

from eyechart.subjects.classes import imagenet

PHOTOS, MODES, BATCH = 200, ("blur", "noise", "scale"), 32
PICTURES = PHOTOS * (1 + 8 * len(MODES) + 5 + 8)  # Each clean, degraded, under the relations, and in blocks.
PAUSE_EVERY = 4  # Seconds.

app = typer.Typer()


def bare(model: str) -> Callable[[], object]:
    """The network on one batch of tensors that are ready, with all cores busy as in a run."""
    batch = np.random.default_rng(0).standard_normal((BATCH, 3, 224, 224), np.float32)
    if model.endswith(".onnx"):
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = os.cpu_count()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        session = onnxruntime.InferenceSession(model, options)
        run = lambda: session.run(None, {session.get_inputs()[0].name: batch})  # noqa: E731
    else:
        import timm
        import torch

        torch.set_num_threads(os.cpu_count())
        torch.set_grad_enabled(False)
        module = (
            timm.create_model(f"hf-{model}", pretrained=True).eval().to(memory_format=torch.channels_last)
        )
        run = lambda: module(torch.from_numpy(batch))  # noqa: E731
    run()
    return run


def time_in_pauses(process: psutil.Popen, run: Callable[[], object]) -> float:
    """Processor seconds for one picture. A machine's speed drifts, so it is sampled all through the run."""
    seconds = []
    while process.poll() is None:
        family = [process, *process.children(recursive=True)]
        for signal in ("suspend", "resume"):
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    getattr(member, signal)()
            if signal == "suspend":
                start = time.process_time()
                run()
                seconds.append(time.process_time() - start)
        time.sleep(PAUSE_EVERY)
    assert process.returncode == 0
    return float(np.mean(seconds)) / BATCH


@app.command()
def cost(model: str, photos: Path) -> None:
    """The processor time of a whole run, against that of the network on as many pictures."""
    with tempfile.TemporaryDirectory() as folder:
        paths = sorted(photos.resolve().glob("*/*"))[:PHOTOS]
        sheet = Path(folder, "photos.csv")
        pd.DataFrame({"path": paths, "label": [path.parent.name for path in paths]}).to_csv(
            sheet, index=False
        )
        options = ["--model", model, "--modes", ",".join(MODES), "--out", f"{folder}/out"]
        run = bare(model)
        network = PICTURES * time_in_pauses(
            psutil.Popen([sys.executable, "-m", "eyechart", "run", sheet, *options]), run
        )
    whole = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    print(f"the run {whole:.0f} s, the network alone {network:.0f} s: {whole / network:.2f}x")


@app.command()
def reference(name: str, out: Path) -> None:
    """The clean accuracy of a finished run, beside that of the model with its own library's preprocessing."""
    import timm
    import torch
    import transformers

    torch.set_grad_enabled(False)
    if name.startswith("timm/"):
        module = timm.create_model(f"hf-hub:{name}", pretrained=True).eval()
        transform = timm.data.create_transform(**timm.data.resolve_model_data_config(module))
        scores = lambda image: module(transform(image)[None])  # noqa: E731
    else:
        module = transformers.AutoModelForImageClassification.from_pretrained(name).eval()
        processor = transformers.AutoImageProcessor.from_pretrained(name)
        scores = lambda image: module(**processor(image, return_tensors="pt")).logits  # noqa: E731
    manifest = pd.read_csv(out / "manifest.csv")
    answers = [
        imagenet()[scores(Image.open(path).convert("RGB")).argmax()].wordnet for path in manifest["path"]
    ]
    levels = pd.read_csv(out / "tables/model_levels.csv")
    ours = levels.loc[levels["model"] == f"hub:{name}", "accuracy"].iloc[0]
    theirs = np.mean(manifest["label"] == answers)
    print(f"{name} on {len(manifest)} photos: eyechart {ours:.1%}, its own preprocessing {theirs:.1%}")


if __name__ == "__main__":
    app()
