"""Vector functions of a few lines, each with what NumPy says that it leaves in memory. One kernel runs them all."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import ml_dtypes
import numpy as np

import devicesim
from devicesim.dtypes import Array

ROW = 1024  # bytes of input and of output for each example
UNTOUCHED = 0x5A
BF16, E4M3, E5M2 = ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2
TYPES = {
    **{f"{kind}{bits}_t": np.dtype(f"{kind}{bits}") for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
    **{name: np.dtype(kind) for name, kind in (("half", np.float16), ("float", np.float32), ("bfloat16_t", BF16))},
    **{name: np.dtype(kind) for name, kind in (("fp8_e4m3fn_t", E4M3), ("fp8_e5m2_t", E5M2), ("complex64", "c8"))},
}


@dataclass(frozen=True)
class Example:
    """`body` has `in` and `out`, which point to T. `a`, `b` and `c` hold the first three registers of `in`.

    `d` and `e` are registers, `all` selects every lane, and `some` those where the fourth register has an odd byte.
    `model` gets the input as elements, and gives what `out` starts with. The rest must stay untouched.
    """

    name: str
    type: str
    body: str
    model: Callable[[Array], Array]
    given: Callable[[np.random.Generator], Array] | None = None
    control: tuple[tuple[int, int], ...] = ()  # bits of the control register, and their values

    def input(self, seed: int) -> Array:
        rng, dtype = np.random.default_rng(seed), TYPES[self.type]
        data = rng.integers(0, 256, ROW, np.uint8)
        if self.given:
            values = self.given(rng)
        elif dtype.kind in "iu":
            return data
        else:
            values = rng.normal(0, 3, 768 // dtype.itemsize).astype(dtype)
        data[: values.nbytes] = values.view(np.uint8)
        return data

    def expected(self, data: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.ascontiguousarray(self.model(data.view(TYPES[self.type]))).ravel()


def registers(x: Array) -> Array:
    return x.reshape(4, -1)


def some(x: Array, width: int = 0) -> Array:
    """That mask, for lanes of that many bytes."""
    return x.view(np.uint8)[768 :: width or x.itemsize] % 2 == 1


def zeroed(values: Array, mask: Array) -> Array:
    return np.where(mask, values, np.zeros_like(values))


def run(examples: list[Example], folder: Path) -> dict[str, tuple[Array, Array]]:
    """The input and the output of each."""
    calls = (
        f"{''.join(f'SetCtrlSpr<{bit}, {bit}>({value}); ' for bit, value in each.control)}"
        f"EXAMPLE({each.type}, {each.body}) // {each.name}"
        for each in examples
    )
    (folder / "examples.inc").write_text("\n".join(calls) + "\n")
    kernel = devicesim.load_kernel(Path(__file__).with_name("examples.cpp"), include_dirs=[folder])
    inputs = np.stack([each.input(seed) for seed, each in enumerate(examples)])
    outputs = np.full_like(inputs, UNTOUCHED)
    with devicesim.Device("Ascend950PR_9589", engine="local") as device:
        kernel[1](inputs, outputs)
    assert [each.message for each in device.result().findings] == []
    return {each.name: pair for each, *pair in zip(examples, inputs, outputs, strict=True)}
