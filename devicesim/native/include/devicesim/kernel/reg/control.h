// The special registers: the control register, which chooses saturation, and the count of squeezed bytes.
#pragma once
#include "../../isa/compiled_records.h"
#include "../../isa/registers_records.h"

inline int64_t get_ctrl() { return devicesim::isa::read_control(); }
inline void set_ctrl(uint64_t value) { devicesim::isa::write_control(value, ~uint64_t(0)); }
constexpr uint64_t sbitset0(uint64_t value, int bit) { return value & ~(uint64_t(1) << bit); }
constexpr uint64_t sbitset1(uint64_t value, int bit) { return value | uint64_t(1) << bit; }

namespace AscendC {
template <int8_t first, int8_t last> constexpr uint64_t BITS_ = ~uint64_t(0) >> (63 - last + first) << first;

template <int8_t first, int8_t last> void SetCtrlSpr(int64_t value) {
    isa_::write_control(uint64_t(value) << first, BITS_<first, last>);
}
template <int8_t first, int8_t last> int64_t GetCtrlSpr() { return (get_ctrl() & BITS_<first, last>) >> first; }
template <int8_t first, int8_t last> void ResetCtrlSpr() { isa_::reset_control(BITS_<first, last>); }

enum class SpecialPurposeReg { AR };
template <SpecialPurposeReg = SpecialPurposeReg::AR> int64_t GetSpr() { return isa_::squeezed_bytes(); }
namespace Reg {
using AscendC::GetSpr, AscendC::SpecialPurposeReg;
}
}
