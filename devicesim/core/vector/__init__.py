"""What the vector unit's instructions compute, in NumPy."""
