"""The outcome for CI: summary.md for a pull request or a job's summary, and junit.xml."""

import html
import re
from collections.abc import Sequence
from itertools import starmap
from xml.etree import ElementTree

from eyechart.analysis.findings import Findings
from eyechart.errors import listed
from eyechart.report import answers
from eyechart.report.brief import Brief
from eyechart.report.commands import apart
from eyechart.subjects.card import RECOMMENDED, SHIPPED

MOST_MODES = 6
_MARKUP = re.compile(r"[\\`*_\[\]|~$#!]")
# A backslash does not stop mentions, addresses and emoji from being rendered.
_LINKS = re.compile(r"@|:(?=//|[\w+-]+:)|www(?=\.)")
_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def as_markdown(brief: Brief, subjects: Sequence[Findings] = ()) -> str:
    check, questions = (
        brief.check,
        (answers.DEFECTS, answers.ACCURACY, answers.FIELD, answers.BASELINE, answers.REPAIR),
    )
    who = listed([each.name for each in subjects if not each.card.baseline] or ["The run"])
    met = sum(case.passed is True for case in check.demands)
    blocks = [
        f"## eyechart: {str(check).lower()}",
        _text(f"{who} on {brief.dataset}: {met} of {len(check.demands)} demands are met."),
        "\n".join(f"- **Failed:** {_text(each)}" for each in check.failures),
        "\n".join(f"- {_text(each)}" for each in check.errors),
        *map(_text, check.coverage),
        *(_text(each) for question in questions for each in brief.answers.get(question, [])),
        _harm_table(subjects),
        "**What to do next**",
        "\n".join(starmap(_step, map(apart, brief.next_steps))),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _step(text: str, command: str) -> str:
    """The command is an indented block, within which nothing is markup."""
    return f"1. {_text(text)}" + f"\n\n       {' '.join(command.splitlines())}\n" * bool(command)


def _harm_table(subjects: Sequence[Findings]) -> str:
    rows = [
        f"| {_text(subject.name)} | {_text(harm.mode)} | {round(100 * harm.loss, 1) + 0.0:.1f} | "
        f"{_text(harm.limit) if harm.limit_level > 1 else 'none'} |"
        for subject in subjects
        for harm in subject.harm[:MOST_MODES]
    ]
    header = ["| model | degradation | points lost on average | it bears |", "|---|---|--:|---|"]
    return "\n".join([*header, *rows]) if rows else ""


def _text(text: str) -> str:
    """Put text on one line and escape its markup. An invisible word joiner breaks up links."""
    text = _LINKS.sub("\\g<0>\u2060", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))
    return re.sub(r"^(\d*)([-+.)=])(?=\s|$)", r"\1\\\2", html.escape(text, quote=False))


def as_junit(brief: Brief) -> str:
    """Write a test case for each demand. One that cannot be evaluated is an error."""
    check = brief.check
    demands = [row for row in check.demands if row.passed is not None]
    errors, failures = len(check.errors), len(check.failures)
    counts = {"tests": len(demands) + errors, "failures": failures, "errors": errors}
    root = _element(None, "testsuites", **counts)
    suite = _element(root, "testsuite", name=f"eyechart: {brief.dataset}", **counts)
    for row in demands:
        model = SHIPPED if row.model == RECOMMENDED else row.model
        case = _element(suite, "testcase", classname=model, name=row.demand)
        if not row.passed:
            _element(case, "failure", message=row.text)
        _element(case, "system-out").text = _legal(row.text)
    for error in check.errors:
        _element(_element(suite, "testcase", classname="check", name=error), "error", message=error)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _element(parent: ElementTree.Element | None, tag: str, **attributes: object) -> ElementTree.Element:
    element = ElementTree.Element(tag, {key: _legal(str(value)) for key, value in attributes.items()})
    if parent is not None:
        parent.append(element)
    return element


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
