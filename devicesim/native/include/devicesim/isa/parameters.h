// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include <type_traits>

#include "enums.h"

namespace AscendC {
struct UnaryRepeatParams {
    uint16_t dstBlkStride = 1;
    uint16_t srcBlkStride = 1;
    uint8_t dstRepStride = 8;
    uint8_t srcRepStride = 8;
    bool halfBlock = false;
    uint32_t blockNumber = 8;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
    constexpr UnaryRepeatParams() = default;
    constexpr UnaryRepeatParams(uint16_t dstBlkStride, uint16_t srcBlkStride, uint8_t dstRepStride, uint8_t srcRepStride, bool halfBlock = false)
        : dstBlkStride(dstBlkStride), srcBlkStride(srcBlkStride), dstRepStride(dstRepStride), srcRepStride(srcRepStride), halfBlock(halfBlock) {}
};

struct BinaryRepeatParams {
    uint8_t dstBlkStride = 1;
    uint8_t src0BlkStride = 1;
    uint8_t src1BlkStride = 1;
    uint8_t dstRepStride = 8;
    uint8_t src0RepStride = 8;
    uint8_t src1RepStride = 8;
    uint32_t blockNumber = 8;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
    constexpr BinaryRepeatParams() = default;
    constexpr BinaryRepeatParams(uint8_t dstBlkStride, uint8_t src0BlkStride, uint8_t src1BlkStride, uint8_t dstRepStride, uint8_t src0RepStride, uint8_t src1RepStride)
        : dstBlkStride(dstBlkStride), src0BlkStride(src0BlkStride), src1BlkStride(src1BlkStride), dstRepStride(dstRepStride), src0RepStride(src0RepStride), src1RepStride(src1RepStride) {}
};

struct CopyRepeatParams {
    uint16_t dstStride = 0;
    uint16_t srcStride = 0;
    uint16_t dstRepeatSize = 8;
    uint16_t srcRepeatSize = 8;
    constexpr CopyRepeatParams() = default;
    constexpr CopyRepeatParams(uint16_t dstStride, uint16_t srcStride, uint16_t dstRepeatSize, uint16_t srcRepeatSize)
        : dstStride(dstStride), srcStride(srcStride), dstRepeatSize(dstRepeatSize), srcRepeatSize(srcRepeatSize) {}
};

struct BrcbRepeatParams {
    uint16_t dstBlkStride = 1;
    uint16_t dstRepStride = 8;
    constexpr BrcbRepeatParams() = default;
    constexpr BrcbRepeatParams(uint16_t dstBlkStride, uint16_t dstRepStride)
        : dstBlkStride(dstBlkStride), dstRepStride(dstRepStride) {}
};

struct GatherRepeatParams {
    uint8_t dstBlkStride = 1;
    uint8_t dstRepStride = 8;
    constexpr GatherRepeatParams() = default;
    constexpr GatherRepeatParams(uint8_t dstBlkStride, uint8_t dstRepStride)
        : dstBlkStride(dstBlkStride), dstRepStride(dstRepStride) {}
};

struct GatherMaskParams {
    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0;
    uint16_t src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;
    constexpr GatherMaskParams() = default;
    constexpr GatherMaskParams(uint8_t src0BlockStride, uint16_t repeatTimes, uint16_t src0RepeatStride, uint8_t src1RepeatStride)
        : src0BlockStride(src0BlockStride), repeatTimes(repeatTimes), src0RepeatStride(src0RepeatStride), src1RepeatStride(src1RepeatStride) {}
};

struct TransDataTo5HDParams {
    bool dstHighHalf = false;
    bool srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0;
    uint16_t srcRepStride = 0;
    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dstHighHalf, bool srcHighHalf, uint8_t repeatTimes, uint16_t dstRepStride, uint16_t srcRepStride)
        : dstHighHalf(dstHighHalf), srcHighHalf(srcHighHalf), repeatTimes(repeatTimes), dstRepStride(dstRepStride), srcRepStride(srcRepStride) {}
};

struct TransposeParamsExt {
    uint16_t nSize = 0;
    uint16_t cSize = 0;
    uint16_t hSize = 0;
    uint16_t wSize = 0;
    TransposeType transposeType = AscendC::TransposeType::TRANSPOSE_ND2ND_B16;
    constexpr TransposeParamsExt() = default;
    constexpr TransposeParamsExt(uint16_t nSize, uint16_t cSize, uint16_t hSize, uint16_t wSize, TransposeType transposeType)
        : nSize(nSize), cSize(cSize), hSize(hSize), wSize(wSize), transposeType(transposeType) {}
};

struct DataCopyParams {
    uint16_t blockCount = 1;
    uint16_t blockLen = 0;
    union { uint16_t srcStride = 0; uint16_t srcGap; };
    union { uint16_t dstStride = 0; uint16_t dstGap; };
    constexpr DataCopyParams() = default;
    constexpr DataCopyParams(uint16_t blockCount, uint16_t blockLen, uint16_t srcStride, uint16_t dstStride)
        : blockCount(blockCount), blockLen(blockLen), srcStride(srcStride), dstStride(dstStride) {}
};

struct DataCopyExtParams {
    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    std::conditional_t<__NPU_ARCH__ == 2201, uint32_t, int64_t> srcStride = 0;
    std::conditional_t<__NPU_ARCH__ == 2201, uint32_t, int64_t> dstStride = 0;
    uint32_t rsv = 0;
    constexpr DataCopyExtParams() = default;
    constexpr DataCopyExtParams(uint16_t blockCount, uint32_t blockLen, std::conditional_t<__NPU_ARCH__ == 2201, uint32_t, int64_t> srcStride, std::conditional_t<__NPU_ARCH__ == 2201, uint32_t, int64_t> dstStride, uint32_t rsv)
        : blockCount(blockCount), blockLen(blockLen), srcStride(srcStride), dstStride(dstStride), rsv(rsv) {}
};

struct DataCopyPadParams {
    bool isPad = false;
    uint8_t leftPadding = 0;
    uint8_t rightPadding = 0;
    uint64_t paddingValue = 0;
    constexpr DataCopyPadParams() = default;
    constexpr DataCopyPadParams(bool isPad, uint8_t leftPadding, uint8_t rightPadding, uint64_t paddingValue)
        : isPad(isPad), leftPadding(leftPadding), rightPadding(rightPadding), paddingValue(paddingValue) {}
};

struct LoopModeParams {
    uint32_t loop1Size = 0;
    uint32_t loop2Size = 0;
    uint64_t loop1SrcStride = 0;
    uint64_t loop1DstStride = 0;
    uint64_t loop2SrcStride = 0;
    uint64_t loop2DstStride = 0;
    constexpr LoopModeParams() = default;
    constexpr LoopModeParams(uint32_t loop1Size, uint32_t loop2Size, uint64_t loop1SrcStride, uint64_t loop1DstStride, uint64_t loop2SrcStride, uint64_t loop2DstStride)
        : loop1Size(loop1Size), loop2Size(loop2Size), loop1SrcStride(loop1SrcStride), loop1DstStride(loop1DstStride), loop2SrcStride(loop2SrcStride), loop2DstStride(loop2DstStride) {}
};

struct Nd2NzParams {
    uint16_t ndNum = 0;
    uint16_t nValue = 0;
    std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint32_t> dValue = 0;
    std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint64_t> srcNdMatrixStride = 0;
    std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint64_t> srcDValue = 0;
    uint16_t dstNzC0Stride = 0;
    uint16_t dstNzNStride = 0;
    std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint32_t> dstNzMatrixStride = 0;
    constexpr Nd2NzParams() = default;
    constexpr Nd2NzParams(uint16_t ndNum, uint16_t nValue, std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint32_t> dValue, std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint64_t> srcNdMatrixStride, std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint64_t> srcDValue, uint16_t dstNzC0Stride, uint16_t dstNzNStride, std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint32_t> dstNzMatrixStride)
        : ndNum(ndNum), nValue(nValue), dValue(dValue), srcNdMatrixStride(srcNdMatrixStride), srcDValue(srcDValue), dstNzC0Stride(dstNzC0Stride), dstNzNStride(dstNzNStride), dstNzMatrixStride(dstNzMatrixStride) {}
};

struct Nz2NdParamsFull {
    uint16_t ndNum = 1;
    uint16_t nValue = 0;
    uint16_t dValue = 0;
    uint16_t srcNdMatrixStride = 1;
    uint16_t srcNStride = 0;
    uint16_t dstDStride = 0;
    uint16_t dstNdMatrixStride = 1;
    constexpr Nz2NdParamsFull() = default;
    constexpr Nz2NdParamsFull(uint16_t ndNum, uint16_t nValue, uint16_t dValue, uint16_t srcNdMatrixStride, uint16_t srcNStride, uint16_t dstDStride, uint16_t dstNdMatrixStride)
        : ndNum(ndNum), nValue(nValue), dValue(dValue), srcNdMatrixStride(srcNdMatrixStride), srcNStride(srcNStride), dstDStride(dstDStride), dstNdMatrixStride(dstNdMatrixStride) {}
};

struct LoadData2DParams {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint8_t sid = 0;
    uint16_t dstGap = 0;
    bool ifTranspose = false;
    uint8_t addrMode = 0;
    constexpr LoadData2DParams() = default;
    constexpr LoadData2DParams(uint16_t startIndex, uint8_t repeatTimes, uint16_t srcStride, uint8_t sid, uint16_t dstGap, bool ifTranspose, uint8_t addrMode)
        : startIndex(startIndex), repeatTimes(repeatTimes), srcStride(srcStride), sid(sid), dstGap(dstGap), ifTranspose(ifTranspose), addrMode(addrMode) {}
};

struct LoadData2DParamsV2 {
    uint32_t mStartPosition = 0;
    uint32_t kStartPosition = 0;
    uint16_t mStep = 0;
    uint16_t kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
    constexpr LoadData2DParamsV2() = default;
    constexpr LoadData2DParamsV2(uint32_t mStartPosition, uint32_t kStartPosition, uint16_t mStep, uint16_t kStep, int32_t srcStride, uint16_t dstStride, bool ifTranspose, uint8_t sid)
        : mStartPosition(mStartPosition), kStartPosition(kStartPosition), mStep(mStep), kStep(kStep), srcStride(srcStride), dstStride(dstStride), ifTranspose(ifTranspose), sid(sid) {}
};

struct LoadData2DMxParams {
    uint16_t xStartPosition = 0;
    uint16_t yStartPosition = 0;
    uint8_t xStep = 0;
    uint8_t yStep = 0;
    uint16_t srcStride = 0;
    uint16_t dstStride = 0;
    constexpr LoadData2DMxParams() = default;
    constexpr LoadData2DMxParams(uint16_t xStartPosition, uint16_t yStartPosition, uint8_t xStep, uint8_t yStep, uint16_t srcStride, uint16_t dstStride)
        : xStartPosition(xStartPosition), yStartPosition(yStartPosition), xStep(xStep), yStep(yStep), srcStride(srcStride), dstStride(dstStride) {}
};

struct LoadData2dTransposeParams {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint16_t dstGap = 0;
    uint16_t dstFracGap = 0;
    uint8_t addrMode = 0;
    constexpr LoadData2dTransposeParams() = default;
    constexpr LoadData2dTransposeParams(uint16_t startIndex, uint8_t repeatTimes, uint16_t srcStride, uint16_t dstGap, uint16_t dstFracGap, uint8_t addrMode = 0)
        : startIndex(startIndex), repeatTimes(repeatTimes), srcStride(srcStride), dstGap(dstGap), dstFracGap(dstFracGap), addrMode(addrMode) {}
};

struct LoadData2dTransposeParamsV2 {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint16_t dstGap = 0;
    uint16_t dstFracGap = 0;
    uint16_t srcFracGap = 0;
    uint8_t addrMode = 0;
    constexpr LoadData2dTransposeParamsV2() = default;
    constexpr LoadData2dTransposeParamsV2(uint16_t startIndex, uint8_t repeatTimes, uint16_t srcStride, uint16_t dstGap, uint16_t dstFracGap, uint16_t srcFracGap, uint8_t addrMode = 0)
        : startIndex(startIndex), repeatTimes(repeatTimes), srcStride(srcStride), dstGap(dstGap), dstFracGap(dstFracGap), srcFracGap(srcFracGap), addrMode(addrMode) {}
};

struct LoadData3DParamsV2Pro {
    uint16_t channelSize = 0;
    bool enTranspose = false;
    bool enSmallK = false;
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
    uint64_t extConfig = 0;
    uint64_t filterConfig = 1103823438081;
    constexpr LoadData3DParamsV2Pro() = default;
    constexpr LoadData3DParamsV2Pro(uint16_t channelSize, bool enTranspose, bool enSmallK, bool filterSizeW, bool filterSizeH, bool fMatrixCtrl, uint64_t extConfig, uint64_t filterConfig)
        : channelSize(channelSize), enTranspose(enTranspose), enSmallK(enSmallK), filterSizeW(filterSizeW), filterSizeH(filterSizeH), fMatrixCtrl(fMatrixCtrl), extConfig(extConfig), filterConfig(filterConfig) {}
};

struct LoadDataRepeatParamWithStride {
    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1;
    uint8_t repeatMode = 0;
    uint16_t dstStride = 0;
    constexpr LoadDataRepeatParamWithStride() = default;
    constexpr LoadDataRepeatParamWithStride(uint16_t repeatStride, uint8_t repeatTime, uint8_t repeatMode, uint16_t dstStride)
        : repeatStride(repeatStride), repeatTime(repeatTime), repeatMode(repeatMode), dstStride(dstStride) {}
};

struct Dn2NzParams {
    uint16_t dnNum = 0;
    uint16_t nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcDnMatrixStride = 0;
    uint64_t srcDValue = 0;
    uint16_t dstNzC0Stride = 0;
    uint16_t dstNzNStride = 0;
    uint32_t dstNzMatrixStride = 0;
    constexpr Dn2NzParams() = default;
    constexpr Dn2NzParams(uint16_t dnNum, uint16_t nValue, uint32_t dValue, uint64_t srcDnMatrixStride, uint64_t srcDValue, uint16_t dstNzC0Stride, uint16_t dstNzNStride, uint32_t dstNzMatrixStride)
        : dnNum(dnNum), nValue(nValue), dValue(dValue), srcDnMatrixStride(srcDnMatrixStride), srcDValue(srcDValue), dstNzC0Stride(dstNzC0Stride), dstNzNStride(dstNzNStride), dstNzMatrixStride(dstNzMatrixStride) {}
};

struct FixpipeParamsV220 {
    uint16_t nSize = 0;
    uint16_t mSize = 0;
    uint16_t srcStride = 0;
    uint32_t dstStride = 0;
    bool reluEn = false;
    QuantMode_t quantPre = ::QuantMode_t::NoQuant;
    uint64_t deqScalar = 0;
    uint16_t ndNum = 1;
    uint16_t srcNdStride = 0;
    uint16_t dstNdStride = 0;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;
    constexpr FixpipeParamsV220() = default;
    constexpr FixpipeParamsV220(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride, bool reluEn, QuantMode_t quantPre = ::QuantMode_t::NoQuant, uint64_t deqScalar = 0, uint16_t ndNum = 1, uint16_t srcNdStride = 0, uint16_t dstNdStride = 0, uint8_t unitFlag = 0, bool isChannelSplit = false)
        : nSize(nSize), mSize(mSize), srcStride(srcStride), dstStride(dstStride), reluEn(reluEn), quantPre(quantPre), deqScalar(deqScalar), ndNum(ndNum), srcNdStride(srcNdStride), dstNdStride(dstNdStride), unitFlag(unitFlag), isChannelSplit(isChannelSplit) {}
};

struct DataCopyCO12DstParams {
    uint16_t nSize = 0;
    uint16_t mSize = 0;
    uint32_t dstStride = 0;
    uint16_t srcStride = 0;
    QuantMode_t quantPre = ::QuantMode_t::NoQuant;
    uint8_t reluPre = 0;
    bool channelSplit = false;
    bool nz2ndEn = false;
    uint8_t sid = 0;
    uint8_t unitFlag = 0;
    uint8_t clipReluPre = 0;
    uint8_t eltWiseOp = 0;
    constexpr DataCopyCO12DstParams() = default;
    constexpr DataCopyCO12DstParams(uint16_t nSize, uint16_t mSize, uint32_t dstStride, uint16_t srcStride, QuantMode_t quantPre, uint8_t reluPre, bool channelSplit, bool nz2ndEn)
        : nSize(nSize), mSize(mSize), dstStride(dstStride), srcStride(srcStride), quantPre(quantPre), reluPre(reluPre), channelSplit(channelSplit), nz2ndEn(nz2ndEn) {}
};
}
namespace devicesim::isa {
struct FeatureMap {
    uint16_t height = 0;
    uint16_t width = 0;
    uint8_t left = 0;
    uint8_t right = 0;
    uint8_t top = 0;
    uint8_t bottom = 0;
    constexpr FeatureMap() = default;
    constexpr FeatureMap(uint16_t height, uint16_t width, uint8_t left, uint8_t right, uint8_t top, uint8_t bottom)
        : height(height), width(width), left(left), right(right), top(top), bottom(bottom) {}
};

struct Product {
    uint16_t m = 0;
    uint16_t n = 0;
    uint16_t k = 0;
    uint8_t unitFlag = 0;
    bool fromZero = true;
    bool fromBias = false;
    bool kAligned = false;
    bool gemv = true;
    bool scaled = false;
    constexpr Product() = default;
    constexpr Product(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag, bool fromZero, bool fromBias, bool kAligned, bool gemv, bool scaled)
        : m(m), n(n), k(k), unitFlag(unitFlag), fromZero(fromZero), fromBias(fromBias), kAligned(kAligned), gemv(gemv), scaled(scaled) {}
};

struct Matrices {
    uint16_t number = 1;
    uint16_t srcStride = 0;
    uint32_t dstStride = 0;
    uint16_t rowStride = 1;
    constexpr Matrices() = default;
    constexpr Matrices(uint16_t number, uint16_t srcStride, uint32_t dstStride, uint16_t rowStride)
        : number(number), srcStride(srcStride), dstStride(dstStride), rowStride(rowStride) {}
};

struct CopyOut {
    uint16_t m = 0;
    uint16_t n = 0;
    uint16_t srcStride = 0;
    uint32_t dstStride = 0;
    AscendC::CO2Layout layout = AscendC::CO2Layout::ROW_MAJOR;
    QuantMode_t mode = ::QuantMode_t::NoQuant;
    bool relu = false;
    uint8_t unitFlag = 0;
    bool channelSplit = false;
    uint8_t halves = 0;
    bool subBlock = false;
    constexpr CopyOut() = default;
    constexpr CopyOut(uint16_t m, uint16_t n, uint16_t srcStride, uint32_t dstStride, AscendC::CO2Layout layout, QuantMode_t mode, bool relu, uint8_t unitFlag, bool channelSplit, uint8_t halves, bool subBlock)
        : m(m), n(n), srcStride(srcStride), dstStride(dstStride), layout(layout), mode(mode), relu(relu), unitFlag(unitFlag), channelSplit(channelSplit), halves(halves), subBlock(subBlock) {}
};

struct MatrixType {
    AscendC::TPosition position = AscendC::TPosition::GM;
    CubeFormat format = devicesim::isa::CubeFormat::ND;
    bool transposable = false;
    LayoutMode layout = devicesim::isa::LayoutMode::NONE;
    constexpr MatrixType() = default;
    constexpr MatrixType(AscendC::TPosition position, CubeFormat format, bool transposable, LayoutMode layout)
        : position(position), format(format), transposable(transposable), layout(layout) {}
};

struct MatmulOptions {
    bool relu = false;
    bool channelSplit = false;
    bool partialOutput = false;
    bool biasByBatch = true;
    bool sharedByPair = false;
    bool skipsBelow = false;
    bool skipsAbove = false;
    constexpr MatmulOptions() = default;
    constexpr MatmulOptions(bool relu, bool channelSplit, bool partialOutput, bool biasByBatch, bool sharedByPair, bool skipsBelow, bool skipsAbove)
        : relu(relu), channelSplit(channelSplit), partialOutput(partialOutput), biasByBatch(biasByBatch), sharedByPair(sharedByPair), skipsBelow(skipsBelow), skipsAbove(skipsAbove) {}
};

struct MatmulTiling {
    int32_t m = 0;
    int32_t n = 0;
    int32_t ka = 0;
    int32_t kb = 0;
    int32_t singleM = 0;
    int32_t singleN = 0;
    int32_t singleK = 0;
    int32_t baseM = 0;
    int32_t baseN = 0;
    int32_t baseK = 0;
    int32_t depthA = 0;
    int32_t depthB = 0;
    int32_t copiesA = 0;
    int32_t copiesB = 0;
    int32_t copiesC = 0;
    int32_t hasBias = 0;
    int32_t alongNFirst = 0;
    constexpr MatmulTiling() = default;
    constexpr MatmulTiling(int32_t m, int32_t n, int32_t ka, int32_t kb, int32_t singleM, int32_t singleN, int32_t singleK, int32_t baseM, int32_t baseN, int32_t baseK, int32_t depthA, int32_t depthB, int32_t copiesA, int32_t copiesB, int32_t copiesC, int32_t hasBias, int32_t alongNFirst)
        : m(m), n(n), ka(ka), kb(kb), singleM(singleM), singleN(singleN), singleK(singleK), baseM(baseM), baseN(baseN), baseK(baseK), depthA(depthA), depthB(depthB), copiesA(copiesA), copiesB(copiesB), copiesC(copiesC), hasBias(hasBias), alongNFirst(alongNFirst) {}
};

struct BatchAxes {
    int32_t b = 0;
    int32_t s = 0;
    int32_t n = 0;
    int32_t g = 0;
    int32_t d = 0;
    constexpr BatchAxes() = default;
    constexpr BatchAxes(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
        : b(b), s(s), n(n), g(g), d(d) {}
};

struct WriteMode {
    uint8_t atomic = 0;
    bool sequential = false;
    bool waits = true;
    bool awaited = false;
    constexpr WriteMode() = default;
    constexpr WriteMode(uint8_t atomic, bool sequential, bool waits, bool awaited)
        : atomic(atomic), sequential(sequential), waits(waits), awaited(awaited) {}
};

struct Batches {
    int32_t ofA = 1;
    int32_t ofB = 1;
    int32_t strideA = 0;
    int32_t strideB = 0;
    int32_t rounds = 1;
    constexpr Batches() = default;
    constexpr Batches(int32_t ofA, int32_t ofB, int32_t strideA, int32_t strideB, int32_t rounds)
        : ofA(ofA), ofB(ofB), strideA(strideA), strideB(strideB), rounds(rounds) {}
};
}
