"""`eyechart.test`: the workflow's own functions, called in this process and without files."""

from eyechart.api.result import Result
from eyechart.api.testing import test

__all__ = ["Result", "test"]
