// printf and DumpTensor.
#pragma once
#include "../isa/system_records.h"
#include "basic/tensors.h"

namespace devicesim::isa {
template <class T> Operand Shown(T value) {
    if constexpr (std::is_convertible_v<T, const char*>) return {0, devicesim_text(value).number, 0, OperandKind::TEXT};
    else if constexpr (std::is_pointer_v<T>) return Scalar(uint64_t(value));
    else if constexpr (requires { typename T::PrimType; }) return value;
    else if constexpr (requires { value.Read_(); }) return Scalar(value.Read_());
    else return Scalar(value);
}
}

namespace AscendC {
template <class... A> void printf(const char* format, const A&... values) {
    const isa_::Operand shown[] = {isa_::Shown(values)..., {}};
    isa_::print_text(devicesim_text(format), {shown, sizeof...(A)});
}
template <class... A> void PRINTF(const char* format, const A&... values) { AscendC::printf(format, values...); }

template <class Tensor> void DumpTensor(const Tensor& tensor, uint32_t label, uint32_t count) {
    isa_::dump_tensor(tensor, label, count, {});
}
template <class Tensor> void DumpTensor(const Tensor& tensor, uint32_t label, uint32_t count, const ShapeInfo& info) {
    isa_::dump_tensor(tensor, label, count, {info.shape, info.shapeDim});
}
template <class Tensor> void DumpAccChkPoint(const Tensor& tensor, uint32_t label, uint32_t offset, uint32_t count) {
    DumpTensor(tensor[offset], label, count);
}
}

// The pointer tells which memory is meant.
template <class T> void asc_dump(T* address, uint32_t label, uint32_t count) {
    using namespace devicesim::isa;
    dump_tensor({0, int64_t(address), 0, OperandKind::POINTER, TypeOf<T>()}, label, count, {});
}
template <class T> void asc_dump_gm(T* address, uint32_t label, uint32_t count) { asc_dump(address, label, count); }
template <class T> void asc_dump_ubuf(T* address, uint32_t label, uint32_t count) { asc_dump(address, label, count); }
template <AscendC::TPosition position, class T> void DumpAt_(T* address, uint32_t label, uint32_t count) {
    AscendC::DumpTensor(AscendC::LocalTensor<T>(position, uint32_t(uintptr_t(address)), count), label, count);
}
template <class T> void asc_dump_l1buf(T* address, uint32_t label, uint32_t count) {
    DumpAt_<AscendC::TPosition::A1>(address, label, count);
}
template <class T> void asc_dump_cbuf(T* address, uint32_t label, uint32_t count) {
    DumpAt_<AscendC::TPosition::CO1>(address, label, count);
}

template <class T, class Register> void asc_dump_reg(Register& source, uint32_t label, uint32_t count) {
    for (auto& each : source.reg) devicesim::isa::dump_register(each.id, devicesim::isa::TypeOf<T>(), label, count);
}
template <class T, class Register, class = typename Register::RegType>
void asc_dump(Register& source, uint32_t label, uint32_t count) {
    asc_dump_reg<T>(source, label, count);
}
