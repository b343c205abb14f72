"""ONNX networks as people export them."""

import numpy as np
import pytest
import yaml

import eyechart
from eyechart.backends.network import Network
from eyechart.errors import InputError
from eyechart.flow.fingerprint import fingerprint
from making import QUICK, clean_accuracy, hues
from networks import write_network

TWO = hues(6, names=("red", "blue"))
BLUE_RED = [[0, 1], [0, 0], [1, 0]]
RED_BLUE = [[1, 0], [0, 0], [0, 1]]
REDNESS = [[40], [0], [-40]]


@pytest.mark.parametrize(
    "shape", [("n", 3, 8, 8), (1, 3, 8, 8), (4, 8, 8, 3), ("n", 3, "h", "w"), ("n", "h", "w", "c")]
)
def test_a_network_gets_normalised_pixels_in_its_own_layout(shape, tmp_path):
    network = Network(write_network(tmp_path / "net.onnx", shape, mean=[0.5, 0, 0], std=[2]))
    images = np.full((5, 20, 20, 3), (255, 51, 0), np.uint8)
    assert network(images, network.normalisation()) == pytest.approx(
        np.tile([0.25, 0.1, 0], (5, 1)), abs=1e-5
    )
    assert network(images, network.normalisation([0], [1]))[0] == pytest.approx([1, 0.2, 0], abs=1e-5)


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ({"weights": RED_BLUE, "entries": {"Image.BitmapPixelFormat": "Bgr8"}}, {}),
        ({"weights": RED_BLUE}, {"bgr": True}),
        (
            {
                "weights": [[0, 1], [0, 0], [0, 0]],
                "bias": [145, 0],
                "entries": {"Image.NominalPixelRange": "NominalRange_0_255"},
            },
            {},
        ),
        ({"weights": RED_BLUE, "entries": {"names": "{0: 'red', 1: 'blue'}"}}, {}),
        ({"weights": RED_BLUE, "id2label": {"0": "Red", "1": "Blue"}}, {}),
        ({"weights": BLUE_RED, "shape": ("batch", "channels", "height", "width")}, {}),
        ({"weights": BLUE_RED, "shape": (1, 3, 24, 24), "last": "Squeeze"}, {}),
        ({"weights": BLUE_RED, "external": True}, {}),
        ({"weights": REDNESS, "last": "Sigmoid"}, {}),
        ({"weights": REDNESS}, {}),
        ({"weights": -100 * np.array(REDNESS), "last": "Sigmoid"}, {"positive": "blue"}),
        ({"classes": ["red", "green", "blue"]}, {}),
    ],
)
@pytest.mark.slow
def test_a_network_runs_as_it_was_made_to(options, settings, tmp_path):
    result = eyechart.test(write_network(tmp_path / "net.onnx", **options), TWO, **QUICK, **settings)
    assert clean_accuracy(result) == 1


def test_a_squeezed_output_keeps_all_its_values(tmp_path):
    network = Network(write_network(tmp_path / "net.onnx", (1, 3, 24, 24), BLUE_RED, last="Squeeze"))
    assert network(np.stack(TWO[0]), network.normalisation()).shape == (12, 2)


def test_a_class_that_the_data_lacks_is_wrong_and_named(tmp_path):
    network = write_network(tmp_path / "net.onnx", bias=[0, 9, 0], classes=["red", "green", "blue"])
    result = eyechart.test(network, TWO, **QUICK)
    assert clean_accuracy(result) == 0
    assert set(result.tables["model_failures"]["predicted"]) == {"green"}
    assert result.tables["model_confusion"].query("predicted == 'green'")["images"].tolist() == [6, 6]


def test_the_wrong_input_range_is_named_with_a_config_that_mends_it(tmp_path):
    network = write_network(tmp_path / "net.onnx", weights=[[0, 1], [0, 0], [0, 0]], bias=[145, 0])
    _, constant, advice = eyechart.test(network, TWO, **QUICK).summary["answers"]["How good is it?"]
    assert constant == "net.onnx: Every answer to a clean image is blue."
    assert "the input range 0 to 255, it gets 100% of 12 clean images right, against 50%" in advice
    mended = yaml.safe_load(advice.partition("config: ")[2])["model"]
    assert clean_accuracy(eyechart.test(network, TWO, **QUICK, **mended)) == 1


def test_a_network_states_its_own_framing(tmp_path):
    network = write_network(tmp_path / "net.onnx", weights=BLUE_RED, crop=0.875, framing="centre")
    (model,) = eyechart.test(network, TWO, modes=[]).summary["models"]
    assert model["frame"] == {
        "framing": "centre",
        "shape": [24, 24],
        "crop": 0.875,
        "interpolation": "bicubic",
        "resized": [],
        "floored": False,
    }
    assert (model["device"], model["providers"]) == ("CPU", ["CPUExecutionProvider"])


@pytest.mark.parametrize(
    ("options", "settings", "message"),
    [
        ({"std": [0]}, {}, "std above 0"),
        ({"mean": [0, 0]}, {}, "mean has 2 values"),
        ({"entries": {"classes": "red, blue"}}, {}, "entry classes cannot be red, blue. It must be JSON"),
        ({}, {"size": 64}, "takes 24 x 24 px, but size is 64 x 64"),
        ({"bias": np.inf, "classes": ["red", "green", "blue"]}, {}, "not finite"),
        ({}, {"device": "gpu"}, "conflict, so run pip uninstall"),
    ],
)
def test_a_network_that_cannot_run_is_named(options, settings, message, tmp_path):
    with pytest.raises(InputError, match=rf"net\.onnx.*{message}"):
        eyechart.test(write_network(tmp_path / "net.onnx", **options), TWO, **QUICK | settings)


def test_external_weights_are_followed_by_their_content(tmp_path):
    network, weights = write_network(tmp_path / "net.onnx", external=True), tmp_path / "weights.bin"
    before = fingerprint(network)
    weights.write_bytes(weights.read_bytes())
    assert fingerprint(network) == before
    weights.write_bytes(weights.read_bytes()[::-1])
    assert fingerprint(network) != before
