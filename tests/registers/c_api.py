"""Examples of the C API, one for each way in which a name becomes a call of AscendC::Reg."""

import numpy as np

from .examples import Example, registers, some, zeroed
from .movement import front, interleaved, packed, placed, tree


def example(name, kind, body, model):
    """`x`, `y` and `z` are `a`, `b` and `d` as the C API's registers. If the body ends in a semicolon, z is kept."""
    names = "auto &x = a.reg[0], &y = b.reg[0], &z = d.reg[0]; "
    return Example(f"C API {name}", kind, f"({{ {names}{body}{' Keep(out, d)' * body.endswith(';')}; }})", model)


def of_two(call, kind, model):
    return example(call, kind, f"{call}(z, x, y, some);", lambda x: zeroed(model(*registers(x)[:2]), some(x)))


EXAMPLES = [
    of_two("asc_sub", "int32_t", np.subtract),
    of_two("asc_div", "float", np.divide),
    example("scalar", "float", "asc_mul_scalar(z, x, 3.f, asc_create_mask_b32(PAT_ALL));", lambda x: x[:64] * 3),
    example(
        "compare and select",
        "int16_t",
        "asc_lt(p, x, y, all); asc_ge_scalar(q, x, 0, all); asc_or(p, p, q, all); asc_select(z, x, y, p);",
        lambda x: np.where((x[:128] < x[128:256]) | (x[:128] >= 0), x[:128], x[128:256]),
    ),
    example(
        "sum",
        "float",
        "uint32_t n = 16; asc_reduce_sum(z, x, asc_update_mask_b32(n));",
        lambda x: front(tree(x[None, :16]), 64),
    ),
    example("floor", "float", "asc_floor(z, x, all);", lambda x: np.floor(x[:64])),
    example(
        "cast to odd places",
        "float",
        "asc_float2half_rn_v2((vector_half&)z, x, all);",
        lambda x: interleaved(np.zeros(64, np.float16), x[:64].astype(np.float16)),
    ),
    example(
        "cast from the third byte",
        "int8_t",
        "asc_int82int32_v3((vector_int32_t&)z, x, all);",
        lambda x: x[2:256:4].astype(np.int32),
    ),
    example("unpack", "int16_t", "asc_unpack_upper((vector_int32_t&)z, x);", lambda x: x[64:128].astype(np.int32)),
    example("broadcast", "half", "asc_loadalign_brc_elem(z, in, 5);", lambda x: np.full(128, x[5])),
    example(
        "moving pointer",
        "float",
        "asc_loadalign_postupdate(z, in, 8); asc_loadalign_postupdate(z, in, 8);",
        lambda x: x[8:72],
    ),
    example("packed store", "half", "asc_storealign_pack((float*)out, (vector_float&)x, some)", lambda x: packed(x, 2)),
    example("first", "int32_t", "asc_storealign_1st(out, y, 3)", lambda x: placed(x, 3, x[64])),
    example("interleaved", "half", "asc_storealign_intlv(out, x, y)", lambda x: interleaved(*registers(x)[:2])),
    example(
        "unaligned",
        "float",
        "asc_load(z, in + 3); asc_store(out + 1, z, 9)",
        lambda x: placed(x, slice(1, 10), x[3:12]),
    ),
    example(
        "gather",
        "int32_t",
        "asc_arange(y, 7); asc_gather(z, in, (vector_uint32_t&)y, all);",
        lambda x: x[7:71],
    ),
]
