"""The names of pyasc that devicesim does not model. Mentioning one is harmless; calling it is `unsupported`."""

import sys
from typing import Any, NoReturn

from ..core.core import running
from ..errors import UnsupportedError
from ..findings import Site
from ..host.session import current_session

UNSUPPORTED: dict[str, tuple[str, ...]] = {
    area: tuple(names.split())
    for area, names in {
        "The cube on older chips": "LoadData3DParamsV1 DeqScale pad_t",
        "Sorting on older chips": "rp_sort16 mrg_sort4 proposal_concat proposal_extract",
        "Image processing": "load_image_to_local LoadImageToLocalParams",
        "Other": """
            inline TensorDesc ListTensorDesc get_sys_workspace set_sys_workspace get_hccl_context
            set_hccl_context get_store_atomic_config set_store_atomic_config AtomicDtype AtomicOp check_local_memory_ia
            CheckLocalMemoryIAParam get_arch_version get_program_counter void""",
    }.items()
}


def refuse(what: str, depth: int) -> NoReturn:
    """`depth` counts the frames up to the user's."""
    frame = sys._getframe(depth)
    error = UnsupportedError(f"{what} is not supported", Site(frame.f_code.co_filename, frame.f_lineno))
    core = running.get(None)
    if core is not None:
        core.site = (frame.f_code.co_filename, frame.f_lineno)
        core.unsupported(what)
    current_session().refuse(error)
    raise error


class Missing(type):
    """A class, so that it also serves in annotations and default arguments."""

    def __call__(cls, *args: Any, **named: Any) -> NoReturn:
        refuse(cls.__name__, 2)

    def __getattr__(cls, name: str) -> "Missing":
        if name.startswith("_"):
            raise AttributeError(name)
        return missing(f"{cls.__name__}.{name}")


def missing(name: str) -> Missing:
    return Missing(name, (), {})


def member_of(module: str, name: str) -> Missing:
    """For the `__getattr__` of a module of which nothing is modelled."""
    if name.startswith("_"):
        raise AttributeError(name)
    return missing(f"{module}.{name}")
