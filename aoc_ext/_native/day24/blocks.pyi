__pyx_capi__: dict[str, object]
LARGEST_UNCHECKED: int
