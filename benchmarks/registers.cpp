// RmsNorm of float32 rows of COLUMNS, two rows at a time, in the 950's register-level API.
#include "kernel_operator.h"

using namespace AscendC;
using namespace AscendC::Reg;

constexpr uint32_t ROWS = 2, LANES = GetVecLen() / sizeof(float);

__simd_vf__ inline void Normalise(__ubuf__ float* y, __ubuf__ float* x, __ubuf__ float* gamma) {
    RegTensor<float> value, weight, sum, scale;
    MaskReg all = CreateMask<float>(), mask;
    for (uint16_t row = 0; row < ROWS; row++, x += COLUMNS, y += COLUMNS) {
        uint32_t remaining = COLUMNS;
        Duplicate(sum, 0);
        for (uint16_t at = 0; at < COLUMNS / LANES; at++) {
            mask = UpdateMask<float>(remaining);
            LoadAlign(value, x + at * LANES);
            MulAddDst(sum, value, value, mask);
        }
        Reduce(sum, sum, all);
        Muls(sum, sum, 1.0f / COLUMNS, all), Adds(sum, sum, 1e-6f, all), Sqrt(sum, sum, all);
        Duplicate(scale, 1), Div(sum, scale, sum, all), Duplicate(scale, sum, all);
        remaining = COLUMNS;
        for (uint16_t at = 0; at < COLUMNS / LANES; at++) {
            mask = UpdateMask<float>(remaining);
            LoadAlign(value, x + at * LANES), LoadAlign(weight, gamma + at * LANES);
            Mul(value, value, scale, mask), Mul(value, value, weight, mask);
            StoreAlign(y + at * LANES, value, mask);
        }
    }
}

extern "C" __global__ __aicore__ void rms_norm(GM_ADDR x, GM_ADDR gamma, GM_ADDR y, int64_t rows) {
    GlobalTensor<float> source, weights, target;
    source.SetGlobalBuffer((__gm__ float*)x), weights.SetGlobalBuffer((__gm__ float*)gamma);
    target.SetGlobalBuffer((__gm__ float*)y);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> inputs, constants;
    TQue<TPosition::VECOUT, 1> outputs;
    pipe.InitBuffer(inputs, 2, ROWS * COLUMNS * sizeof(float));
    pipe.InitBuffer(outputs, 2, ROWS * COLUMNS * sizeof(float));
    pipe.InitBuffer(constants, 1, COLUMNS * sizeof(float));

    LocalTensor<float> weight = constants.AllocTensor<float>();
    DataCopy(weight, weights, COLUMNS);
    constants.EnQue(weight);
    weight = constants.DeQue<float>();
    for (int64_t row = 0; row < rows; row += ROWS) {
        LocalTensor<float> in = inputs.AllocTensor<float>();
        DataCopy(in, source[row * COLUMNS], ROWS * COLUMNS);
        inputs.EnQue(in);
        in = inputs.DeQue<float>();
        LocalTensor<float> out = outputs.AllocTensor<float>();
        asc_vf_call<Normalise>((__ubuf__ float*)out.GetPhyAddr(), (__ubuf__ float*)in.GetPhyAddr(),
                               (__ubuf__ float*)weight.GetPhyAddr());
        outputs.EnQue(out);
        inputs.FreeTensor(in);
        out = outputs.DeQue<float>();
        DataCopy(target[row * COLUMNS], out, ROWS * COLUMNS);
        outputs.FreeTensor(out);
    }
    constants.FreeTensor(weight);
}
