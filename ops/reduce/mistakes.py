"""Hosts that list the key's fields by hand, and get them wrong. These are constructed: no released host did this."""

from dataclasses import replace

from devicesim.operators import Operator, Variant
from devicesim.tiling import KeyField, TemplateKey

from .family import Reduction
from .keys import REDUCE_KEY
from .tiling import Reduce

# The declaration as it became a week after the hosts had moved to the generator.
LATER_KEY = TemplateKey(KeyField("IsContiguous", 1, default=1), *REDUCE_KEY.fields)
_PATTERN, _OUTER, _INNER = _SHARED = [each.name for each in REDUCE_KEY.fields]


def mistakes(reduction: Reduction) -> list[Variant]:
    extras = [each.name for each in reduction.key_extras]

    def by_hand(name: str, summary: str, listed: list[str], key: TemplateKey = REDUCE_KEY) -> Variant:
        def tiling_key(self: Reduce) -> int:
            values = self.loops.fields | self.key_extras()
            return self.declaration.encode(*(values[each] for each in listed))

        def change(operator: Operator) -> Operator:
            built = reduction.operator(key)
            templates = [type(each.__name__, (each,), {"tiling_key": tiling_key}) for each in built.templates]
            return replace(operator, templates=templates, kernels=built.kernels, describe_key=built.describe_key)

        return Variant(name, f"constructed: {summary}", change)

    variants = [
        by_hand("stale-key-fields", "the key gains IsContiguous, and the host does not", _SHARED + extras, LATER_KEY),
        by_hand("swapped-key-fields", f"the host swaps {_PATTERN} and {_OUTER}", [_OUTER, _PATTERN, _INNER, *extras]),
    ]
    if not extras:
        return [*variants, by_hand("missing-inner-count", f"the host leaves out {_INNER}", [_PATTERN, _OUTER])]
    return [
        *variants,
        by_hand("missing-key-extras", f"the host leaves out {' and '.join(extras)}", _SHARED),
        by_hand("swapped-key-extras", f"the host swaps {' and '.join(extras)}", _SHARED + extras[::-1]),
    ]
