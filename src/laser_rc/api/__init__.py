"""The Python interface. `laser_rc` itself holds its names."""
