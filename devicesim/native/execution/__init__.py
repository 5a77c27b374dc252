"""Running a block of a compiled kernel on a core."""
