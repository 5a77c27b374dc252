"""A user's operator in one file: y = factor * x. Its variants are faults that the tests look for."""

import os
import signal
import time
from dataclasses import replace
from pathlib import Path

from devicesim import asc
from devicesim.operators import Attribute, Operator, Tensor, Variant
from devicesim.tiling import StructRegistry, Template, TilingStruct, fields

DATA = TilingStruct("ScaleTilingData", fields(asc.int32, "length perBlock"), fields(asc.float32, "factor"))


class Even(Template):
    def compute(self):
        self.length = self.context.inputs["x"].size
        self.per_block = max(1, -(-self.length // self.context.vector_cores))
        factor = self.context.attributes["factor"]
        self.context.set_tiling_data(DATA, length=self.length, perBlock=self.per_block, factor=factor)

    def post_tiling(self):
        self.context.set_block_dim(max(1, -(-self.length // self.per_block)))


def kernel(x, y, workspace, tiling, short_by=0):
    data = tiling.read(DATA)
    start = asc.get_block_idx() * data.perBlock
    count = min(data.perBlock, data.length - short_by - start)
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x + start)
    y_gm.set_global_buffer(y + start)
    local = asc.LocalTensor(x.dtype, asc.TPosition.VECIN, 0, count)
    asc.data_copy_pad(local, x_gm, asc.DataCopyExtParams(1, count * 4), asc.DataCopyPadExtParams(x.dtype))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.muls(local, local, data.factor, count)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy_pad(y_gm, local, asc.DataCopyExtParams(1, count * 4))


def raising(*arguments):
    return {}["no such key"]


def killed(*arguments):
    os.kill(os.getpid(), signal.SIGKILL)


def sleeping(*arguments):
    Path(__file__).with_name("started").touch()
    time.sleep(120)


def with_kernel(name, function, key=0):
    return Variant(name, "", lambda operator: replace(operator, kernels={key: function}))


OPERATOR = Operator(
    name="Scale",
    inputs=[Tensor("x", ("*S",))],
    outputs=[Tensor("y", ("*S",))],
    attributes=[Attribute("factor", float, 2.0)],
    dtypes={"T": [asc.float32]},
    templates=[Even],
    structs=StructRegistry(DATA),
    kernels={0: kernel},
    reference=lambda x, factor: x * factor,
    variants=[
        with_kernel("short", lambda *arguments: kernel(*arguments, short_by=1)),
        with_kernel("raising", raising),
        with_kernel("killed", killed),
        with_kernel("sleeping", sleeping),
        with_kernel("old-sort", lambda *arguments: asc.rp_sort16()),
        with_kernel("other-key", kernel, key=7),
        Variant("wrong", "", lambda operator: replace(operator, reference=lambda x, factor: x * factor + (x > 1.9))),
    ],
)
