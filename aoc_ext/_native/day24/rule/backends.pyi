BACKENDS: tuple[str, ...]
__pyx_capi__: dict[str, object]

def use_backend(name: str) -> str: ...
