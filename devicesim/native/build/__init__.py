"""Compiling C++: the toolchain, the cache, debug information and diagnostics."""
