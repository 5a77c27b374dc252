// The vector instructions. Every kernel is compiled with this header in front of it.
#pragma once
#include "kernel_memory.h"

namespace devicesim {
// A number of lanes, or an array of bits. Elements of four bytes and more use only its first word.
template <size_t elementSize> struct Mask {
    uint64_t lanes = 0;
    const uint64_t* words = nullptr;
    template <class T> Mask(T value) {
        if constexpr (std::is_pointer_v<T>) words = value;
        else lanes = value;
    }
    void Pack(Packer& to) const { words ? to.Put(List<uint64_t>{words, elementSize < 4 ? 2 : 1}) : to.Put(lanes); }
};
}

namespace AscendC {
enum class RoundMode : uint8_t { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class MaskMode : uint8_t { NORMAL, COUNTER };
enum class ReduceOrder { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class GatherMaskMode { VERSION_V1, VERSION_V2 };
enum class TransposeType { TRANSPOSE_TYPE_NONE, TRANSPOSE_ND2ND_B16 = 10, TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW };
enum class DivAlgo { INTRINSIC, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE };
struct DivConfig { DivAlgo algo = DivAlgo::INTRINSIC; };

struct UnaryRepeatParams {
    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;
    DEVICESIM_PACK(UnaryRepeatParams, dstBlkStride, srcBlkStride, dstRepStride, srcRepStride)
};
struct BinaryRepeatParams {
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1, dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
    uint32_t blockNumber = 8;
    DEVICESIM_PACK(BinaryRepeatParams, dstBlkStride, src0BlkStride, src1BlkStride, dstRepStride, src0RepStride, src1RepStride)
};
struct CopyRepeatParams {
    uint16_t dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;
    DEVICESIM_PACK(CopyRepeatParams, dstStride, srcStride, dstRepeatSize, srcRepeatSize)
};
struct BrcbRepeatParams {
    uint16_t dstBlkStride = 1, dstRepStride = 8;
    DEVICESIM_PACK(BrcbRepeatParams, dstBlkStride, dstRepStride)
};
using GatherRepeatParams = BrcbRepeatParams;
struct GatherMaskParams {
    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;
    DEVICESIM_PACK(GatherMaskParams, src0BlockStride, repeatTimes, src0RepeatStride, src1RepeatStride)
};
struct TransDataTo5HDParams {
    bool dstHighHalf = false, srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0, srcRepStride = 0;
    DEVICESIM_PACK(TransDataTo5HDParams, dstHighHalf, srcHighHalf, repeatTimes, dstRepStride, srcRepStride)
};
struct TransposeParamsExt {
    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
    DEVICESIM_PACK(TransposeParamsExt, nSize, cSize, hSize, wSize, devicesim::Enum("TransposeType", transposeType))
};

// Short names for the declarations below; the end of the file takes them back.
#define UB(T) const LocalTensor<T>&
#define SCALAR(T) const devicesim::Same<T>&
#define MASK(...) devicesim::Mask<sizeof(__VA_ARGS__)>
#define WIDER(T, U) std::conditional_t<(sizeof(T) > sizeof(U)), T, U>
#define CALL devicesim::Call

// Kernels take the addresses of these, so the form with a number of lanes also exists with its exact signature.
#define UNARY_REPEATED(Name, name, Mask) \
    template <class T, bool setMask = true> void Name(UB(T) dst, UB(T) src, Mask mask, uint8_t times, const UnaryRepeatParams& params) { \
        CALL(#name, dst, src, mask, times, params, setMask); }
#define UNARY(Name, name) \
    template <class T> void Name(UB(T) dst, UB(T) src, const int32_t& count) { CALL(#name, dst, src, count); } \
    UNARY_REPEATED(Name, name, MASK(T)) UNARY_REPEATED(Name, name, uint64_t)
UNARY(Abs, abs) UNARY(Exp, exp) UNARY(Ln, ln) UNARY(Sqrt, sqrt) UNARY(Rsqrt, rsqrt) UNARY(Reciprocal, reciprocal)
UNARY(Relu, relu) UNARY(Not, bitwise_not)

#define BINARY_REPEATED(Name, name, Mask) \
    template <class T, bool setMask = true> void Name(UB(T) dst, UB(T) a, UB(T) b, Mask mask, uint8_t times, const BinaryRepeatParams& params) { \
        CALL(#name, dst, a, b, mask, times, params, setMask); }
#define BINARY(Name, name) \
    template <class T> void Name(UB(T) dst, UB(T) a, UB(T) b, const int32_t& count) { CALL(#name, dst, a, b, count); } \
    BINARY_REPEATED(Name, name, MASK(T)) BINARY_REPEATED(Name, name, uint64_t)
BINARY(Add, add) BINARY(Sub, sub) BINARY(Mul, mul) BINARY(Div, div) BINARY(Max, max) BINARY(Min, min)
BINARY(And, bitwise_and) BINARY(Or, bitwise_or) BINARY(AddRelu, add_relu) BINARY(SubRelu, sub_relu)
BINARY(FusedMulAdd, fused_mul_add) BINARY(FusedMulAddRelu, fused_mul_add_relu)
// Division is always correctly rounded here, whichever algorithm is asked for.
template <class T, DivConfig> void Div(UB(T) dst, UB(T) a, UB(T) b, const int32_t& count) { Div(dst, a, b, count); }

#define MIXED(Name, name) \
    template <class T, class U> void Name(UB(T) dst, UB(U) a, UB(U) b, const int32_t& count) { CALL(#name, dst, a, b, count); } \
    template <class T, class U, bool setMask = true> \
    void Name(UB(T) dst, UB(U) a, UB(U) b, MASK(WIDER(T, U)) mask, uint8_t times, const BinaryRepeatParams& params) { \
        CALL(#name, dst, a, b, mask, times, params, setMask); }
MIXED(MulAddDst, mul_add_dst) MIXED(AddReluCast, add_relu_cast) MIXED(SubReluCast, sub_relu_cast) MIXED(MulCast, mul_cast)
MIXED(AddDeqRelu, add_deq_relu)
template <bool setMask> void AddDeqRelu(UB(half) dst, UB(int32_t) a, UB(int32_t) b, MASK(int32_t) mask, uint8_t times, const BinaryRepeatParams& params) {
    AddDeqRelu<half, int32_t, setMask>(dst, a, b, mask, times, params);
}

#define WITH_SCALAR_REPEATED(Name, name, Mask) \
    template <class T, bool setMask = true> void Name(UB(T) dst, UB(T) src, SCALAR(T) value, Mask mask, uint8_t times, const UnaryRepeatParams& params) { \
        CALL(#name, dst, src, value, mask, times, params, setMask); }
#define WITH_SCALAR(Name, name) \
    template <class T, bool setMask = true> void Name(UB(T) dst, UB(T) src, SCALAR(T) value, const int32_t& count) { \
        CALL(#name, dst, src, value, count, setMask); } \
    WITH_SCALAR_REPEATED(Name, name, MASK(T)) WITH_SCALAR_REPEATED(Name, name, uint64_t)
WITH_SCALAR(Adds, adds) WITH_SCALAR(Muls, muls) WITH_SCALAR(Maxs, maxs) WITH_SCALAR(Mins, mins)
WITH_SCALAR(LeakyRelu, leaky_relu) WITH_SCALAR(ShiftLeft, shift_left) WITH_SCALAR(ShiftRight, shift_right)
template <class T, class U> void Axpy(UB(T) dst, UB(U) src, SCALAR(U) value, const int32_t& count) { CALL("axpy", dst, src, value, count); }
template <class T, class U, bool setMask = true> void Axpy(UB(T) dst, UB(U) src, SCALAR(U) value, MASK(T) mask, uint8_t times, const UnaryRepeatParams& params) {
    CALL("axpy", dst, src, value, mask, times, params, setMask);
}

template <class T, class U> void Cast(UB(T) dst, UB(U) src, const RoundMode& mode, uint32_t count) { CALL("cast", dst, src, mode, count); }
template <class T, class U, bool setMask = true>
void Cast(UB(T) dst, UB(U) src, const RoundMode& mode, MASK(WIDER(T, U)) mask, uint8_t times, const UnaryRepeatParams& params) {
    CALL("cast", dst, src, mode, mask, times, params, setMask);
}
inline void SetDeqScale(half scale) { CALL("set_deq_scale", scale); }
template <class From, class To, RoundMode mode> To ScalarCast(From value) {
    return devicesim::As<To>(CALL("scalar_cast", value, devicesim::Type<To>{}, mode));
}
template <class T> void Duplicate(UB(T) dst, SCALAR(T) value, const int32_t& count) { CALL("duplicate", dst, value, count); }
template <class T, bool setMask = true> void Duplicate(UB(T) dst, SCALAR(T) value, MASK(T) mask, uint8_t times, uint16_t blockStride, uint8_t repeatStride) {
    CALL("duplicate", dst, value, mask, times, blockStride, repeatStride, setMask);
}
template <class T, bool setMask = true> void Copy(UB(T) dst, UB(T) src, MASK(T) mask, uint8_t times, const CopyRepeatParams& params) {
    CALL("copy", dst, src, mask, times, params, setMask);
}

inline void SetMaskCount() { CALL("set_mask_count"); }
inline void SetMaskNorm() { CALL("set_mask_norm"); }
inline void ResetMask() { CALL("reset_mask"); }
template <class T, MaskMode = MaskMode::NORMAL> void SetVectorMask(uint64_t high, uint64_t low) { CALL("set_vector_mask", high, low); }
template <class T, MaskMode mode = MaskMode::NORMAL> void SetVectorMask(int32_t length) {
    mode == MaskMode::NORMAL ? CALL("set_vector_mask", length) : CALL("set_vector_mask", 0, length);
}

template <class T, class U> void Compare(UB(U) dst, UB(T) a, UB(T) b, CMPMODE mode, uint32_t count) { CALL("compare", dst, a, b, mode, count); }
template <class T, class U, bool setMask = true> void Compare(UB(U) dst, UB(T) a, UB(T) b, CMPMODE mode, MASK(T) mask, uint8_t times, const BinaryRepeatParams& params) {
    CALL("compare", dst, a, b, mode, mask, times, params, setMask);
}
template <class T, bool setMask = true> void Compare(UB(T) a, UB(T) b, CMPMODE mode, MASK(T) mask, const BinaryRepeatParams& params) {
    CALL("compare", a, b, mode, mask, params, setMask);
}
#define COMPARE_SCALAR(Name) \
    template <class T, class U> void Name(UB(U) dst, UB(T) src, SCALAR(T) value, CMPMODE mode, uint32_t count) { CALL("compare_scalar", dst, src, value, mode, count); } \
    template <class T, class U, bool setMask = true> \
    void Name(UB(U) dst, UB(T) src, SCALAR(T) value, CMPMODE mode, MASK(T) mask, uint8_t times, const UnaryRepeatParams& params) { \
        CALL("compare_scalar", dst, src, value, mode, mask, times, params, setMask); }
COMPARE_SCALAR(CompareScalar) COMPARE_SCALAR(Compares)
#define SELECT(Other) \
    template <class T, class U> void Select(UB(T) dst, UB(U) bits, UB(T) a, Other b, SELMODE mode, uint32_t count) { \
        CALL("select", dst, bits, a, b, devicesim::Enum("SelMode", mode), count); } \
    template <class T, class U, bool setMask = true> \
    void Select(UB(T) dst, UB(U) bits, UB(T) a, Other b, SELMODE mode, MASK(T) mask, uint8_t times, const BinaryRepeatParams& params) { \
        CALL("select", dst, bits, a, b, devicesim::Enum("SelMode", mode), mask, times, params, setMask); }
SELECT(UB(T)) SELECT(SCALAR(T))
template <class T, SELMODE mode> void Select(UB(T) dst, UB(T) a, UB(T) b, uint8_t times, const BinaryRepeatParams& params) {
    CALL("select", dst, a, b, times, params, devicesim::Enum("SelMode", mode));
}
template <class T, class U> void Select(UB(T) dst, UB(U) bits, UB(T) a, uint8_t times, const BinaryRepeatParams& params) { CALL("select", dst, bits, a, times, params); }
template <class T> void GetCmpMask(UB(T) dst) { CALL("get_cmp_mask", dst); }
template <class T> void SetCmpMask(UB(T) src) { CALL("set_cmp_mask", src); }

// `dst = a + b` and the like work on whole tensors.
template <class F> struct Formula_ { using IsFormula_ = void; F Into; };
#define SYMBOL(symbol, ...) \
    template <class T> auto operator symbol(UB(T) a, UB(T) b) { \
        auto into = [=](const auto& dst) { __VA_ARGS__; }; \
        return Formula_<decltype(into)>{into}; }
#define ARITHMETIC(symbol, Name) SYMBOL(symbol, Name(dst, a, b, dst.GetSize()))
#define RELATION(symbol, mode) SYMBOL(symbol, Compare(dst, a, b, CMPMODE::mode, a.GetSize()))
ARITHMETIC(+, Add) ARITHMETIC(-, Sub) ARITHMETIC(*, Mul) ARITHMETIC(/, Div) ARITHMETIC(&, And) ARITHMETIC(|, Or)
RELATION(<, LT) RELATION(>, GT) RELATION(==, EQ) RELATION(<=, LE) RELATION(>=, GE) RELATION(!=, NE)

#define PER_GROUP(Name, name) \
    template <class T, bool setMask = true> void Name(UB(T) dst, UB(T) src, int32_t times, MASK(T) mask, int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat) { \
        CALL(#name, dst, src, times, mask, dstRepeat, srcBlock, srcRepeat, setMask); }
PER_GROUP(BlockReduceSum, block_reduce_sum) PER_GROUP(BlockReduceMax, block_reduce_max)
PER_GROUP(BlockReduceMin, block_reduce_min) PER_GROUP(PairReduceSum, pair_reduce_sum)
template <class T, bool setMask = true> void WholeReduceSum(UB(T) dst, UB(T) src, MASK(T) mask, int32_t times, int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat) {
    CALL("whole_reduce_sum", dst, src, mask, times, dstRepeat, srcBlock, srcRepeat, setMask);
}
template <class T, bool setMask = true>
void RepeatReduceSum(UB(T) dst, UB(T) src, int32_t times, int32_t mask, int32_t dstBlock, int32_t srcBlock, int32_t dstRepeat, int32_t srcRepeat) {
    CALL("repeat_reduce_sum", dst, src, times, mask, dstBlock, srcBlock, dstRepeat, srcRepeat, setMask);
}
#define EXTREME(Name, name) \
    template <class T, bool setMask = true> void WholeReduce##Name(UB(T) dst, UB(T) src, MASK(T) mask, int32_t times, int32_t dstRepeat, \
        int32_t srcBlock, int32_t srcRepeat, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) { \
        CALL("whole_reduce_" #name, dst, src, mask, times, dstRepeat, srcBlock, srcRepeat, order, setMask); } \
    template <class T> void Reduce##Name(UB(T) dst, UB(T) src, UB(T) work, int32_t count, bool index = false) { CALL("reduce_" #name, dst, src, work, count, index); } \
    template <class T> void Reduce##Name(UB(T) dst, UB(T) src, UB(T) work, MASK(T) mask, int32_t times, int32_t stride, bool index = false) { \
        CALL("reduce_" #name, dst, src, work, mask, times, stride, index); }
EXTREME(Max, max) EXTREME(Min, min)
template <class T, bool = true> void ReduceSum(UB(T) dst, UB(T) src, UB(T) work, int32_t count) { CALL("reduce_sum", dst, src, work, count); }
template <class T> void ReduceSum(UB(T) dst, UB(T) src, UB(T) work, MASK(T) mask, int32_t times, int32_t stride) { CALL("reduce_sum", dst, src, work, mask, times, stride); }
template <class T> T GetReduceRepeatSumSpr() { return GetScalarBitcodeValue<int64_t, T>(CALL("accumulator").value); }
inline int64_t GetAccVal() { return CALL("accumulator").value; }
template <class T> T GetAccVal() { return GetReduceRepeatSumSpr<T>(); }

template <class T> void Brcb(UB(T) dst, UB(T) src, uint8_t times, const BrcbRepeatParams& params) { CALL("brcb", dst, src, times, params); }
template <class T> void Gatherb(UB(T) dst, UB(T) src, UB(uint32_t) offsets, uint8_t times, const GatherRepeatParams& params) { CALL("gatherb", dst, src, offsets, times, params); }
#define INDEXED(Name, name) \
    template <class T> void Name(UB(T) dst, UB(T) src, UB(uint32_t) offsets, uint32_t base, uint32_t count) { CALL(#name, dst, src, offsets, base, count); } \
    template <class T> void Name(UB(T) dst, UB(T) src, UB(uint32_t) offsets, uint32_t base, MASK(T) mask, uint8_t times, uint16_t stride) { \
        CALL(#name, dst, src, offsets, base, mask, times, stride); }
INDEXED(Gather, gather) INDEXED(Scatter, scatter)
template <class T, class U> void GatherMask(UB(T) dst, UB(T) src, UB(U) pattern, bool counted, uint32_t mask, const GatherMaskParams& params, uint64_t& kept) {
    kept = CALL("gather_mask", dst, src, pattern, counted, mask, params).value;
}
template <class T> void GatherMask(UB(T) dst, UB(T) src, uint8_t pattern, bool counted, uint32_t mask, const GatherMaskParams& params, uint64_t& kept) {
    kept = CALL("gather_mask", dst, src, pattern, counted, mask, params).value;
}
template <class T> void Transpose(UB(T) dst, UB(T) src) { CALL("transpose", dst, src); }
template <class T> void Transpose(UB(T) dst, UB(T) src, UB(uint8_t) work, const TransposeParamsExt& params) { CALL("transpose", dst, src, work, params); }
template <class T> void TransDataTo5HD(const LocalTensor<T>* dst, const LocalTensor<T>* src, const TransDataTo5HDParams& params) {
    CALL("trans_data_to_5hd", devicesim::List<LocalTensor<T>>{dst, 16}, devicesim::List<LocalTensor<T>>{src, 16}, params);
}
template <class T> void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params) {
    CALL("transpose_addresses", devicesim::Type<T>{}, devicesim::List<uint64_t>{dst, 16}, devicesim::List<uint64_t>{src, 16}, params);
}
template <class T> void TransDataTo5HDImpl(T* const* dst, T* const* src, const TransDataTo5HDParams& params) {
    TransDataTo5HD<T>((const uint64_t*)dst, (const uint64_t*)src, params);
}
template <class T> void TransDataTo5HD(UB(uint64_t) dst, UB(uint64_t) src, const TransDataTo5HDParams& params) {
    uint64_t targets[16], sources[16];
    for (int i = 0; i < 16; i++) targets[i] = dst.GetValue(i), sources[i] = src.GetValue(i);
    TransDataTo5HD<T>(targets, sources, params);
}
inline int64_t GetGatherMaskRemainCount() { return AscendCUtils::GetRsvdCnt(); }
}

#include "kernel_library.h"

#undef UB
#undef SCALAR
#undef MASK
#undef WIDER
#undef CALL
#undef UNARY
#undef UNARY_REPEATED
#undef BINARY
#undef BINARY_REPEATED
#undef MIXED
#undef WITH_SCALAR
#undef WITH_SCALAR_REPEATED
#undef COMPARE_SCALAR
#undef SELECT
#undef SYMBOL
#undef ARITHMETIC
#undef RELATION
#undef PER_GROUP
#undef EXTREME
#undef INDEXED
