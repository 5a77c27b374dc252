// What the library's host functions have in common. The figures are those of isa/scratch.py.
#pragma once
#include "../../isa/host_tilings.h"
#include "../../isa/scratch.h"
#include "../../library_types.h"

namespace devicesim {
using Platform = platform_ascendc::PlatformAscendC;

inline bool On950() {
    return platform_ascendc::PlatformAscendCManager::GetInstance()->GetCurNpuArch() == NpuArch::DAV_3510;
}

inline bool Give(scratch::Sizes sizes, uint32_t& most, uint32_t& least) {
    return most = sizes.most, least = sizes.least, true;
}

inline int64_t Columns(const ge::Shape& shape) { return shape.GetDimNum() ? shape.GetDim(shape.GetDimNum() - 1) : 1; }
inline int64_t Rows(const ge::Shape& shape) { return Columns(shape) ? shape.GetShapeSize() / Columns(shape) : 0; }
}

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
namespace sizes_ = devicesim::scratch;
}
