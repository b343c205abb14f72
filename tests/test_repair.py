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
from eyechart.analysis.findings import Findings
from eyechart.analysis.repair_demands import repair_demands
from eyechart.backends.network import Network
from eyechart.degrade import at_level
from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.errors import InputError
from eyechart.evaluate.harmed_classes import harmed_classes
from eyechart.repair import expert, procedure
from eyechart.repair.choice import Changes, Evidence, classes_of, compare, kept, weigh, weigh_routes
from eyechart.repair.damage import damage, grouped
from eyechart.repair.description import Classes
from eyechart.repair.exposure import Exposure
from eyechart.repair.filters import Filters
from eyechart.repair.fitting import Routes
from eyechart.repair.input_space import InputSpace
from eyechart.repair.procedure import Repair, divide, used_sources
from eyechart.repair.router import Router
from eyechart.repair.split_graph import SplitGraph
from eyechart.repair.training_pairs import Pairs
from eyechart.report.words import points
from eyechart.settings.sections import Settings
from making import HUES, cloudy, hues
from networks import write_network
from other_camera import photographed
from running import eyechart, planned, summary, table

pytestmark = pytest.mark.slow

SIDE, CLASSES = 32, ["across", "down"]
SOFT = {"blur": 1.5, "noise": 2, "jpeg": 85}


def stripes(count, seed):
    """Fine stripes over coarse ones that run the other way. Blur leaves only the coarse ones."""
    rng, labels, images = np.random.default_rng(seed), np.arange(count) % 2, []
    for label in labels:
        fine, coarse = (np.sin(2 * np.pi * (np.arange(SIDE) / period + rng.random())) for period in (5, 14))
        image = rng.uniform(100, 150) + 30 * fine[:, None] + 25 * coarse + rng.normal(0, 8, (SIDE, SIDE))
        images.append(np.dstack([image.T if label else image] * 3).astype(np.uint8))
    return np.stack(images), labels


def save(path, nodes, shape, constants, kind=TensorProto.FLOAT, opset=13, outputs=("scores",)):
    shapes = dict.fromkeys(["scores", "chances"], (shape[0], 2))
    graph = helper.make_graph(
        nodes,
        "tiny",
        [helper.make_tensor_value_info("image", kind, shape)],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, shapes.get(name)) for name in outputs],
        [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=7)
    helper.set_model_props(model, {"classes": json.dumps(CLASSES), "owner": "the tests"})
    onnx.save(model, path)
    return str(path)


def write_edges(path, shape=("n", 3, SIDE, SIDE), kind=TensorProto.FLOAT, more=(), **options):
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
        *more,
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


def taken(images, **steps):
    rng = np.random.default_rng(0)
    return np.stack([photographed(image, rng, **steps) for image in images])


def space_of(path, size=(SIDE, SIDE)):
    network = Network(path)
    return InputSpace(network, network.normalisation(), size)


def repaired(path, images, condition=SOFT):
    network, target = Network(path), f"{path}.repaired.onnx"
    settings = Settings(modes=["clean", "given"], conditions={"given": condition})
    pictures = Pictures(
        images.__getitem__,
        Frame(shape=images.shape[1:3]),
        settings,
        SimpleNamespace(colour=True, grain=0, all_classes=[]),
    )
    manifest = pd.DataFrame({"split": "train", "label": "", "idle": False, "source": range(len(images))})
    return target, Repair(network, network.normalisation(), pictures, manifest).write(target)


@pytest.fixture
def quickly(monkeypatch):
    monkeypatch.setattr("eyechart.repair.layout.MOST_PAIRS", 64)
    monkeypatch.setattr("eyechart.repair.layout.AIMED_ROUTES", 2)
    monkeypatch.setattr("eyechart.repair.filters.PATCHES", 10_000)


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
        assert "give --field a folder" in page.inner_text("#steps")
        mode = page.inner_text("#repair > details summary")
        levels = [row for row in summary(out)["difference_levels"] if row["mode"] == mode][1:]
        assert cells(page, "#repair > details", 3) == list(map(points, levels))


def test_the_command_repairs_a_network_and_scores_it_on_other_images(run):
    network, out, arguments = run
    images, labels = stripes(51, 1)
    combined = taken(images, box=4, dark=2, noise=2, jpeg=80)
    for pictures in (
        blurred(images),
        combined,
    ):  # It was fitted on neither: its blurs kept the images' grain.
        scores = (plainly(file, as_input(pictures))[0] for file in (network, out / "repaired.onnx"))
        before, after = (np.mean(each.argmax(axis=1) == labels) for each in scores)
        assert after > before + 0.5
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
    assert (
        table(out, "model_differences").set_index("mode").loc[["blur", "camera", "unseen"], "gain_low"].min()
        > 0.1
    )
    assert f"from {found['won_back']['unseen']['before']:.1%} to" in (out / "summary.md").read_text()
    assert planned(*arguments) == set()


def test_without_labels_it_is_fitted_for_a_condition_and_scored_by_agreement(tmp_path):
    data, out = write_folder(tmp_path / "data", 64, labelled=False), tmp_path / "out"
    data[-1].write_text(f"{{modes: [], conditions: {{soft: {SOFT}}}, look_alikes: false}}")
    told = eyechart(
        "run", *data, "--model", write_edges(tmp_path / "net.onnx"), "--repair", "--out", out, "--check"
    )
    levels = table(out, "model_difference_levels").groupby("mode").last()
    assert levels.loc["clean", ["baseline_accuracy", "accuracy"]].tolist() == [1, 1]
    assert levels.loc["soft", "baseline_accuracy"] < 0.2 < 0.8 < levels.loc["soft", "accuracy"]
    assert set(levels.index) == {"clean", "soft", "unseen"} and "for which it was fitted" in told.stdout


def test_a_repair_on_photos_of_one_class_is_not_recommended(tmp_path):
    data, out = write_folder(tmp_path / "data", 96, labelled=False), tmp_path / "out"
    for index in range(1, 96, 2):
        (data[0] / f"{index}.png").unlink()
    data[-1].write_text(f"{{modes: [], conditions: {{soft: {SOFT}}}, look_alikes: false, relations: []}}")
    told = eyechart(
        "run",
        *data,
        "--model",
        write_edges(tmp_path / "net.onnx"),
        "--repair",
        "--out",
        out,
        "--check",
        status=1,
    ).stdout
    assert (
        "Keep net.onnx, because of the classes that the repair's images show: 1 of the network's 2"
        in " ".join(told.split())
    )
    assert "Try repaired.onnx" not in told


@pytest.mark.parametrize(
    ("sources", "known", "enough"),
    [
        ([60, 2], 2, False),
        ([20] * 5, 6, False),
        ([5] * 6, 6, True),
        ([5] * 20, 1000, False),
        ([1] * 120, 1000, True),
        ([40], 2, False),
    ],
)
def test_how_many_classes_are_enough_to_tell(sources, known, enough):
    assert Classes.of(sources, known).are_enough == enough


def test_a_class_that_loses_is_named_whatever_the_others_gain():
    rows = [
        ("dents", "clean", 1, 0.86, -0.13),
        ("cracks", "blur", 2, 0.9, 0.4),
        ("cracks", "blur", 3, 0.62, -0.29),
        ("pits", "blur", 2, 0.8, -0.12),  # One level of several may fall by chance.
        ("pits", "blur", 3, 0.9, 0.5),
        ("pits", "clean", 1, 0.98, -0.02),
    ]
    changes = pd.DataFrame(rows, columns=["label", "mode", "eval_level", "accuracy", "gain"])
    changes = changes.assign(images=50, large_loss=False, p_worse=np.where(changes["gain"] < -0.2, 1e-4, 0.1))
    harmed = harmed_classes(changes)
    assert [(row["label"], round(row["before"], 2)) for row in harmed] == [("cracks", 0.91), ("dents", 0.99)]


@pytest.mark.parametrize(
    ("gain", "scored", "failed"),
    [(0.1, 2, None), (-0.08, 2, "soft, by 8.0 points"), (0.1, 1, "1 of the network's 2")],
)
def test_a_repair_must_not_hurt_a_condition_or_be_scored_on_too_few_classes(gain, scored, failed):
    classes = {
        "label": CLASSES[:scored],
        "mode": "clean",
        "eval_level": 1,
        "images": 25,
        "sources": 25,
        "accuracy": 1.0,
        "gain": 0.0,
        "p_worse": 1.0,
        "large_loss": False,
    }
    modes = {"mode": ["soft", "unseen", "blur"], "degraded_gain": [gain, 0, 0.5]}
    tables = {"model_class_differences": pd.DataFrame(classes), "model_differences": pd.DataFrame(modes)}
    findings = Findings(None, tables, Settings(modes=modes["mode"], conditions={"soft": SOFT}))
    demands = repair_demands(SimpleNamespace(treats_any=True, classes=Classes(2, 2, True)), findings)
    assert [each.measured for each in demands if not each.passed] == [failed] * bool(failed)


def test_answers_that_are_no_floats_are_compared_too():
    scores, words = (
        np.array([[200, 90], [80, 190], [210, 70]], np.uint8),
        np.array([["a"], ["b"], ["a"]], object),
    )
    for clean, others in ((scores, scores - 1), (words, words)):
        assert classes_of(clean).tolist() == [0, 1, 0]
        assert compare(others[[0, 0, 2]], clean)[:, 0].tolist() == [1, 0, 1]


def test_a_tiny_network_is_repaired_and_a_bad_pixel_spoils_only_its_own_picture(tmp_path, quickly):
    images = stripes(32, 0)[0][:, :8]
    target, _ = repaired(write_edges(tmp_path / "net.onnx", ("n", 3, 8, SIDE)), images, SOFT | {"dark": 2})
    batch = as_input(images[:2])
    batch[0, 0, 0, 0] = np.nan
    assert np.isfinite(plainly(target, batch)[0][1]).all()


def test_a_repair_that_cannot_help_leaves_the_answers_as_they_were(tmp_path, quickly):
    """Blur does not change a picture's mean colour."""
    network = write_network(tmp_path / "net.onnx", ("n", 3, 40, 40), 100 * np.eye(3), classes=list(HUES))
    target, found = repaired(network, np.stack(hues(11)[0]))

    assert {route["treatment"] for route in found.routes} == {"original"}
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
    "any size, at opset 13": lambda path: write_edges(path, ("n", 3, "height", "width")),
    "quantised": _quantised,
}


@pytest.mark.parametrize("form", FORMS)
def test_any_form_of_network_is_repaired(form, tmp_path, quickly):
    network = Network(FORMS[form](tmp_path / "net.onnx"))
    target, found = repaired(network.path, stripes(32, 0)[0], {"blur": 1.3})

    images, labels = stripes(20, 1)
    outputs = plainly(
        target, network.batch(np.concatenate([images, blurred(images)]), network.normalisation())
    )
    assert np.mean(outputs[0].argmax(axis=1) == np.tile(labels, 2)) > 0.9
    assert len(outputs) == 1 + ("two" in form)
    assert bool(found.layers) == (form != "quantised")
    if "any size" in form:
        other = as_input(blurred(images)[:, :20])
        assert plainly(target, other)[0] == pytest.approx(plainly(network.path, other)[0], abs=1e-5)


@pytest.mark.parametrize("batch", ["n", 1])
def test_the_outputs_keep_their_shapes_for_any_batch_that_the_original_takes(batch, tmp_path, quickly):
    more = [
        helper.make_node("Squeeze", ["scores"], ["squeezed"]),
        helper.make_node("Transpose", ["scores"], ["turned"]),
    ]
    outputs = ("squeezed", "turned", "chances")
    network = write_edges(tmp_path / "net.onnx", (batch, 3, SIDE, SIDE), more=more, outputs=outputs)
    target, found = repaired(network, stripes(32, 0)[0])
    assert found.routes[0]["treatment"] != "original"

    for count in (0, 1, 3) if batch == "n" else (1,):
        pictures = as_input(stripes(3, 1)[0][:count])
        for new, old in zip(plainly(target, pictures), plainly(network, pictures), strict=True):
            assert new.shape == old.shape and np.allclose(new, old, atol=1e-4)


def test_a_repair_that_would_not_fit_in_a_file_is_refused_before_the_fitting(tmp_path, monkeypatch):
    network = write_edges(tmp_path / "net.onnx")
    monkeypatch.setattr(procedure, "MOST_BYTES", 2 * (tmp_path / "net.onnx").stat().st_size)
    monkeypatch.setattr(procedure, "Fitting", None)
    with pytest.raises(InputError, match=r"net.onnx: its repair could take"):
        repaired(network, stripes(32, 0)[0])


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
    used = used_sources(manifest, 100)
    fitted, chosen = (set(sources[rows]) for rows in divide(used, used.to_numpy() % 3))
    assert np.bincount(np.array(list(chosen)) % 3).tolist() == [3, 3, 3]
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

    (layer,) = SplitGraph(space_of(path, (10, 11))).layers
    rows = layer.inputs(batch).reshape(2, -1, len(layer.matrix))
    assert (rows @ layer.matrix).max(axis=1) == pytest.approx(plainly(path, batch)[0], abs=1e-4)


def test_the_refit_is_scikit_learns_ridge_on_what_is_missing():
    inputs, now, wanted = (np.random.default_rng(size).normal(2, size=(200, size)) for size in (5, 3, 1))
    scales = np.sqrt(inputs.var(axis=0) + 0.1 * inputs.var(axis=0).mean())
    reference = Ridge((expert.RIDGE + 5 / 200 / 2) * 200).fit(inputs / scales, wanted - now)
    change, shift = expert.ridge(inputs, now, wanted, rectified=False)
    assert change == pytest.approx((reference.coef_ / scales).T, abs=1e-5)
    assert shift == pytest.approx(reference.intercept_, abs=1e-5)


def test_a_denoiser_learns_to_remove_noise(tmp_path):
    space = space_of(write_edges(tmp_path / "net.onnx", ("n", 3, 30, 29)), (30, 29))
    clean = stripes(120, 0)[0][:, :30, :29]
    noisy = taken(clean, noise=32)
    pairs = Pairs(noisy[:100], clean[:100], *np.zeros((3, 100)))
    filters = Filters.fit(space, Exposure(np.zeros(1)), [pairs], 1, seed=0)
    before, after = as_input(noisy[100:]), filters.batch(noisy[100:], 0)
    assert np.std(after - as_input(clean[100:])) < 0.45 * np.std(before - as_input(clean[100:]))


def test_the_exposure_is_restored_at_stops_between_those_fitted(tmp_path):
    space, clean = space_of(write_edges(tmp_path / "net.onnx")), stripes(200, 0)[0]
    clean = (clean - clean.mean(axis=(1, 2, 3), keepdims=True) + 128).astype(np.uint8)
    dark = [
        taken([image], dark=stops)[0]
        for image, stops in zip(clean, np.linspace(-2, 6, 200).clip(0), strict=True)
    ]
    exposure = Exposure.fit(space, np.stack(dark), clean)
    assert np.array_equal(exposure.of(space, clean[:9]), space.planes(clean[:9]))
    for stops in (1.3, 4.7):
        assert np.abs(exposure.of(space, taken(clean[:9], dark=stops)) - as_input(clean[:9])).mean() < 0.05


def test_like_damage_is_grouped_whatever_the_pictures_show():
    clean = np.stack(
        [np.dstack([cloudy((64, 64), seed, 1 + seed % 2) // (1 + seed % 3)] * 3) for seed in range(12)]
    )
    conditions = [{"blur": 2}, {"blur": 2, "noise": 8}, {"noise": 8}]
    damages = np.concatenate([damage(as_input(taken(clean, **each)), as_input(clean)) for each in conditions])
    assert sorted(map(list, grouped(damages, 3, seed=0).reshape(3, -1))) == [[each] * 12 for each in range(3)]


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


def test_a_treatment_that_is_somewhat_worse_is_seldom_chosen():
    rng, chosen, groups = np.random.default_rng(0), [], (np.arange(30), np.arange(30) % 3)
    for _ in range(100):
        clean = 2 * rng.normal(size=(30, 5))
        after, before = (compare(clean + rng.normal(0, each, clean.shape), clean) for each in (1.2, 1))
        chosen.append(weigh(after - before, *groups).helps)
    assert sum(chosen) <= 8
    assert weigh(compare(clean + 0.3 * rng.normal(size=clean.shape), clean) - before, *groups).helps


def test_an_unsure_route_stays_only_if_its_peers_gain_as_a_rule():
    unsure, losing, harmful = (
        Evidence(20, -0.01, 0.5, 0),
        Evidence(20, -0.06, 0.9, 0),
        Evidence(20, 0.2, 0.001, 1),
    )
    good, idle = ([Evidence(20, gain, 0.01, 0)] * 12 for gain in (0.1, 0))
    assert kept([*good, unsure, losing, harmful, unsure], peers=15)[-4:] == [True, False, False, False]
    assert not any(kept([*idle, unsure], peers=13))


def test_a_route_with_few_pictures_is_proved_by_its_kin_but_must_gain_itself():
    taken, gains = np.repeat([1, 2, 3, 4], [20, 1, 1, 1]), np.repeat([0.2, 0.2, -0.2, 0.2], [20, 1, 1, 1])
    changes = Changes(np.outer(gains, [0, 1, -1]), np.arange(23), np.zeros(23, int))
    evidence = weigh_routes(changes, taken, kin=[0, 0, 0, 1, 2])
    assert [each.helps for each in evidence] == [True, True, False, False, False]


def test_a_route_near_clean_pictures_keeps_its_own_treatment_but_borrows_none():
    routes = Routes(np.arange(4), [np.arange(2)] * 2, expert_of=[0, 1], treatment_of=[0, 1, 1, 1])
    assert routes.treatments(near_clean=np.array([True, False, True, False])) == [0, 1, -1, 1]


def test_a_treatment_that_costs_one_class_is_not_chosen_however_much_the_others_gain():
    classes = np.arange(40) % 4
    clean = 8.0 * np.eye(4)[classes]
    original = 8.0 * np.eye(4)[0 * classes]  # It always answers the first class.
    treated = np.where((np.arange(40) < 16)[:, None] & (classes == 0)[:, None], clean[:, ::-1], clean)
    changes = compare(treated, clean) - compare(original, clean)
    evidence = weigh(changes, np.arange(40), classes_of(clean))
    assert evidence.gain > 0.5 and evidence.harmed_classes == 1 and not evidence.helps
    assert weigh(changes, np.arange(40), 0 * classes).helps


def test_the_job_requests_the_gpu_that_it_uses(tmp_path):
    *data, config = write_folder(tmp_path / "data", 40)
    config.write_text("{model: {device: gpu}}")
    options = ("--model", write_edges(tmp_path / "net.onnx"), "--repair", "--out", tmp_path / "out")
    done = eyechart("run", *data, config, *options, "--", "--dry-run")
    (job,) = (each for each in (done.stdout + done.stderr).split("\n\n") if "logs/repair.log" in each)
    assert "gpu=1" in job
