"""The runs of the built-in operators that are recorded: one for each family of kernels, and one for each variant."""

from dataclasses import dataclass, field

import numpy as np

from devicesim import Chip
from tests.kit import A950

# Small memories let small tensors take the paths of large ones.
CRAMPED = Chip("cramped", 3510, 2, 4, 20480)
TINY = Chip("tiny", 3510, 2, 4, 6144)


@dataclass(frozen=True)
class Run:
    operator: str
    inputs: dict
    attributes: dict = field(default_factory=dict)
    variant: str | None = None
    soc: Chip | str = A950
    streams: int = 1
    perf: bool = False
    keys: int | None = None  # their template takes the case, even if it would decline it


def spread(*shape, dtype=np.float32, low=-2, high=2):
    """Data for the reductions. What they draw themselves adds up exactly, which would hide the order of a sum."""
    return (low + (high - low) * np.random.default_rng(shape).random(shape)).astype(dtype)


def ones(*shape):
    return np.ones(shape, np.float16)


def reduced(operator, x, axes, **options):
    return Run(operator, {"x": x}, {"dim" if operator in ("ReduceVar", "ReduceStdV2") else "axes": axes}, **options)


def divergence(reduction, log_target=False, **options):
    inputs = {"x": spread(40, 300), "target": spread(40, 300, low=0.01, high=1)[::-1]}
    return Run("KLDivV2", inputs, {"reduction": reduction, "log_target": log_target}, **options)


def pooled(pooled_to, dtype="float32", deterministic=False, **options):
    inputs = {"x": f"2x4x6x6x6:{dtype}", "grad": f"2x4x{pooled_to}"}
    return Run("AdaptiveMaxPool3dGrad", inputs, {"deterministic": deterministic}, **options)


def gradient(dy, training=True, **options):
    return Run("BatchNormGradV3", {"dy": dy}, {"is_training": training}, **options)


def statistics(mean, **options):
    return Run("SyncBatchNormGatherStatsFused", {"mean": mean}, **options)


def tall_and_wide(mean, **options):
    """Left to itself, this template takes nothing under 25 million elements."""
    return statistics(mean, keys=400, soc=TINY, **options)


def quantised(x1, dst_type=2, *optional, **options):
    inputs = {"x1": x1, **dict.fromkeys(optional, x1.partition("x")[2])}
    return Run("AddRmsNormDynamicQuant", inputs, {"dst_type": dst_type}, **options)


RUNS = {
    "rms_norm whole rows": Run("RmsNorm", {"x": "37x301:float16"}),
    "rms_norm split rows": Run("RmsNorm", {"x": "3x30001:float32"}),
    "rms_norm before-fix": Run("RmsNorm", {"x": "2x24576:bfloat16"}, variant="before-fix"),
    "rms_norm cast, whole rows": Run("AddRmsNormCast", {"x1": "37x301:bfloat16"}),
    "rms_norm cast, a row a block": Run("AddRmsNormCast", {"x1": "8x6000:float16"}),
    "rms_norm cast, split rows": Run("AddRmsNormCast", {"x1": "2x20000:float16"}),
    "rms_norm cast before-fix, stale": Run("AddRmsNormCast", {"x1": ones(2, 24576)}, variant="before-fix"),
    "rms_norm cast before-fix, unwritten": Run("AddRmsNormCast", {"x1": "2x16384:float16"}, variant="before-fix"),
    "rms_norm quant, whole rows": quantised("20x300:float16", 2, "smooth_scale1", "smooth_scale2", "beta"),
    "rms_norm quant, split rows": quantised("2x20000:bfloat16", 36, "smooth_scale1"),
    "rms_norm quant, no columns": quantised("5x0:float16", 35),
    "rms_norm quant, no rows": quantised("0x64:float16"),
    "rms_norm quant before-fix": quantised("2x24576:float16", variant="before-fix"),
    "sync_batch_norm by columns": statistics("4x250:float16"),
    "sync_batch_norm by columns, in the workspace": statistics("2x240001:float32"),
    "sync_batch_norm by rows": statistics("300x70:bfloat16"),
    "sync_batch_norm by rows, in the workspace": tall_and_wide("6x901:float16"),
    "sync_batch_norm before-fix, alone": statistics("4x16", variant="before-fix"),
    "sync_batch_norm before-fix, two streams": statistics("4x16", variant="before-fix", streams=2),
    "sync_batch_norm short-workspace": tall_and_wide("9x9", variant="short-workspace"),
    "sync_batch_norm overlong-add": tall_and_wide("6x901", variant="overlong-add"),
    "batch_norm_grad rows split": gradient("64x2x28x29"),
    "batch_norm_grad channel loaded": gradient("2x8x4x5:float16"),
    "batch_norm_grad channel read twice": gradient("4x8x64x64"),
    "batch_norm_grad long runs read twice": gradient("2x8x96x96"),
    "batch_norm_grad channels last, loaded": gradient("8x3x3x20:bfloat16:NHWC"),
    "batch_norm_grad channels last, read twice": gradient("960x961x1x1"),
    "batch_norm_grad channels last, rows split": gradient("1100x8x1x1"),
    "batch_norm_grad one tile kept": gradient("1024x8x1x1"),
    "batch_norm_grad two tiles kept": gradient("1024x72x1x1"),
    "batch_norm_grad inference": gradient("8x16x2x3:float16", training=False),
    "batch_norm_grad inference, channels last": gradient("8x20x1x1", training=False),
    "batch_norm_grad before-fix": gradient("1024x8x1x1", variant="before-fix"),
    "batch_norm_grad stale-mirror": gradient("64x2x28x29", variant="stale-mirror"),
    "batch_norm_grad misplaced-output-mask": gradient("64x2x28x29", variant="misplaced-output-mask"),
    "pool_grad apart": pooled("3x2x3", "float16"),
    "pool_grad overlapping": pooled("4x4x5"),
    "pool_grad deterministic": pooled("4x4x5", "bfloat16", deterministic=True),
    "pool_grad wide indices": Run("AdaptiveMaxPool3dGrad", {"x": "1x2x4x4x4", "argmax": "1x2x2x2x2:int64"}),
    "pool_grad before-fix": Run(
        "AdaptiveMaxPool3dGrad", {"x": "2x8x16x32x32", "grad": "2x8x1x1x1"}, variant="before-fix", perf=True
    ),
    "pool_grad no-batch-mode": pooled("3x2x3", variant="no-batch-mode", streams=2),
    "reduce sum, empty": reduced("ReduceSum", spread(7, 0), [1]),
    "reduce sum, nothing reduced": reduced("ReduceSum", spread(30, 50), []),
    "reduce sum, rows": reduced("ReduceSum", spread(64, 500, dtype=np.float16), [1]),
    "reduce sum, long rows": reduced("ReduceSum", spread(8, 20000), [1]),
    "reduce sum, shared by the cores": reduced("ReduceSum", spread(200001), [0]),
    "reduce sum, columns": reduced("ReduceSum", spread(3, 700, 50), [1]),
    "reduce sum, alternate axes": reduced("ReduceSum", spread(3, 4, 3, 2, 5, 3, 2, 7), [1, 3, 5, 7], soc=CRAMPED),
    "reduce sum, long columns": reduced("ReduceSum", spread(8, 900, 64), [1]),
    "reduce sum, int64": reduced("ReduceSum", "20x300:int64", [0]),
    "reduce mean": reduced("ReduceMean", spread(5, 30, 6, 40), [1, 3]),
    # Its own draw goes through NumPy's float32 exp, whose last bit depends on the CPU.
    "reduce prod": reduced("ReduceProd", spread(20, 300, low=0.9, high=1.1), [1]),
    "reduce prod, int8": reduced("ReduceProd", "20x300:int8", [0]),
    "reduce max": reduced("ReduceMax", "20x300:bfloat16", [1]),
    "reduce min": reduced("ReduceMin", "20x300:uint8", [0]),
    "reduce all": reduced("ReduceAll", "20x300", [1]),
    "reduce any": reduced("ReduceAny", "20x300:float32", [0]),
    "reduce log_sum_exp": reduced("ReduceLogSumExp", spread(20, 300), [1]),
    "reduce log_sum_exp, shared by the cores": reduced("ReduceLogSumExp", spread(9000), [0], soc=CRAMPED),
    "reduce var": reduced("ReduceVar", spread(20, 300), [0]),
    "reduce std, shared by the cores": reduced("ReduceStdV2", spread(9000), [0], soc=CRAMPED),
    "reduce bias_add_grad": Run("BiasAddGrad", {"x": spread(6, 20, 9, 9)}, {"data_format": "NCHW"}),
    "reduce dot": Run("Dot", {"input_x": spread(5000), "input_y": spread(5000, low=0)}),
    "reduce kl_div": divergence("batchmean"),
    "reduce kl_div, none, log_target": divergence("none", log_target=True),
    "reduce stale-key-fields": reduced("ReduceSum", spread(64, 512), [1], variant="stale-key-fields"),
    "reduce swapped-key-fields": reduced("ReduceMax", spread(64, 512), [1], variant="swapped-key-fields"),
    "reduce missing-inner-count": reduced("ReduceSum", spread(8, 20000), [1], variant="missing-inner-count"),
    "reduce missing-key-extras": divergence("mean", variant="missing-key-extras"),
    "reduce swapped-key-extras": divergence("mean", variant="swapped-key-extras"),
}
