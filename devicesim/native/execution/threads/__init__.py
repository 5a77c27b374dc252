"""SIMT calls of compiled code. runtime/threads runs the threads, and this gives them memory and takes their results."""
