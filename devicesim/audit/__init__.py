"""Static rules over C++ operator trees. Nothing from a tree is built or run."""
