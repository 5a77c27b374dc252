"""What each family of instructions does to the model's memory. The tests of both languages share it."""
