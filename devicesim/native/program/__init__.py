"""Whole C++ programs: the host's half is a process of its own, whose ACL calls and launches go to a `Device`."""
