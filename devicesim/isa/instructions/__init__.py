"""Every record that a kernel can make. A row's handler is the function of its name in `core/calls`."""

from typing import Final

from . import ascend950, compiled, cube, library, matmul, memory, registers, simt, system, uncommon, vector

# Each family becomes a C++ header of its name. A record's opcode is its place in all of them together.
FAMILIES: Final = {
    "compiled": compiled.ROWS,
    "memory": memory.ROWS,
    "system": system.ROWS,
    "vector": vector.ROWS,
    "library": library.ROWS,
    "cube": cube.ROWS,
    "matmul": matmul.ROWS,
    "uncommon": uncommon.ROWS,
    "ascend950": ascend950.ROWS,
    "registers": registers.ROWS,
    "simt": simt.ROWS,
}
INSTRUCTIONS: Final = tuple(row for rows in FAMILIES.values() for row in rows)
