"""Each feature turns uint8 images (n, height, width) into float values (n, d).

`eyechart.features.lbp` and its siblings load on first use. A new feature is a module with a function of
its name, plus a line in `FEATURES`. Where overlapping blocks can share work, the module also offers
`<name>_of_boxes(images, boxes)`, which returns (n, boxes, d) and equals the feature of each crop. A box
is a row of (top, left, bottom, right), the last two exclusive.
"""

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple


class Feature(NamedTuple):
    module: str
    version: int  # This rises whenever the values change, since saved models depend on them.
    colour: bool = False  # Whether it takes (n, height, width, 3) instead of grey.


FEATURES = {
    "lbp": Feature("eyechart.features.binary_patterns", 1),
    "fra": Feature("eyechart.features.fractal_spectrum", 1),
    "hog": Feature("eyechart.features.oriented_gradients", 1),
    "ecm": Feature("eyechart.features.edge_cooccurrence", 1),
    "soh": Feature("eyechart.features.histogram_shape", 1),
    "topology": Feature("eyechart.features.nesting", 1),
    "scalespace": Feature("eyechart.features.local_structure", 1),
    "colour": Feature("eyechart.features.colour_statistics", 1, colour=True),
}
CELLS = "local structure"  # The feature of a local model. No feature of the user's can have this name.
BUILT_IN = {**FEATURES, CELLS: Feature("eyechart.features.cell_structure", 1)}


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in FEATURES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(FEATURES[name].module), name)
