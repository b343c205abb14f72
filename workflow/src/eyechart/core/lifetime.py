"""Sparing short processes the garbage collector."""

import atexit
import gc


def expect_short_life() -> None:
    """Sweeping the libraries' objects, as they load and at the end, would be a third of a short job."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
