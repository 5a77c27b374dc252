"""The aclnn functions that the toolkit's build generates from an operator's def file, for a program that calls them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...dependencies import exists, listing
from ...errors import UnsupportedError
from ...findings import Site
from ...trees.build_options import api_is_generated
from ...trees.operator_folder import OperatorFolder, code_of, text_of

if TYPE_CHECKING:
    from ...operators.definition import Operator
    from ..operator.definition import Definition, Parameter
    from ..operator.directory import Directory

_FIRST_CALL = re.compile(r"\baclnn(\w+)GetWorkspaceSize\b")
_ATTRIBUTE_TYPES = {
    "Int": "int64_t",
    "Float": "double",
    "Bool": "bool",
    "String": "const char*",
    **{f"List{name}": f"const acl{name}Array*" for name in ("Int", "Float", "Bool")},
}
_ARRAYS = {"DT_FLOAT": "aclFloatArray", "DT_BOOL": "aclBoolArray"}
_DEEPEST = 4  # folders between a program and its operator's directory


class ApiParameter(NamedTuple):
    name: str
    type: str  # in C
    tensor: Parameter | None  # None for an attribute
    is_output: bool = False


@dataclass(frozen=True)
class Api:
    name: str  # with its `aclnn`
    operator: Operator
    directory: Directory
    parameters: tuple[ApiParameter, ...]


def called_by(sources: Sequence[Path], libraries: Sequence[Path], options: Mapping[str, object]) -> list[Api]:
    """An operator is that in whose directory the program lies, another of its tree, or one of the `libraries`.

    `options` are keywords for loading one.
    """
    around = [each for source in sources for each in source.parents[:_DEEPEST]]
    trees = [OperatorFolder(each) for each in dict.fromkeys((*libraries, *around)) if exists(each / "op_host")]
    found: dict[str, Api] = {}
    for name, site in _first_calls(sources):
        snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name.removeprefix("aclnn")).lower()
        siblings = [OperatorFolder(other) for each in trees if (other := each.sibling(snake))]
        for tree in dict.fromkeys(trees + siblings):
            if name not in found:
                _refuse_written(tree, name, site)
                found |= {each.name: each for each in _apis(tree, options) if each.name == name}
                if name in found and not api_is_generated(tree.folder, tree.root):
                    raise UnsupportedError(f"{name} is not generated from its def file, and so not supported", site)
        if name not in found:
            hint = "if it is generated from an operator's def file, give that directory with --library"
            raise UnsupportedError(f"{name} is not supported; {hint}", site)
    return list(found.values())


def declarations(apis: Sequence[Api]) -> str:
    """They take the place of the generated headers, and number the APIs."""
    lines = ['#include "devicesim/acl/aclnn.h"'] if apis else []
    for number, api in enumerate(apis):
        declared = "".join(f"{each.type} argument{at}, " for at, each in enumerate(api.parameters))
        passed = "".join(f", argument{at}" for at in range(len(api.parameters)))
        lines += [
            f"inline aclnnStatus {api.name}GetWorkspaceSize({declared}uint64_t* size, aclOpExecutor** executor)",
            f"{{ return devicesim::aclnn::Plan({number}, size, executor{passed}); }}",
            f"inline aclnnStatus {api.name}(void* workspace, uint64_t size, aclOpExecutor* executor, void* stream)",
            f'{{ return devicesim::acl::Ask("aclnnRun", {number}, workspace, size, executor, stream); }}',
        ]
    return "\n".join(lines)


def _first_calls(sources: Sequence[Path]) -> Iterator[tuple[str, Site]]:
    for source in sources:
        code = re.sub(r'"(?:\\.|[^"\\\n])*"', "", code_of(source))
        for call in _FIRST_CALL.finditer(code):
            yield f"aclnn{call[1]}", Site(str(source), code.count("\n", 0, call.start()) + 1)


def _refuse_written(tree: OperatorFolder, name: str, site: Site) -> None:
    for file in (each for part in ("op_api", "op_host/op_api") for each in listing(tree.folder / part, "*.cpp")):
        if re.search(rf"\baclnnStatus\s+{name}GetWorkspaceSize\b", text_of(file)):
            hint = f"`devicesim run {tree.folder.name}` runs its kernel"
            raise UnsupportedError(f"{name} is written by hand, in {file.name}, which is not supported; {hint}", site)


def _apis(tree: OperatorFolder, options: Mapping[str, object]) -> Iterator[Api]:
    """One for each version. Each has a second form, which takes tensors where the first takes values on the host."""
    from ..operator.directory import Directory  # slow, and most programs call no operator
    from ..operator.loading import load

    if not tree.definitions():
        return
    operator = load(tree.folder, **options)  # type: ignore[arg-type]
    directory = operator.front_end
    assert isinstance(directory, Directory)
    definition = directory.definition
    for version in sorted({0, *(each.version for each in definition.inputs), *definition.attribute_versions}):
        for form in ("", "Tensor"):
            name = f"aclnn{definition.name}{f'V{version}' if version else ''}{form}"
            yield Api(name, operator, directory, tuple(_parameters(definition, version, bool(form))))


def _parameters(definition: Definition, version: int, only_tensors: bool) -> Iterator[ApiParameter]:
    """The inputs, the attributes, and those outputs that are not inputs too."""

    def tensor_type(each: Parameter) -> str:
        return "aclTensorList" if each.dynamic else "aclTensor"

    for each in (each for each in definition.inputs if each.version <= version):
        values = each.on_host and not only_tensors and _ARRAYS.get(each.types[0], "aclIntArray")
        yield ApiParameter(each.name, f"const {each.scalar or values or tensor_type(each)}*", each)
    attributes = zip(definition.attributes, definition.attribute_types, definition.attribute_versions, strict=True)
    for attribute, kind, since in attributes:
        if since <= version:
            yield ApiParameter(attribute.name, _ATTRIBUTE_TYPES[kind], None)
    inputs = {each.name for each in definition.inputs}
    for each in (each for each in definition.outputs if each.name not in inputs):
        yield ApiParameter(each.name, f"const {tensor_type(each)}*", each, is_output=True)
