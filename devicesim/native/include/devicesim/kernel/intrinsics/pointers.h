// The tensors that the pointers of a copy stand for.
#pragma once
#include "../basic/tensors.h"

namespace devicesim::isa {
template <class T, class Else> using Known = std::conditional_t<std::is_void_v<T>, Else, std::remove_cv_t<T>>;
template <class T, class U> using ElementOf = Known<T, Known<U, uint8_t>>;  // of a copy between two pointers
template <class T> AscendC::LocalTensor<T> InUb(const volatile void* pointer) {
    return AscendC::TensorAt_((T*)pointer);
}
template <class T> AscendC::GlobalTensor<T> InGm(const volatile void* pointer) { return {(T*)pointer, (T*)pointer}; }
}
