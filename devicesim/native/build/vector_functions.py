"""Vector functions in a build: marking where each begins and ends, and the interpreter that runs them."""

import functools
import re
from pathlib import Path
from typing import Final

from . import toolchain
from .cache import remembered_as_given
from .workshop import Workshop, compiler_identity

NAMES_ONE: Final = re.compile(r"__simd_vf__|__VEC_SCOPE__|\bRegTensor\b|atvoss/")  # in a source as it is written

_MARK = "@vector()@"  # part of what `__simd_vf__` becomes
_UP_TO_BODY = re.compile(r"[(){;]")
_FLAGS = (
    "-std=gnu++20",
    "-O2",
    "-shared",
    "-fPIC",
    "-fvisibility=hidden",
    "-fno-exceptions",
    "-fno-strict-aliasing",
    "-ffp-contract=off",
    "-fno-math-errno",
)


def with_scopes(text: str) -> str:
    """Kernels also call such a function directly, so its own body has to tell of it."""
    first, *marked = text.split(_MARK)
    return first + "".join(map(_with_scope, marked))


def _with_scope(function: str) -> str:
    depth = 0
    for sign in _UP_TO_BODY.finditer(function):
        depth += (sign[0] == "(") - (sign[0] == ")")
        if not depth and sign[0] == ";":
            break
        if not depth and sign[0] == "{":
            return f"{function[: sign.end()]} devicesim::reg::VectorFunction devicesim_whole; {function[sign.end() :]}"
    return function


def interpreter_for(kernel: bytes, shop: Workshop) -> bytes:
    """Nothing for a compiled kernel that has no vector function."""
    hooks = (b"devicesim_step\0", b"devicesim_enter_vector_function\0")
    return interpreter_from(shop).read_bytes() if any(hook in kernel for hook in hooks) else b""


def interpreter_from(shop: Workshop) -> Path:
    source = toolchain.HERE / "runtime/registers/interpreter.cpp"
    make = functools.partial(toolchain.compile_source, shop, source, _FLAGS)
    return remembered_as_given((compiler_identity(), source, _FLAGS), ".so", make)
