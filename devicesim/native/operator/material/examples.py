"""The cases in an operator's examples: programs that call one of its APIs."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ....cases.foreign import ForeignCase, ForeignTensor
from ....errors import InputError, UnsupportedError, plain_name
from .apis import Apis
from .cpp_reading import Run
from .cpp_values import Call, Symbol, is_number, is_plain
from .unit_tests import tensor_of

_ARRAYS = ("aclCreateIntArray", "aclCreateFloatArray", "aclCreateBoolArray")


def example_cases(run: Run, apis: Apis) -> Iterator[ForeignCase]:
    for call in run.calls:
        if (api := call.name.removesuffix("GetWorkspaceSize")) != call.name:
            with contextlib.suppress(InputError, UnsupportedError):
                case = ForeignCase(api, f"line {call.line}", api=api)
                if plain_name(api) not in {*apis.written, plain_name(generated := f"aclnn{apis.definition.name}")}:
                    # An operator that replaces one of the toolkit's is called through that one's API.
                    case = replace(case, api=generated, guesses=(f"{api} is taken to pass its arguments on",))
                yield apis.positional(case, [_argument(each) for each in call.arguments[:-2]])


def _argument(value: Any) -> Any:
    """Raises `InputError` for one that is not known."""
    match value:
        case Call(name="aclCreateTensor", arguments=[shape, _, dtype, _, _, layout, _, _, memory]):
            tensor = tensor_of(shape or [], dtype, layout, memory.contents if isinstance(memory, Call) else None)
            # Whole numbers may be indices, which must be valid. Others are better drawn, and halves are given as bits.
            return tensor if "int" in tensor.dtype else replace(tensor, values=None)
        case Call(name="aclCreateTensorList", arguments=[list(tensors), _]):
            items = [_argument(each) for each in tensors]
            if all(isinstance(each, ForeignTensor) for each in items):
                return items
        case Call(name="aclCreateScalarList", arguments=[list(scalars), _]):
            return [_argument(each) for each in scalars]
        case Call(name="aclCreateScalar", arguments=[scalar, _]) if is_number(scalar):
            return scalar
        case Call(name=name, arguments=[items, length]) if name in _ARRAYS and is_plain(items):
            return items[:length] if isinstance(items, list) and isinstance(length, int) else items
        case None | Symbol():
            return None
        case _ if is_plain(value):
            return value
    raise InputError("an argument is not known")
