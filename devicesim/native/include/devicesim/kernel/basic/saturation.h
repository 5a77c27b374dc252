// Saturation by name, in place of the control register's bits.
#pragma once
#include "../reg/control.h"

namespace AscendC {
enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };
enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <SaturationMode mode>
constexpr int8_t SATURATION_BIT_ = mode == SaturationMode::FLOAT    ? 48
                                   : mode == SaturationMode::FLOAT8 ? 50
                                   : mode == SaturationMode::INT    ? 53
                                                                    : 59;

// Only the bit for integers is set to saturate. The others are cleared.
template <SaturationMode mode> void SetSaturationFlag(bool saturates) {
    if (mode == SaturationMode::INT && saturates) isa_::lack(devicesim_text("saturating integer arithmetic"));
    SetCtrlSpr<SATURATION_BIT_<mode>, SATURATION_BIT_<mode>>(saturates == (mode == SaturationMode::INT));
}
template <SaturationMode mode> bool GetSaturationFlag() {
    return GetCtrlSpr<SATURATION_BIT_<mode>, SATURATION_BIT_<mode>>() == (mode == SaturationMode::INT);
}
template <OverrideStrategy strategy> void SetSaturationStrategy() { SetCtrlSpr<60, 60>(int64_t(strategy)); }
inline OverrideStrategy GetSaturationStrategy() { return OverrideStrategy(GetCtrlSpr<60, 60>()); }
}
