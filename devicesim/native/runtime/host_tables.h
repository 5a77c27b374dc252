// The tables that the host's headers declare, and what reads them. One source of each host program includes this.
//
// In those headers they would be compiled again for each of a user's sources, whose own constants may be made from
// them.
#pragma once
#include "../include/devicesim/host/graph.h"
#include "../include/devicesim/host/library/matmul.h"

namespace ge {
[[gnu::init_priority(102)]] const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};
[[gnu::init_priority(102)]] const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};

int GetSizeByDataType(DataType type) {
#define DEVICESIM_ITEM(name, number, size) \
    if (type == number) return size;
    DEVICESIM_DATA_TYPES(DEVICESIM_ITEM)
#undef DEVICESIM_ITEM
    return -1;
}
}

namespace matmul_tiling {
[[gnu::init_priority(102)]] const std::map<DataType, uint32_t> DTYPE_BIT_TAB = {
    {DataType::DT_FLOAT, 32},   {DataType::DT_FLOAT16, 16},      {DataType::DT_INT8, 8},
    {DataType::DT_INT32, 32},   {DataType::DT_UINT8, 8},         {DataType::DT_INT16, 16},
    {DataType::DT_UINT16, 16},  {DataType::DT_UINT32, 32},       {DataType::DT_INT64, 64},
    {DataType::DT_UINT64, 64},  {DataType::DT_BF16, 16},         {DataType::DT_BFLOAT16, 16},
    {DataType::DT_INT4, 4},     {DataType::DT_FLOAT4_E2M1, 4},   {DataType::DT_FLOAT4_E1M2, 4},
    {DataType::DT_HIFLOAT8, 8}, {DataType::DT_FLOAT8_E4M3FN, 8}, {DataType::DT_FLOAT8_E5M2, 8}};
[[gnu::init_priority(102)]] const std::map<DataType, uint32_t> DTYPE_BYTE_TAB = [] {
    auto bytes = DTYPE_BIT_TAB;
    for (auto& each : bytes) each.second = (each.second + 7) / 8;
    return bytes;
}();

int64_t& MatmulApiTilingBase::Wished(const char* name) { return wishes_[name]; }

int32_t MatmulApiTilingBase::Bits(const char* name, DataType type) {
    return DTYPE_BIT_TAB.count(type) ? Wish(name, DTYPE_BIT_TAB.at(type)) : -1;
}

int64_t MatmulApiTilingBase::GetTiling(AscendC::tiling::TCubeTiling& tiling) {
    std::string text;
    for (auto& [name, value] : wishes_) text += name + " " + std::to_string(value) + " ";
    return devicesim::ChooseMatmulTiling(text, chosen_) ? (tiling = chosen_, 0) : -1;
}
}
