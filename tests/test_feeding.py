"""ONNX networks as people export them: the files beside them, their inputs and outputs, and the advice."""

import json

import numpy as np
import onnx
import pytest
import yaml
from onnx import TensorProto, helper, numpy_helper

import eyechart
from eyechart.backends.inlet import Inlet
from eyechart.degrade.chains import for_camera
from eyechart.degrade.framing import NONE, OWN, Frame
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.table import DEGRADATIONS
from eyechart.errors import InputError
from eyechart.flow.fingerprint import fingerprint
from eyechart.settings.sections import Settings, Trained
from eyechart.subjects.kinds import Opener
from eyechart.subjects.model_list import ListedModel
from making import HUES, QUICK, clean_accuracy, cloudy, hues, means
from networks import write_network

NAMES, FREE = list(HUES), ("n", 3, "height", "width")
NO_MODES = {"modes": [], "relations": []}
PROCESSOR = {"image_mean": [0.4, 0.5, 0.6], "image_std": [0.2] * 3, "size": {"height": 32, "width": 48}}


def card_of(path, size=None, **given):
    return Opener(ListedModel(Trained(path=str(path), **given), name="net"), Settings(size=size)).open().card


def rewired(path, nodes, outputs, **constants):
    """Give a network further nodes, which may use `means` and `scores`, and other outputs."""
    model = onnx.load(path)
    model.graph.node.extend(nodes)
    model.graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())
    del model.graph.output[:]
    model.graph.output.extend(
        helper.make_tensor_value_info(name, kind, None) for name, kind in outputs.items()
    )
    onnx.save(model, path)
    return path


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("labels.txt", "\ufeffred\r\ngreen\r\nblue\r\n\r\n"),
        ("labels.txt", "0 red\n1 green\n2 blue"),
        ("classes.txt", "2: blue\n0: red\n1: green"),
        ("labels.txt", "1 red\n2 green\n3 blue"),
        ("labels.txt", "green 1\nred 0\nblue 2"),
        ("labels.txt", "red, green, blue"),
        ("labels.json", '{"labels": ["red", "green", "blue"]}'),
        ("labels.json", '{"red": 0, "blue": 2, "green": 1}'),
        ("config.json", '{"id2label": {"2": "blue", "0": "red", "1": "green"}}'),
        ("config.json", '{"label_names": {"0": "red", "1": "green", "2": "blue"}}'),
    ],
)
def test_the_classes_are_read_from_beside_a_network(name, text, tmp_path):
    before = fingerprint(network := write_network(tmp_path / "net.onnx"))
    (tmp_path / name).write_text(text)
    assert clean_accuracy(eyechart.test(network, hues(), **QUICK)) == 1
    assert fingerprint(network) != before


def test_other_files_of_those_names_are_passed_over_and_a_contradiction_is_an_error(tmp_path):
    network = write_network(tmp_path / "net.onnx")
    (tmp_path / "labels.txt").write_text("a.png red\nb.png blue")
    (tmp_path / "config.json").write_text('{"epochs": 3} // Not even JSON.')
    assert card_of(network).classes is None
    (tmp_path / "labels.txt").write_text("red\ngreen\nblue")
    (tmp_path / "config.json").write_text('{"label_names": ["blue", "green", "red"]}')
    with pytest.raises(InputError, match=r"labels\.txt and config\.json"):
        card_of(network)
    (tmp_path / "config.json").write_text('{"id2label"')
    with pytest.raises(InputError, match=r"config\.json: it lies beside net\.onnx"):
        card_of(network)


def test_the_preprocessing_is_read_from_above_a_hubs_onnx_folder_and_the_metadata_comes_first(tmp_path):
    (tmp_path / "onnx").mkdir()
    (tmp_path / "preprocessor_config.json").write_text(json.dumps(PROCESSOR))
    card = card_of(write_network(tmp_path / "onnx/model.onnx", FREE))
    assert card.frame == Frame("resize", (32, 48)) and card.normalisation.mean == pytest.approx(
        (0.4, 0.5, 0.6)
    )
    assert card_of(write_network(tmp_path / "onnx/model.onnx", FREE, mean=0.1)).normalisation.mean == (0.1,)


def test_a_network_without_a_size_is_given_none_in_silence(tmp_path):
    with pytest.raises(InputError, match="does not say what size"):
        eyechart.test(write_network(tmp_path / "net.onnx", FREE), hues())


def test_the_user_may_state_the_resize_itself(tmp_path):
    network, image = write_network(tmp_path / "net.onnx", FREE), cloudy((72, 90))
    assert np.array_equal(card_of(network, 64, resize=72).frame(image), image[4:68, 13:77])
    assert np.array_equal(card_of(network, 64, resize=[72, 90]).frame(image), image[4:68, 13:77])
    with pytest.raises(InputError, match="too small for a crop"):
        card_of(network, 64, resize=60)


def test_ultralytics_squeezes_unless_it_takes_a_square_and_its_detectors_are_refused(tmp_path):
    def framing(task, size):
        return card_of(
            write_network(tmp_path / "net.onnx", FREE, entries={"task": task}, imgsz=size)
        ).frame.framing

    assert (framing("classify", [32, 32]), framing("classify", [32, 64])) == ("centre", "resize")
    with pytest.raises(InputError, match="one class to a whole image"):
        framing("detect", [32, 32])


@pytest.mark.parametrize(
    ("axes", "given"),
    [
        (["n", 28, 28], (2, 28, 28)),
        (["batch", "h", "w"], (2, 28, 28)),
        ([3, 28, 28], (3, 28, 28)),
        ([28, 28, 3], (28, 28, 3)),
        ([1, 28, 28], (1, 28, 28)),
    ],
)
def test_three_axes_are_those_of_one_image_or_of_grey_ones(axes, given):
    inlet = Inlet.of("image", np.float32, axes)
    batch = np.zeros((2, inlet.channels, 28, 28) if inlet.channels_first else (2, 28, 28, inlet.channels))
    assert inlet.given(next(inlet.parts(batch, 2)))["image"].shape == given


@pytest.mark.parametrize("first", ["embedding", "output_0"])
def test_the_scores_need_not_be_the_first_output(first, tmp_path):
    node = helper.make_node("MatMul", ["means", "wide"], [first])
    network = write_network(tmp_path / "net.onnx", classes=NAMES)
    nodes = [node, helper.make_node("Identity", ["scores"], ["output_1"])]
    rewired(
        network,
        nodes,
        dict.fromkeys([first, "output_1"], TensorProto.FLOAT),
        wide=np.ones((3, 16), np.float32),
    )
    assert clean_accuracy(eyechart.test(network, hues(), **QUICK)) == 1


@pytest.mark.parametrize("width", [1, 8])
def test_a_function_may_return_a_confidence_or_its_features_first(width):
    assert (
        clean_accuracy(
            eyechart.test(lambda batch: (np.ones((len(batch), width)), means(batch)), hues(), **QUICK)
        )
        == 1
    )


@pytest.mark.parametrize(
    ("last", "scale", "zero"), [("Softmax", 1 / 256, np.uint8(0)), ("Identity", 0.05, np.int8(-128))]
)
def test_quantised_scores_give_the_confidence_of_the_floats(last, scale, zero, tmp_path):
    def confidence():
        return eyechart.test(network, hues(), **QUICK).tables["model_levels"]["confidence"].item()

    network = write_network(tmp_path / "net.onnx", weights=8 * np.eye(3), last=last, classes=NAMES)
    expected, kind = confidence(), helper.np_dtype_to_tensor_dtype(zero.dtype)
    node = helper.make_node("QuantizeLinear", ["scores", "scale", "zero"], ["bytes"])
    rewired(network, [node], {"bytes": kind}, scale=np.array(scale, np.float32), zero=np.array(zero))
    assert confidence() == pytest.approx(expected, abs=0.01)


def test_bytes_of_an_unknown_scale_give_no_confidence():
    def levels(scores):
        return eyechart.test(
            lambda batch: np.tile(np.uint8(scores), (len(batch), 1)), hues(), **QUICK
        ).tables["model_levels"]

    assert levels([153, 51, 51])["confidence"].item() == pytest.approx(0.6)
    assert "confidence" not in levels([200, 190, 180])


@pytest.mark.parametrize("last", ["Identity", "Sigmoid"])
def test_a_multi_label_model_gets_no_softmax(last, tmp_path):
    network = write_network(tmp_path / "net.onnx", weights=np.zeros((3, 3)), bias=[-3, -8, -8], last=last)
    (tmp_path / "config.json").write_text('{"problem_type": "multi_label_classification"}')
    levels = eyechart.test(network, hues(), **QUICK).tables["model_levels"]
    assert levels["confidence"].item() == pytest.approx(1 / (1 + np.exp(3)), abs=1e-4)


@pytest.mark.parametrize(
    "output",
    [
        lambda count: np.zeros((count, 21, 8, 8)),
        lambda count: [{"boxes": np.zeros((0, 4)), "labels": []}] * count,
        lambda count: {"logits": np.zeros((count, 100, 4)), "pred_boxes": np.zeros((count, 100, 4))},
        lambda count: {"out": np.zeros((count, 3, 24, 24))},
    ],
)
def test_detectors_and_segmenters_are_refused_in_one_sentence(output):
    with pytest.raises(InputError, match=r"^[^\n.]{0,200}one class to a whole image$"):
        eyechart.test(type("Net", (), {"__call__": lambda _, batch: output(len(batch))})(), hues(), **QUICK)


@pytest.mark.parametrize("name", ["weights.pth", "last.ckpt", "model.pt2", "model.pkl"])
def test_a_checkpoint_is_not_opened_and_gets_the_lines_that_are_needed(name, tmp_path):
    (tmp_path / name).write_bytes(b"\x80\x04")
    with pytest.raises(InputError, match="load_state_dict"):
        eyechart.test(tmp_path / name, hues())


def mended(model, data, **settings):
    """Return the one next step, once the config in it has given the right answers."""
    (step,) = eyechart.test(model, data, **QUICK, **settings).summary["next_steps"]
    remedy = yaml.safe_load(step.partition("config: ")[2])["model"]
    assert clean_accuracy(eyechart.test(model, data, **QUICK, **settings | remedy)) == 1
    return step


def test_a_natural_order_of_the_classes_is_named_and_nothing_else(tmp_path):
    images, labels = hues()
    labels = [dict(zip(NAMES, ["type1", "type2", "type10"], strict=True))[label] for label in labels]
    assert "order type1, type2, type10, it gets 100%" in mended(
        write_network(tmp_path / "net.onnx"), (images, labels)
    )


def test_any_other_order_is_found_from_the_answers():
    assert "order green, red, blue" in mended(lambda batch: means(batch)[:, [1, 2, 0]], hues())


def test_caffes_input_is_named(tmp_path):
    centres = (np.array(list(HUES.values()))[:, ::-1] - (104, 117, 124)).T
    network = write_network(
        tmp_path / "net.onnx", weights=centres, bias=-(centres**2).sum(axis=0) / 2, classes=NAMES
    )
    assert "order BGR, and the input range 0 to 255, less the means 104, 117 and 124" in mended(
        network, hues()
    )


def test_no_order_is_named_for_a_model_that_only_guesses():
    rng = np.random.default_rng(0)
    images, weights = rng.integers(256, size=(60, 24, 24, 3), dtype=np.uint8), rng.normal(size=(24, 12))
    result = eyechart.test(
        lambda batch: (batch[:, 0, :, 0] - 128.0) @ weights,
        (images, np.repeat(list("abcdefghijkl"), 5)),
        **QUICK,
    )
    assert result.summary["models"][0]["remedy"] is None


@pytest.mark.parametrize("mode", ["blur", "noise", "scale"])
@pytest.mark.parametrize("side", [96, 400])
def test_a_level_is_as_strong_for_a_model_that_frames_for_itself(mode, side):
    image, plain = cloudy((side, side)), Frame("resize", (48, 48))
    changes = [
        plain(Ladder(DEGRADATIONS[mode], frame).pictures(image, 0, [6], True)[0]).astype(float) - plain(image)
        for frame in (plain, Frame(OWN, (48, 48)))
    ]
    assert changes[1].std() == pytest.approx(changes[0].std(), rel=0.2)
    assert for_camera("blur", 2, Frame(NONE), image.shape) == 2


def test_a_transform_feeds_a_network_from_the_command_line_too(tmp_path):
    code = "import numpy\nbackwards = lambda image: numpy.float32(image.resize((24, 24))).T[::-1]"
    (tmp_path / "mine.py").write_text(code)
    network, spec = write_network(tmp_path / "net.onnx"), f"{tmp_path}/mine.py:backwards"
    assert clean_accuracy(eyechart.test(network, hues(), transform=spec, modes=["camera"])) == 1
    with pytest.raises(InputError, match="so leave out size"):
        eyechart.test(network, hues(), transform=spec, size=24)
