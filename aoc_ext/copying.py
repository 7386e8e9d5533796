"""Make copies and pickles of HexFloor's and MemoryGame's subclasses behave as those of ordinary classes do.

`base` is one of those two classes, and `name` is the attribute in which it keeps its kernel.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Original = TypeVar("Original")


def pickle_by_attributes(subclass: Any, base: Any, name: str, kernel_type: type) -> None:  # noqa: ANN401
    """Unless `subclass` has its own `__reduce__`, have pickle store its attributes, and not call its `__init__`."""
    import copyreg

    def reduce_kernel(kernel: object) -> tuple[Any, tuple[object, str]]:
        """The kernel is one of those attributes. It is stored inside a `base`, whose format every release reads."""
        holder = base.__new__(base)
        setattr(holder, name, kernel)
        return getattr, (holder, name)

    copyreg.pickle(kernel_type, reduce_kernel)
    if subclass.__reduce__ is base.__reduce__:
        subclass.__reduce__ = object.__reduce__


def set_attributes(puzzle: object, state: Any) -> None:  # noqa: ANN401
    """Do what pickle does for a class with no `__setstate__`."""
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    vars(puzzle).update(attributes or {})
    for name, value in slots.items():
        setattr(puzzle, name, value)


def duplicate(original: Original, base: type, name: str, memo: dict[int, object] | None = None) -> Original:
    """A copy with a kernel of its own. The other attributes are shared, unless `copy.deepcopy` gave a `memo`."""
    kernel = getattr(original, name)
    recipe: Any = (object.__new__, (base,), vars(original)) if type(original) is base else original.__reduce_ex__(4)
    create, arguments, state = recipe[0], recipe[1], recipe[2] if len(recipe) > 2 else None
    if memo is None:
        twin = create(*arguments)
    else:
        from copy import deepcopy

        memo[id(kernel)] = kernel.copy()
        twin = memo[id(original)] = create(*deepcopy(arguments, memo))  # an attribute may refer back to the object
        state = deepcopy(state, memo)
    if state is not None:
        twin.__setstate__(state)
    if getattr(twin, name, kernel) is kernel:
        setattr(twin, name, kernel.copy())
    return twin  # type: ignore[no-any-return]
