// The host's queries and tilings that are neither regular, nor of a softmax or a norm.
#pragma once
#include "../../isa/host_queries.h"
#include "answers.h"

namespace devicesim {
inline bool IsScalar(const ge::Shape& shape) { return shape.GetDimNum() == 1 && shape.GetDim(0) == 1; }

inline scratch::Sizes SelectByBytes(const ge::Shape& a, const ge::Shape& b, const ge::Shape& mask, uint32_t maskSize,
                                    bool reuse) {
    const ge::Shape& src = a.GetShapeSize() == 1 ? b : a;
    return scratch::select_by_bytes(src.GetShapeSize(), maskSize,
                                    !reuse && Columns(mask) > 1 && Columns(mask) != Columns(src));
}
inline scratch::Sizes AntiQuant(const ge::Shape& src, const ge::Shape& scale, bool transposed, ge::DataType to) {
    return scratch::antiquantize(src.GetShapeSize(), src.GetDim(0), scale.GetShapeSize(), transposed,
                                 to == ge::DT_FLOAT16);
}
inline void WholeRangeFactor(bool wanted, uint32_t size, uint32_t& factor, uint32_t& extra) {
    factor = !wanted ? 0 : size == 4 ? 2 : 4, extra = wanted && size == 4 ? 32 : 0;
}
}

namespace AscendC {
// Element-wise routines.
inline void GetSiluTmpSize(const ge::Shape&, uint32_t, bool, uint32_t& most, uint32_t& least) { most = least = 0; }
inline void GetSwishTmpSize(const ge::Shape&, uint32_t, bool, uint32_t& most, uint32_t& least) { most = least = 0; }
inline void GetArangeMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }
inline void GetArithProgressionMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }

inline uint32_t GetGeluMaxTmpSize(const ge::Shape& shape, uint32_t size) {
    return sizes_::gelu(shape.GetShapeSize(), size, false, false).most;
}
inline uint32_t GetGeluMinTmpSize(const ge::Shape& shape, uint32_t size) {
    return sizes_::gelu(shape.GetShapeSize(), size, false, false).least;
}
inline void GetGeluMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least) {
    most = GetGeluMaxTmpSize(shape, size), least = GetGeluMinTmpSize(shape, size);
}
inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least,
                                   bool reuse = false) {
    GetSwiGLUMaxMinTmpSize(shape, size, reuse, most, least);
}
inline void GetClampMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse, uint32_t& most, uint32_t& least) {
    devicesim::Give(sizes_::clamp(shape.GetShapeSize(), size, reuse, false), most, least);
}
inline void GetClampTmpBufferFactorSize(uint32_t, uint32_t& factor, uint32_t& extra) { factor = 1, extra = 0; }

inline void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent, bool integral, uint32_t size, bool,
                                  uint32_t& most, uint32_t& least) {
    bool twoTensors = !devicesim::IsScalar(base) && !devicesim::IsScalar(exponent);
    int64_t count = (devicesim::IsScalar(base) ? exponent : base).GetShapeSize();
    devicesim::Give(sizes_::power(count, size, integral, twoTensors, devicesim::On950()), most, least);
}
inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool exponentIsTensor, bool integral, uint32_t size,
                                        uint32_t& factor, uint32_t& extra) {
    factor = sizes_::power_factor(size, integral, baseIsTensor && exponentIsTensor, devicesim::On950());
    extra = integral || devicesim::On950() ? 0 : 256;
}

inline void GetSinMaxMinTmpSize(const SinConfig& config, const ge::Shape& shape, uint32_t, bool, uint32_t& most,
                                uint32_t& least) {
    most = least = bool(config.algo) ? sizes_::whole_range_sine(shape.GetShapeSize()).least : 0;
}
inline void GetCosMaxMinTmpSize(const CosConfig& config, const ge::Shape& shape, uint32_t size, bool, uint32_t& most,
                                uint32_t& least) {
    GetSinMaxMinTmpSize({SinAlgo(config.algo)}, shape, size, false, most, least);
}
inline void GetSinCosMaxMinTmpSize(const devicesim::Platform&, const ge::Shape& shape, uint32_t size, bool,
                                   uint32_t& most, uint32_t& least) {
    GetSinMaxMinTmpSize({SinAlgo::RADIAN_REDUCTION}, shape, size, false, most, least);
}
inline void GetSinTmpBufferFactorSize(const SinConfig& config, uint32_t size, uint32_t& factor, uint32_t& extra) {
    devicesim::WholeRangeFactor(bool(config.algo), size, factor, extra);
}
inline void GetCosTmpBufferFactorSize(const CosConfig& config, uint32_t size, uint32_t& factor, uint32_t& extra) {
    devicesim::WholeRangeFactor(bool(config.algo), size, factor, extra);
}
inline void GetSinCosTmpBufferFactorSize(const devicesim::Platform&, uint32_t size, uint32_t& factor, uint32_t& extra) {
    devicesim::WholeRangeFactor(true, size, factor, extra);
}

// Sums.
inline void GetSumMaxMinTmpSize(uint32_t columns, uint32_t size, bool, uint32_t& most, uint32_t& least) {
    devicesim::Give(sizes_::row_sum(columns, size), most, least);
}
inline void GetMeanMaxMinTmpSize(uint32_t columns, uint32_t size, uint32_t sumSize, bool, uint32_t& most,
                                 uint32_t& least) {
    devicesim::Give(sizes_::row_mean(columns, size, sumSize), most, least);
}
inline void GetMeanTmpBufferFactorSize(uint32_t, uint32_t& factor, uint32_t& extra) { factor = 1, extra = 0; }
inline void GetReduceXorSumMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse, uint32_t& most,
                                         uint32_t& least) {
    devicesim::Give(sizes_::xor_sum(shape.GetShapeSize(), size, reuse), most, least);
}
inline void GetCumSumMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool ofRows, bool, uint32_t& most,
                                   uint32_t& least) {
    devicesim::Give(sizes_::cumulative_sum(shape.GetDim(0), shape.GetDim(1), size, ofRows), most, least);
}

// Quantisation.
inline void GetAscendQuantMaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t& most, uint32_t& least) {
    devicesim::Give(sizes_::quantize(shape.GetShapeSize()), most, least);
}
inline void GetAscendQuantTmpBufferFactorSize(uint32_t& factor, uint32_t& extra) { factor = 2, extra = 0; }
inline void GetAscendDequantMaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t& most, uint32_t& least) {
    devicesim::Give(sizes_::dequantize(devicesim::Rows(shape), devicesim::Columns(shape)), most, least);
}
inline void GetAscendDequantTmpBufferFactorSize(const ge::Shape& shape, uint32_t& factor, uint32_t& extra) {
    bool isMatrix = shape.GetDimNum() == 2;
    factor = isMatrix ? 1 : 2, extra = 72 + (isMatrix ? shape.GetDim(1) : 0);
}
inline uint32_t GetAscendAntiQuantMaxTmpSize(const ge::Shape& src, const ge::Shape& scale, bool transposed,
                                             ge::DataType, ge::DataType to) {
    return devicesim::AntiQuant(src, scale, transposed, to).most;
}
inline uint32_t GetAscendAntiQuantMinTmpSize(const ge::Shape& src, const ge::Shape& scale, bool transposed,
                                             ge::DataType, ge::DataType to) {
    return devicesim::AntiQuant(src, scale, transposed, to).least;
}
inline void GetAscendAntiQuantMaxMinTmpSize(const ge::Shape& src, const ge::Shape& scale, bool transposed, ge::DataType,
                                            ge::DataType to, uint32_t& most, uint32_t& least) {
    devicesim::Give(devicesim::AntiQuant(src, scale, transposed, to), most, least);
}
inline void GetAscendAntiQuantTmpBufferFactorSize(const ge::Shape& src, const ge::Shape& scale, bool transposed,
                                                  ge::DataType, ge::DataType to, uint32_t& factor, uint32_t& extra) {
    bool perTensor = scale.GetShapeSize() == 1;
    factor = perTensor && to != ge::DT_FLOAT16,
    extra = perTensor ? 0 : devicesim::AntiQuant(src, scale, transposed, to).most;
}
inline void GetQuantizeMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least) {
    GetAscendQuantMaxMinTmpSize(shape, size, most, least);
}
inline void GetDequantizeMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least) {
    GetAscendDequantMaxMinTmpSize(shape, size, most, least);
}
inline void GetAntiQuantizeMaxMinTmpSize(const ge::Shape&, const ge::Shape&, bool, ge::DataType, ge::DataType,
                                         uint32_t& most, uint32_t& least) {
    most = least = 0;
}

// Filters.
inline uint32_t GetDropOutMaxTmpSize(const ge::Shape& shape, uint32_t, bool) {
    return sizes_::drop_out(shape.GetShapeSize()).most;
}
inline uint32_t GetDropOutMinTmpSize(const ge::Shape& shape, uint32_t, bool) {
    return sizes_::drop_out(shape.GetShapeSize()).least;
}
inline void GetDropOutMaxMinTmpSize(const ge::Shape& shape, uint32_t, bool, uint32_t& most, uint32_t& least) {
    devicesim::Give(sizes_::drop_out(shape.GetShapeSize()), most, least);
}
inline uint32_t GetSelectMaxTmpSize(const ge::Shape& a, const ge::Shape& b, uint32_t, const ge::Shape& mask,
                                    uint32_t maskSize, bool reuse) {
    return devicesim::SelectByBytes(a, b, mask, maskSize, reuse).most;
}
inline uint32_t GetSelectMinTmpSize(const ge::Shape& a, const ge::Shape& b, uint32_t, const ge::Shape& mask,
                                    uint32_t maskSize, bool reuse) {
    return devicesim::SelectByBytes(a, b, mask, maskSize, reuse).least;
}
inline void GetSelectMaxMinTmpSize(const ge::Shape& a, const ge::Shape& b, uint32_t, const ge::Shape& mask,
                                   uint32_t maskSize, bool reuse, uint32_t& most, uint32_t& least) {
    devicesim::Give(devicesim::SelectByBytes(a, b, mask, maskSize, reuse), most, least);
}
inline constexpr auto& GetSelectWithBytesMaskMaxTmpSize = GetSelectMaxTmpSize;
inline constexpr auto& GetSelectWithBytesMaskMinTmpSize = GetSelectMinTmpSize;
inline constexpr auto& GetSelectWithBytesMaskMaxMinTmpSize = GetSelectMaxMinTmpSize;

// Layouts. On the 950 the query for Broadcast answers only where there is nothing to repeat, or one element.
inline void GetBroadCastMaxMinTmpSize(const devicesim::Platform&, const ge::Shape& src, const ge::Shape& dst,
                                      uint32_t size, bool, uint32_t& most, uint32_t& least) {
    int64_t count = dst.GetShapeSize(), given = src.GetShapeSize();
    if (devicesim::On950() && given != count && given != 1) return;
    devicesim::Give(
        sizes_::broadcast(count, given, dst.GetDim(0), devicesim::Columns(dst), size, devicesim::Columns(src) == 1),
        most, least);
}
inline void GetPadMaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t& most, uint32_t& least) {
    devicesim::Give(sizes_::pad(shape.GetShapeSize()), most, least);
}
inline void GetUnPadMaxMinTmpSize(const devicesim::Platform&, const ge::Shape&, uint32_t, uint32_t& most,
                                  uint32_t& least) {
    most = least = 0;
}
template <class T>
void PadTilingFunc(const ge::Shape& shape, const ge::Shape& original, uint32_t, uint32_t, T& result) {
    result = tiling::PadTiling{uint32_t(shape.GetDim(0)), uint32_t(shape.GetDim(1)), uint32_t(original.GetDim(1))};
}
template <class T> void UnPadTilingFunc(const ge::Shape& shape, uint32_t, uint32_t, T& result) {
    result = tiling::UnPadTiling{uint32_t(shape.GetDim(0)), uint32_t(shape.GetDim(1))};
}
inline void GetTransposeMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t kind, uint32_t& most,
                                      uint32_t& least) {
    devicesim::Give(sizes_::transpose(kind, kind <= 2 ? shape.GetDim(2) : 0, size), most, least);
}
// `kind` is a TransposeType. kernel/library/layouts.h reads these fields.
template <class T>
void GetTransposeTilingInfo(const ge::Shape& shape, uint32_t, uint32_t size, uint32_t kind, T& result) {
    std::vector<uint32_t> dims(shape.dims.begin(), shape.dims.end());
    if (kind > 7 && dims.size() == 2) dims.insert(dims.begin(), 1);
    dims.resize(4);
    tiling::ConfusionTransposeTiling plain = {32 / size, dims[0], dims[1]};
    uint32_t length = sizes_::up(dims[2], 16);
    if (kind > 7) plain = {dims[0], dims[1], dims[2]};
    else if (kind <= 2) plain.param3 = sizes_::up(dims[3], 16), plain.param4 = length;
    else if (kind == 3) plain.param3 = dims[3], plain.param9 = length;
    else plain.param3 = dims[3], plain.param6 = length / 16;
    result = plain;
}
inline constexpr auto& GetConfusionTransposeMaxMinTmpSize = GetTransposeMaxMinTmpSize;
template <class T>
void GetConfusionTransposeTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, uint32_t kind, T& result) {
    GetTransposeTilingInfo(shape, room, size, kind, result);
}
inline bool GetTransDataMaxMinTmpSize(const devicesim::Platform&, const ge::Shape& src, const ge::Shape& dst,
                                      ge::DataType, const TransDataConfig& config, uint32_t& most, uint32_t& least) {
    bool toBlocks = config.srcFormat == DataFormat::NCDHW,
         fractal = (toBlocks ? config.dstFormat : config.srcFormat) == DataFormat::FRACTAL_Z_3D;
    auto plain = (toBlocks ? src : dst).GetDims();
    auto formula = toBlocks ? sizes_::to_channel_blocks : sizes_::from_channel_blocks;
    return plain.size() == 5 &&
           devicesim::Give(formula(plain[0], plain[1], plain[2], plain[3] * plain[4], fractal), most, least);
}

// Sorting.
inline uint32_t GetConcatTmpSize(const devicesim::Platform&, uint32_t, uint32_t) { return 0; }
inline uint32_t GetSortTmpSize(const devicesim::Platform&, uint32_t count, uint32_t) {
    return sizes_::sort_records(count).least;
}
inline void GetSortMaxMinTmpSize(const ge::Shape& shape, ge::DataType values, ge::DataType indices, bool reuse,
                                 const SortConfig& config, uint32_t& most, uint32_t& least) {
    int64_t count = shape.GetShapeSize();
    auto radix = sizes_::radix_sort(count, ge::GetSizeByDataType(values), ge::GetSizeByDataType(indices), reuse,
                                    config.hasSrcIndex, config.hasDstIndex);
    devicesim::Give(config.type == SortType::MERGE_SORT ? sizes_::sort_records(count) : radix, most, least);
}
inline bool GetTopKMaxMinTmpSize(const devicesim::Platform&, int32_t pitch, int32_t rows, bool, bool indexed,
                                 TopKMode mode, bool largest, uint32_t, uint32_t& most, uint32_t& least) {
    return devicesim::Give(
        sizes_::top_k(rows, pitch, indexed, mode == TopKMode::TOPK_NSMALL, largest, devicesim::On950()), most, least);
}
inline bool GetTopKMaxMinTmpSize(int32_t pitch, int32_t rows, int32_t k, bool reuse, bool indexed, TopKMode mode,
                                 bool largest, ge::DataType type, const TopKConfig& config, uint32_t& most,
                                 uint32_t& least) {
    if (pitch % 32 || k < 1 || k > pitch) return false;
    bool plainKeys = type == ge::DT_UINT8 || type == ge::DT_UINT16 || type == ge::DT_UINT32 || type == ge::DT_UINT64;
    int size = ge::GetSizeByDataType(type), made = indexed ? 0 : mode == TopKMode::TOPK_NSMALL ? rows * pitch : pitch;
    most = least = sizes_::radix_select(pitch, size, !reuse && !(plainKeys && largest), made).least +
                   (config.sorted ? sizes_::radix_sort(k, size, 4, false, true, true).least : 0);
    return true;
}
template <class T>
bool TopKTilingFunc(const devicesim::Platform&, int32_t pitch, int32_t rows, int32_t k, uint32_t size, bool indexed,
                    TopKMode mode, bool largest, T& result) {
    if (!size) return false;
    tiling::TopkTiling plain;
    plain.tmpLocalSize =
        sizes_::top_k(rows, pitch, indexed, mode == TopKMode::TOPK_NSMALL, largest, devicesim::On950()).least / size;
    plain.allDataSize = rows * pitch, plain.kAlignFourBytes = sizes_::up(k, 8),
    plain.kAlignTwoBytes = sizes_::up(k, 16);
    return result = plain, true;
}
}
