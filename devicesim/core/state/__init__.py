"""A core's state: its memories and their junk, clocks, flags, queues, modes and view of global memory."""
