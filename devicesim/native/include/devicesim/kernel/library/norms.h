// The library's normalisations that take their shape from a tiling, and their gradients.
#pragma once
#include "arguments.h"

namespace AscendC {
template <class T, bool reuse = false>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, const Bytes_& work,
               PrimT<T> epsilon, const LayerNormTiling& tiling) {
    isa_::layer_norm(dst, mean, variance, src, gamma, beta, Scratch_(work), isa_::Scalar(epsilon),
                     isa_::Scalar(tiling.lastDimValueBack), tiling.bLength * tiling.sLength, tiling.hLength, reuse);
}
template <class T, bool reuse = false>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, PrimT<T> epsilon,
               const LayerNormTiling& tiling) {
    LayerNorm<T, reuse>(dst, mean, variance, src, gamma, beta, Spare_(), epsilon, tiling);
}

template <class T, bool reuse = false, bool = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
              const LocalTensor<T>& src, const LocalTensor<T>& residual, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, const Bytes_& work, PrimT<T> alpha, PrimT<T> epsilon,
              const DeepNormTiling& tiling) {
    isa_::deep_norm(dst, mean, variance, src, residual, gamma, beta, Scratch_(work), isa_::Scalar(alpha),
                    isa_::Scalar(epsilon), tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength,
                    reuse);
}
template <class T, bool reuse = false, bool = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
              const LocalTensor<T>& src, const LocalTensor<T>& residual, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, PrimT<T> alpha, PrimT<T> epsilon, const DeepNormTiling& tiling) {
    DeepNorm<T, reuse>(dst, mean, variance, src, residual, beta, gamma, Spare_(), alpha, epsilon, tiling);
}

template <class T, bool = false, bool = false>
void BatchNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, const Bytes_& work,
               PrimT<T> epsilon, const BatchNormTiling& tiling) {
    isa_::batch_norm(dst, mean, variance, src, gamma, beta, Scratch_(work), isa_::Scalar(epsilon),
                     tiling.originalBLength, tiling.meanVarSize);
}
template <class T, bool = false, bool = false>
void BatchNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, PrimT<T> epsilon,
               const BatchNormTiling& tiling) {
    BatchNorm(dst, mean, variance, src, gamma, beta, Spare_(), epsilon, tiling);
}

template <class T, bool reuse = false>
void GroupNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, const Bytes_& work,
               PrimT<T> epsilon, const GroupNormTiling& tiling) {
    const uint32_t shape[] = {tiling.n, tiling.g, tiling.d};
    isa_::group_norm(dst, mean, variance, src, gamma, beta, Scratch_(work), isa_::Scalar(epsilon), {shape, 3},
                     tiling.hw, tiling.hwAlignSize, reuse);
}
template <class T, bool reuse = false>
void GroupNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, PrimT<T> epsilon,
               const GroupNormTiling& tiling) {
    GroupNorm<T, reuse>(dst, mean, variance, src, gamma, beta, Spare_(), epsilon, tiling);
}

template <class T, bool = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, const Bytes_& work,
             PrimT<T> epsilon, const RmsNormTiling& tiling) {
    isa_::rms_norm(dst, src, gamma, Scratch_(work), isa_::Scalar(epsilon), isa_::Scalar(tiling.reciprocalOfHLength),
                   tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength);
}
template <class T, bool = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, PrimT<T> epsilon,
             const RmsNormTiling& tiling) {
    RmsNorm(dst, src, gamma, Spare_(), epsilon, tiling);
}

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

template <class T, bool reuse = false>
void LayerNormGrad(const LocalTensor<T>& dst, const LocalTensor<T>& normal, const LocalTensor<T>& grad,
                   const LocalTensor<T>& src, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                   const LocalTensor<T>& gamma, const Bytes_& work, PrimT<T> epsilon, const LayerNormGradTiling& tiling,
                   const LayerNormGradShapeInfo& = {}) {
    isa_::layer_norm_grad(dst, normal, grad, src, variance, mean, gamma, Scratch_(work), isa_::Scalar(epsilon),
                          tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength, reuse);
}
template <class T, bool reuse = false>
void LayerNormGrad(const LocalTensor<T>& dst, const LocalTensor<T>& normal, const LocalTensor<T>& grad,
                   const LocalTensor<T>& src, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                   const LocalTensor<T>& gamma, PrimT<T> epsilon, const LayerNormGradTiling& tiling,
                   const LayerNormGradShapeInfo& = {}) {
    LayerNormGrad<T, reuse>(dst, normal, grad, src, variance, mean, gamma, Spare_(), epsilon, tiling);
}

template <class T, bool = false>
void LayerNormGradBeta(const LocalTensor<T>& gammaGrad, const LocalTensor<T>& betaGrad, const LocalTensor<T>& normal,
                       const LocalTensor<T>& grad, const Bytes_& work, const LayerNormGradBetaTiling& tiling) {
    isa_::layer_norm_grad_beta(gammaGrad, betaGrad, normal, grad, Scratch_(work), tiling.bLength * tiling.sLength,
                               tiling.hLength);
}
template <class T, bool = false>
void LayerNormGradBeta(const LocalTensor<T>& gammaGrad, const LocalTensor<T>& betaGrad, const LocalTensor<T>& normal,
                       const LocalTensor<T>& grad, const LayerNormGradBetaTiling& tiling) {
    LayerNormGradBeta(gammaGrad, betaGrad, normal, grad, Spare_(), tiling);
}
}
