// What threads compute. The tests have a model of each kernel, and read the lists of functions from this file.
#include "kernel_operator.h"
#include "simt_api/asc_fp8.h"
#include "simt_api/asc_simt.h"
#include "simt_api/cooperative_groups.h"
using namespace AscendC;
namespace groups = cooperative_groups;

// Each thread has three inputs of 8 bytes, and a column of the output.
struct Own {
    __gm__ int64_t* in;
    __gm__ double* out;
    uint32_t rank, count;
    template <class T> T Input(int row) { return *(__gm__ T*)&in[row * count + rank]; }
    template <class T> void Put(T value) {
        if constexpr (requires { value.x; }) Put(value.x), Put(value.y);
        else if constexpr (std::is_integral_v<T>) ((__gm__ int64_t*)out)[rank] = value, out += count;
        else out[rank] = float(value), out += count;
    }
};

__simt_callee__ inline void Mathematics(Own own) {
    float x = own.Input<float>(0), y = own.Input<float>(1), z = own.Input<float>(2), sine, cosine, all[] = {x, y, z};
    own.Put(rsqrtf(x));
    own.Put(rcbrtf(x));
    own.Put(sinpif(x));
    own.Put(cospif(x));
    own.Put(tanpif(y));
    own.Put(rhypotf(x, y));
    own.Put(norm4df(x, y, z, x));
    own.Put(rnormf(3, all));
    own.Put(erfinvf(y));
    own.Put(erfcinvf(z));
    own.Put(erfcxf(x));
    own.Put(normcdff(x));
    own.Put(normcdfinvf(z));
    own.Put(cyl_bessel_i0f(x));
    own.Put(cyl_bessel_i1f(x));
    own.Put(__saturatef(x));
    own.Put((sincosf(x, &sine, &cosine), sine));
    own.Put(modff(x, &sine));
    own.Put(__expf(y));
    own.Put(Simt::Atan2(y, x));
    own.Put(Simt::Mod(x, y));
    own.Put(Simt::Round(x));
    own.Put(Simt::Log1p(y));
}

__simt_callee__ inline void Conversions(Own own) {
    float x = own.Input<float>(0);
    int64_t n = own.Input<int64_t>(1);
    own.Put(__float2half_rn(x));
    own.Put(__float2half_rz(x));
    own.Put(__float2half_rd(x));
    own.Put(__float2half_ru_sat(x));
    own.Put(__float2half_rna(x));
    own.Put(__float2half_ro(x));
    own.Put(__float2bfloat16_rn_sat(x));
    own.Put(__float2bfloat16_rd(x));
    own.Put(__float2bfloat16_rna(x));
    own.Put(__float2float_rna(x));
    own.Put(__float2int_rn(x));
    own.Put(__float2uint_ru(x));
    own.Put(__float2ll_rd(x));
    own.Put(__ll2float_rz(n));
    own.Put(__ll2bfloat16_ru(n));
    own.Put(__ll2half_rn(n));
    own.Put(Simt::Cast<bfloat16_t, float, RoundMode::CAST_ZERO>(x));
    own.Put(Simt::Cast<half, float, RoundMode::CAST_EVEN, Simt::SatMode::SAT>(x));
    own.Put(__float22half2_rd(make_float2(0, x)).y);
    own.Put(__e4m3x22float2(__builtin_bit_cast(float8_e4m3x2_t, __asc_cvt_float2_to_fp8x2(x, __ASC_NOSAT, __ASC_E4M3))).x);
    own.Put(__e5m2x22float2(__builtin_bit_cast(float8_e5m2x2_t, __asc_cvt_float2_to_fp8x2(x, __ASC_NOSAT, __ASC_E5M2))).y);
}

template <class T> __simt_callee__ void Halves(Own own) {
    T a = own.Input<float>(0), b = own.Input<float>(1), c = own.Input<float>(2), sum = a;
    devicesim::simt::Vector<T, 2> pair = {a, b}, other = {c, a};
    own.Put(__hfma(a, b, c));
    own.Put(__hmax(a, b));
    own.Put(__hmin_nan(a, b));
    own.Put(T(sum += b));
    own.Put(h2sqrt(pair));
    own.Put(pair * other);
    own.Put(__hsubx2(pair, __lowhigh2highlow(other)));
    own.Put(__low2float(*(decltype(pair)*)&own.in[own.rank]));
    own.Put(__hne(a, b));
    own.Put(__hgeu(a, b));
    own.Put(__hltx2_mask(pair, other));
}

template <class T> __simt_callee__ T Divided(T dividend, T divisor) {
    T magic, shift;
    GetUintDivMagicAndShift(magic, shift, divisor);
    return Simt::UintDiv(dividend, magic, shift);
}

__simt_callee__ inline void Integers(Own own) {
    int64_t a = own.Input<int64_t>(0), b = own.Input<int64_t>(1), c = own.Input<int64_t>(2);
    own.Put(__mulhi(a, b));
    own.Put(__umulhi(a, b));
    own.Put(__mul64hi(a, b));
    own.Put(Simt::MulHi(uint64_t(a), uint64_t(b)));
    own.Put(__mul24(a, b));
    own.Put(__rhadd(a, b));
    own.Put(__sad(a, b, c));
    own.Put(__popc(uint32_t(a)));
    own.Put(__clz(c));
    own.Put(__ffs(int(a)));
    own.Put(__brev(uint32_t(a)));
    own.Put(__byte_perm(a, b, c));
    own.Put(Divided<uint32_t>(a & INT32_MAX, (c & INT32_MAX) + 1));
    own.Put(Divided<uint64_t>(a & INT64_MAX, c + 1));
    own.Put((make_int4(a, b, c, 1) - make_int4(1, c, b, a)).y);
}

__simt_callee__ inline int Twice(int value) { return value + asc_shfl_xor(value, 1); }

__simt_callee__ inline void Warps(Own own) {
    int value = own.Input<int>(0), lane = laneid(), sum = 0;
    own.Put(asc_shfl(value, 11, 8));
    own.Put(asc_shfl_up(value, 3, 16));
    own.Put(Simt::WarpShflDownSync(value * 0.5f, 5));
    own.Put(asc_shfl_xor(int64_t(value) << 33, 9, 8));
    own.Put(asc_ballot(value & 1));
    own.Put(asc_all(value != 7) + 2 * asc_any(value == 7));
    own.Put(asc_reduce_add(value));
    own.Put(asc_reduce_max(uint32_t(value)));
    own.Put(asc_reduce_min(half(value)));
    // The threads of a warp part, and meet again.
    own.Put(value & 1 ? asc_reduce_add(value) : asc_activemask());
    own.Put(Twice(lane < 8 ? Twice(value) : value));
    for (int round = 0; round < lane % 4; round++) sum += __popc(asc_activemask());
    own.Put(sum + 1000 * __popc(asc_activemask()));
    sum = 0;
    for (int round = 0; round < 3; round++) {
        sum += __popc(asc_activemask());
        if (lane > 10 * round) sum += 1000 * __popc(asc_activemask());
    }
    own.Put(sum);
    auto tile = groups::tiled_partition<8>(groups::this_thread_block());
    own.Put(tile.shfl_down(value, 1) + 1000 * tile.meta_group_rank());
    auto side = groups::binary_partition(tile, value & 1);
    own.Put(side.shfl(value, 0) + 1000 * side.thread_rank());
}

// Threads come to an atomic in the order of their ranks here, which a device does not promise.
__simt_callee__ inline void Atomics(Own own) {
    __ubuf__ uint32_t cells[9];
    __ubuf__ half2 pair;
    __gm__ int64_t* wide = own.in + own.count;
    uint32_t value = own.Input<uint32_t>(0);
    if (own.rank < 9) cells[own.rank] = 5;
    if (own.rank == 0) pair = {0, 0};
    asc_syncthreads();
    own.Put(asc_atomic_add(cells, value));
    own.Put(Simt::AtomicSub(cells + 1, value));
    own.Put(asc_atomic_exch(cells + 2, value));
    own.Put(asc_atomic_inc(cells + 3, 9));
    own.Put(asc_atomic_dec(cells + 4, 3));
    own.Put(asc_atomic_cas(cells + 5, value & 7, own.rank & 7));
    own.Put(asc_atomic_and(cells + 6, ~value | 4));
    own.Put(asc_atomic_or(cells + 7, 1u << value % 32));
    own.Put(asc_atomic_xor(cells + 8, value));
    own.Put(asc_atomic_max(wide, int64_t(value) << 20));
    own.Put(asc_atomic_min((__gm__ float*)(wide + 1), -float(value)));
    own.Put(asc_atomic_add(&pair, make_half2(1, -2)));
}

__simt_callee__ inline void Spaces(Own own) {
    __ubuf__ int32_t cells[2];
    int32_t variable;
    const void* pointers[] = {own.in, cells + 1, &variable};
    for (const void* each : pointers) own.Put(100 * __isGlobal(each) + 10 * __isUbuf(each) + __isLocal(each));
    own.Put(__cvta_ubuf_to_generic(__cvta_generic_to_ubuf(cells + 1)) == cells + 1);
}

__simt_vf__ __aicore__ LAUNCH_BOUND(2048) inline void Family(__gm__ int64_t* in, __gm__ double* out, int which) {
    uint32_t rank = (threadIdx.z * blockDim.y + Simt::GetThreadIdx<1>()) * blockDim.x + threadIdx.x;
    void (*const families[])(Own) = {
        Mathematics, Conversions, Halves<half>, Halves<bfloat16_t>, Integers, Warps, Atomics, Spaces};
    families[which]({in, out, rank, blockDim.x * Simt::GetThreadNum<1>() * blockDim.z});
}

// Each thread of each block draws a ticket, and adds to a sum with a loop of compare-and-swap.
__simt_vf__ inline void Tickets(__gm__ int64_t* counters, __gm__ int64_t* holders) {
    uint32_t own = blockIdx.x * blockDim.x + threadIdx.x;
    holders[asc_atomic_add(counters, 1)] = own;
    for (int64_t seen = counters[1], old; (old = asc_atomic_cas(counters + 1, seen, seen + own)) != seen;) seen = old;
}

extern "C" __global__ __aicore__ void families(GM_ADDR in, GM_ADDR out, int which, uint32_t count) {
    if (which < 0) asc_vf_call<Tickets>(dim3(count), (__gm__ int64_t*)in, (__gm__ int64_t*)out);
    else asc_vf_call<Family>(dim3(8, count / 16, 2), (__gm__ int64_t*)in, (__gm__ double*)out, which);
}

extern "C" __global__ __aicore__ void places(__gm__ uint32_t* out) { out[16 * blockIdx.x] = 10 * gridDim.x + blockIdx.x; }
