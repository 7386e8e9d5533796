"""Copies and pickles treat HexFloor and MemoryGame as ordinary classes, and their kernels as ordinary attributes."""

from __future__ import annotations

from collections import defaultdict, deque
from types import MemberDescriptorType, SimpleNamespace

from ._native import Floor, Game

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, SupportsIndex, TypeVar

    Owner = TypeVar("Owner", bound="KernelOwner")

_COPY_ONLY_ITEMS: list[object] = [deque.copy, deque.__copy__, defaultdict.copy, defaultdict.__copy__]


class KernelOwner:
    """Gives each copy or pickle a kernel of its own, unless a subclass's own code takes over and decides otherwise."""

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        if cls.__copy__ in _COPY_ONLY_ITEMS:
            cls.__copy__ = KernelOwner.copy
            if cls.copy in _COPY_ONLY_ITEMS:
                cls.copy = KernelOwner.copy  # type: ignore[method-assign]

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """Python's own recipe, and the kernel beside it. A `__getstate__`, such as that of attrs, may leave it out."""
        refusal = f"cannot copy or pickle {type(self).__name__}"
        for base in type(self).__mro__[:-1]:
            # Such a base would drop the kernel, or take the tiles or the endless turns for its own items.
            if base is list or ("__reduce__" in vars(base) and not issubclass(base, KernelOwner)):
                raise TypeError(f"{refusal}, as it mixes in {base.__name__}: define __reduce_ex__")
        if type(self).__reduce__ is not object.__reduce__:  # the subclass decides for itself what is kept
            return self.__reduce__()
        recipe = object.__reduce_ex__(self, 2)  # those of protocols 0 and 1 ignore slots and `__new__`
        looks_old = isinstance(recipe[2], str) or (isinstance(recipe[2], tuple) and len(recipe[2]) == 1)
        if looks_old and sum("__setstate__" in vars(base) for base in type(self).__mro__) == 2:  # only our own two
            raise TypeError(f"{refusal}, as its state is not a dictionary: define __setstate__")
        return with_kernels, (*recipe[:2], _kernels(self)), *recipe[2:]

    def copy(self: Owner) -> Owner:
        """An independent game at the same turn, or floor on the same day. Any other attributes are shared."""
        if KernelOwner not in type(self).__bases__:
            return _shallow_copy(self)
        twin = object.__new__(type(self))  # with no subclass, the recipe would only take several times as long
        for name, value in vars(self).copy().items():  # another thread may add an attribute while a kernel is copied
            vars(twin)[name] = value.copy() if isinstance(value, (Floor, Game)) else value
        return twin

    __copy__ = copy

    def __setstate__(self, state: Any) -> None:  # noqa: ANN401
        """Do what pickle would do without this method. Both classes extend it, to open pickles of formats 1 and 2."""
        if inherited := getattr(super(), "__setstate__", None):
            inherited(state)
            return
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        vars(self).update(attributes or {})
        for name, value in slots.items():
            setattr(self, name, value)


def _shallow_copy(original: Owner) -> Owner:
    """What `copy.copy` would give if there were no `__copy__`. A stand-in hands it the recipe, with copied kernels."""
    import copy

    kernels = _kernels(original)
    if not kernels and (hasattr(original, "_floor") or hasattr(original, "_game")):
        raise TypeError(f"cannot copy {type(original).__name__}: its game or floor is neither in vars() nor in a slot")
    copies = {id(kernel): kernel.copy() for kernel in kernels.values()}

    def replace(part: object) -> object:
        """A `__setstate__` may change what it is given, so it gets neither the original's kernel nor its dictionary."""
        if type(part) is dict and (part is vars(original) or copies.keys() & map(id, part.values())):
            return {name: copies.get(id(value), value) for name, value in part.items()}
        return copies.get(id(part), part)

    recipe = [tuple(map(replace, part)) if type(part) is tuple else replace(part) for part in original.__reduce_ex__(4)]
    twin: Any = copy.copy(SimpleNamespace(__reduce_ex__=lambda protocol: recipe))
    if vars(twin) is vars(original):  # the dictionary was nested in the state, and `__setstate__` kept it
        twin.__dict__ = vars(original).copy()
    for name, kernel in kernels.items():
        if _kernels(twin).get(name, kernel) is kernel:  # it was nested in the state, or a `__reduce__` left it out
            object.__setattr__(twin, name, copies[id(kernel)])
    return twin  # type: ignore[no-any-return]


def _kernels(owner: KernelOwner) -> dict[str, Floor | Game]:
    slots = [name for name in ("_floor", "_game") if type(getattr(type(owner), name, None)) is MemberDescriptorType]
    attributes = vars(owner) | {name: getattr(owner, name, None) for name in slots}
    return {name: value for name, value in attributes.items() if isinstance(value, (Floor, Game))}


def with_kernels(create: Callable[..., Owner], arguments: tuple[object, ...], kernels: dict[str, Any]) -> Owner:
    """Stored pickles of format 3 call this by name, so their state is for a mixin even if it looks like an old one."""
    owner = create(*arguments)
    for name, kernel in kernels.items():
        kernel.mixin_takes_state = hasattr(super(KernelOwner, owner), "__setstate__")
        object.__setattr__(owner, name, kernel)
    return owner
