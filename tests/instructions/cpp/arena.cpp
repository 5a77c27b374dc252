// Runs one example on a known image of UB, as on_arena does in harness.py. The test writes examples.inc.
#include "kernel_operator.h"
using namespace AscendC;

constexpr uint32_t WORD = 8, BLOCK = 32;
struct Unwritten {
    bool words[ARENA / WORD];
};

template <class T> __aicore__ LocalTensor<T> At(uint32_t address, uint32_t count = 0) {
    return LocalTensor<T>(TPosition::VECCALC, address, count ? count : (ARENA - address) / sizeof(T));
}

template <class T> __aicore__ GlobalTensor<T> InGm(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor;
}

// Shows the test a value that a call has returned.
template <class T> __aicore__ void Show(uint32_t address, T value) {
    PipeBarrier<PIPE_ALL>();
    At<T>(address).SetValue(0, value);
}

struct OwnPool {
    EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 4);
};

#include "examples.inc"

__aicore__ void Load(GM_ADDR image, const Unwritten& unwritten) {
    uint32_t start = 0;
    for (uint32_t block = 0; block <= ARENA; block += BLOCK) {
        const bool* words = unwritten.words + block / WORD;
        if (block < ARENA && !(words[0] || words[1] || words[2] || words[3])) continue;
        if (start < block) DataCopy(At<uint8_t>(start), InGm<uint8_t>(image + start), block - start);
        for (uint32_t at = block; at < block + BLOCK && at < ARENA; at += WORD) {
            if (!unwritten.words[at / WORD]) At<uint64_t>(at).SetValue(0, InGm<uint64_t>(image).GetValue(at / WORD));
        }
        start = block + BLOCK;
    }
}

extern "C" __global__ __aicore__ void on_arena(GM_ADDR before, GM_ADDR after, GM_ADDR outside, Unwritten unwritten,
                                               uint32_t number) {
    Load(before, unwritten);
    PipeBarrier<PIPE_ALL>();
    ResetMask();
    RunExample(number, outside);
    PipeBarrier<PIPE_ALL>();
    DataCopy(InGm<uint8_t>(after), At<uint8_t>(0), ARENA);
}
