"""The two classes and their subclasses are copied and pickled as those of ordinary classes are."""

import copy
import copyreg
import dataclasses
import io
import pickle
import threading
from collections import Counter, OrderedDict, defaultdict, deque

import attrs
import pytest

from aoc_ext import HexFloor, MemoryGame
from aoc_ext._native import Floor, Game

START = {HexFloor: [(0, 0), (2, 0)], MemoryGame: [0, 3, 6]}
KERNEL = {HexFloor: "_floor", MemoryGame: "_game"}
CLONES = {
    "method": lambda puzzle: puzzle.copy(),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda puzzle: pickle.loads(pickle.dumps(puzzle)),
    "protocol 0": lambda puzzle: pickle.loads(pickle.dumps(puzzle, 0)),
}


@pytest.fixture(params=START)
def base(request):
    return request.param


@pytest.fixture(params=CLONES.values(), ids=CLONES)
def clone(request):
    return request.param


@pytest.fixture
def stored(monkeypatch):
    """A class decorator that lets pickle find the class by its name."""

    def register(kind):
        kind.__module__, kind.__qualname__ = __name__, kind.__name__
        monkeypatch.setitem(globals(), kind.__name__, kind)
        return kind

    return register


def checked_clone(puzzle, clone):
    """A clone, which has the same type and position, and moves on alone."""
    puzzle.advance_to(10)
    before, twin = repr(puzzle), clone(puzzle)
    assert (type(twin), repr(twin)) == (type(puzzle), before)
    answer = twin.advance_to(30)
    assert repr(puzzle) == before and puzzle.advance_to(30) == answer
    return twin


def test_attributes_and_slots_are_kept_and_init_is_not_called(base, clone, stored):
    @stored
    class Named(base):
        __slots__ = ("name", "unset")

        def __init__(self, name, *, notes):
            super().__init__(START[base])
            self.name, self.notes, self.itself = name, notes, self

    puzzle = Named("mine", notes=[1])
    twin, shallow = checked_clone(puzzle, clone), clone in (CLONES["method"], copy.copy)
    assert (twin.name, twin.notes, hasattr(twin, "unset")) == ("mine", [1], False)
    assert (twin.notes is puzzle.notes) == shallow and twin.itself is (puzzle if shallow else twin)


def test_getstate_setstate_and_getnewargs_are_used(base, clone, stored):
    @stored
    class Locked(base):
        def __new__(cls, start):
            self = super().__new__(cls)
            self.lock, self.start = threading.Lock(), start
            return self

        def __getnewargs__(self):
            return (self.start,)

        def __getstate__(self):
            return {name: value for name, value in vars(self).items() if name != "lock"}

        def __setstate__(self, state):
            vars(self).update(state, restored=True)

    puzzle = Locked(START[base])
    twin = checked_clone(puzzle, clone)
    assert twin.restored and twin.lock is not puzzle.lock


def test_getnewargs_ex_and_a_nested_state_are_used(base, clone, stored):
    @stored
    class Versioned(base):
        def __new__(cls, *, start):
            return super().__new__(cls)

        def __init__(self, *, start):
            super().__init__(start)

        def __getnewargs_ex__(self):
            return (), {"start": None}

        def __getstate__(self):
            return {"version": 2, "attributes": [vars(self)]}

        def __setstate__(self, state):
            vars(self).update(*state["attributes"], version=state["version"])

    assert checked_clone(Versioned(start=START[base]), clone).version == 2


@pytest.mark.parametrize("nested", [False, True])
def test_a_clone_is_independent_though_setstate_takes_the_dictionary_itself(base, clone, stored, nested):
    @stored
    class Adopting(base):
        def __getstate__(self):
            return [vars(self)] if nested else vars(self)

        def __setstate__(self, state):
            self.__dict__ = state[0] if nested else state

    puzzle = Adopting(START[base])
    puzzle.name = "mine"
    twin = checked_clone(puzzle, clone)
    twin.name += " too"
    assert (puzzle.name, twin.name) == ("mine", "mine too")


def test_what_setstate_adds_to_the_dictionary_does_not_reach_the_original(base, clone, stored):
    @stored
    class Forgetful(base):
        def __setstate__(self, state):
            self.__dict__ = state
            self.notes = []

    puzzle = Forgetful(START[base])
    puzzle.notes = [1]
    assert (checked_clone(puzzle, clone).notes, puzzle.notes) == ([], [1])


def move_on(puzzle):
    if isinstance(puzzle, HexFloor):
        puzzle.flip((80, 0))
    else:
        next(puzzle)


@pytest.mark.parametrize("kind", ["plain", "slots", "getstate", "no kernel in the state", "reduce"])
def test_setstate_runs_on_the_clones_own_kernel(base, clone, stored, kind):
    @stored
    class Moving(base):
        def __setstate__(self, state):
            vars(self).update(state[0] if isinstance(state, tuple) else state)
            move_on(self)

    members = {
        "slots": {"__slots__": ("name",)},
        "getstate": {"__getstate__": lambda self: vars(self).copy()},
        "no kernel in the state": {"__getstate__": lambda self: {"name": "mine"}},
        "reduce": {"__reduce__": lambda self: (type(self), (START[base],), vars(self))},
    }
    puzzle = stored(type("Derived", (Moving,), members.get(kind, {})))(START[base])
    puzzle.name, expected = "mine", base(START[base])
    twin = clone(puzzle)
    assert repr(puzzle) == repr(expected)
    move_on(expected)
    assert repr(twin) == repr(expected)


def test_a_shallow_copy_shares_a_dictionary_that_is_part_of_the_state(base, stored):
    @stored
    class Noted(base):
        def __getstate__(self):
            return 1, self.notes

        def __setstate__(self, state):
            _, self.notes = state

    puzzle = Noted(START[base])
    puzzle.notes = {}
    assert checked_clone(puzzle, copy.copy).notes is puzzle.notes


def test_the_classes_themselves_keep_attributes(base, clone):
    puzzle = base(START[base])
    puzzle.notes, puzzle.itself = [1], puzzle
    twin, shallow = checked_clone(puzzle, clone), clone in (CLONES["method"], copy.copy)
    assert twin.notes == [1] and (twin.notes is puzzle.notes) == shallow
    assert twin.itself is (puzzle if shallow else twin)


@pytest.mark.parametrize(
    "decorate",
    [attrs.define, attrs.frozen, dataclasses.dataclass(slots=True), dataclasses.dataclass(slots=True, frozen=True)],
    ids=["define", "frozen", "dataclass", "frozen dataclass"],
)
def test_a_generated_getstate_that_lists_only_fields_loses_no_kernel(base, clone, stored, decorate):
    @stored
    @decorate
    class Named(base):
        name: str

    Named.__repr__ = base.__repr__
    puzzle = Named("mine")
    vars(puzzle).update(vars(base(START[base])))  # a frozen class cannot call our `__init__`
    assert checked_clone(puzzle, clone).name == "mine"


def test_getattr_is_not_asked_for_a_kernel_that_the_state_left_out(base, clone, stored):
    @stored
    class Public(base):
        def __getattr__(self, name):
            return None

        def __getstate__(self):
            return {"name": "mine"}

    assert checked_clone(Public(START[base]), clone).name == "mine"


@pytest.mark.parametrize("members", [{}, {"__getstate__": lambda self: {"name": "mine"}}], ids=["kept", "left out"])
def test_a_kernel_in_a_slot_is_neither_shared_nor_dropped(base, clone, stored, members):
    puzzle = stored(type("Slotted", (base,), {"__slots__": (KERNEL[base],)} | members))(START[base])
    puzzle.name = "mine"
    assert vars(checked_clone(puzzle, clone)) == {"name": "mine"}


def test_a_kernel_behind_a_property_is_never_shared(base, clone, stored):
    hidden = property(lambda self: self.box[0], lambda self, kernel: setattr(self, "box", [kernel]))
    puzzle = stored(type("Boxed", (base,), {KERNEL[base]: hidden}))(START[base])
    if clone in (CLONES["method"], copy.copy):
        with pytest.raises(TypeError, match=r"cannot copy Boxed.*neither in vars\(\) nor in a slot"):
            clone(puzzle)
    else:
        checked_clone(puzzle, clone)


def test_the_setstate_of_a_later_base_is_used(base, clone, stored):
    class Versioned:
        def __getstate__(self):
            return [3, self.name]

        def __setstate__(self, state):
            self.version, self.name = state

    puzzle = stored(type("Mixed", (base, Versioned), {}))(START[base])
    puzzle.name = "mine"
    twin = checked_clone(puzzle, clone)
    assert (twin.version, twin.name) == (3, "mine")


@pytest.mark.parametrize("state", [(500,), "new"], ids=repr)
def test_a_mixins_state_is_not_taken_for_an_old_pickle(base, clone, stored, state):
    class Mixin:
        def __getstate__(self):
            return state

    kind = stored(type("Mixed", (base, Mixin), {}))
    with pytest.raises(TypeError, match=r"cannot copy or pickle Mixed.*define __setstate__"):
        clone(kind(START[base]))
    Mixin.__setstate__ = lambda self, state: setattr(self, "state", state)
    assert checked_clone(kind(START[base]), clone).state == state


def test_a_subclass_with_its_own_reduce_decides_what_is_kept(base, clone, stored):
    @stored
    class Restarting(base):
        def __reduce__(self):
            return type(self), (START[base],)

    puzzle = Restarting(START[base])
    puzzle.advance_to(10)
    assert repr(clone(puzzle)) == repr(base(START[base]))


@pytest.mark.parametrize("shallow", ["method", "copy"])
def test_a_shallow_copy_gets_a_kernel_that_a_reduce_left_out(base, shallow):
    kind = type("Bare", (base,), {"__reduce__": lambda self: (object.__new__, (type(self),), {"name": "mine"})})
    assert checked_clone(kind(START[base]), CLONES[shallow]).name == "mine"


def test_the_changelogs_reduce_keeps_everything(base, clone, stored):
    @stored
    class Named(base):
        def __init__(self, name):
            super().__init__(START[base])
            self.name = name

        def __reduce__(self):
            return type(self), (self.name,), vars(self)

    assert checked_clone(Named("mine"), clone).name == "mine"


def mixed(base, container, container_first, **methods):
    methods |= {"__init__": lambda self, *_: base.__init__(self, START[base]), "__repr__": base.__repr__}
    return type("Mixed", (container, base) if container_first else (base, container), methods)


@pytest.mark.parametrize("container_first", [False, True])
def test_the_items_of_a_dict_are_kept(base, clone, stored, container_first):
    puzzle = stored(mixed(base, dict, container_first))()
    puzzle["key"] = "value"
    twin = checked_clone(puzzle, base.copy if clone is CLONES["method"] else clone)
    assert list(twin.items()) == [("key", "value")]


@pytest.mark.parametrize("container_first", [False, True])
@pytest.mark.parametrize("container", [list, deque, set, OrderedDict, defaultdict, Counter])
def test_a_base_with_its_own_way_of_pickling_is_refused(base, clone, stored, container, container_first):
    if clone is CLONES["method"] and container not in (deque, defaultdict):
        clone = base.copy  # `list.copy`, for one, gives a plain list, as it does for any subclass
    with pytest.raises(TypeError, match=f"Mixed, as it mixes in {container.__name__}: define __reduce_ex__"):
        clone(stored(mixed(base, container, container_first))())


@pytest.mark.parametrize("inherited", [False, True])
@pytest.mark.parametrize("container", [deque, defaultdict])
def test_a_subclass_keeps_its_own_copy_method_though_a_container_is_listed_first(base, container, inherited):
    own = {"copy": lambda self: "mine"}
    kind = mixed(base, type("Parent", (container,), own), True) if inherited else mixed(base, container, True, **own)
    assert kind().copy() == "mine"
    with pytest.raises(TypeError, match=f"mixes in {container.__name__}"):  # the container's would drop the kernel
        copy.copy(kind())


def test_a_list_is_refused_before_a_reduce_can_take_our_tiles_or_turns_for_its_items(clone, stored):
    kind = stored(mixed(HexFloor, list, False, __reduce__=lambda self: super(kind, self).__reduce__()))
    with pytest.raises(TypeError, match="mixes in list"):
        clone(kind())


@pytest.mark.parametrize("container", [list, deque])
def test_the_changelogs_reduce_ex_keeps_the_items(base, clone, stored, container):
    def reduce_ex(self, protocol):
        return container.__new__, (type(self),), vars(self), container.__iter__(self)

    @stored
    class Listed(mixed(base, container, False, __reduce_ex__=reduce_ex)):
        def __init__(self):
            super().__init__()
            self.append("first")

    puzzle = Listed()
    puzzle.append("second")
    assert list(container.__iter__(checked_clone(puzzle, clone))) == ["first", "second"]


def test_the_changelogs_copy_calls_the_method(base):
    class Counted(base):
        def copy(self):
            twin = super().copy()
            twin.copied = True
            return twin

        def __copy__(self):
            return self.copy()

    assert checked_clone(Counted(START[base]), copy.copy).copied


def test_the_copy_method_of_a_subclass_may_call_copy_copy(base):
    kind = type("Copying", (base,), {"copy": lambda self: copy.copy(self)})
    checked_clone(kind(START[base]), CLONES["method"])


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_protocol_keeps_attributes(stored, protocol):
    game = stored(type("Named", (MemoryGame,), {}))([0, 3, 6])
    game.name = "mine"
    twin = pickle.loads(pickle.dumps(game, protocol))
    assert (twin.name, twin.advance_to(2020)) == ("mine", 436)


def test_a_deep_copy_neither_replays_a_game_nor_writes_out_a_floor(base, monkeypatch):
    for kernel in (Game, Floor):
        monkeypatch.setitem(copyreg.dispatch_table, kernel, None)
    checked_clone(base(START[base]), copy.deepcopy)


@pytest.mark.parametrize("kind", [pickle.Pickler, pickle._Pickler])
def test_a_pickler_may_have_its_own_dispatch_table(base, kind):
    def through_pickler(puzzle):
        pickler = kind(file := io.BytesIO())
        pickler.dispatch_table = {}
        pickler.dump(puzzle)
        return pickle.loads(file.getvalue())

    checked_clone(base(START[base]), through_pickler)


def test_an_attribute_may_be_added_while_the_kernel_is_copied(check_with):
    game = MemoryGame([0, 3, 6])
    # The kernel's memory check adds one, as another thread could.
    check_with(lambda size: setattr(game, f"added_{len(vars(game))}", size))
    game.advance_to(30_000_000)
    before = len(vars(game))
    assert game.copy().turn == 30_000_000 and len(vars(game)) > before
