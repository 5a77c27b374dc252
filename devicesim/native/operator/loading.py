"""From a directory of C++ sources to an `Operator`."""

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...cases.case import Case, input_spec
from ...cases.meanings import valid_values
from ...dependencies import Dependencies
from ...dtypes import DataType, uint8
from ...errors import InputError, unknown
from ...operators.definition import Operator, Source, Tensor
from ...operators.registry import installed_operator
from ...tiling import StructRegistry
from ...trees.build_options import Flags
from ...trees.discovery import require_one_operator
from ...trees.operator_folder import OperatorFolder
from ..build.cache import stored
from ..build.on_request import supplied
from . import host_build, host_program
from .definition import Definition
from .directory import Directory
from .foresight import after_definition, own_name
from .golden import FunctionGiven, UserFunction
from .golden_files import Purpose
from .host_tiling import template_of
from .kernels import NO_STRUCT
from .reference import Namesake, Reference


def _namesake(definition: Definition) -> Operator | None:
    try:
        namesake = installed_operator(definition.name)
    except InputError:
        return None
    return (
        namesake
        if (len(namesake.inputs), len(namesake.outputs)) == (len(definition.inputs), len(definition.outputs))
        else None
    )


def _tensors(
    definition: Definition, namesake: Operator | None
) -> tuple[list[Tensor], list[Tensor], Mapping[str, Sequence[DataType]]]:
    """The def file says nothing of shapes. So without a namesake, a sweep tries inputs that all have one shape."""
    if namesake:
        inputs = [
            replace(theirs, name=ours.name, infer=None)
            for theirs, ours in zip(namesake.inputs, definition.inputs, strict=True)
        ]
        pairs = zip(namesake.outputs, definition.outputs, strict=True)
        return (
            inputs,
            [Tensor(ours.name, (), theirs.dtype, summed=theirs.summed) for theirs, ours in pairs],
            namesake.dtypes,
        )
    columns: dict[tuple[DataType | None, ...], str] = {}
    inputs = []
    typed = list(zip(*definition.signatures(), strict=True))
    for parameter, column in zip(definition.inputs, typed, strict=False):
        group = columns.setdefault(tuple(each.dtype for each in column), parameter.name)
        formats = tuple(dict.fromkeys(each.format for each in column))
        for name in parameter.names:
            optional = bool(parameter.optional) or name != parameter.name
            tensor = Tensor(name, ("*shape",), group, formats, optional=optional, on_host=bool(parameter.on_host))
            inputs.append(replace(tensor, draw=functools.partial(valid_values, definition.name, name)))
    outputs = []
    for parameter, column in zip(definition.outputs, typed[len(definition.inputs) :], strict=True):
        dtypes = tuple(each.dtype for each in column)
        dtype = columns.get(dtypes) or next(filter(None, dtypes), uint8)
        outputs += [
            Tensor(name, (), dtype, optional=bool(parameter.optional), written=functools.partial(_has_output, name))
            for name in parameter.names
        ]
    return inputs, outputs, {group: list(dict.fromkeys(filter(None, column))) for column, group in columns.items()}


def _has_output(name: str, case: Case) -> bool:
    return name in case.outputs


def load(
    folder: Path,
    *,
    outputs: Mapping[str, str] | None = None,
    golden: FunctionGiven | None = None,
    make_inputs: FunctionGiven | None = None,
    auto_sync: bool | None = None,
    deterministic: bool = False,
    macros: Mapping[str, object] | None = None,
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    libraries: Iterable[str | os.PathLike[str]] = (),
) -> Operator:
    """The operator in a directory, or that of a def file. The keywords are the options of `devicesim run`."""
    tree = OperatorFolder.at(folder.resolve(), Flags.given(macros, include_dirs, libraries))
    require_one_operator(tree, folder)
    make = functools.partial(host_build.program_bytes, tree, None, None)
    program = supplied({}, (tree, "definition"), make, after_definition(tree))
    answer = host_program.ask(stored(program, ".host"), "describe")
    if not answer["operators"]:
        raise InputError(f"the def file in {folder} defines no operator")
    by_name = {each["name"]: each for each in answer["operators"]}
    definition = Definition(by_name[own_name(tree, by_name)])
    namesake = _namesake(definition)
    inputs, declared, dtypes = _tensors(definition, namesake)
    for name in outputs or {}:
        if all(name != each.name for each in declared):
            raise unknown(f"output of {definition.name}", name, [each.name for each in definition.outputs])
    own, maker = (
        UserFunction.given(given, purpose, definition.name)
        if given
        else UserFunction.found(tree.folder, purpose, definition.name)
        for given, purpose in ((golden, Purpose.GOLDEN), (make_inputs, Purpose.INPUTS))
    )
    reference = Reference(definition, own, maker, Namesake(namesake, definition) if namesake else None)
    shapes = {name: input_spec(text) for name, text in (outputs or {}).items()}
    directory = Directory(tree, definition, reference, shapes, auto_sync, deterministic, seen := Dependencies())
    options = {
        "outputs": dict(outputs or {}) or None,
        "golden": own and own.option,
        "make_inputs": maker and maker.option,
        "auto_sync": auto_sync,
        "deterministic": deterministic or None,
        "macros": {name: str(value) for name, value in (macros or {}).items()} or None,
        "include_dirs": [*map(str, tree.given.includes)] or None,
        "libraries": [*map(str, tree.given.libraries)] or None,
    }
    files = tuple(sorted(tree.files, key=lambda file: file.parts[-2:] != ("op_kernel", f"{tree.folder.name}.cpp")))
    return Operator(
        definition.name,
        inputs,
        declared,
        dtypes,
        [template_of(directory)],
        StructRegistry(NO_STRUCT),
        {},
        directory.expected,
        definition.attributes,
        architectures=definition.architectures,
        source=Source(
            str(tree.chosen or tree.folder), files, {k: v for k, v in options.items() if v is not None}, seen
        ),
        front_end=directory,
    )
