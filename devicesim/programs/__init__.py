"""Running a pyasc program as it is: its imports, its torch tensors, and the script itself."""
