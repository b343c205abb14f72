"""Repairing networks. The files are run by plain onnxruntime."""

import json
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import quantization
from PIL import Image
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge

from browser import cells, needs_chromium, opened
from eyechart.backends.network import Network
from eyechart.degrade import at_level
from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.repair import expert
from eyechart.repair.assembly import Treatment
from eyechart.repair.choice import choose, classes_of, compare
from eyechart.repair.filters import filtered_batch, fit_filters
from eyechart.repair.input_space import InputSpace
from eyechart.repair.procedure import divide, repair
from eyechart.repair.router import Router
from eyechart.repair.split_graph import SplitGraph
from eyechart.report.words import points
from eyechart.settings.sections import Settings
from making import HUES, hues
from networks import write_network
from running import eyechart, planned, summary, table

pytestmark = pytest.mark.slow

SIDE, CLASSES = 32, ["across", "down"]


def stripes(count, seed):
    """Fine stripes over coarse ones that run the other way. Blur leaves only the coarse ones."""
    rng, labels, images = np.random.default_rng(seed), np.arange(count) % 2, []
    for label in labels:
        fine, coarse = (np.sin(2 * np.pi * (np.arange(SIDE) / period + rng.random())) for period in (5, 14))
        image = rng.uniform(100, 150) + 30 * fine[:, None] + 25 * coarse + rng.normal(0, 8, (SIDE, SIDE))
        images.append(np.dstack([image.T if label else image] * 3).astype(np.uint8))
    return np.stack(images), labels


def save(path, nodes, shape, constants, kind=TensorProto.FLOAT, opset=13, outputs=("scores",)):
    graph = helper.make_graph(
        nodes,
        "tiny",
        [helper.make_tensor_value_info("image", kind, shape)],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [shape[0], 2]) for name in outputs],
        [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=7)
    helper.set_model_props(model, {"classes": json.dumps(CLASSES), "owner": "the tests"})
    onnx.save(model, path)
    return str(path)


def write_edges(path, shape=("n", 3, SIDE, SIDE), kind=TensorProto.FLOAT, **options):
    """It weighs the edges that run across against those that run down."""
    step, node = np.array([[0, -1, 0], [0, 1, 0], [0, 0, 0]]), helper.make_node
    kernels = np.array([[each] * 3 for each in (step, -step, step.T, -step.T)], np.float32)
    kernels /= 255 if kind == TensorProto.UINT8 else 1
    nodes = [
        node("Cast", ["image"], ["floats"], to=TensorProto.FLOAT),
        node("Transpose", ["floats"], ["planes"], perm=[0, 1, 2, 3] if shape[1] == 3 else [0, 3, 1, 2]),
        node("Conv", ["planes", "kernels"], ["steps"], name="edges"),
        node("Relu", ["steps"], ["edges"]),
        node("GlobalAveragePool", ["edges"], ["means"]),
        node("Flatten", ["means"], ["flat"]),
        node("MatMul", ["flat", "sums"], ["scores"], name="sums"),
        node("Softmax", ["scores"], ["chances"]),
    ]
    sums = 20 * np.eye(2, dtype=np.float32).repeat(2, axis=0)
    return save(path, nodes, shape, {"kernels": kernels, "sums": sums}, kind, **options)


def plainly(path, batch):
    session = onnxruntime.InferenceSession(str(path))
    return session.run(None, {session.get_inputs()[0].name: batch})


def as_input(images):
    return images.transpose(0, 3, 1, 2).astype(np.float32) / 255


def blurred(images, level=4):
    return np.stack([at_level(image, "blur", level) for image in images])


def repaired(path, images, mode="blur", levels=(1.5,)):
    network, target = Network(path), f"{path}.repaired.onnx"
    settings = Settings(modes=["clean", mode], levels={mode: levels})
    pictures = Pictures(
        images.__getitem__, Frame(shape=images.shape[1:3]), settings, SimpleNamespace(colour=True, grain=0)
    )
    manifest = pd.DataFrame({"split": "train", "idle": False, "source": range(len(images))})
    return target, repair(network, network.normalisation(), pictures, manifest, target)


def write_folder(folder, count, labelled=True):
    for index, (image, label) in enumerate(zip(*stripes(count, 0), strict=True)):
        (own := folder / CLASSES[label] if labelled else folder).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(own / f"{index}.png")
    config = folder.with_name("config.yaml")
    config.write_text("{modes: [blur], levels: {blur: [1, 1.5]}, look_alikes: false, repair_images: 48}")
    return folder, "--config", config


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repair")
    network, out = write_edges(folder / "net.onnx"), folder / "out"
    arguments = ("run", *write_folder(folder / "data", 80), "--model", network, "--repair", "--out", out)
    assert "simulated" in eyechart(*arguments, "--check").stdout
    return network, out, arguments


@needs_chromium
def test_the_report_of_a_repair(run):
    _, out, _ = run
    with opened(out / "report.html", summary(out)) as page:
        assert "Try repaired.onnx in place of net.onnx" in page.inner_text("#steps")
        assert "simulated degradations" in page.inner_text("#repair")
        assert cells(page, "#repair", 0)[:2] == ["balanced accuracy on clean images", "size of the file"]
        levels = summary(out)["difference_levels"][2:]
        assert cells(page, "#repair details", 3) == list(map(points, levels))


def test_the_command_repairs_a_network_and_scores_it_on_other_images(run):
    network, out, arguments = run
    images, labels = stripes(51, 1)
    for pictures, before, after in ((images, 1, 1), (blurred(images), 0, 1)):
        scores = (plainly(file, as_input(pictures))[0] for file in (network, out / "repaired.onnx"))
        assert [np.mean(each.argmax(axis=1) == labels) for each in scores] == pytest.approx(
            [before, after], abs=0.1
        )
    assert plainly(out / "repaired.onnx", as_input(images))[0] == pytest.approx(
        plainly(network, as_input(images))[0], abs=1e-5
    )
    original, new = onnx.load(network), onnx.load(out / "repaired.onnx")
    onnx.checker.check_model(new, full_check=True)
    assert (new.graph.input, new.graph.output, new.metadata_props) == (
        original.graph.input,
        original.graph.output,
        original.metadata_props,
    )

    found, used = summary(out)["repair"], pd.read_csv(out / "manifest.csv").query("split == 'train'")
    assert (found["fitted_on"], found["chosen_on"], len(used)) == (36, 12, 48)
    assert table(out, "model_confusion").query("model == 'repaired.onnx'")["images"].sum() == 32
    assert [layer["name"] for layer in found["layers"]] == ["edges", "sums"]
    assert table(out, "model_differences").set_index("mode").loc["blur", "gain_low"] > 0.1
    assert planned(*arguments) == set()


def test_blur_with_the_noise_of_a_sensor_goes_to_the_original(run):
    """The filter has only seen blur without noise, and would amplify it."""
    network, out, _ = run
    pictures = np.stack([at_level(each, "noise", 2) for each in blurred(stripes(20, 1)[0])])
    before, after = (plainly(file, as_input(pictures))[0] for file in (network, out / "repaired.onnx"))
    assert after == pytest.approx(before, abs=1e-5)


def test_without_labels_it_is_scored_by_agreement(tmp_path):
    data, out = write_folder(tmp_path / "data", 64, labelled=False), tmp_path / "out"
    eyechart("run", *data, "--model", write_edges(tmp_path / "net.onnx"), "--repair", "--out", out, "--check")
    clean, *_, last = table(out, "model_difference_levels").itertuples()
    assert (clean.baseline_accuracy, clean.accuracy) == (1, 1)
    assert last.baseline_accuracy < 0.2 < 0.8 < last.accuracy


def test_a_repair_that_cannot_help_leaves_the_answers_as_they_were(tmp_path):
    """Blur does not change a picture's mean colour."""
    network = write_network(tmp_path / "net.onnx", ("n", 3, 40, 40), 100 * np.eye(3), classes=list(HUES))
    target, found = repaired(network, np.stack(hues(11)[0]), levels=(1, 3))

    assert [route["treatment"] for route in found.routes] == ["original"] * 2
    batch = as_input(blurred(hues(3, seed=1)[0], 7))
    assert np.array_equal(plainly(target, batch)[0], plainly(network, batch)[0])


def _quantised(path):
    quantization.quantize_dynamic(write_edges(path), path, weight_type=quantization.QuantType.QUInt8)
    return str(path)


FORMS = {
    "a batch of one": lambda path: write_edges(path, (1, 3, SIDE, SIDE)),
    "a batch of three": lambda path: write_edges(path, (3, 3, SIDE, SIDE)),
    "bytes, channels last": lambda path: write_edges(path, ("n", SIDE, SIDE, 3), TensorProto.UINT8),
    "half precision": lambda path: write_edges(path, kind=TensorProto.FLOAT16),
    "old, with two outputs": lambda path: write_edges(path, opset=9, outputs=("scores", "chances")),
    "any size": lambda path: write_edges(path, ("n", 3, "height", "width"), opset=21),
    "quantised": _quantised,
}


@pytest.mark.parametrize("form", FORMS)
def test_any_form_of_network_is_repaired(form, tmp_path):
    network = Network(FORMS[form](tmp_path / "net.onnx"))
    target, found = repaired(network.path, stripes(32, 0)[0])

    images, labels = stripes(20, 1)
    outputs = plainly(
        target, network.batch(np.concatenate([images, blurred(images)]), network.normalisation())
    )
    assert np.mean(outputs[0].argmax(axis=1) == np.tile(labels, 2)) > 0.9
    assert len(outputs) == 1 + ("two" in form)
    assert bool(found.layers) == (form != "quantised")
    if form == "any size":
        other = as_input(blurred(images)[:, :20])
        assert plainly(target, other)[0] == pytest.approx(plainly(network.path, other)[0], abs=1e-5)


@pytest.mark.parametrize(
    ("count", "model", "words"),
    [
        (20, "net.onnx", "needs at least 32 distinct images"),
        (40, "mine.py:predict", "cannot be repaired"),
    ],
)
def test_what_cannot_be_repaired_is_told_so(count, model, words, tmp_path):
    write_edges(tmp_path / "net.onnx")
    (tmp_path / "mine.py").write_text("raise SystemExit('it was loaded')")
    options = ("--model", model, "--repair", "--out", "out")
    assert (
        words
        in eyechart("run", *write_folder(tmp_path / "data", count), *options, status=2, cwd=tmp_path).stderr
    )
    assert not list(tmp_path.glob("out/logs/repair.*"))


def test_no_source_serves_two_purposes():
    sources = np.random.default_rng(0).integers(60, size=400)
    manifest = pd.DataFrame(
        {"source": sources, "split": np.where(sources < 40, "train", "test"), "idle": sources == 0}
    )
    fitted, chosen = (set(sources[rows]) for rows in divide(manifest, 100))
    assert not fitted & chosen
    assert fitted | chosen == set(range(1, 40))


@pytest.mark.parametrize(
    "attributes",
    [
        {"pads": [1, 0, 2, 1], "strides": [2, 1]},
        {"dilations": [2, 1]},
        {"auto_pad": "SAME_UPPER", "strides": [2, 2]},
        {"auto_pad": "SAME_LOWER", "strides": [2, 3]},
    ],
)
def test_a_convolution_is_its_rows_times_its_matrix(attributes, tmp_path):
    rng = np.random.default_rng(0)
    kernels, batch = (rng.normal(size=shape).astype(np.float32) for shape in ((2, 3, 3, 2), (2, 3, 10, 11)))
    nodes = [helper.make_node("Conv", ["image", "kernels"], ["maps"], **attributes)]
    nodes.append(helper.make_node("ReduceMax", ["maps"], ["scores"], axes=[2, 3], keepdims=0))
    path = save(tmp_path / "net.onnx", nodes, batch.shape, {"kernels": kernels})

    (layer,) = SplitGraph(path).layers
    rows = layer.inputs(batch).reshape(2, -1, len(layer.matrix))
    assert (rows @ layer.matrix).max(axis=1) == pytest.approx(plainly(path, batch)[0], abs=1e-4)


def test_the_refit_is_scikit_learns_ridge_on_what_is_missing():
    inputs, now, wanted = (np.random.default_rng(size).normal(2, size=(200, size)) for size in (5, 3, 1))
    strength = (expert.RIDGE + 5 / 200 / 2) * 200 * inputs.var(axis=0).mean()
    reference = Ridge(strength).fit(inputs, wanted - now)
    change, shift = expert.ridge(inputs, now, wanted, rectified=False)
    assert change == pytest.approx(reference.coef_.T, abs=1e-5)
    assert shift == pytest.approx(reference.intercept_, abs=1e-5)


def test_a_denoiser_learns_to_remove_noise(tmp_path):
    network = Network(write_edges(tmp_path / "net.onnx", ("n", 3, 30, 29)))
    clean = stripes(120, 0)[0][:, :30, :29]
    canvas = InputSpace(network, network.normalisation(), (30, 29))
    noisy = np.stack([at_level(each, "noise", 9) for each in clean])
    filters = fit_filters(canvas, noisy[None, :100], clean[:100], seed=0)
    before, after = as_input(noisy[100:]), filtered_batch(canvas, noisy[100:], filters, np.zeros(20, int))
    assert np.std(after - as_input(clean[100:])) < 0.45 * np.std(before - as_input(clean[100:]))


def test_the_router_is_scikit_learns_discriminant_but_lets_clean_pictures_be():
    rng = np.random.default_rng(0)
    fitted, new = (
        [rng.normal(mean, size=(200, 4)).astype(np.float32) for mean in (0, 1, 2)] for _ in range(2)
    )
    router = Router.fit(fitted)
    reference = LinearDiscriminantAnalysis().fit(np.concatenate(fitted), np.repeat(range(3), 200))
    routes = router.routes(np.concatenate(new))

    assert np.array_equal(routes[routes > 0], reference.predict(np.concatenate(new))[routes > 0])
    assert np.mean(routes[:200] > 0) < 0.03 < 0.1 < np.mean(reference.predict(new[0]) > 0)
    assert np.mean(routes[400:] == 2) > 0.7


def test_a_treatment_that_is_only_as_good_is_seldom_chosen():
    rng, chosen = np.random.default_rng(0), []
    for _ in range(100):
        clean = 2 * rng.normal(size=(30, 5))
        compared = {each: compare(clean + rng.normal(size=clean.shape), clean) for each in Treatment}
        chosen.append(choose(compared, np.arange(30), np.arange(30) % 3).treatment)
    assert np.count_nonzero(chosen) <= 8

    compared[Treatment.FILTER] = compare(clean + 0.3 * rng.normal(size=clean.shape), clean)
    assert choose(compared, np.arange(30), np.arange(30) % 3).treatment == Treatment.FILTER


def test_a_treatment_that_trades_a_rare_class_for_a_common_one_is_not_chosen():
    rare = np.arange(40) < 4
    clean = 8.0 * np.eye(2)[1 * rare]
    original = np.where(
        np.arange(40)[:, None] < 28, clean, clean[:, ::-1]
    )  # It loses 12 of the common class.
    treated = 8.0 * np.eye(2)[0 * rare]  # It always answers the common class.
    compared = {Treatment.ORIGINAL: compare(original, clean), Treatment.FILTER: compare(treated, clean)}
    assert choose(compared, np.arange(40), 0 * rare).treatment == Treatment.FILTER
    assert choose(compared, np.arange(40), classes_of(clean)).treatment == Treatment.ORIGINAL
