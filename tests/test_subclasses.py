"""Subclasses of the two classes are copied and pickled as those of ordinary classes are."""

import copy
import copyreg
import pickle
import threading

import pytest

from aoc_ext import HexFloor, MemoryGame

START = {HexFloor: [(0, 0), (2, 0)], MemoryGame: [0, 3, 6]}
CLONES = {
    "method": lambda puzzle: puzzle.copy(),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda puzzle: pickle.loads(pickle.dumps(puzzle)),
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
        kind.__qualname__ = kind.__name__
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


LOOK_UPS = {"KeyError": lambda self, name: {}[name], "None": lambda self, name: None}


@pytest.mark.parametrize("look_up", LOOK_UPS.values(), ids=LOOK_UPS)
def test_getattr_is_not_asked_for_special_methods(base, clone, stored, look_up):
    @stored
    class Forgiving(base):
        __getattr__ = look_up

    puzzle = Forgiving(START[base])
    puzzle.name = "mine"
    assert checked_clone(puzzle, clone).name == "mine"


@pytest.mark.parametrize("look_up", LOOK_UPS.values(), ids=LOOK_UPS)
def test_getattr_is_not_asked_for_a_kernel_that_the_state_left_out(base, look_up):
    class Public(base):
        __getattr__ = look_up

        def __getstate__(self):
            return {"name": "mine"}

    assert checked_clone(Public(START[base]), copy.copy).name == "mine"


def test_defining_a_subclass_changes_neither_it_nor_the_process(base):
    class Plain(base):
        pass

    assert Plain.__reduce__ is base.__reduce__
    assert not [kind for kind in copyreg.dispatch_table if kind.__module__.startswith("aoc_ext")]


@pytest.mark.parametrize("directly", [True, False])
def test_a_subclass_may_build_on_our_reduce(base, clone, stored, directly):
    class Plain(base):
        pass

    @stored
    class Named(base if directly else Plain):
        def __init__(self, name, *start):
            super().__init__(*start)
            self.name = name

        def __reduce__(self):
            kind, arguments, state = super().__reduce__()
            return kind, (self.name.upper(), *arguments), state

    @stored
    class Child(Named):
        pass

    assert checked_clone(Child("mine", START[base]), clone).name == "MINE"


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy])
def test_a_copy_of_the_class_itself_keeps_attributes_and_needs_no_private_function(base, clone, monkeypatch):
    puzzle = base(START[base])
    puzzle.notes = [1]
    puzzle.itself = puzzle
    with monkeypatch.context() as patch:
        patch.delattr(copy, "_reconstruct")
        twin = checked_clone(puzzle, clone)
    shallow = clone is copy.copy
    assert twin.notes == [1] and (twin.notes is puzzle.notes) == shallow
    assert twin.itself is (puzzle if shallow else twin)


class Floor(HexFloor):
    pass


class Game(MemoryGame):
    pass


GAME = b"((lI0\naI3\naI6\natR(I10\ntb"
FLOOR = rb"(tRV#CXRLE Pos=1,0 Gen=7\u000ax = 2, y = 1, rule = B2/S12H\u000a2o!" + b"\nb"


@pytest.mark.parametrize(
    ("kind", "base", "attribute", "body", "expected"),
    [
        (b"Game", b"memory_game\nMemoryGame", b"_game", GAME, "<MemoryGame 0,3,6 at turn 10>"),
        (b"Floor", b"hex_floor\nHexFloor", b"_floor", FLOOR, "<HexFloor with 2 black tiles on day 7>"),
    ],
)
def test_stored_pickles_of_subclasses_open(kind, base, attribute, body, expected):
    kind = b"c%b\n%b\n" % (__name__.encode(), kind)
    kernel = b"cbuiltins\ngetattr\n(caoc_ext.%b\n%bV%b\ntR" % (base, body, attribute)
    without_attributes, with_attributes = kind + body, kind + b")\x81}(V%b\n%bVname\nVmine\nub" % (attribute, kernel)
    assert repr(pickle.loads(without_attributes + b".")) == expected
    puzzle = pickle.loads(with_attributes + b".")
    assert (repr(puzzle), puzzle.name) == (expected, "mine")


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_protocol_keeps_attributes(protocol):
    game = Game([0, 3, 6])
    game.name = "mine"
    twin = pickle.loads(pickle.dumps(game, protocol))
    assert (twin.name, twin.advance_to(2020)) == ("mine", 436)


def test_the_classes_themselves_keep_their_format():
    assert MemoryGame([0, 3, 6]).__reduce_ex__(4) == (MemoryGame, ([0, 3, 6],), (0,))
    assert HexFloor([(2, 0)]).__reduce_ex__(4) == (HexFloor, (), HexFloor([(2, 0)]).to_rle())
