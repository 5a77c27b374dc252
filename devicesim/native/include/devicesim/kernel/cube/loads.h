// Loads into L1, L0A and L0B, and the registers that those in 3D read.
#pragma once
#include "operands.h"

namespace AscendC {
#if __NPU_ARCH__ == 3510
template <class T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
    isa_::copy_l1_to_ub(dst, src, params, subBlockId);
}
template <class T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    DataCopyL1ToUB<T, subBlockId>(dst, src, {1, uint16_t(count * sizeof(T) / 32), 0, 0});
}
#endif

using LoadData2dParams = LoadData2DParams;
constexpr int32_t PAD_SIZE = 4;
enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct IsResetLoad3dConfig {
    bool isSetFMatrix = true, isSetPadding = true;
};
constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

struct LoadDataRepeatParam {
    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1, repeatMode = 0, reserved = 0;
};

template <class T> struct LoadData3DParamsV2 {
    uint8_t padList[PAD_SIZE] = {};
    uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false;
    T padValue = {};
    bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;

    LoadData3DParamsV2() = default;
    LoadData3DParamsV2(const uint8_t* pads, uint16_t height, uint16_t width, uint16_t channels, uint16_t columns,
                       uint16_t rows, uint16_t firstColumn, uint16_t firstRow, uint8_t strideW, uint8_t strideH,
                       uint8_t filterW, uint8_t filterH, uint8_t dilationW, uint8_t dilationH, bool transposed,
                       bool smallK, T padding, bool wider = false, bool higher = false, bool rightMap = false)
        : padList{pads[0], pads[1], pads[2], pads[3]},
          l1H(height),
          l1W(width),
          channelSize(channels),
          kExtension(columns),
          mExtension(rows),
          kStartPt(firstColumn),
          mStartPt(firstRow),
          strideW(strideW),
          strideH(strideH),
          filterW(filterW),
          filterH(filterH),
          dilationFilterW(dilationW),
          dilationFilterH(dilationH),
          enTranspose(transposed),
          enSmallK(smallK),
          padValue(padding),
          filterSizeW(wider),
          filterSizeH(higher),
          fMatrixCtrl(rightMap) {}

    LoadData3DParamsV2Pro Packed_() const {
        uint64_t window = 0, filter = 0;
        for (uint64_t field : {mStartPt, kStartPt, mExtension, kExtension}) window = window << 16 | field;
        for (uint64_t field : {dilationFilterH, dilationFilterW, filterH, filterW, strideH, strideW})
            filter = filter << 8 | field;
        return {channelSize, enTranspose, enSmallK, filterSizeW, filterSizeH, fMatrixCtrl, window, filter};
    }
};

template <class T> struct InitConstValueParams {
    uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
    T initValue = {};

    InitConstValueParams() = default;
    InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
        : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}
    InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value) {}
};

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t* pads, FmatrixMode side) {
    isa_::set_feature_map(side == FmatrixMode::FMATRIX_RIGHT, {height, width, pads[0], pads[1], pads[2], pads[3]});
}
inline void Load3DSetFMatrixCal(uint16_t height, uint16_t width, const uint8_t* pads) {
    SetFmatrix(height, width, pads, FmatrixMode::FMATRIX_LEFT);
}
inline void Load3DSetFMatrixBCal(uint16_t height, uint16_t width, const uint8_t* pads) {
    SetFmatrix(height, width, pads, FmatrixMode::FMATRIX_RIGHT);
}
template <class T> void SetLoadDataPaddingValue(T value) {
    if constexpr (sizeof(T) == 1) isa_::set_window_padding(isa_::Scalar(__builtin_bit_cast(uint8_t, value)));
    else isa_::set_window_padding(isa_::Scalar(value));
}
inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params) {
    isa_::set_window_repeat(params);
}
inline void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
    isa_::set_window_repeat({params.repeatStride, params.repeatTime, params.repeatMode, 0});
}
inline void SetLoadDataBoundary(uint32_t address) { isa_::set_window_boundary(address); }

template <class T> void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params) {
    isa_::load_fractals(dst, src, params);
}
template <class T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& params) {
    isa_::load_fractals(dst, src, params);
}
template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParamsV2& params) {
    isa_::load_rectangle(dst, Factors_(src), params);
}
template <class T, class U>
void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& scales,
              const LoadData2DParamsV2& params, const LoadData2DMxParams& scalesParams) {
    isa_::load_rectangle(Factors_(dst), Factors_(src), params);
    isa_::load_scales(Factors_(dst), scales, scalesParams);
}
template <class T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParamsV2& params) {
    isa_::load_rectangle(dst, Factors_(src), params);
}

template <class T>
void LoadWindow_(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<T>& params,
                 IsResetLoad3dConfig config, bool strided) {
    if (config.isSetFMatrix) Load3DSetFMatrixCal(params.l1H, params.l1W, params.padList);
    if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
    isa_::load_window(dst, Factors_(src), params.Packed_(), strided);
}
template <class T, IsResetLoad3dConfig config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) {
    LoadWindow_(dst, src, params, config, false);
}
template <class T, IsResetLoad3dConfig config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) {
    LoadWindow_(dst, src, params, config, true);
}
template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params) {
    isa_::load_window(dst, Factors_(src), params, false);
}

template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params) {
    isa_::load_squares(dst, Factors_(src), params);
}
template <class T, class Params>
requires std::is_same_v<Params, LoadData2dTransposeParamsV2>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {
    isa_::load_squares_by_fractal(dst, Factors_(src), params);
}

template <class T, class U>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& choices,
                        const LoadData2DParams& params) {
    isa_::load_sparse(dst, src, choices, params.startIndex, params.repeatTimes);
}

template <class T, class U = T> void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
    isa_::fill_fractals(dst, params.repeatTimes, params.blockNum, params.dstGap, isa_::Scalar(params.initValue));
}
template <class T, class U = T> void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
    Fill(dst, params);
}

// To the bias table, which widens.
template <class T, class U>
requires(!std::is_same_v<T, U>) void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                                              const DataCopyParams& params) {
    isa_::copy_bursts(dst, src, params);
}
template <class T, bool smallC0 = false, class Params>
requires std::is_same_v<Params, Dn2NzParams>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params) {
    if (smallC0) isa_::lack(devicesim_text("a copy to NZ with a small C0"));
    isa_::copy_dn_to_nz(dst, src, params);
}
}
