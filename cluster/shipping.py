"""Getting code to the actors: users' code by value, and ours by being the same on both sides."""

import functools
import hashlib
import site
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from ray import cloudpickle

import devicesim
from devicesim.errors import InputError

_ON_EVERY_NODE = ("devicesim", "devicesim_cluster", "devicesim_configs", "devicesim_ops", "ray")


@functools.cache
def source_version() -> str:
    """A digest of the code that an actor imports and keeps."""
    here = Path(__file__).parent
    folders = [Path(devicesim.__file__).parent, here, here.with_name(here.name.replace("cluster", "ops"))]
    files = (file for folder in folders for file in sorted(folder.rglob("*.py")))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def require_version(version: str) -> None:
    if version != source_version():
        raise RuntimeError("the cluster's machines have another version of devicesim than this one")


def _users_modules() -> list[ModuleType]:
    """The loaded modules that are not installed, so that another machine may lack them."""
    installed = (
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
    )
    return [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType
        and module.__name__ == name
        and name.partition(".")[0] not in _ON_EVERY_NODE
        and not (vars(module).get("__file__") or installed[0]).startswith(installed)
    ]


def pack(code: object, what: str, dumps: Callable[[object], bytes] | None = None) -> bytes:
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [module for module in _users_modules() if module.__name__ not in registered]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        packed: bytes = (dumps or cloudpickle.dumps)(code)
    except Exception as error:
        raise InputError(
            f"{what} uses something that cannot be sent to an actor: {error}; try --engine local"
        ) from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    return packed
