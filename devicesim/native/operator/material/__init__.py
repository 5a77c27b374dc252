"""What an operator's directory holds beside its code: case files, unit tests, examples and a golden."""
