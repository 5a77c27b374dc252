// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../host/registry.h"
#include "library_tilings.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(TCubeTiling)
    TILING_DATA_FIELD_DEF(int32_t, usedCoreNum)
    TILING_DATA_FIELD_DEF(int32_t, M)
    TILING_DATA_FIELD_DEF(int32_t, N)
    TILING_DATA_FIELD_DEF(int32_t, Ka)
    TILING_DATA_FIELD_DEF(int32_t, Kb)
    TILING_DATA_FIELD_DEF(int32_t, singleCoreM)
    TILING_DATA_FIELD_DEF(int32_t, singleCoreN)
    TILING_DATA_FIELD_DEF(int32_t, singleCoreK)
    TILING_DATA_FIELD_DEF(int32_t, baseM)
    TILING_DATA_FIELD_DEF(int32_t, baseN)
    TILING_DATA_FIELD_DEF(int32_t, baseK)
    TILING_DATA_FIELD_DEF(int32_t, depthA1)
    TILING_DATA_FIELD_DEF(int32_t, depthB1)
    TILING_DATA_FIELD_DEF(int32_t, stepM)
    TILING_DATA_FIELD_DEF(int32_t, stepN)
    TILING_DATA_FIELD_DEF(int32_t, isBias)
    TILING_DATA_FIELD_DEF(int32_t, transLength)
    TILING_DATA_FIELD_DEF(int32_t, iterateOrder)
    TILING_DATA_FIELD_DEF(int32_t, shareMode)
    TILING_DATA_FIELD_DEF(int32_t, shareL1Size)
    TILING_DATA_FIELD_DEF(int32_t, shareL0CSize)
    TILING_DATA_FIELD_DEF(int32_t, shareUbSize)
    TILING_DATA_FIELD_DEF(int32_t, batchM)
    TILING_DATA_FIELD_DEF(int32_t, batchN)
    TILING_DATA_FIELD_DEF(int32_t, singleBatchM)
    TILING_DATA_FIELD_DEF(int32_t, singleBatchN)
    TILING_DATA_FIELD_DEF(int32_t, stepKa)
    TILING_DATA_FIELD_DEF(int32_t, stepKb)
    TILING_DATA_FIELD_DEF(int32_t, depthAL1CacheUB)
    TILING_DATA_FIELD_DEF(int32_t, depthBL1CacheUB)
    TILING_DATA_FIELD_DEF(int32_t, dbL0A)
    TILING_DATA_FIELD_DEF(int32_t, dbL0B)
    TILING_DATA_FIELD_DEF(int32_t, dbL0C)
    TILING_DATA_FIELD_DEF(int32_t, ALayoutInfoB)
    TILING_DATA_FIELD_DEF(int32_t, ALayoutInfoS)
    TILING_DATA_FIELD_DEF(int32_t, ALayoutInfoN)
    TILING_DATA_FIELD_DEF(int32_t, ALayoutInfoG)
    TILING_DATA_FIELD_DEF(int32_t, ALayoutInfoD)
    TILING_DATA_FIELD_DEF(int32_t, BLayoutInfoB)
    TILING_DATA_FIELD_DEF(int32_t, BLayoutInfoS)
    TILING_DATA_FIELD_DEF(int32_t, BLayoutInfoN)
    TILING_DATA_FIELD_DEF(int32_t, BLayoutInfoG)
    TILING_DATA_FIELD_DEF(int32_t, BLayoutInfoD)
    TILING_DATA_FIELD_DEF(int32_t, CLayoutInfoB)
    TILING_DATA_FIELD_DEF(int32_t, CLayoutInfoS1)
    TILING_DATA_FIELD_DEF(int32_t, CLayoutInfoN)
    TILING_DATA_FIELD_DEF(int32_t, CLayoutInfoG)
    TILING_DATA_FIELD_DEF(int32_t, CLayoutInfoS2)
    TILING_DATA_FIELD_DEF(int32_t, BatchNum)
    TILING_DATA_FIELD_DEF(int32_t, mxTypePara)
    void operator=(const AscendC::tiling::TCubeTiling& plain) {
        usedCoreNum_ = plain.usedCoreNum;
        M_ = plain.M;
        N_ = plain.N;
        Ka_ = plain.Ka;
        Kb_ = plain.Kb;
        singleCoreM_ = plain.singleCoreM;
        singleCoreN_ = plain.singleCoreN;
        singleCoreK_ = plain.singleCoreK;
        baseM_ = plain.baseM;
        baseN_ = plain.baseN;
        baseK_ = plain.baseK;
        depthA1_ = plain.depthA1;
        depthB1_ = plain.depthB1;
        stepM_ = plain.stepM;
        stepN_ = plain.stepN;
        isBias_ = plain.isBias;
        transLength_ = plain.transLength;
        iterateOrder_ = plain.iterateOrder;
        shareMode_ = plain.shareMode;
        shareL1Size_ = plain.shareL1Size;
        shareL0CSize_ = plain.shareL0CSize;
        shareUbSize_ = plain.shareUbSize;
        batchM_ = plain.batchM;
        batchN_ = plain.batchN;
        singleBatchM_ = plain.singleBatchM;
        singleBatchN_ = plain.singleBatchN;
        stepKa_ = plain.stepKa;
        stepKb_ = plain.stepKb;
        depthAL1CacheUB_ = plain.depthAL1CacheUB;
        depthBL1CacheUB_ = plain.depthBL1CacheUB;
        dbL0A_ = plain.dbL0A;
        dbL0B_ = plain.dbL0B;
        dbL0C_ = plain.dbL0C;
        ALayoutInfoB_ = plain.ALayoutInfoB;
        ALayoutInfoS_ = plain.ALayoutInfoS;
        ALayoutInfoN_ = plain.ALayoutInfoN;
        ALayoutInfoG_ = plain.ALayoutInfoG;
        ALayoutInfoD_ = plain.ALayoutInfoD;
        BLayoutInfoB_ = plain.BLayoutInfoB;
        BLayoutInfoS_ = plain.BLayoutInfoS;
        BLayoutInfoN_ = plain.BLayoutInfoN;
        BLayoutInfoG_ = plain.BLayoutInfoG;
        BLayoutInfoD_ = plain.BLayoutInfoD;
        CLayoutInfoB_ = plain.CLayoutInfoB;
        CLayoutInfoS1_ = plain.CLayoutInfoS1;
        CLayoutInfoN_ = plain.CLayoutInfoN;
        CLayoutInfoG_ = plain.CLayoutInfoG;
        CLayoutInfoS2_ = plain.CLayoutInfoS2;
        BatchNum_ = plain.BatchNum;
        mxTypePara_ = plain.mxTypePara;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(SoftMaxTiling)
    TILING_DATA_FIELD_DEF(uint32_t, srcM)
    TILING_DATA_FIELD_DEF(uint32_t, srcK)
    TILING_DATA_FIELD_DEF(uint32_t, srcSize)
    TILING_DATA_FIELD_DEF(uint32_t, outMaxM)
    TILING_DATA_FIELD_DEF(uint32_t, outMaxK)
    TILING_DATA_FIELD_DEF(uint32_t, outMaxSize)
    TILING_DATA_FIELD_DEF(uint32_t, splitM)
    TILING_DATA_FIELD_DEF(uint32_t, splitK)
    TILING_DATA_FIELD_DEF(uint32_t, splitSize)
    TILING_DATA_FIELD_DEF(uint32_t, reduceM)
    TILING_DATA_FIELD_DEF(uint32_t, reduceK)
    TILING_DATA_FIELD_DEF(uint32_t, reduceSize)
    TILING_DATA_FIELD_DEF(uint32_t, rangeM)
    TILING_DATA_FIELD_DEF(uint32_t, tailM)
    TILING_DATA_FIELD_DEF(uint32_t, tailSplitSize)
    TILING_DATA_FIELD_DEF(uint32_t, tailReduceSize)
    void operator=(const AscendC::tiling::SoftMaxTiling& plain) {
        srcM_ = plain.srcM;
        srcK_ = plain.srcK;
        srcSize_ = plain.srcSize;
        outMaxM_ = plain.outMaxM;
        outMaxK_ = plain.outMaxK;
        outMaxSize_ = plain.outMaxSize;
        splitM_ = plain.splitM;
        splitK_ = plain.splitK;
        splitSize_ = plain.splitSize;
        reduceM_ = plain.reduceM;
        reduceK_ = plain.reduceK;
        reduceSize_ = plain.reduceSize;
        rangeM_ = plain.rangeM;
        tailM_ = plain.tailM;
        tailSplitSize_ = plain.tailSplitSize;
        tailReduceSize_ = plain.tailReduceSize;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(LogSoftMaxTiling)
    TILING_DATA_FIELD_DEF(uint32_t, srcM)
    TILING_DATA_FIELD_DEF(uint32_t, srcK)
    TILING_DATA_FIELD_DEF(uint32_t, srcSize)
    TILING_DATA_FIELD_DEF(uint32_t, outMaxM)
    TILING_DATA_FIELD_DEF(uint32_t, outMaxK)
    TILING_DATA_FIELD_DEF(uint32_t, outMaxSize)
    TILING_DATA_FIELD_DEF(uint32_t, splitM)
    TILING_DATA_FIELD_DEF(uint32_t, splitK)
    TILING_DATA_FIELD_DEF(uint32_t, splitSize)
    TILING_DATA_FIELD_DEF(uint32_t, reduceM)
    TILING_DATA_FIELD_DEF(uint32_t, reduceK)
    TILING_DATA_FIELD_DEF(uint32_t, reduceSize)
    TILING_DATA_FIELD_DEF(uint32_t, rangeM)
    TILING_DATA_FIELD_DEF(uint32_t, tailM)
    TILING_DATA_FIELD_DEF(uint32_t, tailSplitSize)
    TILING_DATA_FIELD_DEF(uint32_t, tailReduceSize)
    void operator=(const AscendC::tiling::LogSoftMaxTiling& plain) {
        srcM_ = plain.srcM;
        srcK_ = plain.srcK;
        srcSize_ = plain.srcSize;
        outMaxM_ = plain.outMaxM;
        outMaxK_ = plain.outMaxK;
        outMaxSize_ = plain.outMaxSize;
        splitM_ = plain.splitM;
        splitK_ = plain.splitK;
        splitSize_ = plain.splitSize;
        reduceM_ = plain.reduceM;
        reduceK_ = plain.reduceK;
        reduceSize_ = plain.reduceSize;
        rangeM_ = plain.rangeM;
        tailM_ = plain.tailM;
        tailSplitSize_ = plain.tailSplitSize;
        tailReduceSize_ = plain.tailReduceSize;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(LayerNormTiling)
    TILING_DATA_FIELD_DEF(uint32_t, bLength)
    TILING_DATA_FIELD_DEF(uint32_t, sLength)
    TILING_DATA_FIELD_DEF(uint32_t, hLength)
    TILING_DATA_FIELD_DEF(uint32_t, originalHLength)
    TILING_DATA_FIELD_DEF(uint32_t, inputXSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarSize)
    TILING_DATA_FIELD_DEF(uint32_t, numberOfTmpBuf)
    TILING_DATA_FIELD_DEF(uint32_t, meanTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, meanTmpTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, varianceTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, varianceTmpTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBufSize)
    TILING_DATA_FIELD_DEF(uint32_t, oneTmpSize)
    TILING_DATA_FIELD_DEF(uint32_t, firstTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, secondTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, thirdTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, loopRound)
    TILING_DATA_FIELD_DEF(uint32_t, inputRoundSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarRoundSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, bshCurLength)
    TILING_DATA_FIELD_DEF(uint32_t, bsCurLength)
    TILING_DATA_FIELD_DEF(float, lastDimValueBack)
    void operator=(const AscendC::tiling::LayerNormTiling& plain) {
        bLength_ = plain.bLength;
        sLength_ = plain.sLength;
        hLength_ = plain.hLength;
        originalHLength_ = plain.originalHLength;
        inputXSize_ = plain.inputXSize;
        meanVarSize_ = plain.meanVarSize;
        numberOfTmpBuf_ = plain.numberOfTmpBuf;
        meanTmpTensorPos_ = plain.meanTmpTensorPos;
        meanTmpTensorSize_ = plain.meanTmpTensorSize;
        varianceTmpTensorPos_ = plain.varianceTmpTensorPos;
        varianceTmpTensorSize_ = plain.varianceTmpTensorSize;
        tmpBufSize_ = plain.tmpBufSize;
        oneTmpSize_ = plain.oneTmpSize;
        firstTmpStartPos_ = plain.firstTmpStartPos;
        secondTmpStartPos_ = plain.secondTmpStartPos;
        thirdTmpStartPos_ = plain.thirdTmpStartPos;
        loopRound_ = plain.loopRound;
        inputRoundSize_ = plain.inputRoundSize;
        inputTailSize_ = plain.inputTailSize;
        inputTailPos_ = plain.inputTailPos;
        meanVarRoundSize_ = plain.meanVarRoundSize;
        meanVarTailSize_ = plain.meanVarTailSize;
        meanVarTailPos_ = plain.meanVarTailPos;
        bshCurLength_ = plain.bshCurLength;
        bsCurLength_ = plain.bsCurLength;
        lastDimValueBack_ = plain.lastDimValueBack;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(DeepNormTiling)
    TILING_DATA_FIELD_DEF(uint32_t, bLength)
    TILING_DATA_FIELD_DEF(uint32_t, sLength)
    TILING_DATA_FIELD_DEF(uint32_t, hLength)
    TILING_DATA_FIELD_DEF(uint32_t, originalHLength)
    TILING_DATA_FIELD_DEF(uint32_t, inputXSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarSize)
    TILING_DATA_FIELD_DEF(uint32_t, numberOfTmpBuf)
    TILING_DATA_FIELD_DEF(uint32_t, meanTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, meanTmpTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, varianceTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, varianceTmpTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBufSize)
    TILING_DATA_FIELD_DEF(uint32_t, oneTmpSize)
    TILING_DATA_FIELD_DEF(uint32_t, firstTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, secondTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, thirdTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, loopRound)
    TILING_DATA_FIELD_DEF(uint32_t, inputRoundSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarRoundSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, bshCurLength)
    TILING_DATA_FIELD_DEF(uint32_t, bsCurLength)
    TILING_DATA_FIELD_DEF(float, lastDimValueBack)
    void operator=(const AscendC::tiling::DeepNormTiling& plain) {
        bLength_ = plain.bLength;
        sLength_ = plain.sLength;
        hLength_ = plain.hLength;
        originalHLength_ = plain.originalHLength;
        inputXSize_ = plain.inputXSize;
        meanVarSize_ = plain.meanVarSize;
        numberOfTmpBuf_ = plain.numberOfTmpBuf;
        meanTmpTensorPos_ = plain.meanTmpTensorPos;
        meanTmpTensorSize_ = plain.meanTmpTensorSize;
        varianceTmpTensorPos_ = plain.varianceTmpTensorPos;
        varianceTmpTensorSize_ = plain.varianceTmpTensorSize;
        tmpBufSize_ = plain.tmpBufSize;
        oneTmpSize_ = plain.oneTmpSize;
        firstTmpStartPos_ = plain.firstTmpStartPos;
        secondTmpStartPos_ = plain.secondTmpStartPos;
        thirdTmpStartPos_ = plain.thirdTmpStartPos;
        loopRound_ = plain.loopRound;
        inputRoundSize_ = plain.inputRoundSize;
        inputTailSize_ = plain.inputTailSize;
        inputTailPos_ = plain.inputTailPos;
        meanVarRoundSize_ = plain.meanVarRoundSize;
        meanVarTailSize_ = plain.meanVarTailSize;
        meanVarTailPos_ = plain.meanVarTailPos;
        bshCurLength_ = plain.bshCurLength;
        bsCurLength_ = plain.bsCurLength;
        lastDimValueBack_ = plain.lastDimValueBack;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(LayerNormSeparateTiling)
    TILING_DATA_FIELD_DEF(uint32_t, aLength)
    TILING_DATA_FIELD_DEF(uint32_t, rLength)
    TILING_DATA_FIELD_DEF(uint32_t, halfAddRepeatTimes)
    TILING_DATA_FIELD_DEF(uint32_t, rHeadLength)
    TILING_DATA_FIELD_DEF(float, k2Rec)
    TILING_DATA_FIELD_DEF(float, k2RRec)
    TILING_DATA_FIELD_DEF(uint32_t, inputXSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarSize)
    TILING_DATA_FIELD_DEF(uint32_t, numberOfTmpBuf)
    TILING_DATA_FIELD_DEF(uint32_t, varianceTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, varianceTmpTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBufSize)
    TILING_DATA_FIELD_DEF(uint32_t, oneTmpSize)
    TILING_DATA_FIELD_DEF(uint32_t, firstTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, secondTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, thirdTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, loopRound)
    TILING_DATA_FIELD_DEF(uint32_t, inputRoundSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarRoundSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, arCurLength)
    TILING_DATA_FIELD_DEF(uint32_t, aCurLength)
    TILING_DATA_FIELD_DEF(float, rValueBack)
    void operator=(const AscendC::tiling::LayerNormSeparateTiling& plain) {
        aLength_ = plain.aLength;
        rLength_ = plain.rLength;
        halfAddRepeatTimes_ = plain.halfAddRepeatTimes;
        rHeadLength_ = plain.rHeadLength;
        k2Rec_ = plain.k2Rec;
        k2RRec_ = plain.k2RRec;
        inputXSize_ = plain.inputXSize;
        meanVarSize_ = plain.meanVarSize;
        numberOfTmpBuf_ = plain.numberOfTmpBuf;
        varianceTmpTensorPos_ = plain.varianceTmpTensorPos;
        varianceTmpTensorSize_ = plain.varianceTmpTensorSize;
        tmpBufSize_ = plain.tmpBufSize;
        oneTmpSize_ = plain.oneTmpSize;
        firstTmpStartPos_ = plain.firstTmpStartPos;
        secondTmpStartPos_ = plain.secondTmpStartPos;
        thirdTmpStartPos_ = plain.thirdTmpStartPos;
        loopRound_ = plain.loopRound;
        inputRoundSize_ = plain.inputRoundSize;
        inputTailSize_ = plain.inputTailSize;
        inputTailPos_ = plain.inputTailPos;
        meanVarRoundSize_ = plain.meanVarRoundSize;
        meanVarTailSize_ = plain.meanVarTailSize;
        meanVarTailPos_ = plain.meanVarTailPos;
        arCurLength_ = plain.arCurLength;
        aCurLength_ = plain.aCurLength;
        rValueBack_ = plain.rValueBack;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(GroupNormTiling)
    TILING_DATA_FIELD_DEF(uint32_t, n)
    TILING_DATA_FIELD_DEF(uint32_t, c)
    TILING_DATA_FIELD_DEF(uint32_t, hw)
    TILING_DATA_FIELD_DEF(uint32_t, g)
    TILING_DATA_FIELD_DEF(uint32_t, d)
    TILING_DATA_FIELD_DEF(uint32_t, hwAlignSize)
    TILING_DATA_FIELD_DEF(uint32_t, dhwAlignSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputXSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarSize)
    TILING_DATA_FIELD_DEF(uint32_t, numberOfTmpBuf)
    TILING_DATA_FIELD_DEF(uint32_t, meanTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, meanTmpTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, varianceTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, varianceTmpTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBufSize)
    TILING_DATA_FIELD_DEF(uint32_t, oneTmpSize)
    TILING_DATA_FIELD_DEF(uint32_t, firstTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, secondTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, thirdTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, loopRound)
    TILING_DATA_FIELD_DEF(uint32_t, inputRoundSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarRoundSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, bshCurLength)
    TILING_DATA_FIELD_DEF(uint32_t, bsCurLength)
    TILING_DATA_FIELD_DEF(float, factor)
    TILING_DATA_FIELD_DEF(bool, smallShape)
    void operator=(const AscendC::tiling::GroupNormTiling& plain) {
        n_ = plain.n;
        c_ = plain.c;
        hw_ = plain.hw;
        g_ = plain.g;
        d_ = plain.d;
        hwAlignSize_ = plain.hwAlignSize;
        dhwAlignSize_ = plain.dhwAlignSize;
        inputXSize_ = plain.inputXSize;
        meanVarSize_ = plain.meanVarSize;
        numberOfTmpBuf_ = plain.numberOfTmpBuf;
        meanTmpTensorPos_ = plain.meanTmpTensorPos;
        meanTmpTensorSize_ = plain.meanTmpTensorSize;
        varianceTmpTensorPos_ = plain.varianceTmpTensorPos;
        varianceTmpTensorSize_ = plain.varianceTmpTensorSize;
        tmpBufSize_ = plain.tmpBufSize;
        oneTmpSize_ = plain.oneTmpSize;
        firstTmpStartPos_ = plain.firstTmpStartPos;
        secondTmpStartPos_ = plain.secondTmpStartPos;
        thirdTmpStartPos_ = plain.thirdTmpStartPos;
        loopRound_ = plain.loopRound;
        inputRoundSize_ = plain.inputRoundSize;
        inputTailSize_ = plain.inputTailSize;
        inputTailPos_ = plain.inputTailPos;
        meanVarRoundSize_ = plain.meanVarRoundSize;
        meanVarTailSize_ = plain.meanVarTailSize;
        meanVarTailPos_ = plain.meanVarTailPos;
        bshCurLength_ = plain.bshCurLength;
        bsCurLength_ = plain.bsCurLength;
        factor_ = plain.factor;
        smallShape_ = plain.smallShape;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(BatchNormTiling)
    TILING_DATA_FIELD_DEF(uint32_t, originalBLength)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, varianceTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBufSize)
    TILING_DATA_FIELD_DEF(uint32_t, oneTmpSize)
    TILING_DATA_FIELD_DEF(uint32_t, firstTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, secondTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, thirdTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, loopRound)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, bshCurLength)
    TILING_DATA_FIELD_DEF(uint32_t, shCurLength)
    TILING_DATA_FIELD_DEF(float, firstDimValueBack)
    TILING_DATA_FIELD_DEF(uint32_t, castHalfRepStride)
    TILING_DATA_FIELD_DEF(uint32_t, shCurLengthBlockNum)
    TILING_DATA_FIELD_DEF(uint32_t, castHalfOutRepStride)
    void operator=(const AscendC::tiling::BatchNormTiling& plain) {
        originalBLength_ = plain.originalBLength;
        meanVarSize_ = plain.meanVarSize;
        meanTmpTensorPos_ = plain.meanTmpTensorPos;
        varianceTmpTensorPos_ = plain.varianceTmpTensorPos;
        tmpBufSize_ = plain.tmpBufSize;
        oneTmpSize_ = plain.oneTmpSize;
        firstTmpStartPos_ = plain.firstTmpStartPos;
        secondTmpStartPos_ = plain.secondTmpStartPos;
        thirdTmpStartPos_ = plain.thirdTmpStartPos;
        loopRound_ = plain.loopRound;
        inputTailSize_ = plain.inputTailSize;
        inputTailPos_ = plain.inputTailPos;
        meanVarTailSize_ = plain.meanVarTailSize;
        meanVarTailPos_ = plain.meanVarTailPos;
        bshCurLength_ = plain.bshCurLength;
        shCurLength_ = plain.shCurLength;
        firstDimValueBack_ = plain.firstDimValueBack;
        castHalfRepStride_ = plain.castHalfRepStride;
        shCurLengthBlockNum_ = plain.shCurLengthBlockNum;
        castHalfOutRepStride_ = plain.castHalfOutRepStride;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(RmsNormTiling)
    TILING_DATA_FIELD_DEF(uint32_t, bLength)
    TILING_DATA_FIELD_DEF(uint32_t, sLength)
    TILING_DATA_FIELD_DEF(uint32_t, hLength)
    TILING_DATA_FIELD_DEF(uint32_t, originalHLength)
    TILING_DATA_FIELD_DEF(float, reciprocalOfHLength)
    TILING_DATA_FIELD_DEF(uint32_t, mainBshLength)
    TILING_DATA_FIELD_DEF(uint32_t, mainBsLength)
    TILING_DATA_FIELD_DEF(uint32_t, mainBsLengthAlign)
    TILING_DATA_FIELD_DEF(uint32_t, loopRound)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, tailBshLength)
    TILING_DATA_FIELD_DEF(uint32_t, tailBsLength)
    void operator=(const AscendC::tiling::RmsNormTiling& plain) {
        bLength_ = plain.bLength;
        sLength_ = plain.sLength;
        hLength_ = plain.hLength;
        originalHLength_ = plain.originalHLength;
        reciprocalOfHLength_ = plain.reciprocalOfHLength;
        mainBshLength_ = plain.mainBshLength;
        mainBsLength_ = plain.mainBsLength;
        mainBsLengthAlign_ = plain.mainBsLengthAlign;
        loopRound_ = plain.loopRound;
        inputTailPos_ = plain.inputTailPos;
        tailBshLength_ = plain.tailBshLength;
        tailBsLength_ = plain.tailBsLength;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(LayerNormGradTiling)
    TILING_DATA_FIELD_DEF(uint32_t, stackBufferSize)
    TILING_DATA_FIELD_DEF(uint32_t, bLength)
    TILING_DATA_FIELD_DEF(uint32_t, sLength)
    TILING_DATA_FIELD_DEF(uint32_t, hLength)
    TILING_DATA_FIELD_DEF(uint32_t, originalHLength)
    TILING_DATA_FIELD_DEF(uint32_t, oneCalSize)
    TILING_DATA_FIELD_DEF(uint32_t, nohCalSize)
    TILING_DATA_FIELD_DEF(uint32_t, loopNum)
    TILING_DATA_FIELD_DEF(uint32_t, tailSize)
    TILING_DATA_FIELD_DEF(uint32_t, nohTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, tmpTensorBSHPos)
    TILING_DATA_FIELD_DEF(uint32_t, tmpTensorBSHSize)
    TILING_DATA_FIELD_DEF(uint32_t, pdVarTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, pdVarTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, pdMeanTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, pdMeanTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, x1TensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, x1TensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, x2TensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, x2TensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, x3TensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, x3TensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, tmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, tmpTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, tmpTensor1Pos)
    TILING_DATA_FIELD_DEF(uint32_t, tmpTensor1Size)
    TILING_DATA_FIELD_DEF(uint32_t, tmpTensor2Pos)
    TILING_DATA_FIELD_DEF(uint32_t, tmpTensor2Size)
    TILING_DATA_FIELD_DEF(uint32_t, lastDimValueBack)
    TILING_DATA_FIELD_DEF(uint32_t, lastDimValueBackMulTwo)
    void operator=(const AscendC::tiling::LayerNormGradTiling& plain) {
        stackBufferSize_ = plain.stackBufferSize;
        bLength_ = plain.bLength;
        sLength_ = plain.sLength;
        hLength_ = plain.hLength;
        originalHLength_ = plain.originalHLength;
        oneCalSize_ = plain.oneCalSize;
        nohCalSize_ = plain.nohCalSize;
        loopNum_ = plain.loopNum;
        tailSize_ = plain.tailSize;
        nohTailSize_ = plain.nohTailSize;
        tmpTensorBSHPos_ = plain.tmpTensorBSHPos;
        tmpTensorBSHSize_ = plain.tmpTensorBSHSize;
        pdVarTensorPos_ = plain.pdVarTensorPos;
        pdVarTensorSize_ = plain.pdVarTensorSize;
        pdMeanTensorPos_ = plain.pdMeanTensorPos;
        pdMeanTensorSize_ = plain.pdMeanTensorSize;
        x1TensorPos_ = plain.x1TensorPos;
        x1TensorSize_ = plain.x1TensorSize;
        x2TensorPos_ = plain.x2TensorPos;
        x2TensorSize_ = plain.x2TensorSize;
        x3TensorPos_ = plain.x3TensorPos;
        x3TensorSize_ = plain.x3TensorSize;
        tmpTensorPos_ = plain.tmpTensorPos;
        tmpTensorSize_ = plain.tmpTensorSize;
        tmpTensor1Pos_ = plain.tmpTensor1Pos;
        tmpTensor1Size_ = plain.tmpTensor1Size;
        tmpTensor2Pos_ = plain.tmpTensor2Pos;
        tmpTensor2Size_ = plain.tmpTensor2Size;
        lastDimValueBack_ = plain.lastDimValueBack;
        lastDimValueBackMulTwo_ = plain.lastDimValueBackMulTwo;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(LayerNormGradBetaTiling)
    TILING_DATA_FIELD_DEF(uint32_t, stackBufferSize)
    TILING_DATA_FIELD_DEF(uint32_t, bLength)
    TILING_DATA_FIELD_DEF(uint32_t, sLength)
    TILING_DATA_FIELD_DEF(uint32_t, hLength)
    TILING_DATA_FIELD_DEF(uint32_t, originalHLength)
    TILING_DATA_FIELD_DEF(uint32_t, bshLength)
    TILING_DATA_FIELD_DEF(uint32_t, bsLength)
    TILING_DATA_FIELD_DEF(uint32_t, oneCalSize)
    TILING_DATA_FIELD_DEF(uint32_t, numberOfTmpBuf)
    TILING_DATA_FIELD_DEF(uint32_t, loopRound)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, bsTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, bshCurLength)
    TILING_DATA_FIELD_DEF(uint32_t, bsCurLength)
    TILING_DATA_FIELD_DEF(uint32_t, gammaTempTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, betaTempTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, inputDyTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, resForGammaTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, reserved)
    void operator=(const AscendC::tiling::LayerNormGradBetaTiling& plain) {
        stackBufferSize_ = plain.stackBufferSize;
        bLength_ = plain.bLength;
        sLength_ = plain.sLength;
        hLength_ = plain.hLength;
        originalHLength_ = plain.originalHLength;
        bshLength_ = plain.bshLength;
        bsLength_ = plain.bsLength;
        oneCalSize_ = plain.oneCalSize;
        numberOfTmpBuf_ = plain.numberOfTmpBuf;
        loopRound_ = plain.loopRound;
        inputTailSize_ = plain.inputTailSize;
        inputTailPos_ = plain.inputTailPos;
        bsTailSize_ = plain.bsTailSize;
        bshCurLength_ = plain.bshCurLength;
        bsCurLength_ = plain.bsCurLength;
        gammaTempTensorPos_ = plain.gammaTempTensorPos;
        betaTempTensorPos_ = plain.betaTempTensorPos;
        inputDyTmpTensorPos_ = plain.inputDyTmpTensorPos;
        resForGammaTmpTensorPos_ = plain.resForGammaTmpTensorPos;
        reserved_ = plain.reserved;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(PadTiling)
    TILING_DATA_FIELD_DEF(uint32_t, srcHeight)
    TILING_DATA_FIELD_DEF(uint32_t, srcWidth)
    TILING_DATA_FIELD_DEF(uint32_t, srcOriWidth)
    TILING_DATA_FIELD_DEF(uint32_t, widthWithoutLastBlock)
    TILING_DATA_FIELD_DEF(uint32_t, blocksPerRow)
    TILING_DATA_FIELD_DEF(uint32_t, heightTiling)
    TILING_DATA_FIELD_DEF(uint32_t, heightFractal)
    TILING_DATA_FIELD_DEF(uint32_t, heightFractalTail)
    TILING_DATA_FIELD_DEF(uint32_t, mainLoopOffset)
    TILING_DATA_FIELD_DEF(uint32_t, tailBlockOffset)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBuffer1BlockNum)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBuffer1RowNum)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBuffer2Offset)
    TILING_DATA_FIELD_DEF(uint32_t, widthTiling)
    TILING_DATA_FIELD_DEF(uint32_t, widthFractal)
    TILING_DATA_FIELD_DEF(uint32_t, widthFractalTail)
    TILING_DATA_FIELD_DEF(uint32_t, widthFractalTailAlingned)
    TILING_DATA_FIELD_DEF(uint32_t, brcbTiling)
    TILING_DATA_FIELD_DEF(uint32_t, brcbFractal)
    TILING_DATA_FIELD_DEF(uint32_t, brcbFractalTail)
    TILING_DATA_FIELD_DEF(uint32_t, maxRepeatTimes)
    TILING_DATA_FIELD_DEF(uint32_t, brcbTilingRepeatTimes)
    TILING_DATA_FIELD_DEF(uint32_t, brcbTilingRepeatTimesTail)
    TILING_DATA_FIELD_DEF(uint32_t, brcbFractalTailRepeatTimes)
    TILING_DATA_FIELD_DEF(uint32_t, brcbFractalTailRepeatTimesTail)
    TILING_DATA_FIELD_DEF(uint32_t, reserved)
    void operator=(const AscendC::tiling::PadTiling& plain) {
        srcHeight_ = plain.srcHeight;
        srcWidth_ = plain.srcWidth;
        srcOriWidth_ = plain.srcOriWidth;
        widthWithoutLastBlock_ = plain.widthWithoutLastBlock;
        blocksPerRow_ = plain.blocksPerRow;
        heightTiling_ = plain.heightTiling;
        heightFractal_ = plain.heightFractal;
        heightFractalTail_ = plain.heightFractalTail;
        mainLoopOffset_ = plain.mainLoopOffset;
        tailBlockOffset_ = plain.tailBlockOffset;
        tmpBuffer1BlockNum_ = plain.tmpBuffer1BlockNum;
        tmpBuffer1RowNum_ = plain.tmpBuffer1RowNum;
        tmpBuffer2Offset_ = plain.tmpBuffer2Offset;
        widthTiling_ = plain.widthTiling;
        widthFractal_ = plain.widthFractal;
        widthFractalTail_ = plain.widthFractalTail;
        widthFractalTailAlingned_ = plain.widthFractalTailAlingned;
        brcbTiling_ = plain.brcbTiling;
        brcbFractal_ = plain.brcbFractal;
        brcbFractalTail_ = plain.brcbFractalTail;
        maxRepeatTimes_ = plain.maxRepeatTimes;
        brcbTilingRepeatTimes_ = plain.brcbTilingRepeatTimes;
        brcbTilingRepeatTimesTail_ = plain.brcbTilingRepeatTimesTail;
        brcbFractalTailRepeatTimes_ = plain.brcbFractalTailRepeatTimes;
        brcbFractalTailRepeatTimesTail_ = plain.brcbFractalTailRepeatTimesTail;
        reserved_ = plain.reserved;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(UnPadTiling)
    TILING_DATA_FIELD_DEF(uint32_t, srcHeight)
    TILING_DATA_FIELD_DEF(uint32_t, srcWidth)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBuffer1BlockNum)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBuffer1RowNum)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBuffer2Offset)
    TILING_DATA_FIELD_DEF(uint32_t, widthTiling)
    TILING_DATA_FIELD_DEF(uint32_t, widthFractal)
    TILING_DATA_FIELD_DEF(uint32_t, widthFractalTail)
    void operator=(const AscendC::tiling::UnPadTiling& plain) {
        srcHeight_ = plain.srcHeight;
        srcWidth_ = plain.srcWidth;
        tmpBuffer1BlockNum_ = plain.tmpBuffer1BlockNum;
        tmpBuffer1RowNum_ = plain.tmpBuffer1RowNum;
        tmpBuffer2Offset_ = plain.tmpBuffer2Offset;
        widthTiling_ = plain.widthTiling;
        widthFractal_ = plain.widthFractal;
        widthFractalTail_ = plain.widthFractalTail;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(ConfusionTransposeTiling)
    TILING_DATA_FIELD_DEF(uint32_t, param0)
    TILING_DATA_FIELD_DEF(uint32_t, param1)
    TILING_DATA_FIELD_DEF(uint32_t, param2)
    TILING_DATA_FIELD_DEF(uint32_t, param3)
    TILING_DATA_FIELD_DEF(uint32_t, param4)
    TILING_DATA_FIELD_DEF(uint32_t, param5)
    TILING_DATA_FIELD_DEF(uint32_t, param6)
    TILING_DATA_FIELD_DEF(uint32_t, param7)
    TILING_DATA_FIELD_DEF(uint32_t, param8)
    TILING_DATA_FIELD_DEF(uint32_t, param9)
    TILING_DATA_FIELD_DEF(uint32_t, param10)
    TILING_DATA_FIELD_DEF(uint32_t, param11)
    TILING_DATA_FIELD_DEF(uint32_t, param12)
    TILING_DATA_FIELD_DEF(uint32_t, param13)
    TILING_DATA_FIELD_DEF(uint32_t, param14)
    TILING_DATA_FIELD_DEF(uint32_t, param15)
    TILING_DATA_FIELD_DEF(uint32_t, param16)
    TILING_DATA_FIELD_DEF(uint32_t, param17)
    void operator=(const AscendC::tiling::ConfusionTransposeTiling& plain) {
        param0_ = plain.param0;
        param1_ = plain.param1;
        param2_ = plain.param2;
        param3_ = plain.param3;
        param4_ = plain.param4;
        param5_ = plain.param5;
        param6_ = plain.param6;
        param7_ = plain.param7;
        param8_ = plain.param8;
        param9_ = plain.param9;
        param10_ = plain.param10;
        param11_ = plain.param11;
        param12_ = plain.param12;
        param13_ = plain.param13;
        param14_ = plain.param14;
        param15_ = plain.param15;
        param16_ = plain.param16;
        param17_ = plain.param17;
        Changed_();
    }
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(TopkTiling)
    TILING_DATA_FIELD_DEF(int32_t, tmpLocalSize)
    TILING_DATA_FIELD_DEF(int32_t, allDataSize)
    TILING_DATA_FIELD_DEF(int32_t, innerDataSize)
    TILING_DATA_FIELD_DEF(uint32_t, sortRepeat)
    TILING_DATA_FIELD_DEF(int32_t, mrgSortRepeat)
    TILING_DATA_FIELD_DEF(int32_t, kAlignFourBytes)
    TILING_DATA_FIELD_DEF(int32_t, kAlignTwoBytes)
    TILING_DATA_FIELD_DEF(int32_t, maskOffset)
    TILING_DATA_FIELD_DEF(int32_t, maskVreducev2FourBytes)
    TILING_DATA_FIELD_DEF(int32_t, maskVreducev2TwoBytes)
    TILING_DATA_FIELD_DEF(int32_t, mrgSortSrc1offset)
    TILING_DATA_FIELD_DEF(int32_t, mrgSortSrc2offset)
    TILING_DATA_FIELD_DEF(int32_t, mrgSortSrc3offset)
    TILING_DATA_FIELD_DEF(int32_t, mrgSortTwoQueueSrc1Offset)
    TILING_DATA_FIELD_DEF(int32_t, mrgFourQueueTailPara1)
    TILING_DATA_FIELD_DEF(int32_t, mrgFourQueueTailPara2)
    TILING_DATA_FIELD_DEF(int32_t, srcIndexOffset)
    TILING_DATA_FIELD_DEF(uint32_t, copyUbToUbBlockCount)
    TILING_DATA_FIELD_DEF(int32_t, topkMrgSrc1MaskSizeOffset)
    TILING_DATA_FIELD_DEF(int32_t, topkNSmallSrcIndexOffset)
    TILING_DATA_FIELD_DEF(uint32_t, vreduceValMask0)
    TILING_DATA_FIELD_DEF(uint32_t, vreduceValMask1)
    TILING_DATA_FIELD_DEF(uint32_t, vreduceIdxMask0)
    TILING_DATA_FIELD_DEF(uint32_t, vreduceIdxMask1)
    TILING_DATA_FIELD_DEF(uint16_t, vreducehalfValMask0)
    TILING_DATA_FIELD_DEF(uint16_t, vreducehalfValMask1)
    TILING_DATA_FIELD_DEF(uint16_t, vreducehalfValMask2)
    TILING_DATA_FIELD_DEF(uint16_t, vreducehalfValMask3)
    TILING_DATA_FIELD_DEF(uint16_t, vreducehalfValMask4)
    TILING_DATA_FIELD_DEF(uint16_t, vreducehalfValMask5)
    TILING_DATA_FIELD_DEF(uint16_t, vreducehalfValMask6)
    TILING_DATA_FIELD_DEF(uint16_t, vreducehalfValMask7)
    void operator=(const AscendC::tiling::TopkTiling& plain) {
        tmpLocalSize_ = plain.tmpLocalSize;
        allDataSize_ = plain.allDataSize;
        innerDataSize_ = plain.innerDataSize;
        sortRepeat_ = plain.sortRepeat;
        mrgSortRepeat_ = plain.mrgSortRepeat;
        kAlignFourBytes_ = plain.kAlignFourBytes;
        kAlignTwoBytes_ = plain.kAlignTwoBytes;
        maskOffset_ = plain.maskOffset;
        maskVreducev2FourBytes_ = plain.maskVreducev2FourBytes;
        maskVreducev2TwoBytes_ = plain.maskVreducev2TwoBytes;
        mrgSortSrc1offset_ = plain.mrgSortSrc1offset;
        mrgSortSrc2offset_ = plain.mrgSortSrc2offset;
        mrgSortSrc3offset_ = plain.mrgSortSrc3offset;
        mrgSortTwoQueueSrc1Offset_ = plain.mrgSortTwoQueueSrc1Offset;
        mrgFourQueueTailPara1_ = plain.mrgFourQueueTailPara1;
        mrgFourQueueTailPara2_ = plain.mrgFourQueueTailPara2;
        srcIndexOffset_ = plain.srcIndexOffset;
        copyUbToUbBlockCount_ = plain.copyUbToUbBlockCount;
        topkMrgSrc1MaskSizeOffset_ = plain.topkMrgSrc1MaskSizeOffset;
        topkNSmallSrcIndexOffset_ = plain.topkNSmallSrcIndexOffset;
        vreduceValMask0_ = plain.vreduceValMask0;
        vreduceValMask1_ = plain.vreduceValMask1;
        vreduceIdxMask0_ = plain.vreduceIdxMask0;
        vreduceIdxMask1_ = plain.vreduceIdxMask1;
        vreducehalfValMask0_ = plain.vreducehalfValMask0;
        vreducehalfValMask1_ = plain.vreducehalfValMask1;
        vreducehalfValMask2_ = plain.vreducehalfValMask2;
        vreducehalfValMask3_ = plain.vreducehalfValMask3;
        vreducehalfValMask4_ = plain.vreducehalfValMask4;
        vreducehalfValMask5_ = plain.vreducehalfValMask5;
        vreducehalfValMask6_ = plain.vreducehalfValMask6;
        vreducehalfValMask7_ = plain.vreducehalfValMask7;
        Changed_();
    }
END_TILING_DATA_DEF
}
