"""The parts of boundary search: which cases there are, and what the tiling says of each."""
