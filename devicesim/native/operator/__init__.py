"""An operator's directory: its definition, tiling and golden, and launching its kernel."""
