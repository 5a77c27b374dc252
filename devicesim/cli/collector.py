"""Python's garbage collector, kept from searching the modules that a command imports. They hold no garbage."""

import atexit
import gc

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
