"""Vector functions. Each is one instruction on pipe V, whose steps a native interpreter runs on UB's own bytes."""
