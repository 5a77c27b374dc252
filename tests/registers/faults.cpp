// Each fault of a vector function, in a bad and a good form. A comment names the line of the finding.
#include "kernel_operator.h"

using namespace AscendC;
using namespace AscendC::Reg;
using Pointer = __ubuf__ float*;

template <HardEvent event> __aicore__ void Order() { SetFlag<event>(0), WaitFlag<event>(0); }

__simd_vf__ inline void Double(Pointer to, Pointer from) {
    RegTensor<float> value;
    MaskReg all = CreateMask<float>();
    LoadAlign(value, from);  // copy
    Add(value, value, value, all);
    StoreAlign(to, value, all);  // early
}

template <bool stores> __simd_callee__ void Access(Pointer memory, Pointer other) {
    RegTensor<float> own;
    MaskReg all = CreateMask<float>();
    LoadAlign(own, stores ? other : memory);  // helper
    StoreAlign(stores ? memory : other, own, all);
}

// x has 128 elements and y has 64. `in` has room for 128 and holds the first 96 of x, and `next` lies right after it.
extern "C" __global__ __aicore__ void faults(GM_ADDR x, GM_ADDR y, int64_t fault, int64_t bad) {
    GlobalTensor<float> source, target;
    source.SetGlobalBuffer((__gm__ float*)x), target.SetGlobalBuffer((__gm__ float*)y);
    LocalTensor<float> inTensor(TPosition::VECCALC, 0, 128), nextTensor(TPosition::VECCALC, 512, 128);
    LocalTensor<float> outTensor(TPosition::VECCALC, 1024, 64), spareTensor(TPosition::VECCALC, 2048, 64);
    Pointer in = (Pointer)inTensor.GetPhyAddr(), next = (Pointer)nextTensor.GetPhyAddr();
    Pointer out = (Pointer)outTensor.GetPhyAddr(), spare = (Pointer)spareTensor.GetPhyAddr();
    DataCopy(inTensor, source, fault == 5 || fault == 23 ? 128 : 96), DataCopy(nextTensor, source, 128);
    if (fault == 20) WaitFlag<HardEvent::MTE2_V>(1);
    else if (fault != 16 || !bad) Order<HardEvent::MTE2_V>();
    if (fault == 17) DataCopy(inTensor[96], source, 32);
    float unwritten = fault == 13 || fault == 14 ? spareTensor.GetValue(0) : 0;  // unwritten

    if (fault == 16 || fault == 18 || fault == 20) {
        asc_vf_call<Double>(spare, in);
        Double(out, spare), Double(out, out);  // each is complete at its end
        if (fault == 20) SetFlag<HardEvent::MTE2_V>(1);
    } else __VEC_SCOPE__ {
        RegTensor<float> a, b, c;
        RegTensor<uint32_t> index;
        UnalignReg held;
        MaskReg all = CreateMask<float>(), half = CreateMask<float, MaskPattern::H>(), chosen;
        LoadAlign(a, in), Duplicate(c, 0);
        switch (fault) {
            case 0:
                StoreAlign(spare, a, all);
                if (!bad) LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
                else LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>();
                LoadAlign(c, spare);  // spill
                break;
            case 1:
                StoreAlign(spare, a, all);
                LoadAlign(bad ? b : a, spare);  // same
                c = bad ? b : a;
                break;
            case 2:
                Adds(b, bad ? c : a, 1, all), c = a;
                StoreAlign(in, b, all);  // update
                break;
            case 3:
                StoreAlign(out, a, all);
                if (!bad) LocalMemBar<MemType::VEC_ALL, MemType::VEC_ALL>();
                StoreAlign(out, c, half);  // twice
                LocalMemBar<MemType::VEC_STORE, MemType::VEC_STORE>();
                LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
                LoadAlign(c, out);
                break;
            case 4:
                LoadAlign(b, in + 64);  // tail
                Reduce(c, b, bad ? all : half);
                break;
            case 5:
                LoadAlign(b, in + 96);  // beyond
                Select(c, b, a, bad ? all : half);
                break;
            case 6:
                for (int at = 0; at < (bad ? 3 : 2); at++) StoreAlign(in + 64 * at, a, all);  // overrun
                LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
                LoadAlign(c, next);
                break;
            case 7:
                LoadAlign(c, in + (bad ? 4 : 8));  // misaligned
                break;
            case 8:
                LoadAlign(b, in + (bad ? 65536 : 62 * 1024 - 8));  // far
                break;
            case 9: {
                Pointer end = spare;
                StoreAlign(spare, a, all), LoadAlign(a, next + 64), StoreUnAlign(end, a, held, 61);  // unflushed
                if (!bad) StoreUnAlignPost(end, held, 0);
                LoadAlign(a, spare), c = a;
                break;
            }
            case 10:
                LoadUnAlignPre(held, in + (bad ? 1 : 9));
                LoadUnAlign(c, held, in + 9);  // jump
                break;
            case 11:
                if (!bad) Duplicate(b, 1);
                Add(c, a, b, all);  // unset
                break;
            case 12:
                LoadAlign(index, (__ubuf__ uint32_t*)spare);
                if (!bad) ShiftRights(index, index, 32, all);
                Gather(c, in, index, all);  // index
                break;
            case 13:
                Adds(b, a, unwritten, half);
                Select(c, bad ? b : a, b, half);
                break;
            case 14:
                LoadAlign(c, in + (bad && unwritten > 0 ? 8 : 0) + (bad && unwritten < 0 ? 16 : 0));  // address
                break;
            case 15:
                StoreAlign(spare, a, all);
                if (!bad) LocalMemBar<MemType::VEC_STORE, MemType::SCALAR_LOAD>();
                Duplicate(c, spare[3]);  // scalar
                break;
            case 25:
                Duplicate(b, bad ? 1.0f : 2.0f), Adds(c, c, next[0], all);  // loaded
                StoreAlign(next, bad ? b : c, all);
                break;
            case 17:
                LoadAlign(b, in + 64);  // unordered
                Add(b, b, b, all), Move(c, b, bad ? all : half);
                break;
            case 19:
                LoadAlign(b, in + 64);  // masked
                Compare<float, CMPMODE::GT>(chosen, b, a, all);
                if (!bad) And(chosen, chosen, half, all);
                Select(c, a, c, chosen);
                break;
            case 22:
                Access<true>(spare, in);
                if (!bad) LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
                Access<false>(spare, next);
                LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
                LoadAlign(c, next);
                break;
            case 23:
                Arange((RegTensor<int32_t>&)index, bad ? 100 : 8);
                Gather(c, bad ? in : next - 8, index, all);  // gather
                break;
            case 24:  // in its harmless form, the stores have the same value
                b = bad == 2 ? a : c, Adds(b, b, 0, all);
                for (RegTensor<float>* value : {&a, &b}) {
                    StoreAlign(spare, *value, all);  // again
                    if (!bad) LocalMemBar<MemType::VEC_STORE, MemType::VEC_STORE>();
                }
                LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
                LoadAlign(c, spare);
                break;
            case 21:
                LoadAlign(c, bad ? (Pointer)x : in);  // global
                break;
        }
        StoreAlign(out, c, all);
        if (bad == 2 && fault != 24) {  // the result then goes no further than UB
            LocalMemBar<MemType::VEC_ALL, MemType::VEC_ALL>();
            Duplicate(c, 0), StoreAlign(out, c, all);
        }
    }
    if (fault != 18 || !bad) Order<HardEvent::V_MTE3>();
    DataCopy(target, outTensor, 64);
}

extern "C" __global__ __aicore__ void sums(int64_t rounds) {
    __VEC_SCOPE__ {
        RegTensor<float> sum;
        MaskReg all = CreateMask<float>();
        Duplicate(sum, 0);
        for (uint64_t round = 0; round != rounds; round++) Adds(sum, sum, 1, all);
    }
}

extern "C" __global__ __aicore__ void on_tensors(int64_t hybrid) {
    LocalTensor<complex64> numbers(TPosition::VECCALC, 0, 32);
    LocalTensor<hifloat8_t> narrow(TPosition::VECCALC, 256, 64);
    if (hybrid) Cast(narrow, numbers.ReinterpretCast<float>(), RoundMode::CAST_HYBRID, 64);
    else Add(numbers, numbers, numbers, 32);
}

// Each round doubles the same 40 elements, since what a scope does to its pointer and its count stays within it.
extern "C" __global__ __aicore__ void rounds(GM_ADDR x, uint32_t address) {
    GlobalTensor<float> values;
    values.SetGlobalBuffer((__gm__ float*)x);
    LocalTensor<float> local(TPosition::VECCALC, address, 128);
    Pointer from = (Pointer)local.GetPhyAddr(), to = from;
    uint32_t count = 40;
    DataCopy(local, values, 128), Order<HardEvent::MTE2_V>();
    for (int round = 0; round < 3; round++) __VEC_SCOPE__ {
        RegTensor<float> value;
        MaskReg mask = UpdateMask<float>(count);
        LoadAlign<float, PostLiteral::POST_MODE_UPDATE>(value, from, 64);
        Add(value, value, value, mask);
        StoreAlign<float, PostLiteral::POST_MODE_UPDATE>(to, value, 64, mask);
    }
    Order<HardEvent::V_MTE3>(), DataCopy(values, local, 128);
}
