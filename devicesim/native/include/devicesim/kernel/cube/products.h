// Mmad, and the modes that affect it.
#pragma once
#include "operands.h"

namespace AscendC {
enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

struct MmadParams {
    uint16_t m = 0, n = 0, k = 0;
    bool isBias = false;  // the older way to accumulate
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;
    uint8_t unitFlag = 0;
    bool kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true;
    bool disableGemv = false;

    MmadParams() = default;
    MmadParams(uint16_t m, uint16_t n, uint16_t k, bool accumulates, int32_t, bool, bool, bool)
        : m(m), n(n), k(k), isBias(accumulates) {}
    MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag, bool fromBias, bool fromZero)
        : m(m), n(n), k(k), unitFlag(unitFlag), cmatrixSource(fromBias), cmatrixInitVal(fromZero) {}

    isa_::Product Product_(bool obeysIsBias, bool scaled = false) const {
        bool fromZero = cmatrixInitVal && !(obeysIsBias && isBias);
        return {m,     n, k, unitFlag, fromZero, cmatrixSource, kDirectionAlign, __NPU_ARCH__ == 2201 || !disableGemv,
                scaled};
    }
};

template <class T, class U, class S>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& left, const LocalTensor<S>& right,
          const MmadParams& params) {
    isa_::mmad(InL0c_(dst), Factors_(left), Factors_(right), {}, params.Product_(true, isScaled_<U>));
}
template <class T, class U, class S, class V>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& left, const LocalTensor<S>& right,
          const LocalTensor<V>& bias, const MmadParams& params) {
    isa_::mmad(InL0c_(dst), Factors_(left), Factors_(right), bias, params.Product_(__NPU_ARCH__ != 2201, isScaled_<U>));
}
#if __NPU_ARCH__ == 3510
template <class T, class U, class S>
void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& left, const LocalTensor<S>& right,
            const MmadParams& params) {
    isa_::mmad(InL0c_(dst), Factors_(left), Factors_(right), {}, params.Product_(true, true));
}
template <class T, class U, class S, class V>
void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& left, const LocalTensor<S>& right,
            const LocalTensor<V>& bias, const MmadParams& params) {
    isa_::mmad(InL0c_(dst), Factors_(left), Factors_(right), bias, params.Product_(true, true));
}
#endif
template <class T, class U>
void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& left, const LocalTensor<U>& right,
                    const MmadParams& params) {
    isa_::mmad_sparse(dst, left, right, params.Product_(false));
}

inline void SetHF32Mode(bool enabled) { isa_::set_hf32(enabled); }
inline void SetHF32Mode(HF32Mode mode) { isa_::set_hf32(mode == HF32Mode::ENABLE); }
inline void SetHF32TransMode(bool towardZero) { isa_::set_hf32_ties(towardZero); }
inline void SetHF32TransMode(HF32TransMode mode) { isa_::set_hf32_ties(mode == HF32TransMode::NEAREST_ZERO); }

// The order in which fractals are computed changes no result.
inline void SetMMLayoutTransform(bool) {}
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}
}
