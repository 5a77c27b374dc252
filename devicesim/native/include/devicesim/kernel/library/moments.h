// The library's normalisation with float statistics, and Welford's way to get those in parts.
#pragma once
#include "arguments.h"

namespace AscendC {
using Floats_ = LocalTensor<float>;

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
struct NormalizePara {
    uint32_t aLength, rLength, rLengthWithPadding;
};
inline constexpr NormalizeConfig NLCFG_NORM, NLCFG_NOBETA = {.isNoBeta = true}, NLCFG_NOGAMMA = {.isNoGamma = true},
                                             NLCFG_NOOPT = {.isNoBeta = true, .isNoGamma = true};

template <class U, class T, bool = false, NormalizeConfig config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& dst, const Floats_& rstd, const Floats_& mean, const Floats_& variance,
               const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, const Bytes_& work,
               float epsilon, const NormalizePara& shape) {
    isa_::normalize(dst, rstd, mean, variance, src, If_(!config.isNoGamma, gamma), If_(!config.isNoBeta, beta),
                    Scratch_(work), isa_::Scalar(epsilon), shape.aLength, shape.rLength, shape.rLengthWithPadding,
                    false);
}
template <class U, class T, bool = false, NormalizeConfig config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& dst, const Floats_& rstd, const Floats_& mean, const Floats_& variance,
               const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const NormalizePara& shape) {
    Normalize<U, T, false, config>(dst, rstd, mean, variance, src, gamma, beta, Spare_(), epsilon, shape);
}

struct LayerNormConfig {
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
struct LayerNormPara {
    uint32_t aLength, rLength, rLengthWithPadding;
};
inline constexpr LayerNormConfig LNCFG_NORM;

template <class U, class T, bool = false, LayerNormConfig config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& dst, const Floats_& mean, const Floats_& spread, const LocalTensor<T>& src,
               const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon, const Bytes_& work,
               const LayerNormPara& shape, const LayerNormSeparateTiling&) {
    isa_::normalize(dst, If_(config.isOutputRstd, spread), mean, If_(!config.isOutputRstd, spread), src,
                    If_(!config.isNoGamma, gamma), If_(!config.isNoBeta, beta), Scratch_(work), isa_::Scalar(epsilon),
                    shape.aLength, shape.rLength, shape.rLengthWithPadding, true);
}
template <class U, class T, bool = false, LayerNormConfig config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& dst, const Floats_& mean, const Floats_& spread, const LocalTensor<T>& src,
               const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon, const LayerNormPara& shape,
               const LayerNormSeparateTiling& tiling) {
    LayerNorm<U, T, false, config>(dst, mean, spread, src, gamma, beta, epsilon, Spare_(), shape, tiling);
}

struct WelfordUpdateConfig {
    bool isInplace = false;
};
struct WelfordUpdateParam {
    uint32_t rnLength, abLength, abComputeLength;
    float nRec;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG;

template <class T, class U, bool reuse = false, WelfordUpdateConfig config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& mean, const LocalTensor<U>& squares, const LocalTensor<U>& oldMean,
                   const LocalTensor<U>& oldSquares, const LocalTensor<T>& src, const Bytes_& work,
                   const WelfordUpdateParam& given) {
    uint32_t count = given.abComputeLength;
    isa_::welford_update(mean, squares, oldMean, oldSquares, src, Scratch_(work), isa_::Scalar(given.nRec), count,
                         config.isInplace && given.abLength > count ? given.abLength : count, reuse);
}
template <class T, class U, bool reuse = false, WelfordUpdateConfig config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& mean, const LocalTensor<U>& squares, const LocalTensor<U>& oldMean,
                   const LocalTensor<U>& oldSquares, const LocalTensor<T>& src, const WelfordUpdateParam& given) {
    WelfordUpdate<T, U, reuse, config>(mean, squares, oldMean, oldSquares, src, Spare_(), given);
}

struct WelfordFinalizePara {
    uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
    float abRec, rRec;
    float rRecWithCorrection = 0;  // on the 950 it can take the place of rRec for the variance
};
struct WelfordFinalizeConfig {
    bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG;

template <WelfordFinalizeConfig config>
void Finalize_(const Floats_& mean, const Floats_& variance, const Floats_& means, const Floats_& squares,
               isa_::Operand counts, const Bytes_& work, const WelfordFinalizePara& given) {
    bool even = !given.tailCount || !given.tailCountLength;
    isa_::welford_finalize(mean, variance, means, squares, counts, Scratch_(work), isa_::Scalar(given.abRec),
                           isa_::Scalar(given.rRec),
                           isa_::Scalar(config.isCorrection ? given.rRecWithCorrection : given.rRec), given.abLength,
                           even ? given.rnLength : given.headCount, even ? given.abLength : given.headCountLength,
                           even ? 0 : given.tailCount);
}
template <bool = false, WelfordFinalizeConfig config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const Floats_& mean, const Floats_& variance, const Floats_& means, const Floats_& squares,
                     const LocalTensor<int32_t>& counts, const Bytes_& work, const WelfordFinalizePara& given) {
    Finalize_<config>(mean, variance, means, squares, counts, work, given);
}
template <bool = false, WelfordFinalizeConfig config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const Floats_& mean, const Floats_& variance, const Floats_& means, const Floats_& squares,
                     const LocalTensor<int32_t>& counts, const WelfordFinalizePara& given) {
    Finalize_<config>(mean, variance, means, squares, counts, Spare_(), given);
}
template <bool = false, WelfordFinalizeConfig config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const Floats_& mean, const Floats_& variance, const Floats_& means, const Floats_& squares,
                     const Bytes_& work, const WelfordFinalizePara& given) {
    Finalize_<config>(mean, variance, means, squares, {}, work, given);
}
template <bool = false, WelfordFinalizeConfig config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const Floats_& mean, const Floats_& variance, const Floats_& means, const Floats_& squares,
                     const WelfordFinalizePara& given) {
    Finalize_<config>(mean, variance, means, squares, {}, Spare_(), given);
}
}
