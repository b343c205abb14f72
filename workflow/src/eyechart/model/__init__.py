"""The shipped model: `eyechart.model.load("model.eyechart").predict(paths)`."""

from eyechart.model.archive import load, save
from eyechart.model.model import Model

__all__ = ["Model", "load", "save"]
