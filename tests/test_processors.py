"""Our feeding beside each library's own, and the families of backbones. These need the extra `hub`."""

import json

import numpy as np
import pytest
from PIL import Image

from eyechart.backends import configs
from eyechart.backends.backbone import Backbone
from eyechart.backends.hub import HubFolder
from eyechart.errors import InputError
from eyechart.settings.sections import Settings, Trained
from eyechart.subjects.kinds import Opener
from eyechart.subjects.model_list import ListedModel
from making import cloudy

torch, timm, transformers = map(pytest.importorskip, ("torch", "timm", "transformers"))
pytestmark = pytest.mark.slow
PHOTOS = [cloudy((*shape, 3), seed, grain=6) for seed, shape in enumerate([(375, 500), (203, 131), (64, 64)])]
MORE_THAN_AN_IMAGE = ("ImageGPTImageProcessor", "Siglip2ImageProcessor", "Gemma3ImageProcessor")
TINY = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 1, "intermediate_size": 8}
SQUARE = {"height": 32, "width": 32}


def classifiers_processors():
    from transformers.models.auto import image_processing_auto, modeling_auto

    families = modeling_auto.MODEL_FOR_IMAGE_CLASSIFICATION_MAPPING_NAMES
    named = (image_processing_auto.IMAGE_PROCESSOR_MAPPING_NAMES.get(family) or {} for family in families)
    return sorted({each["torchvision"] for each in named if "torchvision" in each})


class Echo(torch.nn.Module):
    """It answers with its input, and passes for a model of either library."""

    def __init__(self, channels=3, **attributes):
        super().__init__()
        self.first = torch.nn.Conv2d(channels, 1, 1)
        vars(self).update(attributes)

    def forward(self, planes):
        return planes


def write_echo(folder):
    names = {"input_names": ["x"], "output_names": ["y"], "dynamic_axes": {"x": {0: "n", 2: "h", 3: "w"}}}
    torch.onnx.export(Echo(), (torch.zeros(2, 3, 8, 8),), folder / "net.onnx", **names, dynamo=False)
    return str(folder / "net.onnx")


def assert_fed_alike(model, own):
    """Where we use our copy, two ways of resizing may round differently."""
    listed = (
        ListedModel(Trained(path=model), name="net")
        if isinstance(model, str)
        else ListedModel(Trained(), model, "net")
    )
    subject = Opener(listed, Settings()).open()
    for photo in PHOTOS:
        output = subject(subject.prepare(subject.card.frame(photo))[None])
        fed, expected = (
            np.asarray(output["y"] if isinstance(output, dict) else output)[0],
            np.asarray(own(Image.fromarray(photo))),
        )
        assert fed.shape == expected.shape and np.abs(fed - expected).mean() < 0.004 * np.ptp(expected)
    return subject.card


OTHER_SETTINGS = [
    ("ConvNextImageProcessor", {"size": {"shortest_edge": 224}}),
    (
        "PoolFormerImageProcessor",
        {"size": {"shortest_edge": 384}, "crop_size": {"height": 384, "width": 384}},
    ),
    ("PoolFormerImageProcessor", {"crop_pct": 1.15}),
    ("ViTImageProcessor", {"do_resize": False}),
    ("ViTImageProcessor", {"do_normalize": False, "do_rescale": False, "size": {"height": 96, "width": 160}}),
    ("BitImageProcessor", {"size": {"shortest_edge": 256}}),
    ("BitImageProcessor", {"do_center_crop": False}),
    ("BeitImageProcessor", {"do_center_crop": True, "size": {"height": 255, "width": 255}}),
    ("EfficientNetImageProcessor", {"rescale_offset": True, "resample": 0}),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "options"), [*((name, {}) for name in classifiers_processors()), *OTHER_SETTINGS]
)
def test_every_image_processor_feeds_a_hub_model_and_its_onnx_export_as_it_would_itself(
    name, options, tmp_path
):
    processor = getattr(transformers, name)(**options)
    processor.save_pretrained(tmp_path)
    for model in (Echo(config=transformers.ViTConfig(), name_or_path=str(tmp_path)), write_echo(tmp_path)):
        if name in MORE_THAN_AN_IMAGE:
            with pytest.raises(InputError):
                assert_fed_alike(model, None)
        else:
            card = assert_fed_alike(
                model, lambda image: processor(image, return_tensors="pt")["pixel_values"][0]
            )
            assert not (configs.is_plain_processor(processor.to_dict()) and card.frame.is_delegated)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("family", "more"),
    [("ConvNext", {"crop_pct": 0.875}), ("ViT", {}), ("CLIP", {"do_center_crop": True, "crop_size": 96})],
)
def test_the_older_files_of_a_feature_extractor_are_read_alike(family, more, tmp_path):
    stated = {"size": 112, "resample": 3, "image_mean": [0.4] * 3, "image_std": [0.2] * 3, **more}
    (tmp_path / "preprocessor_config.json").write_text(
        json.dumps({"feature_extractor_type": f"{family}FeatureExtractor"} | stated)
    )
    processor = getattr(transformers, f"{family}ImageProcessor")(**stated)
    assert not assert_fed_alike(
        write_echo(tmp_path), lambda image: processor(image)["pixel_values"][0]
    ).frame.is_delegated


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("shape", [(64, 64), (48, 80)])
@pytest.mark.parametrize("crop", [0.875, 0.95, 1, 1.15])
@pytest.mark.parametrize("mode", ["center", "squash", "border"])
def test_every_kind_of_timm_config_does_too(mode, crop, shape, tmp_path):
    config = {
        "input_size": (3, *shape),
        "crop_pct": crop,
        "crop_mode": mode,
        "mean": (0.2, 0.4, 0.6),
        "std": (0.3,) * 3,
    }
    config["interpolation"] = "bilinear" if crop == 1 else "bicubic"
    (tmp_path / "config.json").write_text(json.dumps({"architecture": "any", "pretrained_cfg": config}))
    for model in (Echo(pretrained_cfg=config), write_echo(tmp_path)):
        assert_fed_alike(model, timm.data.create_transform(**timm.data.resolve_data_config(config)))


def test_a_hub_model_may_take_one_channel(tmp_path):
    processor = transformers.ViTImageProcessor(size=SQUARE, image_mean=[0.3], image_std=[0.2])
    processor.save_pretrained(tmp_path)
    model = Echo(1, config=transformers.ViTConfig(), name_or_path=str(tmp_path))
    assert_fed_alike(model, lambda image: processor(image.convert("L"))["pixel_values"][0])
    config = {"input_size": (1, 32, 32), "mean": (0.3,), "std": (0.2,), "label_names": {"1": "b", "0": "a"}}
    transform = timm.data.create_transform(**timm.data.resolve_data_config(config))
    assert assert_fed_alike(
        Echo(1, pretrained_cfg=config), lambda image: transform(image.convert("L"))
    ).classes == ["a", "b"]


def test_a_detector_is_refused_by_its_config_alone(tmp_path):
    (tmp_path / "config.json").write_text('{"architectures": ["DetrForObjectDetection"]}')
    with pytest.raises(InputError, match="one class to a whole image"):
        HubFolder(str(tmp_path))


VISION, TEXT = (
    TINY | {"image_size": 32, "patch_size": 8},
    TINY | {"vocab_size": 9, "bos_token_id": 0, "eos_token_id": 1, "pad_token_id": 2},
)
BACKBONES = {
    "clip": {"vision_config": VISION, "text_config": TEXT},
    "siglip": {"vision_config": VISION, "text_config": TEXT},
    "swin": {"image_size": 224, "embed_dim": 8, "depths": [1, 1, 2, 1], "num_heads": [1] * 4},
    "vit_mae": VISION,
    "vit": VISION,
    "dinov2": VISION,
    "convnext": {"hidden_sizes": [8] * 4, "depths": [1] * 4},
    "resnet": {"embedding_size": 8, "hidden_sizes": [8] * 4, "depths": [1] * 4},
}


@pytest.mark.parametrize(
    "family", [*BACKBONES, "timm/test_vit", "timm/test_convnext", "timm/test_efficientnet"]
)
def test_each_family_of_backbone_describes_pictures_and_their_cells_at_our_sizes(family, tmp_path):
    torch.manual_seed(0)
    if family in BACKBONES:
        config = transformers.AutoConfig.for_model(family, **BACKBONES[family])
        transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
        side = BACKBONES[family].get("image_size", 32)
        transformers.ViTImageProcessor(size={"height": side, "width": side}).save_pretrained(tmp_path)
    else:
        timm.models.save_for_hf(
            timm.create_model(family.removeprefix("timm/")), tmp_path, safe_serialization=True
        )
    backbone, pictures = (
        Backbone(str(tmp_path), "auto"),
        np.stack([cloudy((128, 128, 3), seed) for seed in (0, 1)]),
    )
    whole, blocks = backbone(pictures), backbone(pictures[:, :64])
    assert whole.shape == blocks.shape and not np.allclose(*whole)
    assert backbone(pictures[1:]) == pytest.approx(whole[1:], abs=1e-3)

    marked = pictures[:1, :96].copy()
    marked[:, 16:32, 80:96] = 255 * (np.indices((16, 16, 3)).sum(axis=0) // 4 % 2)
    change = np.abs(backbone.cells(marked) - backbone.cells(pictures[:1, :96]))[0].sum(axis=-1)
    assert (
        change.shape == (6, 8)
        and np.abs(np.subtract(np.unravel_index(change.argmax(), (6, 8)), (1, 5))).max() <= 1
    )
