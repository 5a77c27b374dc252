"""What the cube's instructions do: loads, products and Fixpipe, on matrices that lie in fractals."""
