#include "kernel_operator.h"

using namespace AscendC;

class RowCenter {
public:
    __aicore__ RowCenter(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, const RowCenterTiling& tiling)
        : rows(tiling.rows), columns(tiling.columns), scale(tiling.scale)
    {
        xGm.SetGlobalBuffer((__gm__ float*)x);
        yGm.SetGlobalBuffer((__gm__ float*)y);
        sumsGm.SetGlobalBuffer((__gm__ float*)workspace);
        pipe.InitBuffer(in, 2, columns * sizeof(float));
        pipe.InitBuffer(out, 2, columns * sizeof(float));
        pipe.InitBuffer(meanBuffer, columns * sizeof(float));
    }

    __aicore__ void Process()
    {
        LocalTensor<float> own = out.AllocTensor<float>();
        AddRows(own, xGm, GetBlockIdx(), rows, GetBlockNum());
        Store(sumsGm, GetBlockIdx(), own);
        SyncAll();

        LocalTensor<float> mean = meanBuffer.Get<float>();
        AddRows(mean, sumsGm, 0, GetBlockNum(), 1);
        Muls(mean, mean, 1.0f / rows, columns);
        for (uint32_t row = GetBlockIdx(); row < rows; row += GetBlockNum()) {
            LocalTensor<float> x = Load(xGm, row);
            LocalTensor<float> y = out.AllocTensor<float>();
            Sub(y, x, mean, columns);
            Muls(y, y, scale, columns);
            in.FreeTensor(x);
            Store(yGm, row, y);
        }
    }

private:
    __aicore__ void AddRows(LocalTensor<float>& sum, GlobalTensor<float>& from, uint32_t first, uint32_t stop, uint32_t step)
    {
        Duplicate(sum, 0.0f, columns);
        for (uint32_t row = first; row < stop; row += step) {
            LocalTensor<float> x = Load(from, row);
            Add(sum, sum, x, columns);
            in.FreeTensor(x);
        }
    }

    __aicore__ LocalTensor<float> Load(GlobalTensor<float>& from, uint64_t row)
    {
        LocalTensor<float> x = in.AllocTensor<float>();
        DataCopyPad(x, from[row * columns], {1, columns * 4, 0, 0, 0}, {false, 0, 0, 0});
        in.EnQue(x);
        return in.DeQue<float>();
    }

    __aicore__ void Store(GlobalTensor<float>& to, uint64_t row, LocalTensor<float>& y)
    {
        out.EnQue(y);
        y = out.DeQue<float>();
        DataCopyPad(to[row * columns], y, {1, columns * 4, 0, 0, 0});
        out.FreeTensor(y);
    }

    uint32_t rows, columns;
    float scale;
    TPipe pipe;
    TQue<TPosition::VECIN, 2> in;
    TQue<TPosition::VECOUT, 2> out;
    TBuf<TPosition::VECCALC> meanBuffer;
    GlobalTensor<float> xGm, yGm, sumsGm;
};

extern "C" __global__ __aicore__ void row_center(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(1)) {
        RowCenter(x, y, GetUserWorkspace(workspace), data).Process();
    }
}
