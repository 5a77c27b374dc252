"""dy as the tiling sees it: (R1, A, R0), with the channels in the middle."""

import math
from typing import NamedTuple


class Format(NamedTuple):
    rank: int
    channel_axis: int


FORMATS = {"NCHW": Format(4, 1), "NHWC": Format(4, 3), "NCDHW": Format(5, 1), "NDHWC": Format(5, 4)}


class View(NamedTuple):
    r1: int
    a: int
    r0: int


def view_of(shape: tuple[int, ...], layout: str) -> View:
    axis = FORMATS[layout].channel_axis
    return View(math.prod(shape[:axis]), math.prod(shape[axis : axis + 1]), math.prod(shape[axis + 1 :]))
