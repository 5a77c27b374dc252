"""One core: its memories, pipes, flags, queues and instructions."""
