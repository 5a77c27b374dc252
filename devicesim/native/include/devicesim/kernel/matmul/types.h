// The template arguments of a Matmul object.
#pragma once
#include "../basic/tensors.h"

// A source that includes no Matmul header may have enums of these names.
using devicesim::isa::CubeFormat;
using devicesim::isa::LayoutMode;

namespace AscendC {
template <TPosition position, CubeFormat form, class Type, bool transposable = false,
          LayoutMode batchLayout = LayoutMode::NONE, bool shared = false, TPosition source = TPosition::GM>
struct MatmulType {
    using T = Type;
    static constexpr TPosition pos = position, srcPos = source;
    static constexpr CubeFormat format = form;
    static constexpr bool isTrans = transposable, ibShare = shared;
    static constexpr LayoutMode layout = batchLayout;
};

template <TPosition position, TPosition ofIndex, CubeFormat form, class Type, bool transposable = false,
          LayoutMode batchLayout = LayoutMode::NONE, bool shared = false>
struct SparseMatmulType : MatmulType<position, form, Type, transposable, batchLayout, shared> {
    static constexpr TPosition indexPosition = ofIndex;
};

template <class T> struct GetMmDstType {
    using Type = std::conditional_t<std::is_same_v<T, int8_t> || std::is_same_v<T, int4b_t>, int32_t, float>;
};

using CopyOutCall_ = void (*)(const void*, const LocalTensor<int8_t>&, const void*, uint64_t, uint64_t);
using CopyInCall_ = void (*)(const LocalTensor<int8_t>&, const void*, int, int, int, int, uint64_t, uint64_t);
template <CopyOutCall_ out = nullptr, CopyInCall_ a = nullptr, CopyInCall_ b = nullptr> struct MatmulCallBackFunc {
    static constexpr bool used_ = out != nullptr || a != nullptr || b != nullptr;
};

struct DataCopyOutParams {
    uint8_t quantMode = 0;
    uint16_t cBurstNum = 0, burstLen = 0, srcStride = 0;
    uint32_t dstStride = 0;
    uint16_t oriNSize = 0;
    bool enUnitFlag = false;
    uint64_t quantScalar = 0;
    int curM = 0, curN = 0;
    uint64_t cbufWorkspaceAddr = 0;
};

namespace Impl {
constexpr int32_t QUEUE_DEPTH = 1;
}

namespace Impl::Detail {
// A policy of the toolkit's names itself in `Own_`. One that derives from it replaces parts that only the toolkit has.
template <class Self, bool below = false, bool above = false> struct Policy_ {
    using Own_ = Self;
    static constexpr bool skipsBelow_ = below, skipsAbove_ = above;
};
template <const auto& config, class I, class A, class B, class C, class Bias>
struct MatmulPolicy : Policy_<MatmulPolicy<config, I, A, B, C, Bias>> {};
template <const auto& config, class I, class A, class B, class C, class Bias>
struct NBuffer33MatmulPolicy : Policy_<NBuffer33MatmulPolicy<config, I, A, B, C, Bias>> {};
template <const auto& config, class I, class A, class B, class C, class Bias>
struct TrianUpperMatmulPolicy : Policy_<TrianUpperMatmulPolicy<config, I, A, B, C, Bias>, true> {};
template <const auto& config, class I, class A, class B, class C, class Bias>
struct TrianLowerMatmulPolicy : Policy_<TrianLowerMatmulPolicy<config, I, A, B, C, Bias>, false, true> {};
}

}
