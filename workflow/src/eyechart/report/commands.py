"""The commands that next steps end with. Each stands on a line of its own, to be copied."""

import shlex

from eyechart.analysis.findings import Findings
from eyechart.settings.sections import Settings

START = "\neyechart "


def again(settings: Settings, name: str, *options: str, config: str = "") -> str:
    """This run's command with more options or a setting, into the folder `name`. Only the command has one."""
    more = ["--", "--config", config] if config else []
    return line("run", *settings.command, *options, "--out", name, *more) if settings.command else ""


def repair_command(subject: Findings) -> str:
    """A repair takes one model, and trains nothing else."""
    settings = subject.settings
    is_alone = not (settings.model.others or settings.model.baseline or settings.features)
    return again(settings, "repair", "--repair") if is_alone else ""


def line(*words: str) -> str:
    return START + shlex.join(words)


def apart(step: str) -> tuple[str, str]:
    """Return the sentences of a step, and its command if it has one."""
    text, start, command = step.rpartition(START)
    return (text, f"{start.lstrip()}{command}") if start else (step, "")
