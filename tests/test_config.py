from pathlib import Path

import jsonschema
import pytest
import yaml

from eyechart.command.options import configure
from eyechart.core.home import PRESETS, ROOT
from eyechart.errors import InputError
from eyechart.flow.plan import Plan
from eyechart.report.contents import FIGURES
from eyechart.run.resolve import resolve
from eyechart.settings.layers import prepared
from eyechart.settings.schema import schema_text
from eyechart.settings.sections import Config, Settings
from making import write_hues
from networks import write_network


@pytest.fixture
def settings(tmp_path):
    def load(text="", **flags):
        (tmp_path / "my.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        _, (found,) = resolve(configure(Path("data"), str(tmp_path / "my.yaml"), flags), "my.yaml")
        return found

    return load


def own_yaml(name):
    return yaml.safe_load((ROOT / name).read_text())


def test_config_yaml_lists_every_default():
    assert own_yaml("config.yaml") | {"datasets": None} == Config().model_dump()


def test_the_schema_is_that_of_the_settings():
    assert (ROOT / "workflow/schemas/config.schema.yaml").read_text() == schema_text(), "run `make schema`"
    schema = own_yaml("workflow/schemas/config.schema.yaml")
    for name in ("config.yaml", *PRESETS.iterdir()):
        jsonschema.validate(own_yaml(name), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"datasets": [{"name": "a", "folds": 2}]}, schema)


def test_the_first_releases_config_still_works():
    _, (textures, markers) = resolve(configure(None, str(ROOT / "tests/fixtures/config-0.1.yaml"), {}), "old")
    assert (textures.framing, textures.size, textures.generate.images) == ("crop", [64, 64], 120)
    assert (markers.model.block_levels, markers.check.auc, markers.adaptive.candidates) == (
        [1, 5, 9],
        0.7,
        [],
    )


def test_a_job_cannot_read_a_setting_that_its_rule_does_not_follow():
    settings = Settings.model_validate({"verify": {"alpha": 0.1}}).without_defaults()
    assert settings.verify.alpha == 0.1
    assert not hasattr(settings, "seed")
    assert not hasattr(settings.verify, "groups")


@pytest.mark.parametrize("preset", sorted(path.stem for path in PRESETS.iterdir()))
def test_presets_are_valid(preset):
    assert [each.name for each in resolve(configure(None, preset, {}), preset)[1]] == [preset]


def test_every_figure_has_a_caption():
    assert {path.stem for path in (ROOT / "workflow/report").iterdir()} == {*FIGURES, "workflow"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("featurs: [lbp]", "no setting 'featurs'. The nearest is 'features'"),
        ("features: [lbp, hgo]", "no feature 'hgo'. The nearest is 'hog'"),
        ("features: [LBP+colour]", "The nearest is 'lbp'"),
        ("verify: {alfa: 0.1}", "verify: there is no setting 'alfa'. The nearest is 'alpha'"),
        ("datasets: [{name: a, path: b, fold: 3}]", "The nearest is 'folds'"),
        ("framing: corp", "The nearest is 'crop'"),
        ("folds: many", "folds: 'many' is not valid: input should be a valid integer"),
        ("thresholds: [[0.3, 0.1]]", "t1 may not exceed t2"),
        ("modes: [blur, blur]", "modes: 'blur' is named twice"),
        ("model: {std: 0}", "model.std.1: '0' is not valid: input should be greater than 0"),
        ("datasets: [{name: a, generate: {kind: markers, classes: 3}}]", "markers take no classes"),
        ("custom: {features: {a b: {path: c}}}", "'a b' is not a valid name"),
        ("check: {floors: [{mode: blur}]}", "floors.1.level: it must be given"),
        ("check: {floors: [{mode: mixed, level: 2, accuracy: 0.9}]}", "no tested mode 'mixed'"),
        ("check: {floors: [{mode: blur, level: 2, accuracy: 90}]}", "floors.1.accuracy: '90' is not valid"),
        ("custom: {classifiers: {mine: {class: os.system}}}", "not a scikit-learn classifier"),
        ("model: {path: gone.onnx}", "gone.onnx: no such file"),
        ("seed: 1\nfolds: 3\nseed: 2", "line 3: not valid YAML: seed is set twice"),
        ("features: [lbp\nseed: 2", "line 2: not valid YAML"),
        ("- lbp", "expected lines of the form"),
        (b"\x89PNG\x00\x00\x81", "not a text file"),
    ],
)
def test_a_bad_config_names_the_file_and_the_cause(settings, text, message):
    with pytest.raises(InputError, match=r"my\.yaml") as error:
        settings(text)
    assert message in str(error.value)


def test_values_are_read_as_they_were_meant(settings):
    found = settings(
        "\ufeffpositive: 01\r\nverify:\r\n  alpha: 1e-5\r\nfeatures: lbp, hog\r\ncustom:\r\nfolds: 4.0"
    )
    assert (found.positive, found.verify.alpha, found.folds) == ("01", 1e-5, 4)
    assert found.features == ["lbp", "hog"]
    assert settings("positive: no").positive == "no"


def test_options_beat_a_data_set_which_beats_its_file(settings):
    found = settings("size: 40\nfolds: 3\ndatasets: [{name: a, path: b, size: 50, folds: 4}]", size="60")
    assert (found.size, found.folds, found.path) == ([60, 60], 4, str(Path("data").resolve()))


def test_the_demo_obeys_a_users_settings():
    _, datasets = resolve(prepared({"classifiers": ["knn"], "rf": {"trees": "7"}}, Path(), "mine"), "mine")
    assert [(each.classifiers, each.rf.trees) for each in datasets] == [(["knn"], 7)] * 2


def test_named_features_are_the_only_ones(settings):
    assert settings().recommend.features
    assert settings(features="hog").recommend.features == []


def test_a_model_stands_alone_and_sets_the_size_of_pipelines_beside_it(settings, tmp_path, monkeypatch):
    monkeypatch.chdir(write_hues(tmp_path / "data").parent)
    write_network(tmp_path / "net.onnx", ("n", 20, 30, 3))
    assert Plan(".", settings("model: {path: net.onnx}")).pairs == []
    plan = Plan(".", settings("model: {path: net.onnx}", features="hog"))
    assert (plan.pairs, plan.frame.shape) == ([("hog", "lin")], (20, 30))
    with pytest.raises(InputError, match="has a side of under"):
        Plan(".", settings("blocks: {masks: [[0.5, 0, 0.5, 1]]}"))


def test_large_files_are_decoded_by_one_job_for_all_modes(settings, tmp_path, monkeypatch):
    monkeypatch.chdir(write_hues(tmp_path / "data").parent)
    write_network(tmp_path / "net.onnx", ("n", 20, 30, 3))
    config = "{model: {path: net.onnx}, modes: [blur], field: data}"
    assert list(Plan(".", settings(config)).askings.values()) == [["clean"], ["blur"], ["field"]]
    for file in Path("data").rglob("*.png"):
        file.write_bytes(file.read_bytes().ljust(300_000, b"\0"))
    assert list(Plan(".", settings(config)).askings.values()) == [["clean", "blur"], ["field"]]


def test_the_conda_environment_has_the_pinned_versions():
    pins = (ROOT / "envs/requirements.txt").read_text().splitlines()
    assert set(own_yaml("envs/eyechart.yaml")["dependencies"][-1]["pip"]) <= set(pins)


@pytest.mark.parametrize(
    ("named", "floors"),
    [
        ({}, {}),
        ({"loss": 0.05}, {"loss": 0.05}),
        ({"accuracy": None, "missed": 0.01}, {"missed": 0.01}),
        ({"accuracy": 0.9}, {"accuracy": 0.9, "loss": 0.13, "missed": 0.2, "false_alarms": 0.2}),
    ],
)
def test_a_baseline_waives_only_the_floors_that_are_not_named(named, floors, tmp_path):
    for name in ("new.onnx", "old.onnx"):
        (tmp_path / name).touch()
    config = {"model": {"path": "new.onnx", "baseline": "old.onnx"}, "check": named}
    _, (settings,) = resolve(prepared(config | {"datasets": [{"name": "a", "path": "."}]}, tmp_path, ""), "")
    assert (
        settings.check.model_dump(exclude_none=True) == {"level": 3, "verdicts": False, "floors": []} | floors
    )
