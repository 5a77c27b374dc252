"""Python's garbage collector, kept from searching what holds no garbage."""

import atexit
import contextlib
import gc
from collections.abc import Iterator

_OBJECTS_OF_MODULES = 250_000


def spare_the_modules() -> None:
    """Put off the first collection, and leave out the last."""
    usual = gc.get_threshold()

    def resume(*_: object) -> None:
        if gc.get_threshold()[0] == _OBJECTS_OF_MODULES:
            gc.set_threshold(*usual)
            gc.callbacks.remove(resume)

    gc.set_threshold(_OBJECTS_OF_MODULES)
    gc.callbacks.append(resume)
    atexit.register(gc.freeze)


@contextlib.contextmanager
def collecting_rarely() -> Iterator[None]:
    """For code that makes a great many objects, and keeps them."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000, 10, 10)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
