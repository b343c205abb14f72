"""`eyechart.test` calls the workflow's own functions in this process, and writes no files."""

from eyechart.api.result import Result
from eyechart.api.testing import test

__all__ = ["Result", "test"]
