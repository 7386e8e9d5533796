"""Day 24's walks in any form but the plainest."""

from .._native import Floor, follow_walks
from ..system_memory import require_memory
from .comments_and_titles import WALK_IN_TITLE, without_comments_and_titles
from .diagnosis import NUMBERS, fault, stray_text, word_at

_EXPECTED = "a step: e, se, sw, w, nw, ne"


def read(text: str) -> Floor:
    """The floor for the walks in `text`, or an InputError."""
    text = without_comments_and_titles(text, WALK_IN_TITLE)
    floor = Floor(require_memory)
    at = follow_walks(floor, text.encode("ascii", "replace"))  # one byte a character, so offsets carry over
    if at < 0:
        return floor
    if text[at] in "nsNS" and text[at + 1 : at + 2] in ("", " ", ",", "\n"):
        raise fault(text, at, f"{{}} ends with half a step: expected {_EXPECTED}", word_at(text, at))
    raise stray_text(text, at, _EXPECTED, (NUMBERS, "input for day 15, not day 24"))
