// Tensors as the cube's instructions take them.
#pragma once
#include "../../isa/cube_records.h"
#include "../basic/tensors.h"

namespace AscendC {
#if __NPU_ARCH__ == 3510
// Factors of these types have scales, with which even Mmad multiplies them.
struct mx_fp8_e4m3_t : fp8_e4m3fn_t {};
struct mx_fp8_e5m2_t : fp8_e5m2_t {};
template <class T>
constexpr bool isScaled_ = Std::is_one_of_v<T, mx_fp8_e4m3_t, mx_fp8_e5m2_t, fp4x2_e2m1_t, fp4x2_e1m2_t>;
#else
template <class T> constexpr bool isScaled_ = false;
#endif

// To a copy, a tensor of 4-bit numbers is bytes. A transpose or a product must know better.
template <template <class> class Tensor, class T> isa_::Operand Factors_(const Tensor<T>& tensor) {
    isa_::Operand operand = tensor;
    operand.type = std::is_same_v<T, int4b_t> ? isa_::Type::INT4X2 : isa_::TypeOf<T>();
    if constexpr (isScaled_<T> && !isHalfByte_<T>)
        operand.type = std::is_base_of_v<fp8_e5m2_t, T> ? isa_::TypeOf<fp8_e5m2_t>() : isa_::TypeOf<fp8_e4m3fn_t>();
    return operand;
}

// The instruction names L0C, so a tensor that was never set still leads there.
inline isa_::Operand InL0c_(isa_::Operand sums) {
    if (sums.base || g_coreType != AIC) return sums;
    isa_::unplaced_sums();
    isa_::Slot whole = isa_::slot_of_bytes(TPosition::CO1, 0, 0);
    return {whole.value, sums.value, whole.stop, sums.kind, sums.type};
}
}
