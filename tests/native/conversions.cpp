// Plain casts from floats to integers, in each form that g++ gives them.
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"

constexpr int TYPES = 4, FORMS = 8;

template <class T> __aicore__ inline T Returned(float x) { return x; }
template <class T> __aicore__ inline int64_t Taken(T x) { return x; }

template <class T> __aicore__ inline void EachForm(float x, __gm__ int64_t* out) {
    T variable = x;
    struct {
        T field;
    } holder = {T(x)};
    out[0] = variable;
    out[1] = T(x);
    out[2] = holder.field;
    out[3] = Returned<T>(x);
    out[4] = Taken<T>(x);
    out[5] = x >= 2 ? T(x) : T(x - (variable & 0));
    double wide = x;
    out[6] = T(wide);
    half narrow = x;
    out[7] = T(narrow);
}

__aicore__ inline void EachType(__gm__ float* x, __gm__ int64_t* out, int at) {
    out += at * TYPES * FORMS;
    EachForm<int32_t>(x[at], out);
    EachForm<uint32_t>(x[at], out + FORMS);
    EachForm<int64_t>(x[at], out + 2 * FORMS);
    EachForm<uint64_t>(x[at], out + 3 * FORMS);
}

__simt_vf__ __aicore__ inline void InThread(__gm__ float* x, __gm__ int64_t* out) { EachType(x, out, threadIdx.x); }

__simt_vf__ __aicore__ inline void CastJunk(__ubuf__ float* junk, __gm__ int64_t* out, bool kept) {
    int64_t sum = int32_t(junk[threadIdx.x]) ^ uint32_t(junk[threadIdx.x]) ^ uint64_t(junk[threadIdx.x]);
    out[threadIdx.x] = kept ? sum : 1;
}

enum Use { VALUES, JUNK_DROPPED, JUNK_KEPT };

extern "C" __global__ __aicore__ void convert(GM_ADDR input, GM_ADDR output, int count, bool threads, int use) {
    auto* x = (__gm__ float*)input;
    auto* out = (__gm__ int64_t*)output;
    AscendC::TPipe pipe;
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 4 * count);
    auto* junk = (__ubuf__ float*)buffer.Get<float>().GetPhyAddr();
    if (threads && use == VALUES) asc_vf_call<InThread>(dim3(count), x, out);
    else if (threads) asc_vf_call<CastJunk>(dim3(count), junk, out, use == JUNK_KEPT);
    for (int at = 0; !threads && at < count; at++) {
        if (use == VALUES) {
            EachType(x, out, at);
        } else {
            int64_t sum = int32_t(junk[at]) ^ uint32_t(junk[at]) ^ uint64_t(junk[at]);
            out[at] = use == JUNK_KEPT ? sum : 1;
        }
    }
}
