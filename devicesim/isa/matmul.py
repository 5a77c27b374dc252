"""What a Matmul object is made of, in both languages: its matrices' types, its options and its tiling."""

from typing import Annotated, Final, NamedTuple

from .enums import CubeFormat, LayoutMode, TPosition
from .parameters import I32, U8, Bool


class MatrixType(NamedTuple):
    position: Annotated[TPosition, "AscendC::TPosition"] = TPosition.GM
    format: Annotated[CubeFormat, "CubeFormat"] = CubeFormat.ND
    transposable: Bool = False
    layout: Annotated[LayoutMode, "LayoutMode"] = LayoutMode.NONE


class MatmulOptions(NamedTuple):
    """The parts of a config and a policy that change a result. All else in them is tuning."""

    relu: Bool = False
    channel_split: Bool = False
    partial_output: Bool = False  # a tile covers one baseK
    bias_by_batch: Bool = True
    shared_by_pair: Bool = False  # the two vector cores of an AI core ask for one product together
    skips_below: Bool = False  # the tiles below the diagonal
    skips_above: Bool = False


class MatmulTiling(NamedTuple):
    """The fields of a TCubeTiling that the object reads."""

    m: I32 = 0
    n: I32 = 0
    ka: I32 = 0
    kb: I32 = 0
    single_m: I32 = 0
    single_n: I32 = 0
    single_k: I32 = 0
    base_m: I32 = 0
    base_n: I32 = 0
    base_k: I32 = 0
    depth_a: I32 = 0
    depth_b: I32 = 0
    copies_a: I32 = 0  # of a base tile, in L0A
    copies_b: I32 = 0
    copies_c: I32 = 0
    has_bias: I32 = 0
    along_n_first: I32 = 0


class BatchAxes(NamedTuple):
    """Of a matrix's tensor: a batch for each b, n and g, of s rows and d columns."""

    b: I32 = 0
    s: I32 = 0
    n: I32 = 0
    g: I32 = 0
    d: I32 = 0


class WriteMode(NamedTuple):
    """How a result is written."""

    atomic: U8 = 0  # 1 adds, 2 takes the maximum and 3 the minimum
    sequential: Bool = False  # a tile goes to the start of the tensor, and not to its own place
    waits: Bool = True
    awaited: Bool = False  # a later call may wait for it


class Batches(NamedTuple):
    of_a: I32 = 1
    of_b: I32 = 1
    stride_a: I32 = 0  # in elements; 0 leaves it to the layout
    stride_b: I32 = 0
    rounds: I32 = 1


OWN_STRUCTS: Final = (MatrixType, MatmulOptions, MatmulTiling, BatchAxes, WriteMode, Batches)

_AXES = " ".join(f"{matrix}LayoutInfo{axis}" for matrix in "AB" for axis in "BSNGD")
TILING_FIELDS: Final = f"""
    usedCoreNum M N Ka Kb singleCoreM singleCoreN singleCoreK baseM baseN baseK depthA1 depthB1 stepM stepN isBias
    transLength iterateOrder shareMode shareL1Size shareL0CSize shareUbSize batchM batchN singleBatchM singleBatchN
    stepKa stepKb depthAL1CacheUB depthBL1CacheUB dbL0A dbL0B dbL0C {_AXES}
    CLayoutInfoB CLayoutInfoS1 CLayoutInfoN CLayoutInfoG CLayoutInfoS2 BatchNum mxTypePara""".split()
