// A division by zero, whose result is dropped or used in one of several ways.
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void divide(GM_ADDR out, int use, int64_t zero) {
    auto* y = (__gm__ int32_t*)out;
    int32_t narrow = zero, zeros[2] = {narrow, narrow};
    int64_t dropped = 100 % narrow + 7u / uint16_t(zero) + 9 / zeros[use & 1];
    int64_t quotient = 100 / zero;
    y[0] = 5;
    if (use == 1) y[1] = quotient;
    if (use == 2) y[quotient & 1] = 5;
    for (int at = 0; use == 3 && at < quotient; at++) AscendC::PipeBarrier<PIPE_ALL>();
    if (use == 4) while (true) {}
    if (use == 5) for (;;);
}
