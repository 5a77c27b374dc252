// The compiler's own functions for the scalar unit: bits, caches and flags between cores.
#pragma once
#include "../basic/sync.h"
#include "../scalars.h"
#include "../system.h"

inline int64_t bcnt0(uint64_t value) { return AscendC::GetBitCount<0>(value); }
inline int64_t bcnt1(uint64_t value) { return AscendC::GetBitCount<1>(value); }
inline int64_t sff0(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
inline int64_t sff1(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
inline int64_t clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
constexpr uint64_t get_imm(uint64_t value) { return value; }
inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
template <class T> void dcci(T* address, uint64_t lines, uint64_t where = CACHELINE_OUT) {
    using namespace AscendC;
    GlobalTensor<uint8_t> line;
    line.SetGlobalBuffer((uint8_t*)address);
    bool needsNone = lines == ENTIRE_DATA_CACHE || where == CACHELINE_UB;
    isa_::clean_cache(CacheLine(lines), DcciDst(where), needsNone ? isa_::Operand{} : line);
}
inline void asc_dcci_entire_out() { dcci((uint8_t*)nullptr, ENTIRE_DATA_CACHE); }
inline void dsb(mem_dsb_t) { devicesim::isa::data_sync_barrier(); }

inline void set_ffts_base_addr(uint64_t) {}
namespace AscendC {
inline void SetSyncBaseAddr(uint64_t) {}
}
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message) {
    devicesim::isa::cross_core_set_flag(message >> 8 & 0xf, message >> 4 & 3, pipe);
}
inline void wait_flag_dev(int64_t flag) { devicesim::isa::cross_core_wait_flag(flag, 0, PIPE_S); }
namespace AscendC {
constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t flag) { return 1 | (mode & 3) << 4 | (flag & 0xf) << 8; }
}

// A constant tiling from its bytes, for compiling ahead of time.
template <class T, class Byte> constexpr T convert_from_bytes(const Byte* bytes) {
    struct {
        Byte all[sizeof(T)];
    } copy = {};
    for (unsigned at = 0; at < sizeof(T); at++) copy.all[at] = bytes[at];
    return __builtin_bit_cast(T, copy);
}
