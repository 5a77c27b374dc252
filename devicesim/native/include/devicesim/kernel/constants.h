// The toolkit's named numbers. They have its types, since templates deduce from them.
#pragma once
#include <cstddef>
#include <cstdint>

namespace AscendC {
constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8, HALF_FACTOR = 2, DOUBLE_FACTOR = 2, K_MAX_DIM = 8;
constexpr uint32_t INT4_TWO = 2, INT4_BIT_NUM = 4, F32_INF = 0x7f800000, F32_NEG_INF = 0xff800000, F32_NAN = 0x7fc00000;

constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8, B16_DATA_NUM_PER_BLOCK = 16;
constexpr uint32_t ONE_BLK_FLOAT_NUM = 8, ONE_BLK_HALF_NUM = 16;
constexpr int32_t DEFAULT_C0_SIZE = 32, BLOCK_CUBE = 16, CUBE_MAX_SIZE = 256, BYTE_PER_FRACTAL = 512;

constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256, DEFAULT_BLOCK_SIZE = 256, MAX_REPEAT_TIMES = 255, DEFAULT_BLK_NUM = 8;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64, B16_DATA_NUM_PER_REPEAT = 128, FULL_MASK_LEN = 128, HALF_MASK_LEN = 64;
constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64, ONE_REPEAT_HALF_SIZE = 128, FLOAT_REPEAT_SIZE = 64,
                   HALF_REPEAT_SIZE = 128;
constexpr uint32_t MAX_REPEAT_FLOAT_SIZE = 64 * 255, MAX_REPEAT_HALF_SIZE = 128 * 255, VECTOR_REG_WIDTH = 256;
constexpr int32_t DEFAULT_BLK_STRIDE = 1, DEFAULT_REDUCE_DST_REP_STRIDE = 1, NCHW_CONV_ADDR_LIST_SIZE = 16;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4, ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0, MRG_SORT_ELEMENT_LEN = 4,
                  VDEQ_TENSOR_SIZE = 16;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8, BRCB_MAX_REPEAT_SIZE = 8 * 255;
constexpr uint64_t MASK_PLACEHOLDER = 0, MASK_PLACEHOLDER_LIST[2] = {}, FULL_MASK = ~0ull;

constexpr uint32_t TOTAL_UB_SIZE = (__NPU_ARCH__ == 2201 ? 192 : 248) * 1024, TMP_UB_SIZE = 8 * 1024;
constexpr uint32_t TMP_UB_OFFSET = (__NPU_ARCH__ == 2201 ? 184 : 248) * 1024, CACHE_LINE_SIZE = 64;
constexpr uint32_t TOTAL_L1_SIZE =
    512 * 1024 - (__NPU_ARCH__ == 2201 ? 128 : 0);  // less the room for Matmul's messages
constexpr uint32_t TOTAL_L0A_SIZE = 64 * 1024, TOTAL_L0B_SIZE = 64 * 1024;
constexpr uint32_t TOTAL_L0C_SIZE = (__NPU_ARCH__ == 2201 ? 128 : 256) * 1024;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;
constexpr size_t RESERVED_WORKSPACE = 16 << 20;
// The cross-core flags that SyncAll uses.
constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13, SYNC_AIV_ONLY_ALL = 14;

#if __NPU_ARCH__ == 3510
constexpr uint32_t ONE_BLOCK_SIZE = 32, VECTOR_REG_WIDTH_2XVL = 512, B64_DATA_NUM_PER_REPEAT = 32;
#endif
}
