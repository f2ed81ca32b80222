"""What compiled code is made of: lanes, random numbers and the compile cache. No physics."""
