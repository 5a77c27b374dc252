"""Examples of loads, stores, masks, and the calls in which lanes move or are combined."""

import numpy as np

from .examples import UNTOUCHED, Example, registers, some, zeroed


def untouched(x, count=0):
    return np.full(count * x.itemsize or x.nbytes, UNTOUCHED, np.uint8).view(x.dtype)


def placed(x, places, values):
    result = untouched(x)
    result[places] = values
    return result


def load(mode, kind, model, offset=0):
    return Example(f"load {mode}", kind, f"LoadAlign<T, LoadDist::DIST_{mode}>(d, in + {offset}); Keep(out, d)", model)


def store(mode, kind, model):
    body = f"DataCopy<T, StoreDist::DIST_{mode}>(out, a, some)"
    return Example(f"store {mode}", kind, body, model)


def packed(x, ratio):
    chosen = np.flatnonzero(some(x, ratio * x.itemsize))
    return placed(x, chosen, x[chosen * ratio])


def mask_example(name, body, model, kind="uint8_t"):
    """The body sets p. The model gets the 256 bits of `some`."""
    return Example(
        name, kind, f"{body}; StoreAlign(out, p)", lambda x: np.packbits(model(some(x, 1)), bitorder="little")
    )


def pattern(name, width, chosen):
    bytes_ = np.arange(256)
    body = f"p = CreateMask<uint{8 * width}_t, MaskPattern::{name}>()"
    return mask_example(f"pattern {name}", body, lambda _: (bytes_ % width == 0) & chosen(bytes_ // width))


def bits(x, count):
    return np.unpackbits(x.view(np.uint8), bitorder="little")[:count]


def tree(values):
    """The sums of the rows, over adjacent pairs."""
    return values[:, 0] if values.shape[1] == 1 else tree(values[:, ::2] + values[:, 1::2])


def front(values, lanes):
    return np.concatenate([values, np.zeros(lanes - len(values), values.dtype)])


def summed(call, kind, group):
    def model(x):
        a = zeroed(registers(x)[0], some(x))
        return front(tree(a.reshape(-1, group or len(a))), len(a))

    return Example(f"{call} {kind}", kind, f"{call}(d, a, some); Keep(out, d)", model)


def extreme(which, kind):
    def model(x):
        chosen = np.flatnonzero(some(x))
        best = chosen[getattr(np, f"arg{which.lower()}")(x[chosen])]
        return front(np.array([x[best], np.array(best, f"u{x.itemsize}").view(x.dtype)]), len(x) // 4)

    return Example(f"Reduce {which} {kind}", kind, f"Reduce<ReduceType::{which}>(d, a, some); Keep(out, d)", model)


def indices(dtype, count, highest, scale=1):
    return lambda rng: (rng.permutation(highest)[:count] * scale).astype(dtype)


def interleaved(a, b):
    return np.stack([a, b], 1).ravel()


def histogram(x, accumulates):
    counts = np.bincount(x[:256][some(x)], minlength=256)
    return (x[256:512].view(np.uint16) + (counts.cumsum() if accumulates else counts)[128:]).astype(np.uint16)


BLOCKS = "DataCopyMode::DATA_BLOCK_COPY"
EVERY_THIRD_BLOCK = (np.arange(8)[:, None] * 24 + np.arange(8)).ravel()

MEMORY = [
    load("BRC_B32", "float", lambda x: np.full(64, x[3]), 3),
    load("BRC_B8", "uint8_t", lambda x: np.full(256, x[5]), 5),
    load("US_B16", "int16_t", lambda x: x[:64].repeat(2)),
    load("DS_B8", "int8_t", lambda x: x[:512:2]),
    load("UNPACK_B16", "int16_t", lambda x: x[:64].view(np.uint16).astype(np.uint32)),
    load("UNPACK_B32", "uint32_t", lambda x: x[:32].astype(np.uint64)),
    load("UNPACK4_B8", "uint8_t", lambda x: x[:64].astype(np.uint32)),
    load("BLK", "half", lambda x: np.tile(x[16:32], 8), 16),
    load("E2B_B16", "half", lambda x: x[8:16].repeat(16), 8),
    Example(
        "load DINTLV",
        "float",
        "LoadAlign<T, LoadDist::DIST_DINTLV_B32>(d, e, in + 8); Keep(out, d, e)",
        lambda x: x[8:136].reshape(-1, 2).T,
    ),
    store("NORM_B16", "half", lambda x: packed(x, 1)),
    store("PACK_B32", "half", lambda x: packed(x, 2)),
    store("PACK_B64", "int32_t", lambda x: packed(x, 2)),
    store("PACK4_B32", "int8_t", lambda x: packed(x, 4)),
    store("FIRST_ELEMENT_B32", "float", lambda x: x[:1]),
    Example("store int64_t", "int64_t", "StoreAlign(out, a, some)", lambda x: packed(x, 1)),
    Example(
        "store INTLV",
        "half",
        "StoreAlign<T, StoreDist::DIST_INTLV_B16>(out, a, b, some)",
        lambda x: interleaved(*registers(x)[:2]),
    ),
    Example(
        "a loop with pointers that move",
        "float",
        "for (uint32_t n = 150; n;) { p = UpdateMask<T>(n); LoadAlign<T, POST_MODE_UPDATE>(d, in, 64);"
        "StoreAlign<T, POST_MODE_UPDATE>(out, d, 64, p); }",
        lambda x: x[:150],
    ),
    Example(
        "address registers",
        "float",
        "p = CreateMask<T, MaskPattern::VL8>(); for (uint16_t i = 0; i < 3; i++) for (uint16_t j = 0; j < 4; j++) {"
        "LoadAlign(d, in, CreateAddrReg<T>(i, 32, j, 8)); StoreAlign(out, d, CreateAddrReg<T>(i, 8, j, 24), p); }",
        lambda x: x[:96].reshape(3, 4, 8).transpose(1, 0, 2),
    ),
    Example(
        "load blocks",
        "float",
        f"uint32_t n = 41; p = UpdateMask<T>(n); LoadAlign<T, {BLOCKS}>(d, in, 3, p); Keep(out, d)",
        lambda x: front(x[EVERY_THIRD_BLOCK[:48]], 64),
    ),
    Example(
        "store blocks",
        "float",
        f"StoreAlign<T, {BLOCKS}, POST_MODE_NORMAL>(out, a, 3, 1, some)",
        lambda x: placed(x, 8 + EVERY_THIRD_BLOCK[some(x)], x[:64][some(x)]),
    ),
    Example(
        "unaligned",
        "half",
        "UnalignReg v; in += 3, out += 5; LoadUnAlignPre(u, in); for (int i = 0; i < 3; i++) {"
        "LoadUnAlign(d, u, in, 77); StoreUnAlign(out, d, v, 77); } StoreUnAlignPost(out, v, 0)",
        lambda x: placed(x, slice(5, 236), x[3:234]),
    ),
    Example(
        "unaligned pair",
        "int64_t",
        "Two<T> w; UnalignReg v; in++; DataCopyUnAlignPre(u, in); DataCopyUnAlign(w, u, in, 50);"
        "DataCopyUnAlign(out, w, v, 50); DataCopyUnAlignPost(out, v, 0)",
        lambda x: x[1:51],
    ),
    Example(
        "Load and Store", "int8_t", "Load(d, in + 7); Store(out + 1, d, 9)", lambda x: placed(x, slice(1, 10), x[7:16])
    ),
    Example(
        "squeezed stores",
        "int32_t",
        "ClearSpr<SpecialPurposeReg::AR>(); for (R* r : {&a, &b}) { "
        "Squeeze<T, Reg::GatherMaskMode::STORE_REG>(d, *r, some); StoreUnAlign(out, d, u); } StoreUnAlignPost(out, u)",
        lambda x: registers(x)[:2, some(x)],
    ),
    Example(
        "Gather",
        "uint32_t",
        "Gather(d, in, a, some); Keep(out, d)",
        lambda x: zeroed(x[x[:64]], some(x)),
        indices(np.uint32, 64, 256),
    ),
    Example(
        "Gather bytes",
        "uint16_t",
        "Gather(d, (__ubuf__ int8_t*)in, a, all); Keep(out, d)",
        lambda x: x.view(np.uint8)[x[:128]].astype(x.dtype),
        indices(np.uint16, 128, 1024),
    ),
    Example(
        "Gather and Scatter a pair",
        "uint32_t",
        "Two<int64_t> w; Gather(w, (__ubuf__ int64_t*)in, a, all); Scatter((__ubuf__ int64_t*)out, w, a, some)",
        lambda x: placed(x.view(np.int64), x[:64][some(x)], x.view(np.int64)[x[:64][some(x)]]),
        indices(np.uint32, 64, 128),
    ),
    Example(
        "GatherB",
        "uint32_t",
        "GatherB(d, in, a, all); Keep(out, d)",
        lambda x: x.reshape(-1, 8)[x[:8] // 32],
        indices(np.uint32, 8, 32, 32),
    ),
    Example(
        "Scatter bytes",
        "uint16_t",
        "Scatter((__ubuf__ uint8_t*)out, (RegTensor<uint8_t>&)b, a, some)",
        lambda x: placed(x.view(np.uint8), x[:128][some(x)], x[128:256][some(x)].astype(np.uint8)),
        indices(np.uint16, 128, 1024),
    ),
]

MASKS = [
    pattern("VL16", 4, lambda lane: lane < 16),
    pattern("VL3", 8, lambda lane: lane < 3),
    pattern("M3", 2, lambda lane: lane % 3 == 0),
    pattern("Q", 1, lambda lane: lane < 64),
    pattern("ALLF", 1, lambda lane: lane < 0),
    mask_example(
        "logic on masks",
        "q = CreateMask<T, MaskPattern::H>(); Not(p, some, all); MaskAnd(p, p, q, all); Xor(p, p, all, all)",
        lambda mask: ~(~mask & (np.arange(256) < 128)),
    ),
    mask_example(
        "Pack a mask", "Pack<HighLowPart::HIGHEST>(p, some)", lambda mask: np.r_[mask[:128] & False, mask[::2]]
    ),
    mask_example("UnPack a mask", "UnPack(p, some)", lambda mask: interleaved(mask[:128], mask[:128] & False)),
    mask_example(
        "Interleave masks",
        "Interleave<half>(q, p, some, all)",
        lambda mask: interleaved(mask[128:].view("u2"), (mask[128:] | True).view("u2")).view(bool),
    ),
    *(
        Example(
            f"load a mask {mode}",
            "uint8_t",
            f"LoadAlign<T, MaskDist::DIST_{mode}>(p, in); StoreAlign(out, p)",
            lambda x, model=model: np.packbits(model(x), bitorder="little"),
        )
        for mode, model in (("US", lambda x: bits(x, 128).repeat(2)), ("DS", lambda x: bits(x, 512)[::2]))
    ),
    Example(
        "store a mask",
        "float",
        "StoreAlign<T, MaskDist::DIST_PACK>(out, some); out += 4;"
        "StoreUnAlign(out, some, u); StoreUnAlignPost(out, u, 0)",
        lambda x: np.packbits(np.r_[some(x, 2), some(x)], bitorder="little"),
    ),
    Example(
        "a mask from a register",
        "uint32_t",
        "MaskGenWithRegTensor<T, 2>(p, a); StoreAlign(out, p)",
        lambda x: np.packbits(bits(x[4:], 64).repeat(4), bitorder="little"),
    ),
]

LANES = [
    *(summed("Reduce", kind, 0) for kind in ("half", "float", "int32_t", "int64_t")),
    summed("ReduceDataBlock", "float", 8),
    summed("PairReduceElem", "half", 2),
    *(extreme(which, kind) for which in ("MAX", "MIN") for kind in ("half", "uint32_t")),
    Example(
        "a sum of int16_t widens",
        "int16_t",
        "RegTensor<int32_t> r; ReduceSum(r, a, all); Keep(out, r)",
        lambda x: front(x[:128].sum(dtype=np.int32, keepdims=True), 64),
    ),
    Example(
        "the largest of each block",
        "float",
        "ReduceMaxWithDataBlock(d, a, all); Keep(out, d)",
        lambda x: front(x[:64].reshape(8, 8).max(1), 64),
    ),
    Example(
        "the sum of a pair",
        "int64_t",
        "Two<T> w; LoadAlign(w, in); Reduce(w, w, some); StoreAlign(out, w, all)",
        lambda x: front(x[:64][some(x, 4)].sum(keepdims=True), 64),
    ),
    Example("Interleave", "half", "Interleave(a, b, a, b); Keep(out, a, b)", lambda x: interleaved(*registers(x)[:2])),
    Example("DeInterleave", "int64_t", "DeInterleave(b, a, a, b); Keep(out, b, a)", lambda x: x[:64].reshape(-1, 2).T),
    Example(
        "Pack",
        "uint32_t",
        "RegTensor<uint16_t> r; Pack<uint16_t, T, HighLowPart::HIGHEST>(r, a); Keep(out, r)",
        lambda x: np.r_[x[:64] * 0, x[:64]].astype(np.uint16),
    ),
    Example(
        "UnPack",
        "int8_t",
        "RegTensor<int16_t> r; UnPack<int16_t, T, HighLowPart::HIGHEST>(r, a); Keep(out, r)",
        lambda x: x[128:256].astype(np.int16),
    ),
    Example("Squeeze", "half", "Squeeze(d, a, some); Keep(out, d)", lambda x: front(x[:128][some(x)], 128)),
    Example(
        "Unsqueeze",
        "int32_t",
        "Unsqueeze(d, some); Keep(out, d)",
        lambda x: (some(x).cumsum() - some(x)).astype(x.dtype),
    ),
    Example("look up", "uint8_t", "Gather(d, a, b); Keep(out, d)", lambda x: x[x[256:512]]),
    Example(
        "Arange",
        "float",
        "Arange(d, 2.5f); Arange<T, IndexOrder::DECREASE_ORDER>(e, -3); Keep(out, d, e)",
        lambda _: np.float32([np.arange(64) + 2.5, np.arange(60, -4, -1)]),
    ),
    Example(
        "Arange a pair", "int64_t", "Two<T> w; Arange(w, -5); StoreAlign(out, w, all)", lambda _: np.arange(-5, 59)
    ),
    *(
        Example(
            f"Histograms {kind}",
            "uint8_t",
            f"Histograms<T, uint16_t, HistogramsBinType::BIN1, HistogramsType::{kind}>"
            "((RegTensor<uint16_t>&)b, a, some); Keep(out, b)",
            lambda x, kind=kind: histogram(x, kind == "ACCUMULATE"),
        )
        for kind in ("FREQUENCY", "ACCUMULATE")
    ),
]
EXAMPLES = MEMORY + MASKS + LANES
