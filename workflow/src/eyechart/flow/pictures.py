"""The pictures of a job. This is apart from `Job`, so that a job which makes none does not depend on it."""

from eyechart.flow.job import Job

from collections.abc import Sequence

from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.flow.files.field import load_mixture
from eyechart.flow.files.shards import original_reader
from eyechart.io.store import PathLike


def job_pictures(job: Job, originals: Sequence[PathLike] = ()) -> Pictures:
    """They are in the default frame, and are made from the files or else from the shards `originals`."""
    read = original_reader(originals) if originals else job.read_image
    return Pictures(read, Frame(), job.settings, job.facts, mixture=load_mixture(job.input.field))
