// Tensors as the cube's instructions take them.
#pragma once
#include "../../isa/cube_records.h"
#include "../basic/tensors.h"

namespace AscendC {
// To a copy, a tensor of 4-bit numbers is bytes. A transpose or a product must know better.
template <template <class> class Tensor, class T> isa_::Operand Factors_(const Tensor<T>& tensor) {
    isa_::Operand operand = tensor;
    operand.type = std::is_same_v<T, int4b_t> ? isa_::Type::INT4X2 : isa_::TypeOf<T>();
    return operand;
}
}
