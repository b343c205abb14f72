"""Every name that the docs show has a docstring with an example, and the example runs."""

import doctest
import inspect
import pkgutil

import pytest

from eyechart import measures
from eyechart.features import FEATURES

DOCUMENTED = [
    "eyechart:test",
    "eyechart:Result",
    "eyechart:Result.passed",
    "eyechart:Result.summary",
    "eyechart:Result.tables",
    "eyechart:Result.report",
    "eyechart.artcodes.decode:decode",
    "eyechart.artcodes.decode:Rules",
    "eyechart.artcodes.generate:write_markers",
    "eyechart.classify.adaptive:DegradationAdaptiveClassifier",
    "eyechart.degrade:at_level",
    "eyechart.errors:InputError",
    "eyechart.images:load",
    "eyechart.model:load",
    "eyechart.model.model:Model.predict",
    "eyechart.model.model:Model.classify",
    "eyechart.rectify.estimator:TunedRectifier",
    *(f"eyechart.features:{name}" for name in FEATURES),
    *(f"eyechart.measures:{name}" for name in measures.__all__),
]


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_documented_name_has_an_example_that_runs(name, tmp_path, monkeypatch):
    """An example starts with no names and in an empty folder, as it would for a reader who pastes it."""
    docstring = inspect.getdoc(pkgutil.resolve_name(name)) or ""
    session = doctest.DocTestParser().get_doctest(docstring, {}, name, None, None)
    assert session.examples, f"the docstring of {name} has no example"

    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    failures = []
    assert not runner.run(session, out=failures.append).failed, "".join(failures)
