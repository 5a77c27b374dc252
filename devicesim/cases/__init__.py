"""Cases: how they are written down, their input data, and how outputs are compared."""
