"""The operator before its fix: of the three keys of RASplitR, only the first is registered."""

from dataclasses import replace

from devicesim.operators import Operator, Variant


def _without_fused_keys(operator: Operator) -> Operator:
    by_key = {key: struct for key, struct in operator.structs.by_key.items() if key not in (51000000, 52000000)}
    return replace(operator, structs=replace(operator.structs, by_key=by_key))


BEFORE_FIX = Variant("before-fix", "keys 51000000 and 52000000 have no registered struct", _without_fused_keys)
