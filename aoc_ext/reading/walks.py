"""Day 24's walks in any form but the plainest."""

from .._native import Floor, follow_walks
from ..errors import InputError
from . import number_list
from .comments_and_titles import WALK_IN_TITLE, without_comments_and_titles
from .diagnosis import GAPS, fault, stray_text, word_at

_EXPECTED = "a step: e, se, sw, w, nw, ne"


def read(text: str) -> Floor:
    """The floor for the walks in `text`, or an InputError."""
    text = without_comments_and_titles(text, WALK_IN_TITLE)
    floor = Floor()
    at = follow_walks(floor, text.encode("ascii", "replace"))  # one byte a character, so offsets carry over
    if at < 0:
        return floor
    if text[at] in GAPS:
        advice = "each walk needs a line of its own, or remove the gaps if it is one walk"
        raise fault(text, at, f"only some steps have a gap between them: {advice}")
    if text[at] in "nsNS" and text[at + 1 : at + 2] in ("", "\n", *GAPS):
        raise fault(text, at, f"{{}} ends with half a step: expected {_EXPECTED}", word_at(text, at))
    raise stray_text(text, at, _EXPECTED, "input for day 15, not day 24" if _is_a_list(text) else None)


def _is_a_list(text: str) -> bool:
    """Whether day 15 would accept `text`. A long one is not tried, as that would delay the error."""
    try:
        return len(text) < 100_000 and bool(number_list.read(text))
    except InputError:
        return False
