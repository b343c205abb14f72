"""The trained models of a run, by the names that tables give them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from eyechart.core.settings import Models, Trained
from eyechart.parts.spec import short_names


class Roster(NamedTuple):
    models: dict[str, Trained]  # The baseline comes last.
    baseline: str | None

    @classmethod
    def of(cls, section: Models) -> "Roster":
        """A model that is also the baseline is tested once, unless it is the only one."""
        if not section.path:
            return cls({}, None)
        tested = [inheriting(each, section) for each in (section, *section.others)]
        if section.baseline:
            baseline = inheriting(section.baseline, section)
            tested = [*([each for each in tested if each != baseline] or tested), baseline]
        return cls.named([str(each.path) for each in tested], tested, bool(section.baseline))

    @classmethod
    def of_repair(cls, section: Models, repaired: Path) -> "Roster":
        """The repaired network, which is fed as the original is, with the original as its baseline."""
        original = inheriting(section, section)
        models = [original.model_copy(update={"path": str(repaired)}), original]
        return cls.named([str(each.path) for each in models], models, has_baseline=True)

    @classmethod
    def named(cls, specs: Sequence[str], models: Sequence[Trained], has_baseline: bool) -> "Roster":
        names = short_names(specs)
        return cls(dict(zip(names, models, strict=True)), names[-1] if has_baseline else None)


def inheriting(model: Trained, section: Models) -> Trained:
    """What a model leaves open is taken from the section."""
    shared = section.model_dump(include=set(Trained.model_fields) - {"path"})
    return Trained(**shared | model.model_dump(include=set(Trained.model_fields), exclude_none=True))
