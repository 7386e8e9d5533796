"""Explain a fault in decoded text: where it is, and its likely cause."""

import re

from ..errors import InputError

SENTENCE = r"\s*your puzzle input (?:is|was):?"  # how day 15's page introduces its list

_LOGGED_OUT = r"puzzle inputs differ by user"
_TOO_EARLY = r"please don.t repeatedly request"
_WEB_PAGE = r"<!doctype|<html"
_HTTP_REASON = r"not found|bad |forbidden|unauthorized|internal server|service unavailable|too many|gateway"
_FAILED_DOWNLOAD = rf"(?i)\s*(?:{_LOGGED_OUT}|{_TOO_EARLY}|{_WEB_PAGE}|[45]\d\d:? (?:{_HTTP_REASON}))"

NUMBERS = rf"(?:{SENTENCE})?[\s\[(\"']*[0-9][0-9\s,;.\[\]()\"']*\Z"
WALKS_OR_RLE = r"\s*(?:x *=|[ns]?[ew][nsew\s,]*\Z)"


def fault(text: str, at: int, problem: str, piece: str | None = None) -> InputError:
    """An error at offset `at`. Any `{}` in `problem` becomes a short, escaped quote of `piece`, or of the text there."""
    if piece is None:
        word = re.compile(r"[^ \n,;]{1,21}|.?").match(text, at)
        piece = word.group() if word else ""
    quote = ascii(piece[:20]) + ("..." if len(piece) > 20 else "")
    return InputError(problem.replace("{}", quote), text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))


def stray_text(text: str, at: int, expected: str, mix_up: tuple[str, str]) -> InputError:
    """An error for text that does not belong, which names the likely cause when the whole file is the wrong one.

    `mix_up` is the pattern of the other day's input, and what to call it.
    """
    sample = text[:1024]
    if re.match(_FAILED_DOWNLOAD, text):
        cause = "this looks like a failed download; log in and save the input again"
    elif re.match(mix_up[0], text, re.IGNORECASE):
        cause = f"this looks like {mix_up[1]}"
    elif sum(not character.isprintable() for character in sample.replace("\n", "")) > len(sample) / 4:
        cause = "this looks like binary data, not text"
    else:
        cause = f"expected {expected} (start a comment with #)"
    return fault(text, at, "unexpected {}: " + cause)
