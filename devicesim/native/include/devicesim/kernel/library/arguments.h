// What the library's calls have in common: scratch that may be left out, scalars for tensors, and configurations.
#pragma once
#include <initializer_list>

#include "../../isa/library_records.h"
#include "../../library_types.h"
#include "../basic/tensors.h"

namespace AscendC {
using Bytes_ = LocalTensor<uint8_t>;

// A form without scratch passes this to the form with it, and the routine then takes spare UB.
inline Bytes_ Spare_() { return Bytes_(isa_::Slot{-1, 0, 0}); }
inline isa_::Operand Scratch_(const Bytes_& work) { return work.slot_ < 0 ? isa_::Operand{} : isa_::Operand(work); }

template <class T> isa_::Operand If_(bool wanted, const LocalTensor<T>& tensor) {
    return wanted ? isa_::Operand(tensor) : isa_::Operand{};
}
template <class T, class U> isa_::Operand Source_(const LocalTensor<U>& tensor) { return tensor; }
template <class T, class U> isa_::Operand Source_(const U& scalar) { return isa_::Scalar(T(scalar)); }

enum class AtanAlgo { TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION };
enum class ErfAlgo { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };
enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };
template <class Algo> struct Choice_ {
    Algo algo = {};
};
using AtanConfig = Choice_<AtanAlgo>;
using ErfConfig = Choice_<ErfAlgo>;
using PowerConfig = Choice_<PowerAlgo>;
using TanhConfig = Choice_<TanhAlgo>;
constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
struct FmodConfig {
    FmodAlgo algo = {};
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr AtanConfig defaultAtanConfig;
inline constexpr CosConfig defaultCosConfig;
inline constexpr ErfConfig defaultErfConfig;
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG;
inline constexpr PowerConfig defaultPowerConfig;
inline constexpr SinConfig defaultSinConfig;
inline constexpr TanhConfig DEFAULT_TANH_CONFIG;

struct Reuse_ {
    bool isReuseSource = false;
};
}

namespace devicesim::isa {
inline void Map(Routine routine, Operand dst, std::initializer_list<Operand> sources, Operand scratch, int64_t count,
                bool reuse = false, bool refined = false) {
    library_math(routine, dst, {sources.begin(), uint32_t(sources.size())}, scratch, count, reuse, refined);
}
}
