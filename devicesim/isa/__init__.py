"""The instruction set, as tables: chips, pipes, memories, enums, parameter structs and instructions.

`python -m devicesim.isa.generate` writes what C++ and `asc` need from them.
"""
