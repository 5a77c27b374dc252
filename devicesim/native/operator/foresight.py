"""What to build while an operator's definition is built. A wrong guess costs time, and changes no result."""

import functools
import re
from collections.abc import Iterable

from ...errors import plain_name
from ...trees.operator_folder import SOCS, OperatorFolder, text_of
from ..build.kernel_compiler import is_first_for, precompile_language, runtime_from
from ..build.on_request import Foreseen, builds_here, expected
from .host_build import program_from
from .host_compiler import own_objects_from

_DEFINED = re.compile(r"\bOP_ADD\s*\(\s*(\w+)")


def own_name(tree: OperatorFolder, defined: Iterable[str]) -> str:
    """A def file may define several operators."""
    return min(sorted(defined), key=lambda name: name.lower() != plain_name(tree.name))


def after_definition(tree: OperatorFolder) -> tuple[Foreseen, ...]:
    text = "".join(map(text_of, tree.definitions()))
    if not builds_here() or not (names := _DEFINED.findall(text)):  # a sweep's other workers have work of their own
        return (runtime_from,)
    program = functools.partial(program_from, tree, own_name(tree, names))
    listed = [each for each, socs in SOCS.items() if any(soc in text for soc in socs)]
    if len(likely := [each for each in listed if expected.get() in (each, None)]) != 1:
        return functools.partial(program, None), runtime_from
    shared = own_objects_from, runtime_from, functools.partial(precompile_language, likely[0])
    own = functools.partial(program, likely[0]), functools.partial(program, None)
    return (*shared, *own) if is_first_for(likely[0]) else own
