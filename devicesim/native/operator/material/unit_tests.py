"""The cases in an operator's unit tests: the contexts that they build for its tiling, and the buffers of its kernel."""

import contextlib
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ....cases.foreign import ForeignCase, ForeignOutput, ForeignTensor, foreign_shape
from ....errors import InputError, plain_name
from ....trees.operator_folder import code_of
from ..definition import Definition, Parameter
from .apis import as_attribute
from .cpp_reading import Run, runs_of
from .cpp_values import Call, Product, Symbol, is_number

_Tensors = list[ForeignTensor | None]
_CONTEXT = re.compile(r"\b(?:Tiling|Infer[Ss]hape)Context(?:Para|Faker)\b")
_DTYPES = {"float": "float32", "half": "float16", "bf16": "bfloat16", "double": "float64"}


class _NotWorkedOutError(InputError):
    """As against a test that states what is no case of this operator."""


def dtype_named(symbol: Any) -> str:
    """From DT_FLOAT, ACL_BF16 or int32_t. Empty for anything else."""
    name = symbol.removeprefix("DT_").removeprefix("ACL_").removesuffix("_t").lower() if isinstance(symbol, str) else ""
    return _DTYPES.get(name, name)


def tensor_of(dims: Any, dtype: Any, layout: Any, values: Any = None) -> ForeignTensor:
    """Raises `InputError` unless the shape is known."""
    if not (isinstance(dims, list) and all(map(is_number, dims))):
        raise _NotWorkedOutError("a shape")
    shape = foreign_shape(dims)
    known = isinstance(values, list) and 0 < math.prod(shape) <= len(values) and all(map(is_number, values))
    named = layout.removeprefix("ACL_").removeprefix("FORMAT_") if isinstance(layout, Symbol) else None
    return ForeignTensor(shape, dtype_named(dtype), named, values=tuple(values[: math.prod(shape)]) if known else None)


def context_cases(file: Path, definition: Definition) -> Iterator[ForeignCase]:
    """Those that the file's tests do not expect to be rejected. What cannot be followed is a case that says so."""
    followed = False
    for run in runs_of(file):
        starts = [at for at, call in enumerate(run.calls) if _builds_context(call)]
        followed |= bool(starts)
        for start, stop in itertools.pairwise([*starts, len(run.calls)]):
            if any(map(_expects_failure, run.calls[start:stop])):
                continue
            try:
                yield _context_case(run, start, definition)
            except _NotWorkedOutError as what:
                why = f"{what} in the test could not be worked out from its source"
                yield ForeignCase(run.name, f"line {run.line}", definition.name, unreadable=why)
            except InputError:
                pass
    if not followed and _CONTEXT.search(code_of(file)):
        yield ForeignCase(file.stem, "all its tests", definition.name, unreadable="none of the tests could be followed")


def _context_case(run: Run, at: int, definition: Definition) -> ForeignCase:
    call = run.calls[at]
    if call.name == "Build":
        case = _from_builder(run, definition, call.chain(), run.calls[:at])
    else:
        case = _from_description(run, definition, call.arguments)
    # Other shapes are worth trying on any chip, but each chip has its own way with an empty tensor.
    if any(each and 0 in each.shape for each in case.tensors) and _sets_up_a_950(run):
        case = replace(case, socs=("Ascend950",))
    # What is given to shape inference as outputs is only there to be overwritten.
    return case if call.chain()[0].name.startswith("Tiling") else replace(case, outputs=())


def _builds_context(call: Call) -> bool:
    if call.name == "Build":
        return call.chain()[0].name in ("TilingContextFaker", "InferShapeContextFaker")
    return call.name in ("TilingContextPara", "InfershapeContextPara") and len(call.arguments) >= 3


def _sets_up_a_950(run: Run) -> bool:
    settings = (each.arguments[1] for each in run.calls if each.name == "SetPlatformRes" and each.arguments[1:])
    return any(isinstance(each, list) and ["NpuArch", "3510"] in each for each in settings)


def _expects_failure(call: Call) -> bool:
    symbols = [each for each in call.arguments if isinstance(each, Symbol)]
    if call.name in ("EXPECT_NE", "ASSERT_NE"):
        return "GRAPH_SUCCESS" in symbols
    if call.name == "ExecuteTestCase":
        return "GRAPH_FAILED" in symbols or len(call.arguments) == 1
    return call.name in ("EXPECT_EQ", "ASSERT_EQ") and "GRAPH_FAILED" in symbols


def _listed(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise _NotWorkedOutError("a list")
    return value


def _storage(shape: Any) -> Any:
    """A StorageShape has the original shape and then the stored one."""
    return shape if not _listed(shape) or is_number(shape[0]) else shape[-1]


def _from_description(run: Run, definition: Definition, arguments: list[Any]) -> ForeignCase:
    """The name, the inputs, the outputs, and then perhaps the attributes, and the lengths of the tensor lists."""

    def tensor(described: Any) -> ForeignTensor:
        shape, dtype, layout, constant, values = [*_listed(described), *[None] * 5][:5]
        return tensor_of(
            _storage(shape), dtype, layout, ([values] if is_number(values) else values) if constant else None
        )

    name, inputs, outputs, *rest = arguments
    # A list may be in a second pair of braces, and then what would be a tensor's type is another tensor.
    inputs, outputs = (
        each[0] if len(_listed(each)) == 1 and all(isinstance(item, list) for item in _listed(each[0])) else each
        for each in (inputs, outputs)
    )
    lists = list(itertools.takewhile(lambda each: isinstance(each, list), rest))
    attributes = lists.pop(0) if lists and not any(map(is_number, lists[0])) else []
    # The compile info may be a list too, so the lengths count only as a pair.
    counts = lists[:2] if lists[1:] else [[], []]
    return _case(
        run, definition, name, [*map(tensor, _listed(inputs))], [*map(tensor, _listed(outputs))], attributes, *counts
    )


def _from_builder(run: Run, definition: Definition, chain: list[Call], earlier: list[Call]) -> ForeignCase:
    # Some of a builder's calls may be statements of their own.
    steps = [each for each in earlier if each.receiver is not None and each.chain()[0] is chain[0]]
    given = {each.name: each.arguments for each in steps if each.arguments}
    constants = {
        each.arguments[0]: each.arguments[2]
        for each in earlier
        if each.name == "SetConstInput" and each.arguments[2:] and is_number(each.arguments[0])
    }

    def tensors(side: str) -> _Tensors:
        typed = {
            each.arguments[0]: each.arguments[1:]
            for each in steps
            if each.name == f"Node{side}Td" and each.arguments[2:] and is_number(each.arguments[0])
        }
        found: _Tensors = []
        for shape in _listed(given.get(f"{side}Shapes", [[]])[0]):
            dtype, *_, layout = typed.get(len(found), (None, None))
            values = constants.get(len(found)) if side == "Input" else None
            values = [values] if is_number(values) else values
            found.append(None if shape is None else tensor_of(_storage(shape), dtype, layout, values))
        return found

    name, attributes = given.get("SetOpType", [""])[0], given.get("NodeAttrs", [[]])[0]
    counts: list[Any] = [*given.get("IrInstanceNum", ()), [], []][:2]
    return _case(run, definition, name, tensors("Input"), tensors("Output"), attributes, *counts)


def _grouped(parameters: Sequence[Parameter], tensors: _Tensors, counts: Any) -> list[list[ForeignTensor]]:
    """Tests often state counts that nothing reads, so these are believed only if they add up."""
    stated = isinstance(counts, list) and all(isinstance(each, int) and each >= 0 for each in counts)
    if stated and sum(counts) < len(tensors) and None in tensors:
        tensors = [each for each in tensors if each] if sum(counts) == sum(map(bool, tensors)) else tensors
    if not (
        stated
        and sum(counts) == len(tensors)
        and all(each.dynamic or n <= 1 for each, n in zip(parameters, counts, strict=False))
    ):
        lists = sum(bool(each.dynamic) for each in parameters)
        length = max(1, (len(tensors) - len(parameters) + lists) // max(lists, 1))
        counts = [length if each.dynamic else 1 for each in parameters]
    rest = iter(tensors)
    return [
        [each for each in itertools.islice(rest, count) if each]
        for count in [*counts, *[0] * len(parameters)][: len(parameters)]
    ]


def _case(
    run: Run, definition: Definition, name: Any, inputs: _Tensors, outputs: _Tensors, attributes: Any, *counts: Any
) -> ForeignCase:
    if name and type(name) is str and plain_name(name) != plain_name(definition.name):
        raise InputError("it is another operator's")
    pairs = [each for each in _listed(attributes) if isinstance(each, list) and len(each) == 2]
    if len(pairs) < len(attributes):
        raise _NotWorkedOutError("an attribute")
    # A context has its attributes by position. But a test that skips some means them by name.
    by_name = {plain_name(key): value for key, value in pairs}
    if not by_name.keys() <= {plain_name(each.name) for each in definition.attributes}:
        by_name = {plain_name(each.name): value for each, (_, value) in zip(definition.attributes, pairs, strict=False)}
    named = {each.name: as_attribute(each, by_name.get(plain_name(each.name))) for each in definition.attributes}
    case = ForeignCase(run.name, f"line {run.line}", definition.name, attributes=named, tentative=True)
    groups = _grouped(definition.outputs, outputs, counts[1])
    stated = [[ForeignOutput(each.shape, each.dtype or None) for each in group] for group in groups]
    return replace(case.with_inputs(_grouped(definition.inputs, inputs, counts[0])), outputs=stated)


def launch_cases(run: Run, definition: Definition) -> Iterator[ForeignCase]:
    """A kernel's test has only sizes in bytes. One that is written as N * D * sizeof(float) tells a shape."""
    parameters = [*definition.inputs, *definition.outputs]
    for call in (each for each in run.calls if each.name == "ICPU_RUN_KF"):
        buffers = call.arguments[2:-2]
        sizes = [
            each.arguments[0]
            for each in buffers
            if isinstance(each, Call) and each.name == "GmAlloc" and each.arguments
        ]
        if len(sizes) == len(buffers) == len(parameters) and not any(each.dynamic for each in parameters):
            with contextlib.suppress(InputError):
                inputs, outputs = (
                    [*map(_buffer, each)] for each in (sizes[: len(definition.inputs)], sizes[len(definition.inputs) :])
                )
                case = _case(run, definition, "", [*inputs], [*outputs], [], [], [])
                yield replace(case, guesses=("its shapes are read from the sizes of a test's buffers",))


def _buffer(size: Any) -> ForeignTensor:
    if not (isinstance(size, Product) and size.item_type):
        raise InputError("the size tells no shape")
    return tensor_of(list(size.factors), size.item_type, None)
