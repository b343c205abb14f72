"""summary.json holds the answers for machines."""

import platform
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from importlib import metadata
from typing import Any

from pydantic_core import to_jsonable_python

from eyechart import __version__
from eyechart.analysis.findings import Findings
from eyechart.analysis.results import Results
from eyechart.report.brief import Brief

PACKAGES = ("numpy", "scipy", "scikit-learn", "numba", "opencv-python-headless", "pillow", "snakemake")
# These keys hold the rows of a table as they are.
TABLES = {
    "inflated": "inflation",
    "scores": "model_scores",
    "levels": "model_levels",
    "differences": "model_differences",
    "difference_levels": "model_difference_levels",
    "verdicts": "model_verification",
    **{
        name: name
        for name in ("limits", "corruption_error", "comparison", "shortcut", "unattended", "unknowns")
    },
}


def as_json(results: Results, brief: Brief) -> dict[str, Any]:
    def of_subjects(findings: Callable[[Findings], Iterable[Any]]) -> list[Any]:
        return [
            {"model": each.card.name, "training": each.card.training}
            | (row if isinstance(row, dict) else asdict(row))
            for each in results.subjects
            for row in findings(each)
        ]

    models = [each.card for each in results.subjects if not each.card.is_pipeline]
    summary = {
        **vars(brief),
        "judged": "model" if models else "recommended",
        "models": models,
        "data": replace(results.facts, notes=list(results.notes)),
        "clean": [each.clean for each in results.subjects if each.clean],
        "harm": of_subjects(lambda each: each.harm),
        "classes": of_subjects(lambda each: each.classes),
        "breaks": of_subjects(lambda each: each.breaks.values()),
        "class_breaks": of_subjects(lambda each: each.class_breaks),
        "invariance": of_subjects(lambda each: each.rows("invariance")),
        "field": results.rows("field"),
        "field_conditions": [chain for chain, _ in results.field.mixture()] if results.field else [],
        "repairs": results.first.rows("repairs"),
        **{key: results.rows(table) for key, table in TABLES.items()},
        "repair": results.repair and asdict(results.repair) | {"won_back": results.won_back},
        "defects": results.rows("defects"),
        "peak_on_defect": results.peak_on_defect,
        "recommended": results.recommendation,
        "seed": results.settings.seed,
        "config": config_of(results),
        "versions": versions(),
    }
    return to_jsonable_python(summary)


def config_of(results: Results) -> dict[str, Any]:
    """Return the settings, with the framing and the size that were actually used."""
    frame = results.first.card.frame
    used = {} if frame.is_delegated else {"framing": frame.framing, "size": list(frame.shape)}
    return results.settings.model_dump(mode="json", exclude={"command"}) | used


def versions() -> dict[str, str]:
    installed = {"eyechart": __version__, "python": platform.python_version()}
    for name in PACKAGES:
        if package := next(iter(metadata.distributions(name=name)), None):
            installed[name] = package.version
    return installed
