"""This estimates how much longer a run will take, from its jobs so far."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean


@dataclass
class Forecast:
    """Times are in seconds. Each rule's remaining jobs are expected to take as long as its first ones did."""

    planned: Mapping[str, int] = field(default_factory=dict)  # The number of jobs of each rule.
    _running: dict[int, tuple[str, float]] = field(default_factory=dict)  # The rule and the start, by job.
    _spans: list[tuple[str, float, float]] = field(default_factory=list)  # Past jobs' rule, start and end.

    def started(self, job: int, rule: str, now: float) -> None:
        self._running[job] = rule, now

    def finished(self, job: int, now: float) -> None:
        if job in self._running:
            self._spans.append((*self._running.pop(job), now))

    def remaining(self, shares: Mapping[int, float], now: float) -> float:
        """`shares` say how far some running jobs are. Rules that have shown nothing yet add nothing."""
        durations, spent = defaultdict(list), defaultdict[str, float](float)
        for rule, start, end in self._spans:
            durations[rule].append(end - start)
            spent[rule] += end - start
        for job, (rule, start) in self._running.items():
            durations[rule] += [(now - start) / shares[job]] if shares.get(job) else []
            spent[rule] += now - start
        due = {rule: self.planned.get(rule, 0) * fmean(times) for rule, times in durations.items() if times}
        work = sum(max(total - spent[rule], 0) for rule, total in due.items())
        starts = [each[1] for each in self._spans] + [start for _, start in self._running.values()]
        return work * (now - min(starts)) / max(sum(spent.values()), 1e-9) if starts else 0
