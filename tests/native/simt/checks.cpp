// Each kernel breaks one rule of threads if `bad` is set, and keeps it otherwise. Tests find a line by its comment.
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
using namespace AscendC;

enum Case {
    NEIGHBOUR,
    SAME_ELEMENT,
    READ_BESIDE_ATOMIC,
    NARROW_IN_WIDE,
    OTHER_WARP,
    WITHOUT_FENCE,
    PARTIAL_BARRIER,
    PAST_TENSOR,
    BEFORE_TENSOR,
    PAST_BUFFER,
    PAST_VARIABLE,
    MISALIGNED,
    WIDE_ATOMIC,
    JUNK_OUTPUT,
    JUNK_THROUGH_OTHERS,
    JUNK_ADDRESS,
    JUNK_BRANCH,
    JUNK_UNDER_ATOMIC,
    UNSET_VARIABLE,
    UNSET_ARGUMENT,
    IDLE_LANE,
    ENDLESS,
    NEVER_SET,
    BY_ZERO,
    FOREIGN_CALL,
    EQUAL_VALUES,
    PADDING_USED,
    STRUCT_RESULT,
    STRUCT_ARGUMENT,
};

struct Two {  // struct result
    int32_t low, high;
};
__simt_callee__ inline Two Both(int32_t value) { return {value, value}; }

// `ub` has 64 elements, of which the first 32 are written.
__simt_vf__ __aicore__ LAUNCH_BOUND(64) inline void Threads(__gm__ int32_t* out, __ubuf__ int32_t* ub, int which,
                                                            bool bad, int argument) {
    __ubuf__ int32_t shared[64], flag;
    int32_t own = threadIdx.x, other = (own + 1) % 64, sum, reach = bad ? 64 : 32;
    switch (which) {
    case NEIGHBOUR:
        shared[own] = own;  // neighbour: other
        if (!bad) asc_syncthreads();
        out[own] = other ? 0 : shared[other];  // neighbour
        break;
    case SAME_ELEMENT: out[bad ? own / 2 : own] = own + 1; break;  // same element
    case READ_BESIDE_ATOMIC:
        asc_atomic_add(out, 1);  // read beside atomic: other
        if (!bad) __syncthreads();
        if (own == 63) out[1] = out[0];  // read beside atomic
        break;
    case NARROW_IN_WIDE:
        if (own == 0) ((int64_t*)out)[0] = -1;             // narrow in wide: other
        if (own == 1) ((int8_t*)out)[bad ? 7 : 8] = 1;  // narrow in wide
        break;
    case OTHER_WARP:
        shared[own] = own;  // other warp: other
        asc_activemask();
        if (own == 33) out[0] = shared[bad ? 31 : 32];  // other warp
        break;
    case WITHOUT_FENCE:
        if (own == 0) flag = 0;
        asc_syncthreads();
        if (own == 63) {
            shared[0] = 7;  // without fence: other
            if (!bad) asc_threadfence_block();
            asc_atomic_exch(&flag, 1);
        } else if (own == 0) {
            while (!*(volatile int32_t*)&flag) continue;
            out[0] = shared[0];  // without fence
        }
        break;
    case PARTIAL_BARRIER:
        if (own < 40 || !bad) Simt::ThreadBarrier();  // partial barrier
        break;
    case PAST_TENSOR: out[own + bad] = 1; break;                              // past tensor
    case BEFORE_TENSOR: out[own] = out[own ? own : -int(bad)] + 1; break;  // before tensor
    case PAST_BUFFER: ub[own + bad] = 1; break;                               // past buffer
    case PAST_VARIABLE: (&shared[0])[own - bad] = 1; break;                   // past variable
    case MISALIGNED:
        if (own == 0) *(int32_t*)((char*)out + (bad ? 2 : 4)) = 1;  // misaligned
        break;
    case WIDE_ATOMIC: asc_atomic_add((int64_t*)(bad ? ub : out), 1); break;  // wide atomic
    case JUNK_OUTPUT:
        sum = ub[own];  // junk output
        out[own] = own < reach ? sum + 1 : 0;
        break;
    case JUNK_THROUGH_OTHERS:
        shared[own] = asc_shfl_xor(ub[own], 1);  // junk through others
        asc_syncthreads();
        if (own == 0) out[0] = shared[reach - 1];
        break;
    case JUNK_ADDRESS: out[own] = ub[ub[own % reach] & 31]; break;  // junk address
    case JUNK_BRANCH:
        if (ub[own % reach] < 0) out[own] = 1;  // junk branch
        break;
    case JUNK_UNDER_ATOMIC:
        asc_atomic_max(ub + reach - 1, INT32_MAX);  // junk under atomic
        asc_syncthreads();
        out[own] = ub[reach - 1];
        break;
    case UNSET_VARIABLE:
        if (!bad) sum = 0;
        for (int at = 0; at < 4; at++) sum += ub[at];
        out[own] = sum;  // unset variable
        break;
    case UNSET_ARGUMENT: out[own] = bad ? argument : 0; break;  // unset argument
    case IDLE_LANE:
        if (own < 8) out[own] = asc_shfl(own, bad ? 8 : 7);  // idle lane
        break;
    case ENDLESS:
        for (int at = 0; at < 4; at += !bad) out[own] = at;  // endless
        break;
    case NEVER_SET:
        while (asc_ldcg(out) == 1) continue;  // never set
        break;
    case BY_ZERO: out[own] = 5 / (own + !bad); break;  // by zero
    case FOREIGN_CALL:
        if (bad) PipeBarrier<PIPE_ALL>();  // foreign call
        break;
    case PADDING_USED:
        sum = (&flag)[1];  // padding used
        out[own] = bad ? sum : 0;
        break;
    case STRUCT_RESULT:
        if (own < 32) ((Two*)out)[own + bad] = Both(own);
        break;
    case STRUCT_ARGUMENT: out[own] = __bfloat162float(((bfloat16_t*)ub)[2 * reach - 1]); break;  // struct argument
    case EQUAL_VALUES: out[bad ? 0 : own] = 5; break;  // equal values
    }
}

struct Buffer {
    TPipe pipe;
    TBuf<> buffer;
    LocalTensor<int32_t> tensor;
    __ubuf__ int32_t* pointer;
    __aicore__ explicit Buffer(uint32_t bytes = 256) {
        pipe.InitBuffer(buffer, bytes);
        tensor = buffer.Get<int32_t>(), pointer = (__ubuf__ int32_t*)tensor.GetPhyAddr();
    }
};

__aicore__ void InThreads(GM_ADDR out, int which, bool bad) {
    Buffer ub;
    Duplicate(ub.tensor, 3, 32);
    int unset;
    asc_vf_call<Threads>(dim3(64), (__gm__ int32_t*)out, ub.pointer, which, bad, unset);
}

enum Around {
    COPY_IN,
    COPY_OUT,
    STALLED,
    OTHER_BLOCK,
    ZEROED_BY_OTHER,
    STALE_FROM_OTHER,
    STALE_FROM_COPY,
    STALE_LINE,
    LAST_BLOCK,
    AWAITED,
    PAST_BOUND,
    IN_THE_CACHE,
    LONG_LOOP,
    SCALARS_TABLE,
};
enum Fresh { CACHED, ENTIRE, SINGLE, VOLATILE };

__simt_vf__ LAUNCH_BOUND(32) inline void Move(__gm__ int32_t* to, __gm__ int32_t* from, int fresh = CACHED) {
    if (fresh == ENTIRE && threadIdx.x == 0) asc_dcci_entire(nullptr);
    if (fresh == SINGLE) asc_dcci_single(from + threadIdx.x);
    asc_syncthreads();
    if (fresh == VOLATILE) to[threadIdx.x] = 1 + ((volatile int32_t*)from)[threadIdx.x];
    else to[threadIdx.x] = 1 + from[threadIdx.x];
}

__simt_vf__ inline void Count(__gm__ int32_t* counter) { asc_atomic_add(counter, 1); }  // count

__simt_vf__ inline void LastBlockSums(__gm__ int32_t* out, bool fence) {
    out[32 + blockIdx.x] = 10 + blockIdx.x;
    if (fence) asc_threadfence();
    if (asc_atomic_add(out, 1) == gridDim.x - 1) out[1] = out[32] + out[33];  // last block
}

__simt_vf__ inline void SecondBlockTells(__gm__ int32_t* out, bool fence) {
    if (blockIdx.x == 1) {
        out[32] = 21;
        if (fence) asc_threadfence();
        out[0] = 1;
    } else {
        while (!*(volatile int32_t*)out) continue;
        out[1] = out[32];  // awaited
    }
}

__simt_vf__ inline void LongLoop(__gm__ int32_t* out, int rounds) {
    int32_t sum = 0;
    for (int round = blockIdx.x; round < rounds; round += gridDim.x) sum += round % 2 ? 1 : 2;
    out[blockIdx.x] = sum;
}

template <HardEvent event> __aicore__ void Order(bool wanted = true) {
    if (wanted) SetFlag<event>(0), WaitFlag<event>(0);
}

// `out` has 128 elements.
__aicore__ void AroundThreads(GM_ADDR address, int which, bool bad) {
    __gm__ int32_t* out = (__gm__ int32_t*)address;
    GlobalTensor<int32_t> global;
    global.SetGlobalBuffer(out);
    Buffer ub(which == IN_THE_CACHE ? 220 << 10 : 256);
    int block = GetBlockIdx();
    switch (which) {
    case COPY_IN:
        DataCopy(ub.tensor, global, 32);
        Order<HardEvent::MTE2_V>(!bad);
        asc_vf_call<Move>(dim3(32), out + 32, ub.pointer, CACHED);
        break;
    case COPY_OUT:
        asc_vf_call<Move>(dim3(32), ub.pointer, out, CACHED);
        Order<HardEvent::V_MTE3>(!bad);
        DataCopy(global[32], ub.tensor, 32);
        break;
    case STALLED:
        WaitFlag<HardEvent::MTE2_V>(0);
        for (int at = 1; at < 3; at++) Simt::VF_CALL<Move>(Simt::Dim3{32}, out + 32 * at, ub.pointer, CACHED);
        if (bad) SetFlag<HardEvent::MTE2_V>(0);
        DataCopy(ub.tensor, global, 32);
        if (!bad) SetFlag<HardEvent::MTE2_V>(0);
        break;
    case OTHER_BLOCK: asc_vf_call<Move>(dim3(32), out + 32 + block * (32 - bad), out, CACHED); break;
    case ZEROED_BY_OTHER:
        if (block == 0) asc_vf_call<Move>(dim3(32), out, out + 32, CACHED);
        if (!bad) SyncAll();
        asc_vf_call<Count>(dim3(50), out);
        break;
    case STALE_FROM_OTHER:
    case STALE_LINE:
        // Block 0 caches a line, of which block 1 then writes the rest.
        asc_vf_call<Move>(dim3(16), out + (block ? 16 : 32), out + 96 * block, CACHED);
        SyncAll();
        if (block == 0) asc_vf_call<Move>(dim3(32), out + 64, out, bad ? CACHED : which == STALE_LINE ? SINGLE : ENTIRE);
        break;
    case STALE_FROM_COPY:
        asc_vf_call<Move>(dim3(32), ub.pointer, out, CACHED);
        Order<HardEvent::V_MTE3>();
        DataCopy(global, ub.tensor, 32);
        Order<HardEvent::MTE3_V>();
        asc_vf_call<Move>(dim3(32), out + 32, out, bad ? CACHED : VOLATILE);
        break;
    case LAST_BLOCK: asc_vf_call<LastBlockSums>(dim3(1), out, !bad); break;
    case AWAITED: asc_vf_call<SecondBlockTells>(dim3(1), out, !bad); break;
    case LONG_LOOP: asc_vf_call<LongLoop>(dim3(1), out, 8000); break;
    case SCALARS_TABLE: {
        __ubuf__ int32_t table[32];
        for (int at = bad; at < 32; at++) table[at] = 4;
        Order<HardEvent::S_V>();
        asc_vf_call<Move>(dim3(32), out, table, CACHED);
        break;
    }
    case PAST_BOUND: asc_vf_call<Move>(dim3(32, 1 + bad), ub.pointer, out, CACHED); break;
    case IN_THE_CACHE: asc_vf_call<Move>(dim3(32), ub.pointer + (bad ? 216 : 215) * 256, out, CACHED); break;
    }
}

extern "C" __global__ __aicore__ __schedmode__(1) void checks(GM_ADDR out, bool around, int which, bool bad) {
    around ? AroundThreads(out, which, bad) : InThreads(out, which, bad);
}
