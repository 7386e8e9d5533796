cdef enum:
    MAX_RUN = 1_000_000  # black tiles in one item, so that a few bytes cannot ask for gigabytes; longer runs are split
