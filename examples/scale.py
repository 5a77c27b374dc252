"""A whole operator in one file: y = factor * x. Try `devicesim run examples/scale.py --input x=100x70`."""

from dataclasses import replace

from devicesim import asc
from devicesim.operators import Attribute, Operator, Tensor, Variant
from devicesim.tiling import StructRegistry, Template, TilingData, TilingFailed, TilingStruct, fields

TILING = TilingStruct("ScaleTilingData", fields(asc.int32, "length perBlock tile"), fields(asc.float32, "factor"))


class EvenSplit(Template):
    def compute(self) -> None:
        context = self.context
        self.length = context.inputs["x"].size
        if not 0 < self.length < 2**31:
            raise TilingFailed(f"x has {self.length} elements; expected 1 to 2**31 - 1")
        tile = context.ub_bytes // 4 // 32 * 8  # two queues of two buffers, in whole 32-byte blocks
        self.per_block = -(-self.length // context.vector_cores)
        factor = context.attributes["factor"]
        context.set_tiling_data(TILING, length=self.length, perBlock=self.per_block, tile=tile, factor=factor)

    def post_tiling(self) -> None:
        self.context.set_block_dim(-(-self.length // self.per_block))


@asc.jit
def scale(x: asc.GlobalAddress, y: asc.GlobalAddress, first: asc.Int, length: asc.Int, tiling: TilingData) -> None:
    data = tiling.read(TILING)
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x + first)
    y_gm.set_global_buffer(y + first)
    pipe, incoming, outgoing = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 2), asc.TQue(asc.TPosition.VECOUT, 2)
    pipe.init_buffer(incoming, 2, data.tile * 4)
    pipe.init_buffer(outgoing, 2, data.tile * 4)
    for start in range(0, length, data.tile):
        count = min(data.tile, length - start)
        copy = asc.DataCopyExtParams(1, count * 4)
        x_local = incoming.alloc_tensor(asc.float32)
        asc.data_copy_pad(x_local, x_gm[start:], copy, asc.DataCopyPadExtParams(asc.float32))
        incoming.enque(x_local)
        x_local, y_local = incoming.deque(asc.float32), outgoing.alloc_tensor(asc.float32)
        asc.muls(y_local, x_local, data.factor, count)
        incoming.free_tensor(x_local)
        outgoing.enque(y_local)
        y_local = outgoing.deque(asc.float32)
        asc.data_copy_pad(y_gm[start:], y_local, copy)
        outgoing.free_tensor(y_local)


def kernel(x: asc.GlobalAddress, y: asc.GlobalAddress, workspace: asc.GlobalAddress, tiling: TilingData) -> None:
    data = tiling.read(TILING)
    first = asc.get_block_idx() * data.perBlock
    scale(x, y, first, min(data.perBlock, data.length - first), tiling)


def no_tail(x: asc.GlobalAddress, y: asc.GlobalAddress, workspace: asc.GlobalAddress, tiling: TilingData) -> None:
    data = tiling.read(TILING)
    scale(x, y, asc.get_block_idx() * data.perBlock, data.perBlock, tiling)


OPERATOR = Operator(
    name="Scale",
    inputs=[Tensor("x", ("*S",))],
    outputs=[Tensor("y", ("*S",))],
    attributes=[Attribute("factor", float, 2.0)],
    dtypes={"T": [asc.float32]},
    templates=[EvenSplit],
    structs=StructRegistry(TILING),
    kernels={0: kernel},
    reference=lambda x, factor: factor * x,
    variants=[Variant("no-tail", "the last block takes a whole share", lambda op: replace(op, kernels={0: no_tail}))],
)
