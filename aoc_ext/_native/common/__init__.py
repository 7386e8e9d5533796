"""What the kernels need that is not particular to either puzzle."""
