"""The handler of each row of `isa/instructions`. It has the row's name, and takes the core and then the row's fields.

This is what the scalar unit does with a call: it applies the sticky modes, and issues the rest to a pipe.
"""

from . import (
    ascend950,
    buffers,
    copies,
    cube,
    elementwise,
    library,
    masks,
    matmul,
    mutexes,
    printing,
    quantisation,
    reductions,
    registers,
    selection,
    shuffles,
    strided_copies,
    sync,
    system,
    uncached,
    uncommon,
)

FAMILIES = (
    buffers,
    copies,
    cube,
    elementwise,
    *library.FAMILIES,
    masks,
    matmul,
    printing,
    reductions,
    selection,
    shuffles,
    sync,
    system,
    ascend950,
    mutexes,
    registers,
    strided_copies,
    uncached,
    quantisation,
    uncommon,
)
