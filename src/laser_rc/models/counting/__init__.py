"""The laser: parameters, step control and engines. Takes and returns arrays."""
