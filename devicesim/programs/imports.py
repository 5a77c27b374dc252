"""Providing `asc` and `torch_npu` to this process alone. Nothing is installed under those names."""

import functools
import importlib
import importlib.util
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any

from .. import asc
from ..asc.missing import member_of
from .torch_npu import treat_npu_as_cpu

_MODULES = ("", ".adv", ".lib", ".lib.host", ".lib.runtime", ".runtime", ".runtime.config")
# What programs import from pyasc's inner modules, beyond the names of `asc` itself.
_INNER_NAMES = {
    "KnownTypes": SimpleNamespace(**{name: each for name, each in vars(asc).items() if isinstance(each, asc.DataType)}),
    "PlainValue": asc.Value,
    "RuntimeInt": asc.Int,
}


def _inner_name(module: str, name: str) -> Any:
    if module.startswith("asc.language.adv") or not (name in _INNER_NAMES or name in asc.__all__):
        return member_of(module, name)
    return _INNER_NAMES[name] if name in _INNER_NAMES else getattr(asc, name)


class _Finder(MetaPathFinder, Loader):
    def __init__(self) -> None:
        self._finding_torch = False

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname.partition(".")[0] in ("asc", "torch_npu"):
            return ModuleSpec(fullname, self, is_package=True)
        return self._torch_spec() if fullname == "torch" and not self._finding_torch else None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ == "torch_npu":
            vars(module)["npu"] = importlib.import_module("torch").npu
        vars(module)["__getattr__"] = functools.partial(_inner_name, module.__name__)

    def _torch_spec(self) -> ModuleSpec | None:
        """torch's own spec, with a step added after its import. It is imported only if the program imports it."""
        self._finding_torch = True
        try:
            spec = importlib.util.find_spec("torch")
        finally:
            self._finding_torch = False
        if spec and spec.loader:
            load = spec.loader.exec_module

            def exec_module(module: ModuleType) -> None:
                load(module)
                treat_npu_as_cpu(module)

            spec.loader.exec_module = exec_module  # type: ignore[method-assign]
        return spec


@functools.cache
def provide_asc() -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] == "asc"]:
        del sys.modules[name]
    sys.modules.update({f"asc{suffix}": importlib.import_module(asc.__name__ + suffix) for suffix in _MODULES})
    sys.meta_path.insert(0, _Finder())
    if "torch" in sys.modules:
        treat_npu_as_cpu(sys.modules["torch"])
