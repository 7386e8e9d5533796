"""Files and pictures, made from kernels. Each module is imported only when its output is asked for."""
