// What a kernel needs to write a pool of its own.
#pragma once
#include "allocators.h"

#define EXTERN_IMPL_BUFPOOL(Pool, position, buffers)                                                    \
public:                                                                                                 \
    static constexpr AscendC::TPosition poolPos = position;                                             \
    static constexpr int bufIDSize = buffers;                                                           \
    devicesim::isa::Object self_;                                                                       \
    AscendC::PoolCursor_ cursor_;                                                                       \
    void Init() { cursor_ = {}; }                                                                       \
    void Reset() { devicesim::isa::reset_pool(self_), Init(); }                                         \
    AscendC::TBufHandle GetBufHandle(uint8_t) { return nullptr; }                                       \
    uint32_t GetCurAddr() { return cursor_.moved ? cursor_.address : devicesim::isa::pool_top(self_); } \
    void SetCurAddr(uint32_t address) { cursor_.address = address, cursor_.moved = true; }              \
    uint8_t GetCurBufSize() { return cursor_.count; }                                                   \
    void SetCurBufSize(uint8_t count) { cursor_.count = count; }                                        \
    static_assert(true)

namespace AscendC {
struct PoolCursor_ {
    uint32_t address = 0;
    uint8_t count = 0;
    bool moved = false;
};
}
