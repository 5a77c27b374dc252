// The ways in which sums leave L0C. All forms are one instruction, and set its registers or leave that to the caller.
#pragma once
#include "operands.h"

namespace AscendC {
struct FixpipeConfig {
    CO2Layout format;
    bool isToUB = false;
};
constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ}, CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};
using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

inline void SetFixpipeNz2ndFlag(uint16_t number, uint16_t srcStride,
                                std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint32_t> dstStride) {
    isa_::set_fixpipe_matrices({number, srcStride, dstStride, 1});
}
inline void SetFixpipePreQuantFlag(uint64_t word) { isa_::set_fixpipe_word(word); }
template <class T, bool forRelu = false> void SetFixPipeConfig(const LocalTensor<T>& words, bool resets = false) {
    isa_::set_fixpipe_words(forRelu ? isa_::Operand{} : isa_::Operand(words), resets);
}
template <class T> void SetFixPipeConfig(const LocalTensor<T>&, const LocalTensor<T>& words, bool resets = false) {
    isa_::set_fixpipe_words(words, resets);
}
template <class T, bool forRelu = false> void SetFixPipeConfigImpl(const LocalTensor<T>& words, bool resets = false) {
    SetFixPipeConfig<T, forRelu>(words, resets);
}

// The word is left alone unless the mode reads it, since kernels leave it unset.
inline void SetWordFor_(QuantMode_t mode, const uint64_t& word, const isa_::Operand& words) {
    if (mode > F322BF16 && words.kind == isa_::OperandKind::NONE) isa_::set_fixpipe_word(word);
}

inline void Fixpipe_(isa_::Operand dst, isa_::Operand src, isa_::Operand words, const FixpipeParamsV220& params,
                     CO2Layout layout) {
    if (layout != CO2Layout::NZ) SetFixpipeNz2ndFlag(params.ndNum, params.srcNdStride, params.dstNdStride);
    SetWordFor_(params.quantPre, params.deqScalar, words);
    isa_::fixpipe(dst, InL0c_(src), words,
                  {params.mSize, params.nSize, params.srcStride, params.dstStride, layout, params.quantPre,
                   params.reluEn, params.unitFlag, params.isChannelSplit, 0, false});
}

template <class T, class U, FixpipeConfig config = CFG_ROW_MAJOR, template <class> class Tensor>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params) {
    Fixpipe_(dst, src, {}, params, config.format);
}
template <class T, class U, FixpipeConfig config = CFG_ROW_MAJOR, class S = uint64_t, template <class> class Tensor>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& words,
             const FixpipeParamsV220& params) {
    Fixpipe_(dst, src, words, params, config.format);
}

template <class T, class U, template <class> class Tensor, class Params>
requires std::is_same_v<Params, DataCopyCO12DstParams>
void DataCopy(const Tensor<T>& dst, const LocalTensor<U>& src, const Params& params) {
    if (params.reluPre > 1 || params.clipReluPre || params.eltWiseOp)
        isa_::lack(devicesim_text("a copy from L0C with a leaky or clipped relu, or an element-wise step"));
    isa_::copy_sums_out(dst, InL0c_(src),
                        {params.mSize, params.nSize, params.srcStride, params.dstStride,
                         params.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, params.quantPre, params.reluPre != 0,
                         params.unitFlag, params.channelSplit, 0, false});
}

#if __NPU_ARCH__ == 2201
struct Nz2NdParams {
    bool nz2ndEn = false;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0, originalNSize = 0;
};
struct QuantParams {
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
};

// The first form, which counts strips and blocks, with gaps between them.
template <class T = int32_t> struct FixpipeParams {
    uint16_t cburstNum = 1, burstLen = 1, srcStride = 0;
    uint32_t dstStride = 0;
    QuantParams quantParams = {};
    bool reluEn = false;
    Nz2NdParams nz2ndParams = {};
    uint8_t unitFlag = 0;

    void Issue_(isa_::Operand dst, size_t size, isa_::Operand src, isa_::Operand words) const {
        uint16_t rows = burstLen / 2, stored = (srcStride + (rows + 15) / 16) * 16;
        auto [toRows, number, srcGap, dstGap, columns] = nz2ndParams;
        Fixpipe_(dst, src, words,
                 {uint16_t(toRows ? columns : cburstNum * 16), rows, stored,
                  uint32_t(toRows ? dstStride : dstStride + burstLen * size / 4), reluEn, quantParams.quantPre,
                  quantParams.deqScalar, number, srcGap, dstGap, unitFlag},
                 toRows ? CO2Layout::ROW_MAJOR : CO2Layout::NZ);
    }
};

template <class T, class U, class S, template <class> class Tensor>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParams<S>& params) {
    params.Issue_(dst, sizeof(T), src, {});
}
template <class T, class U, class S, class V, template <class> class Tensor>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& words,
             const FixpipeParams<V>& params) {
    params.Issue_(dst, sizeof(T), src, words);
}
#else
enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };
struct Nz2NdParams {
    uint16_t ndNum = 1, srcNdStride = 0;
    uint32_t dstNdStride = 0;
};
struct Nz2DnParams {
    uint16_t dnNum = 1, srcNzMatrixStride = 0;
    uint32_t dstDnMatrixStride = 0;
    uint16_t srcNzC0Stride = 0;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR> struct FixpipeParamsArch3510 {
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0, reluScalar = 0, vectorRelu = 0;
    ReluMode preReluMode = ReluMode::NO_RELU;
    ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
    bool reluEn = false, subBlockId = false, isChannelSplit = false;
    uint8_t unitFlag = 0, dualDstCtl = 0;
    std::conditional_t<format == CO2Layout::NZ, uint8_t,
                       std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams> >
        params = {};

    FixpipeParamsArch3510() = default;
    FixpipeParamsArch3510(uint16_t n, uint16_t m, uint16_t srcStride, uint32_t dstStride)
        : nSize(n), mSize(m), srcStride(srcStride), dstStride(dstStride) {}

    void Issue_(isa_::Operand dst, isa_::Operand src, isa_::Operand words) const {
        if (preReluMode > ReluMode::NORMAL_RELU || preClipReluMode != ClipReluMode::NOCLIP_RELU)
            isa_::lack(devicesim_text("Fixpipe with a leaky or clipped relu"));
        if constexpr (format == CO2Layout::ROW_MAJOR)
            SetFixpipeNz2ndFlag(params.ndNum, params.srcNdStride, params.dstNdStride);
        if constexpr (format == CO2Layout::COLUMN_MAJOR)
            isa_::set_fixpipe_matrices(
                {params.dnNum, params.srcNzMatrixStride, params.dstDnMatrixStride, params.srcNzC0Stride});
        SetWordFor_(quantPre, deqScalar, words);
        bool relu = reluEn || preReluMode == ReluMode::NORMAL_RELU;
        isa_::fixpipe(dst, src, words,
                      {mSize, nSize, srcStride, dstStride, format, quantPre, relu, unitFlag, isChannelSplit, dualDstCtl,
                       subBlockId});
    }
};
template <CO2Layout format = CO2Layout::ROW_MAJOR> struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
    using FixpipeParamsArch3510<format>::FixpipeParamsArch3510;
};

template <class T, class U, FixpipeConfig config = CFG_ROW_MAJOR, template <class> class Tensor>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsArch3510<config.format>& params) {
    params.Issue_(dst, src, {});
}
template <class T, class U, FixpipeConfig config = CFG_ROW_MAJOR, template <class> class Tensor>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& words,
             const FixpipeParamsArch3510<config.format>& params) {
    params.Issue_(dst, src, words);
}
#endif
}
