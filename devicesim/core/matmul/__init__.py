"""The toolkit's Matmul object, at its contract: what it reads and writes, and what it orders. L1 and L0 stay hidden."""
