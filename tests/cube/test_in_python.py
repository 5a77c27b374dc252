"""The cube under pyasc's names."""

import numpy as np
import pytest

from devicesim import Device, asc
from devicesim.asc.lib import host
from tests.kit import A2, gm, kinds, launch

GM, ND = asc.TPosition.GM, asc.CubeFormat.ND
RNG = np.random.default_rng(0)


@asc.jit(kernel_type=asc.KernelType.MIX_AIC_1_0)
def through_queues(a, b, c):
    pipe, tensors = asc.TPipe(), []
    queues = [asc.TQue(asc.TPosition[name], 1) for name in ("A1", "B1", "A2", "B2", "CO1")]
    for queue in queues:
        pipe.init_buffer(queue, 1, 2048)
    for source, first, second in ((a, queues[0], queues[2]), (b, queues[1], queues[3])):
        staged = first.alloc_tensor(asc.float16)
        asc.data_copy(staged, gm(source), asc.Nd2NzParams(1, 16, 32, 0, 32, 16, 1, 0))
        first.enque(staged)
        staged, loaded = first.deque(asc.float16), second.alloc_tensor(asc.float16)
        asc.load_data(loaded, staged, asc.LoadData2DParams(repeat_times=2, src_stride=1))
        first.free_tensor(staged)
        second.enque(loaded)
        tensors.append(second.deque(asc.float16))
    sums = queues[4].alloc_tensor(asc.float32)
    asc.mmad(sums, *tensors, asc.MmadParams(16, 16, 32))
    queues[4].enque(sums)
    sums = queues[4].deque(asc.float32)
    asc.fixpipe(gm(c), sums, asc.FixpipeParamsV220(16, 16, 16, 16, asc.QuantModes.F322F16, relu_en=True))
    for queue, tensor in zip(queues[2:], (*tensors, sums), strict=True):
        queue.free_tensor(tensor)


def test_the_basic_calls_through_queues():
    (a, b), c = RNG.integers(-4, 5, (2, 16, 32)), np.zeros((16, 16), np.float16)
    assert kinds(launch(through_queues, 1, a.astype(np.float16), b.astype(np.float16), c)) == []
    assert np.array_equal(c, np.maximum(a @ b.T, 0))


@asc.jit
def tile_by_tile(a, b, c, counts, tiling):
    pipe = asc.TPipe()
    matmul = asc.adv.Matmul(*(asc.adv.MatmulType(GM, ND, each.dtype) for each in (a, b, c)))
    asc.adv.register_matmul(pipe, None, matmul, tiling)
    if asc.get_block_idx() == 0:
        matmul.set_tensor_a(gm(a))
        matmul.set_tensor_b(gm(b))
        with matmul.iterate() as count:
            matmul.get_tensor_c(gm(c))
            gm(counts).set_value(0, count + 1)
        matmul.end()


def tiling_of(m, n, k, prepare=lambda tiler: None):
    tiler, tiling = host.MatmulApiTiling(host.get_ascendc_platform()), asc.adv.TCubeTiling()
    tiler.set_a_type(GM, ND, host.DataType.DT_INT8, False)
    tiler.set_b_type(GM, ND, host.DataType.DT_INT8, False)
    tiler.set_shape(m, n, k)
    prepare(tiler)
    return tiler.get_tiling(tiling), tiling


@pytest.mark.parametrize("cube_only", [False, True])
def test_with_iterate_is_a_loop(cube_only):
    a, b = RNG.integers(-128, 128, (70, 50)), RNG.integers(-128, 128, (50, 100))
    c, counts = np.zeros((70, 100), np.int32), np.zeros(1, np.int32)
    with Device(A2, engine="local") as device:
        _, tiling = tiling_of(70, 100, 50, lambda tiler: tiler.set_fix_split(32, 64))
        tile_by_tile[1](a.astype(np.int8), b.astype(np.int8), c, counts, tiling, matmul_cube_only=cube_only)
    assert (kinds(device.result()), counts.tolist(), c.tolist()) == ([], [3 * 2], (a @ b).tolist())
    assert ["own tiler chose" in each for each in device.result().notes] == [True]


@asc.jit
def batched(a, b, c, tiling):
    pipe = asc.TPipe()
    types = (asc.adv.MatmulType(GM, ND, each.dtype, False, asc.LayoutMode.NORMAL) for each in (a, b, c))
    matmul = asc.adv.Matmul(*types)
    asc.adv.register_matmul(pipe, None, matmul, tiling)
    if asc.get_block_idx() == 0:
        matmul.set_tensor_a(gm(a))
        matmul.set_tensor_b(gm(b))
        matmul.set_quant_scalar(int(np.float32(0.25).view(np.uint32)))
        matmul.iterate_batch(gm(c), 4, 2, False)


def test_batches_broadcast_and_are_scaled():
    a, b, c = RNG.integers(-4, 5, (4, 20, 32)), RNG.integers(-4, 5, (2, 32, 24)), np.zeros((4, 20, 24), np.float16)
    with Device(A2, engine="local") as device:
        _, tiling = tiling_of(20, 24, 32, lambda tiler: tiler.set_batch_info_for_normal(4, 2, 20, 24, 32))
        batched[1](a.astype(np.int8), b.astype(np.int8), c, tiling)
    assert (kinds(device.result()), c.tolist()) == ([], (a @ b.repeat(2, axis=0) / 4).tolist())


def test_the_tilers_parts_cover_the_matrix_and_its_tiles_fit():
    with Device(A2, engine="local"):
        for m, n, k, callers in np.random.default_rng(1).integers(1, [5000, 5000, 5000, 49], (60, 4)).tolist():
            tiler, it = host.MultiCoreMatmulTiling(), asc.adv.TCubeTiling()
            tiler.set_shape(m, n, k)
            tiler.set_dim(callers)
            assert tiler.get_tiling(it) == 0
            assert -(-m // it.single_core_m) * -(-n // it.single_core_n) == it.used_core_num <= callers
            assert max(it.base_m * it.db_l0a, it.base_n * it.db_l0b) * it.base_k * 4 <= 64 << 10
            assert it.base_m * it.base_n * 4 <= 128 << 10
        assert tiling_of(64, 64, 64, lambda tiler: tiler.set_fix_split(512, 512))[0] == -1
