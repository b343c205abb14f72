"""A job has one parameter, which holds all that it depends on besides its inputs, for Snakemake to track.

That is the settings that it uses, what the plan has worked out for it as `Given`, and a digest of every
library file that its script imports, since Snakemake tracks neither `config` nor imports. Reading a setting
that the rule does not name is an error, except in `custom`, `levels` and `conditions`, which then look empty.
"""

import functools
import json
from collections.abc import Iterable
from typing import Any

from eyechart.classify import CLASSIFIERS
from eyechart.core.predictions import CLEAN
from eyechart.degrade.imagenet_c.photographs import frost_files
from eyechart.degrade.modes import built_in
from eyechart.degrade.table import UNSEEN
from eyechart.features import FEATURES
from eyechart.flow.code import code_digest
from eyechart.flow.fingerprint import fingerprint, library_versions
from eyechart.flow.given import Given
from eyechart.flow.plan import parts_of
from eyechart.io.filetypes import content_digest
from eyechart.settings.layers import merged
from eyechart.settings.sections import Dataset, Settings

_fingerprint, _content = functools.cache(fingerprint), functools.cache(content_digest)


def job_params(
    settings: Dataset,
    script: str,
    *keys: str,
    features: Iterable[str] = (),
    classifiers: Iterable[str] = (),
    modes: Iterable[str] = (),
    **given: Any,
) -> dict[str, Any]:
    """Collect the settings `keys`, such as "verify.alpha", the parts' settings and code, and `given`."""
    parts, classifiers, modes, custom = parts_of(features), list(classifiers), list(modes), settings.custom
    custom_names = {
        "features": [name for name in parts if name in custom.features],
        "classifiers": [name for name in classifiers if name in custom.classifiers],
        "degradations": [name for name in modes if name in custom.degradations],
    }
    keys += tuple(f"custom.{kind}.{name}" for kind, names in custom_names.items() for name in names)
    keys += tuple(name for name in classifiers if name in CLASSIFIERS and name in Settings.model_fields)
    keys += tuple(f"levels.{mode}" for mode in modes if mode in settings.levels)
    keys += tuple(f"conditions.{name}" for name in settings.conditions if {name, UNSEEN}.intersection(modes))
    keys += ("camera_order",) * bool(modes) + ("relations",) * (CLEAN in modes)
    frosty = "frost" in modes and built_in("frost", settings)
    empty: dict[str, Any] = {
        "name": settings.name,
        "custom": {kind: {} for kind in custom_names},
        "levels": {},
        "conditions": {},
        "frost": settings.frost if frosty else None,
    }
    everything = settings.model_dump()
    declared = merged(empty, *(_only(everything, key) for key in keys))

    loaded = ("features", "degradations")
    specs = [getattr(custom, kind)[name].path for kind in loaded for name in custom_names[kind]]
    modules = [FEATURES[name].module for name in parts if name in FEATURES]
    modules += [CLASSIFIERS[name].module for name in classifiers if name in CLASSIFIERS]
    values = {
        "settings": declared,
        "parts": [*map(_fingerprint, specs), *map(_content, frost_files(settings.frost) if frosty else ())],
        "code": code_digest(script, tuple(modules)),
        "libraries": library_versions(specs),
        "given": Given(**given).model_dump(mode="json", include=set(given)),
    }
    return json.loads(json.dumps(values, sort_keys=True))


def _only(values: dict[str, Any], key: str) -> dict[str, Any]:
    section, _, rest = key.partition(".")
    return {section: _only(values[section], rest) if rest else values[section]}
