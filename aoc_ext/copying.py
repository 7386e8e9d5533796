"""Make copies and pickles of HexFloor's and MemoryGame's subclasses behave as those of ordinary classes do."""

# The stubs of `copy` and `copyreg` leave out the helpers that are used here.
# mypy: disable-error-code=attr-defined
from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Original = TypeVar("Original")


def reduce(original: object, base: type) -> str | tuple[object, ...]:
    """What to pickle. A subclass of `base` with no `__reduce__` of its own is stored by its attributes."""
    import copyreg

    kind: Any = type(original)
    if kind is base or kind.__reduce__ is not base.__reduce__:
        return original.__reduce__()
    if hasattr(kind, "__getnewargs_ex__"):
        arguments = original.__getnewargs_ex__()
    else:
        arguments = (original.__getnewargs__() if hasattr(kind, "__getnewargs__") else ()), {}
    if hasattr(kind, "__getstate__"):
        state = original.__getstate__()
    else:  # before Python 3.11, objects have no default one
        slots = {name: getattr(original, name) for name in copyreg._slotnames(kind) if hasattr(original, name)}
        state = (vars(original), slots) if slots else vars(original)
    return copyreg.__newobj_ex__, (kind, *arguments), state


def set_attributes(instance: object, state: Any) -> None:  # noqa: ANN401
    """Do what pickle does for a class with no `__setstate__`."""
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    vars(instance).update(attributes or {})
    for name, value in slots.items():
        setattr(instance, name, value)


def duplicate(original: Original, base: type, name: str, memo: dict[int, object] | None = None) -> Original:
    """A copy with its own kernel, under `name`. Other attributes are shared, unless `copy.deepcopy` gave a `memo`."""
    import copy

    kernel = getattr(original, name)
    if memo is not None:
        memo[id(kernel)] = kernel.copy()
    if type(original) is not base:  # a subclass gives a recipe, which is followed as `copy` and `deepcopy` would
        # Its `__setstate__` may keep the state and change it, so the state must not be the original's own dictionary.
        recipe = [part.copy() if part is vars(original) else part for part in original.__reduce_ex__(4)]
        twin: Original = copy._reconstruct(original, memo, *recipe)
    else:
        twin = object.__new__(base)
        if memo is not None:
            memo[id(original)] = twin  # an attribute may refer back to the object
        vars(twin).update(vars(original) if memo is None else copy.deepcopy(vars(original), memo))
    if vars(twin) is vars(original):  # the dictionary was nested in the state, and `__setstate__` kept it
        twin.__dict__ = vars(original).copy()
    if vars(twin).get(name, kernel) is kernel:
        setattr(twin, name, kernel.copy())
    return twin
