"""The preprocessing of timm and transformers, as those libraries do it, with our copy of it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from eyechart.backends import configs
from eyechart.backends.module import channels_of
from eyechart.backends.normalisation import Normalisation
from eyechart.backends.preprocessing import Preprocessing


def preprocessing_of(module: Any) -> Preprocessing:
    """The class names and the preprocessing of a module of timm or transformers."""
    if config := getattr(module, "pretrained_cfg", None):
        return of_timm(config, channels_of(module))
    if not hasattr(getattr(module, "config", None), "id2label"):
        return Preprocessing()
    config = module.config.to_dict()
    stated = (
        of_processor(module.name_or_path, channels_of(module)) if module.name_or_path else Preprocessing()
    )
    return replace(stated, classes=configs.class_names(config), multi_label=configs.is_multi_label(config))


def of_timm(config: configs.Config, channels: int) -> Preprocessing:
    from timm.data import create_transform, resolve_data_config

    transform = create_transform(**resolve_data_config(dict(config)))
    mode = "L" if channels == 1 else "RGB"
    normalisation = Normalisation(config["mean"], config["std"])
    classes, frame = configs.class_names(config), configs.timm_frame(config)
    if len(normalisation.mean) > channels:  # The config is that of the colour model which this one came from.
        return Preprocessing(classes, frame, normalisation)
    return Preprocessing(classes, frame, normalisation, own=lambda image: transform(image.convert(mode)))


def of_processor(folder: str | Path, channels: int) -> Preprocessing:
    """Read the normalisation off three plain pictures, since each family of models stores it differently."""
    from transformers import AutoImageProcessor

    processor, mode = (
        AutoImageProcessor.from_pretrained(folder, trust_remote_code=False),
        "L" if channels == 1 else "RGB",
    )

    def own(image: Image.Image) -> np.ndarray:
        inputs = processor(image.convert(mode), return_tensors="pt")
        if list(inputs) != ["pixel_values"]:
            raise ValueError(f"it takes {' and '.join(inputs)}, and eyechart can give it only an image")
        return np.asarray(inputs["pixel_values"][0])

    plain = np.array(
        [own(Image.new("RGB", (256, 256), colour)) for colour in ("black", "white", "red")], float
    )
    black, white, red = plain[:, :, plain.shape[2] // 2, plain.shape[3] // 2]
    mean, std = black / (black - white), 1 / (white - black)
    normalisation = Normalisation(mean.tolist(), std.tolist(), bgr=bool(red[0] == black[0]))
    frame = configs.processor_frame(processor.to_dict()) or {"shape": plain.shape[2:]}
    return Preprocessing(None, frame, normalisation, own=own)
