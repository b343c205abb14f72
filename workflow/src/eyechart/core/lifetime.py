"""Less garbage collection in short processes."""

import atexit
import gc


def expect_short_life() -> None:
    """Collect rarely. Sweeping the libraries' objects at import and exit takes a third of a short job."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
