// Sorting, and the routines of the toolkit's library. routines.py runs each as one instruction, and leaves `work` alone.
// This is a part of kernel.h, and uses its short names.
#pragma once
#include "library_tilings.h"

#define WORK UB(uint8_t)
#define MATH(Name, ...) CALL("library_math", devicesim::Text{#Name}, __VA_ARGS__)

namespace AscendC {
#define BROADCAST(Name) \
    template <class T, int32_t rank, int32_t axis, bool = false> void Name(UB(T) dst, UB(T) src, const uint32_t* dstShape, const uint32_t* srcShape, WORK = {}) { \
        CALL("broadcast", dst, src, devicesim::List<uint32_t>{dstShape, rank}, devicesim::List<uint32_t>{srcShape, rank}); }
BROADCAST(BroadCast) BROADCAST(Broadcast)
template <class T> void ArithProgression(UB(T) dst, SCALAR(T) first, SCALAR(T) step, int32_t count) { CALL("progression", dst, first, step, count); }
template <class T> void Arange(UB(T) dst, SCALAR(T) first, SCALAR(T) step, int32_t count) { ArithProgression(dst, first, step, count); }
template <class T> void CreateVecIndex(UB(T) dst, SCALAR(T) first, uint32_t count) { CALL("progression", dst, first, 1, count); }
template <class T, bool = false> void Log(UB(T) dst, UB(T) src, uint32_t count) { Ln(dst, src, count); }
template <class T, bool = false> void Log(UB(T) dst, UB(T) src) { Ln(dst, src, src.GetSize()); }
template <class T, uint8_t terms, bool = false> void Exp(UB(T) dst, UB(T) src, WORK, uint32_t count) { Exp(dst, src, count); }
template <class T, uint8_t terms, bool = false> void Exp(UB(T) dst, UB(T) src, uint32_t count) { Exp(dst, src, int32_t(count)); }

#define OF_ONE(Name) \
    template <class T, bool = false, bool = false> void Name(UB(T) dst, UB(T) src, uint32_t count) { MATH(Name, dst, count, src); } \
    template <class T, bool = false, bool = false> void Name(UB(T) dst, UB(T) src, WORK, uint32_t count) { Name(dst, src, count); } \
    template <class T, bool = false> void Name(UB(T) dst, UB(T) src, WORK = {}) { Name(dst, src, src.GetSize()); }
OF_ONE(Tanh) OF_ONE(Sigmoid) OF_ONE(Erf) OF_ONE(Erfc) OF_ONE(Sin) OF_ONE(Cos) OF_ONE(Tan) OF_ONE(Asin) OF_ONE(Acos)
OF_ONE(Atan) OF_ONE(Sinh) OF_ONE(Cosh) OF_ONE(Log2) OF_ONE(Log10) OF_ONE(Floor) OF_ONE(Ceil) OF_ONE(Round) OF_ONE(Trunc)
OF_ONE(Sign) OF_ONE(Silu) OF_ONE(Asinh) OF_ONE(Acosh) OF_ONE(Atanh) OF_ONE(Frac) OF_ONE(Lgamma) OF_ONE(Gelu) OF_ONE(FasterGelu)
#define OF_TWO(Name, A, B) \
    template <class T, bool = false> void Name(UB(T) dst, A a, B b, uint32_t count) { MATH(Name, dst, count, a, b); } \
    template <class T, bool = false> void Name(UB(T) dst, A a, B b, WORK, uint32_t count) { MATH(Name, dst, count, a, b); } \
    template <class T, bool = false> void Name(UB(T) dst, A a, B b, WORK = {}) { MATH(Name, dst, dst.GetSize(), a, b); }
OF_TWO(Power, UB(T), UB(T)) OF_TWO(Power, UB(T), SCALAR(T)) OF_TWO(Power, SCALAR(T), UB(T))
OF_TWO(Fmod, UB(T), UB(T)) OF_TWO(Xor, UB(T), UB(T))
#define CLAMP(Name) \
    template <class T, bool = false> void Name(UB(T) dst, UB(T) src, SCALAR(T) limit, uint32_t count) { MATH(Name, dst, count, src, limit); } \
    template <class T, bool = false> void Name(UB(T) dst, UB(T) src, WORK, SCALAR(T) limit, uint32_t count) { Name(dst, src, limit, count); }
CLAMP(ClampMax) CLAMP(ClampMin)
template <class T, bool = false> void Swish(UB(T) dst, UB(T) src, uint32_t count, SCALAR(T) beta) { MATH(Swish, dst, count, src, beta); }

namespace Pattern::Reduce {
struct RA { static constexpr int axis = 0; };
struct AR { static constexpr int axis = 1; };
}
#define OVER_AXIS(Name) \
    template <class T, class P, bool = false> void Reduce##Name(UB(T) dst, UB(T) src, const uint32_t* shape, bool padded) { \
        CALL("reduce_axis", devicesim::Text{#Name}, dst, src, shape[0], shape[1], padded, int(P::axis)); } \
    template <class T, class P, bool = false> void Reduce##Name(UB(T) dst, UB(T) src, WORK, const uint32_t* shape, bool padded) { \
        Reduce##Name<T, P>(dst, src, shape, padded); }
OVER_AXIS(Sum) OVER_AXIS(Mean) OVER_AXIS(Max) OVER_AXIS(Min) OVER_AXIS(Prod) OVER_AXIS(Any) OVER_AXIS(All)
#define OVER_ROWS(Name, ...) \
    struct Name##Params { uint32_t outter = 1, inner, n; }; \
    template <class T, __VA_ARGS__> void Name(UB(T) dst, UB(T) src, const Name##Params& shape) { \
        CALL("reduce_rows", devicesim::Text{#Name}, dst, src, shape.outter, shape.n, shape.inner); } \
    template <class T, __VA_ARGS__> void Name(UB(T) dst, UB(T) src, WORK, const Name##Params& shape) { Name(dst, src, shape); }
OVER_ROWS(Sum, int32_t = -1, bool = false, bool = false) OVER_ROWS(Mean, class = T, bool = false, bool = false, int32_t = -1)

struct CumSumConfig { bool isLastAxis = true, isReuseSource = false, outputLastRow = false; };
struct CumSumInfo { uint32_t outter = 0, inner = 0; };
template <class T, CumSumConfig config = CumSumConfig{true, false, true}> void CumSum(UB(T) dst, UB(T) lastRow, UB(T) src, const CumSumInfo& shape) {
    if (config.outputLastRow) CALL("cumulative_sum", dst, src, shape.outter, shape.inner, int(config.isLastAxis), lastRow);
    else CALL("cumulative_sum", dst, src, shape.outter, shape.inner, int(config.isLastAxis));
}
template <class T, CumSumConfig config = CumSumConfig{true, false, true}> void CumSum(UB(T) dst, UB(T) lastRow, UB(T) src, WORK, const CumSumInfo& shape) {
    CumSum<T, config>(dst, lastRow, src, shape);
}

struct SoftMaxShapeInfo { uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0; };
template <class T, class... More> void SoftMax_(const char* name, UB(T) dst, UB(T) src, const SoftMaxTiling& tiling, SoftMaxShapeInfo shape, const More&... more) {
    if (!shape.srcM || !shape.srcK) shape = {tiling.srcM, tiling.srcK, tiling.srcM, tiling.srcK};
    CALL(name, dst, src, shape.srcM, shape.oriSrcK, shape.srcK, more...);
}
#define SOFTMAX(...) \
    template <class T, bool = false, bool = false> \
    void SoftMax(UB(T) dst, UB(T) src, __VA_ARGS__ const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) { SoftMax_("softmax", dst, src, tiling, shape); } \
    template <class T, bool = false, bool = false, class U> \
    void SoftMax(UB(T) dst, UB(U) sum, UB(U) max, UB(T) src, __VA_ARGS__ const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) { \
        SoftMax_("softmax", dst, src, tiling, shape, sum, max); } \
    template <class T, bool = false, bool = false> \
    void SoftmaxGrad(UB(T) dst, UB(T) grad, UB(T) src, __VA_ARGS__ const SoftMaxTiling& tiling, bool front = false, const SoftMaxShapeInfo& shape = {}) { \
        SoftMax_("softmax_grad", dst, src, tiling, shape, grad, front); }
SOFTMAX() SOFTMAX(WORK,)

struct SelectWithBytesMaskShapeInfo { uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0; };
#define BY_BYTES(A, B) \
    template <class T, class U, bool = true> void SelectWithBytesMask(UB(T) dst, A a, B b, UB(U) mask, WORK, const SelectWithBytesMaskShapeInfo& shape) { \
        CALL("select_by_bytes", dst, a, b, mask, shape.firstAxis, shape.srcLastAxis, shape.maskLastAxis); }
BY_BYTES(UB(T), SCALAR(T)) BY_BYTES(SCALAR(T), UB(T))

constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;
template <class T> struct MrgSortSrcList { LocalTensor<T> src1, src2, src3, src4; };
struct MrgSort4Info {
    uint16_t elementLengths[4] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;
    MrgSort4Info() = default;
    MrgSort4Info(const uint16_t* lengths, bool suspend, uint16_t valid, uint16_t times)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]}, ifExhaustedSuspension(suspend), validBit(valid), repeatTimes(times) {}
};
template <class T> void MrgSort(UB(T) dst, const MrgSortSrcList<T>& src, const MrgSort4Info& info) {
    LocalTensor<T> lists[] = {src.src1, src.src2, src.src3, src.src4};
    int count = info.validBit == 3 ? 2 : info.validBit == 7 ? 3 : 4;
    if (count == 4 && info.validBit != 15) CALL("invalid", devicesim::Text{"validBit of MrgSort is not 3, 7 or 15"});
    CALL("merge", dst, devicesim::List<LocalTensor<T>>{lists, count}, devicesim::List<uint16_t>{info.elementLengths, count},
         info.ifExhaustedSuspension, info.repeatTimes);
}
inline void GetMrgSortResult(uint16_t& a, uint16_t& b, uint16_t& c, uint16_t& d) {
    a = CALL("merged", 0).value, b = CALL("merged", 1).value, c = CALL("merged", 2).value, d = CALL("merged", 3).value;
}
template <class T, bool suspend = false>
void MrgSort(UB(T) dst, const MrgSortSrcList<T>& src, const uint16_t* lengths, uint32_t* merged, uint16_t valid, int32_t times) {
    MrgSort(dst, src, MrgSort4Info(lengths, suspend, valid, times));
    for (int i = 0; suspend && i < 4; i++) merged[i] = CALL("merged", i).value;
}
template <class T> void Sort32(UB(T) dst, UB(T) scores, UB(uint32_t) indices, int32_t times) { CALL("sort32", dst, scores, indices, times); }
template <class T, bool whole> void Sort(UB(T) dst, UB(T) scores, UB(uint32_t) indices, UB(T) work, int32_t times) {
    CALL(whole ? "sort_all" : "sort32", dst, scores, indices, times);
}
// These chips sort scores as they lie, so there is nothing to join.
template <class T> void Concat(LocalTensor<T>& joined, UB(T) scores, UB(T) work, int32_t) { joined = scores; }
template <class T> void Extract(UB(T) scores, UB(uint32_t) indices, UB(T) sorted, int32_t times) { CALL("extract", scores, indices, sorted, times); }
template <class T> constexpr uint32_t GetSortLen(uint32_t count) { return count * 8 / sizeof(T); }
template <class T> constexpr uint32_t GetSortOffset(uint32_t offset) { return GetSortLen<T>(offset); }
}

#undef WORK
#undef MATH
#undef BROADCAST
#undef OF_ONE
#undef OF_TWO
#undef CLAMP
#undef OVER_AXIS
#undef OVER_ROWS
#undef SOFTMAX
#undef BY_BYTES
