"""What an operator's def file declares."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...chips import Chip
from ...dtypes import DataType
from ...errors import InputError, OtherChipError
from ...operators.attributes import Attribute
from ...trees.operator_folder import SOCS, socs_of
from ..build.sdk import C_TYPES

MOST_IN_LIST = 256  # as many as upstream's kernels take
_ATTRIBUTE_TYPES: dict[str, type] = {"Int": int, "Float": float, "Bool": bool, "String": str}


class Typed(NamedTuple):
    dtype: DataType | None  # None for a type that devicesim lacks
    format: str


Signature = Sequence[Typed]  # of the inputs, then the outputs


@dataclass(frozen=True)
class Parameter:
    name: str
    optional: bool
    dynamic: bool
    types: Sequence[str]
    formats: Sequence[str]
    on_host: bool
    shape_computed: bool
    crossed: bool  # its types combine freely with the others', and not by position
    follows: str
    initial: float | None
    version: int  # the first of the generated API that has it
    scalar: str  # aclScalar or aclScalarList, if that API takes it as one
    converted_to: str  # for such a one: a type, or an input whose type it gets

    @functools.cached_property
    def names(self) -> list[str]:
        """What its tensors may be called: `x`, and in a list then `x.1`, `x.2` and so on."""
        return [self.name, *(f"{self.name}.{at}" for at in range(1, MOST_IN_LIST if self.dynamic else 1))]


def _dtype(name: str) -> DataType | None:
    try:
        return dtype if (dtype := DataType(name)).name in C_TYPES else None
    except InputError:
        return None


def _signatures(parameters: Sequence[Parameter]) -> list[Signature]:
    crossed = [each for each in parameters if each.crossed]
    rows = max((len(each.types) for each in parameters if not each.crossed), default=1) or 1
    found: list[Signature] = []
    for row, choice in itertools.product(range(rows), itertools.product(*(each.types for each in crossed))):
        types = {each.name: each.types[row % len(each.types)] for each in parameters[::-1] if each.types}
        types |= {each.name: name for each, name in zip(crossed, choice, strict=True)}
        formats = [each.formats[row % len(each.formats)] if each.formats else "ND" for each in parameters]
        dtypes = [_dtype(types.get(each.follows or each.name, "")) for each in parameters]
        found.append(list(map(Typed, dtypes, formats)))
    return found


class Definition:
    def __init__(self, described: Mapping[str, Any]) -> None:
        self.name: str = described["name"]
        self._configs = {
            soc: each for soc, each in described["configs"].items() if any(soc in s for s in SOCS.values())
        }
        self.socs = list(self._configs)
        self.architectures = [number for number, socs in SOCS.items() if not self._configs.keys().isdisjoint(socs)]
        if not self.architectures:
            chips = ", ".join(described["configs"]) or "no chip"
            raise OtherChipError(f"{self.name} is defined for {chips}, and only 910B, 910_93 and 950 are supported")
        # A def file may declare its tensors only in a chip's config.
        declaring = described if described["inputs"] or described["outputs"] else next(iter(self._configs.values()))
        self.inputs = [Parameter(**each) for each in declaring["inputs"]]
        self.outputs = [Parameter(**each) for each in declaring["outputs"]]
        self.attribute_types = [kind for _, kind, _, _ in described["attributes"]]
        self.attribute_versions: list[int] = [version for *_, version in described["attributes"]]
        self.attributes = [
            Attribute(
                name,
                _ATTRIBUTE_TYPES.get(kind, list),
                float(default) if kind == "Float" and default is not None else default,
            )
            for name, kind, default, _ in described["attributes"]
        ]

    def signatures(self, chip: Chip | None = None) -> list[Signature]:
        """Those that the chip takes, or any chip."""
        return [each for soc in ([self._soc(chip)] if chip else self._configs) for each in self._signatures[soc]]

    @functools.cached_property
    def _signatures(self) -> dict[str, list[Signature]]:
        def parameters(config: Mapping[str, Any]) -> list[Parameter]:
            return [
                {each["name"]: Parameter(**each) for each in config[side]}.get(parameter.name, parameter)
                for side, parameters in (("inputs", self.inputs), ("outputs", self.outputs))
                for parameter in parameters
            ]

        return {soc: _signatures(parameters(config)) for soc, config in self._configs.items()}

    def setting(self, chip: Chip, name: str) -> str | None:
        value: str | None = self._configs[self._soc(chip)]["extra"].get(f"{name}.value")
        return value

    def _soc(self, chip: Chip) -> str:
        return next(soc for soc in socs_of(chip) if soc in self._configs)
