"""AdaptiveMaxPool3dGrad: sends each pooled gradient back to where its maximum was."""

import functools

from devicesim import Case
from devicesim.asc import bfloat16, float16, float32
from devicesim.operators import Attribute, InputSpec, Operator, Tensor, uniform
from devicesim.tiling import StructRegistry

from .kernel import kernel
from .reference import DRAWN_UP_TO, draw_argmax, reference, tolerance
from .tiling import INDEX_CODES, KEY, SIMT_MODE, TILING, Simt
from .variants import BEFORE_FIX, NO_BATCH_MODE

_FULL, _POOLED = ("N", "C", "D", "H", "W"), ("N", "C", "Do", "Ho", "Wo")
_FORMATS = ("ND", "NCDHW")


def _halved(case: Case) -> InputSpec:
    shape = case.inputs["x"].shape
    return InputSpec((*shape[:2], *(max(1, length // 2) for length in shape[2:])))


OPERATOR = Operator(
    name="AdaptiveMaxPool3dGrad",
    summary="send each pooled gradient back to where its maximum was",
    inputs=(
        Tensor("x", _FULL, formats=_FORMATS),
        Tensor("grad", _POOLED, formats=_FORMATS, draw=uniform(-DRAWN_UP_TO, DRAWN_UP_TO), infer=_halved),
        Tensor(
            "argmax",
            _POOLED,
            "I",
            _FORMATS,
            draw_argmax,
            infer=lambda case: InputSpec(case.inputs["grad"].shape),
            always_drawn=True,
        ),
    ),
    outputs=(Tensor("y", _FULL, formats=_FORMATS, tolerance=tolerance),),
    attributes=(Attribute("deterministic", bool, False),),
    dtypes={"T": (float32, float16, bfloat16), "I": tuple(INDEX_CODES)},
    architectures=(3510,),
    reference_holds_on=(2201, 3510),
    templates=(Simt,),
    structs=StructRegistry(TILING),
    kernels={
        KEY.generate(TEMPLATE_MODE=SIMT_MODE, INDEX_DTYPE=code): functools.partial(kernel, dtype)
        for dtype, code in INDEX_CODES.items()
    },
    describe_key=KEY.describe,
    reference=reference,
    variants=(BEFORE_FIX, NO_BATCH_MODE),
)
