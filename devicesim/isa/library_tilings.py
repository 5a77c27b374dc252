"""The tiling structs of the toolkit's library, which host and kernel share: each field's name and C++ type."""

from typing import Final

from .matmul import TILING_FIELDS


def _fields(text: str, usual: str = "uint32_t") -> dict[str, str]:
    """From words such as `srcM` and `factor:float`."""
    return {name: kind or usual for name, _, kind in (word.partition(":") for word in text.split())}


_SOFTMAX = _fields("""
    srcM srcK srcSize outMaxM outMaxK outMaxSize splitM splitK splitSize reduceM reduceK reduceSize rangeM tailM
    tailSplitSize tailReduceSize""")
_BSH = "bLength sLength hLength originalHLength"
_MEAN = "inputXSize meanVarSize numberOfTmpBuf meanTmpTensorPos meanTmpTensorSize"
_ROUNDS = """
    varianceTmpTensorPos varianceTmpTensorSize tmpBufSize oneTmpSize firstTmpStartPos secondTmpStartPos thirdTmpStartPos
    loopRound inputRoundSize inputTailSize inputTailPos meanVarRoundSize meanVarTailSize meanVarTailPos"""
_LAYER_NORM = _fields(f"{_BSH} {_MEAN} {_ROUNDS} bshCurLength bsCurLength lastDimValueBack:float")
_GRAD_TENSORS = "tmpTensorBSH pdVarTensor pdMeanTensor x1Tensor x2Tensor x3Tensor tmpTensor tmpTensor1 tmpTensor2"
_WIDTHS = "tmpBuffer1BlockNum tmpBuffer1RowNum tmpBuffer2Offset widthTiling widthFractal widthFractalTail"

TILINGS: Final = {
    "TCubeTiling": dict.fromkeys(TILING_FIELDS, "int32_t"),
    "SoftMaxTiling": _SOFTMAX,
    "LogSoftMaxTiling": _SOFTMAX,
    "LayerNormTiling": _LAYER_NORM,
    "DeepNormTiling": _LAYER_NORM,
    "LayerNormSeparateTiling": _fields(f"""
        aLength rLength halfAddRepeatTimes rHeadLength k2Rec:float k2RRec:float inputXSize meanVarSize numberOfTmpBuf
        {_ROUNDS} arCurLength aCurLength rValueBack:float"""),
    "GroupNormTiling": _fields(f"""
        n c hw g d hwAlignSize dhwAlignSize {_MEAN} {_ROUNDS} bshCurLength bsCurLength factor:float smallShape:bool"""),
    "BatchNormTiling": _fields("""
        originalBLength meanVarSize meanTmpTensorPos varianceTmpTensorPos tmpBufSize oneTmpSize firstTmpStartPos
        secondTmpStartPos thirdTmpStartPos loopRound inputTailSize inputTailPos meanVarTailSize meanVarTailPos
        bshCurLength shCurLength firstDimValueBack:float castHalfRepStride shCurLengthBlockNum castHalfOutRepStride"""),
    "RmsNormTiling": _fields(f"""
        {_BSH} reciprocalOfHLength:float mainBshLength mainBsLength mainBsLengthAlign loopRound inputTailPos
        tailBshLength tailBsLength"""),
    "LayerNormGradTiling": _fields(f"""
        stackBufferSize {_BSH} oneCalSize nohCalSize loopNum tailSize nohTailSize
        {" ".join(f"{name}Pos {name}Size" for name in _GRAD_TENSORS.split())}
        lastDimValueBack lastDimValueBackMulTwo"""),
    "LayerNormGradBetaTiling": _fields(f"""
        stackBufferSize {_BSH} bshLength bsLength oneCalSize numberOfTmpBuf loopRound inputTailSize inputTailPos
        bsTailSize bshCurLength bsCurLength gammaTempTensorPos betaTempTensorPos inputDyTmpTensorPos
        resForGammaTmpTensorPos reserved"""),
    "PadTiling": _fields(f"""
        srcHeight srcWidth srcOriWidth widthWithoutLastBlock blocksPerRow heightTiling heightFractal heightFractalTail
        mainLoopOffset tailBlockOffset {_WIDTHS} widthFractalTailAlingned brcbTiling brcbFractal brcbFractalTail
        maxRepeatTimes brcbTilingRepeatTimes brcbTilingRepeatTimesTail brcbFractalTailRepeatTimes
        brcbFractalTailRepeatTimesTail reserved"""),
    "UnPadTiling": _fields(f"srcHeight srcWidth {_WIDTHS}"),
    "ConfusionTransposeTiling": {f"param{number}": "uint32_t" for number in range(18)},
    "TopkTiling": _fields(
        f"""
        tmpLocalSize allDataSize innerDataSize sortRepeat:uint32_t mrgSortRepeat kAlignFourBytes kAlignTwoBytes
        maskOffset maskVreducev2FourBytes maskVreducev2TwoBytes mrgSortSrc1offset mrgSortSrc2offset mrgSortSrc3offset
        mrgSortTwoQueueSrc1Offset mrgFourQueueTailPara1 mrgFourQueueTailPara2 srcIndexOffset
        copyUbToUbBlockCount:uint32_t topkMrgSrc1MaskSizeOffset topkNSmallSrcIndexOffset vreduceValMask0:uint32_t
        vreduceValMask1:uint32_t vreduceIdxMask0:uint32_t vreduceIdxMask1:uint32_t
        {" ".join(f"vreducehalfValMask{number}:uint16_t" for number in range(8))}""",
        "int32_t",
    ),
}
