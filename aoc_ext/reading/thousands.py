"""Find a number that may be written in groups of thousands, so that it is refused and not read as several."""

import re

from ..errors import InputError
from .decoding import GROUPING_SPACES
from .diagnosis import fault

_FIRST_GROUP = r"(?<![0-9])[1-9][0-9]{0,2}"
_NEXT_GROUP = r"(?=[0-9]{3}(?![0-9]))"
_GROUPED_BY_A_SPACE = rf"(?m)^[^#\n]*?{_FIRST_GROUP}[{GROUPING_SPACES}]{_NEXT_GROUP}"
_SPACED_COMMA = r",(?:(?<= ,)| )[^,\n0-9]*[0-9]"  # it has a space before or after it, and a number later on its line


def find_group(text: str) -> int | None:
    """Where the first group of thousands starts, as far as a text with plain spaces shows it.

    It shows by a leading zero, as in `30,000`, or by a shorter gap than others have, as in `5, 1,843`.
    """
    gap = "[, ]" if re.search(_SPACED_COMMA, text) else "[, ](?=0)"
    found = re.search(_FIRST_GROUP + gap + _NEXT_GROUP, text)
    return found.end() if found else None


def fault_in_spaces(text: str) -> InputError | None:
    """An error for the first group of thousands outside a comment that shows by the kind of space before it."""
    found = None if text.isascii() else re.search(_GROUPED_BY_A_SPACE, text)
    return group_fault(text, found.end()) if found else None


def group_fault(text: str, at: int) -> InputError:
    return fault(text, at, "{} looks like a group of thousands: expected numbers without grouping", text[at : at + 3])
