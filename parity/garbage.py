"""Python's garbage collector, in the processes that are r-parity's own."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """Importing, compiling and drawing make many lasting objects, which each collection walks through."""
    gc.set_threshold(100_000)
    # The process ends anyway, so its last collection would free nothing of use.
    atexit.register(gc.freeze)


@contextmanager
def kept_for_good() -> Iterator[None]:
    """For imports: no collection ever walks through what they make."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()
