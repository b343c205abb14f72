"""Other numbers of masks, which the paper leaves as future work."""

import numpy as np

from eyechart.core.blocks import HALVES, Blocks, to_pixels

_SIDE = 0.5**0.5
_STARTS = (0, (1 - _SIDE) / 2, 1 - _SIDE)
# Each mask covers half of the image. The sets are top and bottom, all four halves, and nine windows.
MASKS = {
    2: HALVES[:2],
    4: HALVES,
    9: tuple((top, left, top + _SIDE, left + _SIDE) for top in _STARTS for left in _STARTS),
}
GRIDS = (2, 3, 4)


class Layouts:
    """The configured layout and those of the sweep, as columns of one set of distinct boxes."""

    def __init__(self, configured: Blocks):
        self.configured = configured
        self.swept = [Blocks(grid, masks) for grid in GRIDS for masks in MASKS.values()]
        shares = [tuple(box) for layout in (configured, *self.swept) for box in layout.shares()]
        self._columns = {box: column for column, box in enumerate(dict.fromkeys(shares))}

    def boxes(self, height: int, width: int) -> np.ndarray:
        return to_pixels(np.array(list(self._columns)), height, width)

    def columns(self, layout: Blocks) -> list[int]:
        return [self._columns[tuple(box)] for box in layout.shares()]
