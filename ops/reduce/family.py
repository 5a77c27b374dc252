"""From the few lines that describe a reduction to a whole operator."""

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from devicesim.asc import DataType, int32, int64
from devicesim.operators import Operator, Tensor, Variant
from devicesim.tiling import KeyField, StructRegistry, TemplateKey

from .interfaces import Interface
from .keys import PATTERN_IDS, REDUCE_KEY, selection
from .reducers import Reducer
from .schedule import kernel
from .tiling import Buffers, Reduce


@dataclass(frozen=True)
class Reduction:
    name: str
    summary: str
    interface: Interface
    reducer: type[Reducer]
    reference: Callable[..., Any]
    dtypes: Sequence[DataType]
    draws: Mapping[str, Callable[..., Any]] = field(default_factory=dict)  # by input
    outputs: Sequence[Tensor] = (Tensor("y", ()),)  # their shapes come from the interface
    buffer_counts: tuple[Buffers, Buffers] = (Buffers(4, 0, 2), Buffers(2, 2, 2))
    longest_pattern: str = "ARARARARA"
    template: type[Reduce] = Reduce
    key_extras: Sequence[KeyField] = ()

    def operator(self, shared_key: TemplateKey = REDUCE_KEY, variants: Sequence[Variant] = ()) -> Operator:
        """Nothing here or in a reduction depends on where a field lies in `shared_key`."""
        key, interface, struct = shared_key.extended(*self.key_extras), self.interface, self.template.struct
        rules = {"declaration": key, "interface": interface, "reducer": self.reducer}
        patterns = [each for each in PATTERN_IDS if len(each) <= len(self.longest_pattern)]
        extras = itertools.product(*([(each.name, value) for value in each.values or ()] for each in self.key_extras))
        keys = [key.generate(**loops.fields, **dict(more)) for more in extras for loops in selection(patterns)]
        index_types = {"I": (int32, int64)} if any(each.on_host for each in interface.inputs) else {}
        return Operator(
            name=self.name,
            summary=self.summary,
            inputs=[replace(each, draw=self.draws.get(each.name, each.draw)) for each in interface.inputs],
            outputs=[replace(each, infer=interface.output) for each in self.outputs],
            attributes=interface.attributes,
            dtypes={"T": self.dtypes, **index_types},
            architectures=(3510,),
            templates=[type(self.name, (self.template,), {**rules, "buffer_counts": self.buffer_counts})],
            structs=StructRegistry(struct),
            kernels={each: functools.partial(kernel, self.reducer, struct, key.decode(each)) for each in sorted(keys)},
            describe_key=key.describe,
            reference=self.reference,
            variants=variants,
        )
