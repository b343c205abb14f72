"""The pictures that the judged subjects were shown, for a job that needs some of them again."""

from eyechart.flow.job import Job

from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.report.contents import RECOMMENDED
from eyechart.store import read_json


def judged_pictures(job: Job) -> dict[str, Pictures]:
    """By subject: those of `input.cards` or, without any, the recommended pipeline in `given.frame`."""
    frames = {card["name"]: card["frame"] for file in job.input.cards for card in read_json(file)}
    return {
        name: Pictures(job.read_image, Frame(**frame), job.settings, job.facts, fit=not frames)
        for name, frame in (frames or {RECOMMENDED: job.given.frame}).items()
    }
