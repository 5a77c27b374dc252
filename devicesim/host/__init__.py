"""What a host program drives: a device, its streams and events, and the result of a run."""
