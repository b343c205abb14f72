"""Torch modules, and folders in the hub's layout. They need the extra `hub`, and download nothing."""

import json

import numpy as np
import onnxruntime
import pytest
from PIL import Image

import eyechart
from eyechart.backends.outputs import main_output, plain
from eyechart.core.blocks import Blocks
from eyechart.core.pixels import with_channels
from eyechart.errors import InputError
from eyechart.features.extractor import Extractor
from eyechart.flow.fingerprint import fingerprint
from eyechart.settings.sections import Settings, Trained
from eyechart.subjects.export import export
from eyechart.subjects.kinds import Opener
from eyechart.subjects.model_list import ListedModel
from making import HUES, QUICK, clean_accuracy, hues, write_hues
from running import eyechart as command
from running import summary, write_config
from spots import part, write_parts

torch, timm, transformers = map(pytest.importorskip, ("torch", "timm", "transformers"))
pytestmark = pytest.mark.slow
NAMES = list(HUES)
PHOTOS = [
    np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    for shape in ((75, 101), (90, 53))
]


def write_timm(folder, **stated):
    torch.manual_seed(0)
    module = timm.create_model("test_resnet", num_classes=3).eval()
    module.pretrained_cfg |= {"input_size": (3, 32, 32), "crop_pct": 0.9, **stated}
    timm.models.save_for_hf(module, folder, model_config={"label_names": NAMES}, safe_serialization=True)
    return module


def write_transformers(folder, family, kind=None):
    torch.manual_seed(0)
    labels = {"id2label": dict(enumerate(NAMES))}
    if family == "resnet":
        config = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8], depths=[1], **labels)
        processor = transformers.ConvNextImageProcessor(size={"shortest_edge": 32}, crop_pct=0.875)
    else:
        sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
        config = transformers.ViTConfig(image_size=32, patch_size=8, initializer_range=0.5, **sizes, **labels)
        square = {"height": 32, "width": 32}
        processor = {
            "vit": transformers.ViTImageProcessor(size=square),
            "cropped": transformers.DeiTImageProcessor(size={"height": 40, "width": 40}, crop_size=square),
            "bgr": transformers.MobileViTImageProcessor(size={"shortest_edge": 36}, crop_size=square),
        }[family]
    module = (kind or transformers.AutoModelForImageClassification).from_config(config).eval()
    module.save_pretrained(folder)
    processor.save_pretrained(folder)
    return module, processor


def our_scores(folder):
    subject = Opener(ListedModel(Trained(path=str(folder)), name="mine"), Settings()).open()
    assert subject.card.classes == NAMES
    output = subject(np.stack([subject.card.frame(photo) for photo in PHOTOS]))
    return plain(main_output(output, len(PHOTOS)))


@pytest.mark.parametrize(
    "stated", [{}, {"crop_mode": "squash", "interpolation": "bilinear", "mean": (0.2, 0.4, 0.6)}]
)
def test_a_timm_model_sees_what_its_own_transform_gives(stated, tmp_path):
    module = write_timm(tmp_path, **stated)
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(module))
    expected = module(torch.stack([transform(Image.fromarray(photo)) for photo in PHOTOS]))
    assert our_scores(tmp_path) == pytest.approx(expected.detach().numpy(), abs=1e-5)


@pytest.mark.parametrize("family", ["resnet", "vit", "cropped", "bgr"])
def test_a_transformers_model_sees_what_its_own_processor_gives(family, tmp_path):
    module, processor = write_transformers(tmp_path, family)
    expected = module(**processor(list(map(Image.fromarray, PHOTOS)), return_tensors="pt")).logits
    # Resizing rounds otherwise.
    assert our_scores(tmp_path) == pytest.approx(expected.detach().numpy(), abs=0.03)


def test_the_command_records_the_revision_and_follows_the_weights(tmp_path):
    write_timm(tmp_path / "model")
    command(
        "run",
        write_hues(tmp_path / "data", 2),
        "--model",
        tmp_path / "model",
        "--modes",
        "clean",
        "--out",
        tmp_path / "out",
    )
    (model,) = summary(tmp_path / "out")["models"]
    assert (model["revision"], model["frame"]["shape"]) == (fingerprint(str(tmp_path / "model")), [32, 32])
    write_timm(tmp_path / "model", crop_pct=1)
    assert fingerprint(str(tmp_path / "model")) != model["revision"]


def test_pickles_and_remote_code_never_run(tmp_path):
    module, _ = write_transformers(tmp_path, "vit")
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((tmp_path / "config.json").read_text())
    remote = {"AutoConfig": "mine.Config", "AutoModelForImageClassification": "mine.Model"}
    (tmp_path / "config.json").write_text(json.dumps(config | {"model_type": "mine", "auto_map": remote}))
    with pytest.raises(InputError, match="cannot be loaded"):
        our_scores(tmp_path)
    assert not (tmp_path / "ran").exists()

    (tmp_path / "model.safetensors").unlink()
    torch.save(module.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="pickles"):
        our_scores(tmp_path)


def test_a_backbone_is_not_given_a_random_classifier(tmp_path):
    write_transformers(tmp_path, "vit", transformers.AutoModel)
    with pytest.raises(InputError, match="no weights for classifier"):
        our_scores(tmp_path)


def test_a_torch_module_is_evaluated_and_left_as_it_was():
    layers = torch.nn.Dropout(0.99), torch.nn.AdaptiveAvgPool2d(1), torch.nn.Flatten(), torch.nn.PReLU()
    module = torch.nn.Sequential(*layers).train()
    assert clean_accuracy(eyechart.test(module, hues(), **QUICK, classes=NAMES)) == 1
    assert all(each.training for each in module.modules())


def test_a_function_may_return_a_tensor_that_needs_a_gradient():
    def predict(images):
        return torch.tensor(images, dtype=torch.bfloat16, requires_grad=True).mean((1, 2)), None

    assert clean_accuracy(eyechart.test(predict, hues(), **QUICK, classes=NAMES)) == 1


@pytest.mark.parametrize("family", ["timm", "vit"])
def test_a_backbone_is_the_network_without_its_classifier(family, tmp_path):
    pictures = np.stack([PHOTOS[0][:32, :32], PHOTOS[1][:32, :32]])
    if family == "timm":
        module = write_timm(tmp_path)
        transform = timm.data.create_transform(
            **timm.data.resolve_model_data_config(module) | {"crop_pct": 1}
        )
        batch = torch.stack([transform(Image.fromarray(picture)) for picture in pictures])
        expected = module.forward_head(module.forward_features(batch), pre_logits=True)
    else:
        module, processor = write_transformers(tmp_path, family)
        tokens = module.vit(**processor(list(pictures), return_tensors="pt")).last_hidden_state
        expected = torch.hstack([tokens[:, 0], tokens[:, 1:].mean(dim=1)])

    found = Extractor("mine", {"mine": {"path": str(tmp_path)}})(pictures, Blocks().boxes(32, 32))
    assert found[:, 0] == pytest.approx(expected.detach().numpy(), abs=1e-4)


def test_a_shipped_model_records_its_backbone_and_finds_it_again(tmp_path):
    """The hub's cache stands in for the hub."""
    cached, revision = tmp_path / "cache/models--org--tiny", "0123456789" * 4
    write_transformers(cached / "snapshots" / revision, "resnet", transformers.AutoModel)
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(revision)
    offline, out = {"HF_HUB_CACHE": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}, tmp_path / "out"
    config = write_config(tmp_path / "config.yaml", modes=[], relations=[])
    options = ("--features", "hub:org/tiny", "--config", config, "--out", out)
    command("run", write_hues(tmp_path / "data"), *options, "--", "model.eyechart", env=offline)

    with np.load(out / "model.eyechart") as file:
        assert list(json.loads(file["model"].tobytes())["features"].values()) == [f"hub:org/tiny@{revision}"]
    (cached / "refs/main").write_text("a later revision")
    done = command("predict", out / "model.eyechart", write_hues(tmp_path / "new", 2, seed=1), env=offline)
    rows = [line.split(",") for line in done.stdout.splitlines()[1:]]
    assert [row[1] for row in rows] == [row[0].split("/")[-2] for row in rows] != []


@pytest.mark.parametrize("family", ["timm", "vit", "bgr"])
def test_an_exported_model_answers_as_the_hubs_does(family, tmp_path):
    write_timm(tmp_path) if family == "timm" else write_transformers(tmp_path, family)
    export(str(tmp_path), tmp_path / "net.onnx")
    assert our_scores(tmp_path / "net.onnx") == pytest.approx(our_scores(tmp_path), abs=1e-4)


def test_a_transformer_in_half_precision_is_exported_and_repaired(tmp_path):
    write_transformers(tmp_path / "model", "vit")
    half = transformers.AutoModelForImageClassification.from_pretrained(tmp_path / "model").half()
    half.save_pretrained(tmp_path / "model")
    (tmp_path / "config.yaml").write_text("{modes: [], conditions: {night: {dark: 3}}, relations: []}")
    options = ("--model", tmp_path / "model", "--config", tmp_path / "config.yaml", "--out", tmp_path / "out")
    command("run", write_hues(tmp_path / "data", 14), "--repair", *options)

    found = summary(tmp_path / "out")
    assert {layer["kind"] for layer in found["repair"]["layers"]} == {"convolution", "linear"}
    assert found["repair"]["routes"][0]["treatment"] != "original"
    assert found["differences"][0]["gain"] == 0


def same_in_onnx(out, images, own):
    """Hold model.onnx in plain onnxruntime to model.eyechart, and return the latter's rows."""
    model = eyechart.model.load(out / "model.eyechart", own)
    session = onnxruntime.InferenceSession(out / "model.onnx")
    rows, names = list(map(model.classify, images)), [each.name for each in session.get_outputs()]
    outputs = dict(
        zip(names, session.run(None, {"image": with_channels(np.stack(images), True)}), strict=True)
    )
    assert [model.classes[index] for index in outputs["scores"].argmax(axis=1)] == [
        row["label"] for row in rows
    ]
    assert outputs["scores"].max(axis=1) == pytest.approx([row["score"] for row in rows], abs=0.05)
    assert outputs["unknown"].tolist() == [row["unknown"] for row in rows]
    assert ("map" in outputs) == model.is_local
    if model.is_local:
        assert outputs["map"] == pytest.approx(np.stack([row["map"] for row in rows]), abs=0.1)
    return rows


@pytest.mark.parametrize(("family", "framing"), [("timm", "resize"), ("bgr", "centre"), ("resnet", "crop")])
def test_a_pipeline_on_a_backbone_is_one_onnx_file(family, framing, tmp_path):
    write_timm(tmp_path / "net") if family == "timm" else write_transformers(tmp_path / "net", family)
    own = {"features": ["net"], "custom": {"features": {"net": {"path": "net"}}}, "framing": framing}
    config = write_config(tmp_path / "config.yaml", modes=[], relations=[], **own)
    command(
        "run",
        write_hues(tmp_path / "data"),
        "--config",
        config,
        "--out",
        tmp_path / "out",
        "--",
        "model.eyechart",
    )
    images = [np.tile(image, (1, 2, 1))[:, :61] for image in hues(2, seed=1)[0]]
    rows = same_in_onnx(
        tmp_path / "out", [*images, 255 * (images[0] % 2)], {"net": {"path": str(tmp_path / "net")}}
    )
    assert len({row["label"] for row in rows}) == 3 and rows[-1]["unknown"]


@pytest.mark.parametrize(("family", "counts"), [("timm", {"hole": 9, "scratch": 9}), ("vit", {})])
def test_a_local_model_on_a_backbone_is_one_onnx_file_with_its_map(family, counts, tmp_path):
    write_timm(tmp_path / "net") if family == "timm" else write_transformers(tmp_path / "net", family)
    own = {"net": {"path": str(tmp_path / "net")}}
    settings = {"features": ["net"], "custom": {"features": own}, "look_alikes": False}
    config = write_config(tmp_path / "config.yaml", modes=[], relations=[], **settings)
    data = write_parts(
        tmp_path / "data", {"good": 24} | counts, mask_of=lambda file: file.with_suffix(".bmp")
    )
    command("run", data, "--good", "good", "--config", config, "--out", tmp_path / "out")
    images = [part(kind, seed)[0] for seed, kind in enumerate(["good", "hole", "scratch"] * 2, 200)]
    assert "map" in same_in_onnx(tmp_path / "out", images, own)[0]
    same_in_onnx(tmp_path / "out", [image.repeat(3, axis=0).repeat(2, axis=1) for image in images], own)
