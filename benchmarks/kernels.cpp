// The kernels that cpp_speed.py times. Each works on `tiles` tiles of TILE floats.
#include "kernel_operator.h"
using namespace AscendC;

constexpr uint32_t TILE_BYTES = TILE * sizeof(float);

__aicore__ inline GlobalTensor<float> Floats(GM_ADDR address) {
    GlobalTensor<float> tensor;
    tensor.SetGlobalBuffer((__gm__ float*)address);
    return tensor;
}

// The same calls as add_kernel in kernels.py.
extern "C" __global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t tiles) {
    GlobalTensor<float> xGm = Floats(x), yGm = Floats(y), zGm = Floats(z);
    TPipe pipe;
    TQue<TPosition::VECIN, 2> xQueue, yQueue;
    TQue<TPosition::VECOUT, 2> zQueue;
    pipe.InitBuffer(xQueue, 2, TILE_BYTES);
    pipe.InitBuffer(yQueue, 2, TILE_BYTES);
    pipe.InitBuffer(zQueue, 2, TILE_BYTES);
    for (uint32_t offset = 0; offset < tiles * TILE; offset += TILE) {
        LocalTensor<float> xLocal = xQueue.AllocTensor<float>(), yLocal = yQueue.AllocTensor<float>();
        DataCopy(xLocal, xGm[offset], TILE);
        DataCopy(yLocal, yGm[offset], TILE);
        xQueue.EnQue(xLocal);
        yQueue.EnQue(yLocal);
        xLocal = xQueue.DeQue<float>();
        yLocal = yQueue.DeQue<float>();
        LocalTensor<float> zLocal = zQueue.AllocTensor<float>();
        Add(zLocal, xLocal, yLocal, TILE);
        zQueue.EnQue(zLocal);
        xQueue.FreeTensor(xLocal);
        yQueue.FreeTensor(yLocal);
        zLocal = zQueue.DeQue<float>();
        DataCopy(zGm[offset], zLocal, TILE);
        zQueue.FreeTensor(zLocal);
    }
}

// Every element costs one scalar read and one scalar write of UB.
extern "C" __global__ __aicore__ void running_sum(GM_ADDR x, GM_ADDR z, uint32_t tiles) {
    GlobalTensor<float> xGm = Floats(x), zGm = Floats(z);
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, TILE_BYTES);
    LocalTensor<float> values = buffer.Get<float>();
    float sum = 0;
    for (uint32_t offset = 0; offset < tiles * TILE; offset += TILE) {
        DataCopy(values, xGm[offset], TILE);
        PipeBarrier<PIPE_ALL>();
        for (uint32_t index = 0; index < TILE; index++) {
            sum += values.GetValue(index);
            values.SetValue(index, sum);
        }
        PipeBarrier<PIPE_ALL>();
        DataCopy(zGm[offset], values, TILE);
        PipeBarrier<PIPE_ALL>();
    }
}
