from pathlib import Path

import pytest

from eyechart.command.run import configure
from eyechart.config.files import PRESETS, ROOT, own_yaml
from eyechart.config.layers import prepared, resolve
from eyechart.errors import InputError
from eyechart.flow.outputs import FIGURES
from networks import write_network


@pytest.fixture
def settings(tmp_path):
    def load(text="", **flags):
        (tmp_path / "my.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        (found,) = resolve(configure(Path("data"), str(tmp_path / "my.yaml"), flags), "my.yaml")
        return found

    return load


def keys(rules, values):
    """Pairs of what the schema and the defaults name, at every depth."""
    yield set(rules["properties"]), set(values)
    for key, rule in rules["properties"].items():
        assert rule["description"]
        if "properties" in rule:
            yield from keys(rule, values[key])


def test_schema_and_defaults_name_the_same_settings():
    for described, present in keys(own_yaml("workflow/schemas/config.schema.yaml"), own_yaml("config.yaml")):
        assert described == present


@pytest.mark.parametrize("preset", sorted(path.stem for path in PRESETS.iterdir()))
def test_presets_are_valid(preset):
    assert [each["name"] for each in resolve(configure(None, preset, {}), preset)] == [preset]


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
        ("folds: many", "folds: 'many' is not of type 'integer'"),
        ("thresholds: [[0.3, 0.1]]", "t1 may not exceed t2"),
        ("blocks: {masks: [[0.5, 0, 0.5, 1]]}", "has a side of under"),
        ("check: {floors: [{mode: mixed, level: 2, accuracy: 0.9}]}", "no tested mode 'mixed'"),
        ("check: {floors: [{mode: blur, level: 2, accuracy: 90}]}", "90 is greater than the maximum of 1"),
        ("custom: {classifiers: {mine: {class: os.system}}}", "not a scikit-learn classifier"),
        ("model: {path: gone.onnx}", "gone.onnx: no such file"),
        ("seed: 1\nfolds: 3\nseed: 2", "line 3: not valid YAML: seed is set twice"),
        ("features: [lbp\nseed: 2", "line 2: not valid YAML"),
        ("- lbp", "expected lines of the form"),
        (b"positive: \xe9", "not a text file in UTF-8"),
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
    assert (found["positive"], found["verify"], found["folds"]) == ("01", {"alpha": 1e-5, "groups": 20}, 4)
    assert found["features"] == ["lbp", "hog"]
    assert settings("positive: no")["positive"] == "no"


def test_options_beat_a_data_set_which_beats_its_file(settings):
    found = settings("size: 40\nfolds: 3\ndatasets: [{name: a, path: b, size: 50, folds: 4}]", size="60")
    assert (found["size"], found["folds"], found["path"]) == ([60, 60], 4, str(Path("data").resolve()))


def test_the_demo_obeys_a_users_settings():
    datasets = resolve(prepared({"classifiers": ["knn"], "rf": {"trees": "7"}}, Path(), "mine"), "mine")
    assert [(each["classifiers"], each["rf"]["trees"]) for each in datasets] == [(["knn"], 7)] * 2


def test_named_features_are_the_only_ones(settings):
    assert settings()["recommend"]["features"]
    assert settings(features="hog")["recommend"]["features"] == []


def test_a_network_sets_the_size_and_stands_alone(settings, tmp_path):
    write_network(tmp_path / "net.onnx", ("n", 20, 30, 3))
    found = settings("model: {path: net.onnx}")
    assert (found["size"], found["features"], found["classifiers"]) == ([20, 30], [], [])
    assert settings("model: {path: net.onnx}", features="hog")["classifiers"] == ["nn", "lin"]
    with pytest.raises(InputError, match="takes 20 x 30 px, but size is 64 x 64"):
        settings("model: {path: net.onnx}", size="64")


def test_the_conda_environment_has_the_pinned_versions():
    pins = (ROOT / "envs/requirements.txt").read_text().splitlines()
    assert set(own_yaml("envs/eyechart.yaml")["dependencies"][-1]["pip"]) <= set(pins)
