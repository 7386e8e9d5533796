"""Files and pictures, from kernels and titles. Each module is imported only when its output is asked for."""
