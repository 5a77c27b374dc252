// Scalar accesses that go past the data cache.
#pragma once
#include "../../isa/system_records.h"
#include "tensors.h"

namespace AscendC {
template <class T> T ReadGmByPassDCache(T* address) {
    std::remove_cv_t<T> value;
    isa_::bypass_cache();
    devicesim_load(isa_::OperandKind::GLOBAL, int64_t(address), int64_t(address), &value, sizeof(T));
    return value;
}
template <class T> void WriteGmByPassDCache(T* address, T value) {
    isa_::bypass_cache();
    devicesim_store(isa_::OperandKind::GLOBAL, int64_t(address), int64_t(address), &value, sizeof(T));
}
}

template <class T> T ld_dev(T* address, int16_t bytes) {
    return AscendC::ReadGmByPassDCache((T*)((char*)address + bytes));
}
template <class T> void st_dev(std::type_identity_t<T> value, T* address, int16_t bytes) {
    AscendC::WriteGmByPassDCache((T*)((char*)address + bytes), value);
}
