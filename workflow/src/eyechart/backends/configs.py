"""Reading the JSON files of timm and transformers without either library."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import Image

from eyechart.backends.normalisation import Normalisation

Config = Mapping[str, Any]

# These image processors only resize, crop and scale. In the first group a bare size is the shorter side.
BY_SHORTER_SIDE = ("ConvNext", "CLIP", "Bit", "MobileNetV1", "MobileNetV2")
PLAIN = (*BY_SHORTER_SIDE, "ViT", "DeiT", "Beit", "Siglip", "Pvt", "Segformer", "")
WARPED_FROM = 384  # From this size on, ConvNext squeezes the whole image instead of cropping it.


def class_names(config: Config) -> list[str] | None:
    """The names in a config of either library, unless they are only placeholders."""
    names = config.get("label_names") or config.get("id2label")
    if isinstance(names, Mapping):
        if all(isinstance(value, int) for value in names.values()):  # They map names to indices.
            names = {index: name for name, index in names.items()}
        by_index = {int(index): name[0] if isinstance(name, list) else name for index, name in names.items()}
        names = [by_index.get(index, index) for index in range(min(min(by_index), 1), max(by_index) + 1)]
    return (
        None if not names or all(str(name).startswith("LABEL_") for name in names) else list(map(str, names))
    )


def is_multi_label(config: Config) -> bool:
    return config.get("problem_type") == "multi_label_classification"


def timm_frame(config: Config) -> dict[str, Any]:
    return {
        "framing": "resize" if config.get("crop_mode") == "squash" else "centre",
        "shape": list(config["input_size"][1:]),
        "crop": min(config.get("crop_pct") or 0.875, 1),
        "interpolation": config.get("interpolation") or "bicubic",
    }


def is_plain_timm(config: Config) -> bool:
    """Whether `timm_frame` is known to be exact."""
    mode, (_, height, width) = config.get("crop_mode") or "center", config["input_size"]
    return (config.get("crop_pct") or 1) <= 1 and (mode == "squash" or (mode == "center" and height == width))


def family_of(config: Config) -> str:
    name = config.get("image_processor_type") or config.get("feature_extractor_type") or ""
    return name.partition("ImageProcessor")[0].removesuffix("FeatureExtractor")


def processor_frame(config: Config) -> dict[str, Any]:
    """Read the frame as a plain image processor would. It is empty if such a one could not."""
    size = _sides(config.get("size"), shorter=family_of(config) in BY_SHORTER_SIDE)
    shape = 2 * size if len(size) == 1 else size
    if config.get("do_center_crop"):
        shape = _sides(config.get("crop_size"))
    elif len(size) == 1 and (share := config.get("crop_pct")):
        size = shape if size[0] >= WARPED_FROM else [int(size[0] / share)]
    elif len(size) == 1:
        return {}
    if not (size and len(shape) == 2 and config.get("do_resize", True)) or np.less(size, shape).any():
        return {}
    return {
        "framing": "centre" if len(size) == 1 else "resize",
        "shape": shape,
        "interpolation": Image.Resampling(config.get("resample", Image.Resampling.BICUBIC)).name.lower(),
    } | ({} if size == shape else {"resized": size, "floored": True})


def processor_normalisation(config: Config) -> Normalisation:
    white = 255 * config.get("rescale_factor", 1 / 255) if config.get("do_rescale", True) else 255
    mean, std = (config["image_mean"], config["image_std"]) if config.get("do_normalize", True) else (0, 1)
    return Normalisation(*(np.atleast_1d(np.divide(each, white)).tolist() for each in (mean, std)))


def is_plain_processor(config: Config) -> bool:
    """Whether the two functions above are exact. What a file leaves out, only its class knows."""
    family = family_of(config)
    needed = {"image_mean", "image_std"} if config.get("do_normalize", True) else set()
    needed |= {"resample"} if family else set()
    needed |= (
        {"do_center_crop"} if family not in ("ViT", "ConvNext", "Siglip", "Pvt", "Segformer", "") else set()
    )
    is_known = family in PLAIN and ("crop_pct" in config) == (family == "ConvNext")
    return is_known and needed <= config.keys() and not config.get("do_pad") and bool(processor_frame(config))


def _sides(size: Any, shorter: bool = False) -> list[int]:
    """Return the height and the width, or the shorter side alone."""
    if isinstance(size, int):
        return [size] if shorter else [size, size]
    if not isinstance(size, Mapping):
        return list(size or ())
    stated = {key: value for key, value in size.items() if value}
    keys = next((each for each in (["height", "width"], ["shortest_edge"]) if stated.keys() == set(each)), [])
    return [stated[key] for key in keys]
