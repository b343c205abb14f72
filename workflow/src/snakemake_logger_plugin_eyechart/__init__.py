"""A Snakemake logger that passes progress and errors to the `eyechart` command, as lines of JSON.

Snakemake finds it by its name. `eyechart.command.events` reads what it writes.
"""

import json
from dataclasses import dataclass, field
from logging import LogRecord
from pathlib import Path

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase

# The attributes that are passed on, by the kind of record.
_PASSED = {
    LogEvent.RUN_INFO: ["stats"],
    LogEvent.JOB_INFO: ["jobid", "rule_name", "log"],
    LogEvent.JOB_FINISHED: ["job_id"],
    LogEvent.PROGRESS: ["done", "total"],
    LogEvent.JOB_ERROR: ["rule_name", "log"],
    LogEvent.ERROR: ["msg"],
}


@dataclass
class LogHandlerSettings(LogHandlerSettingsBase):
    events: str = field(default="", metadata={"help": "The file or pipe to write to."})


class LogHandler(LogHandlerBase):
    writes_to_stream = writes_to_file = needs_rulegraph = False
    has_filter = has_formatter = True  # So that --quiet hides nothing from the command.

    def __post_init__(self) -> None:
        assert isinstance(self.settings, LogHandlerSettings)
        self._events = Path(self.settings.events).open("w", buffering=1, encoding="ascii")  # noqa: SIM115

    def emit(self, record: LogRecord) -> None:
        if (event := getattr(record, "event", None)) in _PASSED:
            fields = {name: getattr(record, name, None) for name in _PASSED[event]}
            print(json.dumps({"event": event, **fields}, default=str), file=self._events)

    def close(self) -> None:
        self._events.close()
        super().close()
