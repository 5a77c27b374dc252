// Structs in device memory. A comment names each case, and marks the line that a finding must point at.
#include <new>
#include "kernel_operator.h"
using namespace AscendC;

template <class T, int count> struct Row { T at[count]; };
struct Padded { uint8_t low; uint32_t high; };
struct Fields { uint32_t low : 4, middle : 12; uint32_t high : 16; };

template <class S> __aicore__ S Same(S value) { return value; }
template <class S> __aicore__ S At(const __gm__ S* from) { return *from; }
template <class S> __aicore__ S Made(const S& model) { S made; memcpy((void*)&made, &model, sizeof made); return made; }
template <class S> __aicore__ void Put(S value, __gm__ S* to) { memcpy((void*)to, &value, sizeof value); }

// Each way copies one struct.
template <class S> __aicore__ void Move(const __gm__ S* from, __gm__ S* to, int32_t way)
{
    S local;
    switch (way) {
    case 0: Put(*from, to); break;  // passed
    case 1: *to = Made(*from); break;  // returned into
    case 2: *to = Same(*from); break;  // passed and returned
    case 3: *to = At(from); break;  // returned from
    case 4: *to = *from; break;  // assigned
    case 5: local = *from, Put(local, to); break;  // through a variable
    case 6: [&](S value) { Put(value, to); }(*from); break;  // passed to a lambda
    case 7: *to = from ? Same(*from) : Made(*from); break;  // chosen
    case 8: __builtin_memcpy((void*)to, from, sizeof(S)); break;  // by a builtin
    default: new (&local) S(Made(*from)), new ((void*)to) S(Made(local));
    }
}

template <class S> __aicore__ void MoveAt(GM_ADDR from, GM_ADDR to, int32_t way) { Move((S*)from, (S*)to, way); }

// x and y have 256 bytes, and the struct lies `skip` bytes into x.
extern "C" __global__ __aicore__ void moves(GM_ADDR x, GM_ADDR y, int32_t type, int32_t way, bool inUb, int32_t skip)
{
    LocalTensor<uint8_t> first(TPosition::VECCALC, 0, 256), second(TPosition::VECCALC, 256, 256);
    GlobalTensor<uint8_t> in, out;
    in.SetGlobalBuffer(x), out.SetGlobalBuffer(y);
    if (inUb) {
        DataCopy(first, in, 256), Duplicate(second.ReinterpretCast<int16_t>(), int16_t(0), 128), PipeBarrier<PIPE_ALL>();
        x = (GM_ADDR)first.GetPhyAddr(), y = (GM_ADDR)second.GetPhyAddr();
    }
    void (*const movers[])(GM_ADDR, GM_ADDR, int32_t) = {
        MoveAt<Row<uint8_t, 1>>, MoveAt<bfloat16_t>,      MoveAt<Row<uint8_t, 3>>,  MoveAt<AscendC::Complex<half>>,
        MoveAt<Padded>,          MoveAt<Row<float, 3>>,   MoveAt<Row<int64_t, 2>>,  MoveAt<Row<int32_t, 25>>};
    movers[type](x + skip, y, way);
    if (inUb) PipeBarrier<PIPE_ALL>(), DataCopy(out, second, 256);
}

extern "C" __global__ __aicore__ void assigned_to_itself(GM_ADDR x, int32_t to, int32_t from)
{
    ((__gm__ bfloat16_t*)x)[to] = ((__gm__ bfloat16_t*)x)[from];
    ((__gm__ Row<int32_t, 3>*)x)[to] = ((__gm__ Row<int32_t, 3>*)x)[from];
}

extern "C" __global__ __aicore__ void bit_fields(GM_ADDR x)
{
    auto* fields = (__gm__ Fields*)x;
    fields[0].middle = 0xabc;
    fields[1].low += 1;
}

struct Tiling { uint32_t rows; Row<uint32_t, 4> lengths; };
__aicore__ uint32_t Sum(Row<uint32_t, 4> row) { return row.at[0] + row.at[1] + row.at[2] + row.at[3]; }
__aicore__ uint32_t Total(Tiling tiling) { return tiling.rows * Sum(tiling.lengths); }

extern "C" __global__ __aicore__ void tilings(GM_ADDR tiling, GM_ADDR y)
{
    auto* data = (const __gm__ Tiling*)tiling;
    ((__gm__ uint32_t*)y)[0] = Sum(data[0].lengths);
    ((__gm__ uint32_t*)y)[1] = Total(data[1]);
}
