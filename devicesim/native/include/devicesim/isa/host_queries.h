// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../host/library/answers.h"

namespace AscendC {
inline bool GetTanhMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 4 : 1)), most, least);
}
inline void GetTanhTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 4 : 1), extra = 0;
}
inline bool GetSigmoidMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 1 : 1)), most, least);
}
inline void GetSigmoidTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 1 : 1), extra = 0;
}
inline bool GetErfMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 8 : 3)), most, least);
}
inline void GetErfTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 8 : 3), extra = 0;
}
inline bool GetErfcMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 16 : 7)), most, least);
}
inline void GetErfcTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 16 : 7), extra = 0;
}
inline bool GetSinMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 8 : reuse ? 2 : 3)), most, least);
}
inline void GetSinTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 8 : 3), extra = 0;
}
inline bool GetCosMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 8 : reuse ? 2 : 3)), most, least);
}
inline void GetCosTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 8 : 3), extra = 0;
}
inline bool GetTanMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 10 : 4)), most, least);
}
inline void GetTanTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 10 : 4), extra = 0;
}
inline bool GetAsinMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 6 : 2)), most, least);
}
inline void GetAsinTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 6 : 2), extra = 0;
}
inline bool GetAcosMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 6 : 2)), most, least);
}
inline void GetAcosTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 6 : 2), extra = 0;
}
inline bool GetAtanMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 12 : 5)), most, least);
}
inline void GetAtanTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 12 : 5), extra = 0;
}
inline bool GetSinhMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 4 : 1)), most, least);
}
inline void GetSinhTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 4 : 1), extra = 0;
}
inline bool GetCoshMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 6 : 2)), most, least);
}
inline void GetCoshTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 6 : 2), extra = 0;
}
inline bool GetAsinhMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 3 : 3)), most, least);
}
inline void GetAsinhTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 3 : 3), extra = 0;
}
inline bool GetAcoshMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::acosh(count, size, reuse, devicesim::On950()), most, least);
}
inline void GetAcoshTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 2 : 1), extra = 0;
}
inline bool GetAtanhMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 4 : 1)), most, least);
}
inline void GetAtanhTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 4 : 1), extra = 0;
}
inline bool GetExpMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::exp(count, size, reuse, devicesim::On950()), most, least);
}
inline void GetExpTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 8 : 3), extra = 0;
}
inline bool GetLogMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetLogTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetLog2MaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::log2(count, size, reuse, devicesim::On950()), most, least);
}
inline void GetLog2TmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 2 : 0), extra = 0;
}
inline bool GetLog10MaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetLog10TmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetFloorMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 2 : 0)), most, least);
}
inline void GetFloorTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 2 : 0), extra = 0;
}
inline bool GetCeilMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 2 : 1)), most, least);
}
inline void GetCeilTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 2 : 1), extra = 0;
}
inline bool GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, devicesim::On950() ? (size != 4 ? 0 : 0) : (size != 4 ? 1 : 0)), most, least);
}
inline void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = devicesim::On950() ? (size != 4 ? 0 : 0) : (size != 4 ? 1 : 0), extra = 0;
}
inline bool GetTruncMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 2 : 1)), most, least);
}
inline void GetTruncTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 2 : 1), extra = 0;
}
inline bool GetFracMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 4 : 0)), most, least);
}
inline void GetFracTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 4 : 0), extra = 0;
}
inline bool GetSignMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 3 : 3)), most, least);
}
inline void GetSignTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 3 : 3), extra = 0;
}
inline bool GetLgammaMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::lgamma(count, size, reuse, devicesim::On950()), most, least);
}
inline void GetLgammaTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 13 : 8), extra = 0;
}
inline bool GetDigammaMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::digamma(count, size, reuse, devicesim::On950()), most, least);
}
inline void GetDigammaTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = devicesim::On950() ? (size != 4 ? 4 : 0) : (size != 4 ? 16 : 7), extra = 0;
}
inline bool GetGeGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 4 : 0)), most, least);
}
inline void GetGeGLUTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 4 : 0), extra = 0;
}
inline bool GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 6 : 0)), most, least);
}
inline void GetSwiGLUTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 6 : 0), extra = 0;
}
inline bool GetReGluMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::reglu(count, size, reuse, devicesim::On950()), most, least);
}
inline void GetReGluTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 6 : 0), extra = 0;
}
inline bool GetFmodMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 8 : 1)), most, least);
}
inline void GetFmodTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 8 : 1), extra = 0;
}
inline bool GetXorMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 1 : 1)), most, least);
}
inline void GetXorTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 1 : 1), extra = 0;
}
inline bool GetAxpyMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::axpy(count, size, reuse, devicesim::On950()), most, least);
}
inline void GetAxpyTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 4 : 1), extra = 0;
}
inline bool GetHypotMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetHypotTmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetRintMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetRintTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetFmaMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetFmaTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetIsNanMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetIsNanTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetIsInfMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetIsInfTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetLogicalNotMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetLogicalNotTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetLogicalAndMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetLogicalAndTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetLogicalOrMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetLogicalOrTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetLogicalXorMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetLogicalXorTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetBitwiseNotMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetBitwiseNotTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetBitwiseAndMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetBitwiseAndTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetBitwiseOrMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetBitwiseOrTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetBitwiseXorMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetBitwiseXorTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline bool GetWhereMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& shape, uint32_t size, bool reuse,
        uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    return devicesim::Give(devicesim::scratch::in_multiples(count, size, (size != 4 ? 0 : 0)), most, least);
}
inline void GetWhereTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = (size != 4 ? 0 : 0), extra = 0;
}
inline void GetReduceSumMaxMinTmpSize(const ge::Shape& shape, ge::DataType type,
        ReducePattern pattern, bool, bool reuse, uint32_t& most, uint32_t& least) {
    devicesim::Give(devicesim::scratch::reduce_sum(shape.GetDim(0), shape.GetDim(1),
        ge::GetSizeByDataType(type), pattern == ReducePattern::AR, reuse), most, least);
}
inline void GetReduceMeanMaxMinTmpSize(const ge::Shape& shape, ge::DataType type,
        ReducePattern pattern, bool, bool reuse, uint32_t& most, uint32_t& least) {
    devicesim::Give(devicesim::scratch::reduce_sum(shape.GetDim(0), shape.GetDim(1),
        ge::GetSizeByDataType(type), pattern == ReducePattern::AR, reuse), most, least);
}
inline void GetReduceMaxMaxMinTmpSize(const ge::Shape& shape, ge::DataType type,
        ReducePattern pattern, bool, bool reuse, uint32_t& most, uint32_t& least) {
    devicesim::Give(devicesim::scratch::reduce_extreme(shape.GetDim(0), shape.GetDim(1),
        ge::GetSizeByDataType(type), pattern == ReducePattern::AR, reuse), most, least);
}
inline void GetReduceMinMaxMinTmpSize(const ge::Shape& shape, ge::DataType type,
        ReducePattern pattern, bool, bool reuse, uint32_t& most, uint32_t& least) {
    devicesim::Give(devicesim::scratch::reduce_extreme(shape.GetDim(0), shape.GetDim(1),
        ge::GetSizeByDataType(type), pattern == ReducePattern::AR, reuse), most, least);
}
inline void GetReduceProdMaxMinTmpSize(const ge::Shape& shape, ge::DataType type,
        ReducePattern pattern, bool, bool reuse, uint32_t& most, uint32_t& least) {
    devicesim::Give(devicesim::scratch::reduce_product(shape.GetDim(0), shape.GetDim(1),
        ge::GetSizeByDataType(type), pattern == ReducePattern::AR, reuse), most, least);
}
inline void GetReduceAnyMaxMinTmpSize(const ge::Shape& shape, ge::DataType type,
        ReducePattern pattern, bool, bool reuse, uint32_t& most, uint32_t& least) {
    devicesim::Give(devicesim::scratch::reduce_truth(shape.GetDim(0), shape.GetDim(1),
        ge::GetSizeByDataType(type), pattern == ReducePattern::AR, reuse), most, least);
}
inline void GetReduceAllMaxMinTmpSize(const ge::Shape& shape, ge::DataType type,
        ReducePattern pattern, bool, bool reuse, uint32_t& most, uint32_t& least) {
    devicesim::Give(devicesim::scratch::reduce_truth(shape.GetDim(0), shape.GetDim(1),
        ge::GetSizeByDataType(type), pattern == ReducePattern::AR, reuse), most, least);
}
}
