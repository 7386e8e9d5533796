"""Explain a fault in decoded text: where it is, and its likely cause."""

import re

from ..errors import InputError

GAPS = ' ,;"'  # what may stand between two steps or two numbers on a line; walks.pyx has its own copy
SENTENCE = r"\s*your puzzle input (?:is still|is|was):?"  # how day 15's page introduces its list

_LOGGED_OUT = r"puzzle inputs differ by user"
_TOO_EARLY = r"please don.t repeatedly request"
_WEB_PAGE = r"<!doctype|<html"
_HTTP_REASON = r"not found|bad |forbidden|unauthorized|internal server|service unavailable|too many|gateway"
_FAILED_DOWNLOAD = rf"(?i)\s*(?:{_LOGGED_OUT}|{_TOO_EARLY}|{_WEB_PAGE}|[45]\d\d:? (?:{_HTTP_REASON}))"

_KEYWORD = r"(?:export|import|module\.exports|const|let|var|val|static|pub|public|package|def|fn|function)\s"
_ASSIGNMENT = r"[a-z_$][\w.]*(?::[\w &\[\]]+| *:?)="
# A spreadsheet writes double quotes too, so those count only after a bracket, or before an escape or an operator.
_QUOTED_WALK = rf"(?:[\[(]\s*[\"'`]|['`])[nsew]+\b|\"[nsew][nsew\s{GAPS}]*[\\+.)\]]"
_LITERAL = rf"\"\"\"|\'\'\'|```|//|/\*|{_QUOTED_WALK}"
_SOURCE_CODE = rf"(?i)\s*(?:{_KEYWORD}|{_ASSIGNMENT}|{_LITERAL})"

_RLE_CELLS = r"(?=[^!]*[o$])[\s0-9box$.A]+(?:!|\Z)"

_NOT_TEXT = r"[\0-\t\v-\x1f\x7f-\x9f\udc80-\udcff]"  # control characters but LF, and bytes that were not decoded

_EXTENSION = r".*\.(?:txt|in|input|dat|csv|rle|md)"
_FROM_A_ROOT = r"(?:[a-z]:|~|\.{0,2})[/\\](?=.*[^\W\d_nsew])\S+"  # and with a letter that no walk has
_WITH_A_FOLDER = r"(?=.*(?:input|data|day))\S+[/\\]\S+"  # a slash alone is not enough: think of "n/a"
_PATH = rf"(?i)(?!.*[,;])(?:{_EXTENSION}|{_FROM_A_ROOT}|{_WITH_A_FOLDER}|input\w*)"

# What a whole input may be instead of puzzle input, and what to say of it.
_WRONG_KINDS = {
    _FAILED_DOWNLOAD: "a failed download; log in and save the input again",
    r"\s*\[M2\]": "Golly's macrocell format; save the pattern as RLE",
    _RLE_CELLS: "day 24's RLE with no header; put `x = 0, y = 0, rule = B2/S12H` above it",
    _SOURCE_CODE: "source code; keep only the input itself, without its quotes",
}

WALKS_OR_RLE = rf"(?i)[\s{GAPS}]*(?:x *= *-?[0-9]+[, ]*y|[ns]?[ew][nsew\s{GAPS}]*\Z)"


def fault(text: str, at: int, problem: str, piece: str | None = None) -> InputError:
    """An error at offset `at`. Any `{}` in `problem` becomes a short, escaped quote of `piece` or the text there."""
    if piece is None:
        word = re.compile(rf"[^{GAPS}\n]{{1,21}}|.?").match(text, at)
        piece = word.group() if word else ""
    quote = ascii(piece[:20]) + ("..." if len(piece) > 20 else "")
    return InputError(problem.replace("{}", quote), text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))


def word_at(text: str, at: int) -> str:
    """The whole word that holds offset `at`, with an ellipsis for the start of a very long one."""
    start = at
    while start > max(at - 20, 0) and text[start - 1] not in GAPS + "\n" and text[at] > " ":
        start -= 1
    rest = re.split(rf"[{GAPS}\n]", text[at : at + 21])[0]
    return (text[start:at] if at - start < 20 else "..." + text[at - 10 : at]) + rest


def path_hint(text: str) -> str | None:
    """What to say, if all that `text` holds is the name of a file."""
    if len(text) < 1024 and re.fullmatch(_PATH, text.strip()):
        return "this looks like a path, and what is wanted is the text in that file"
    return None


def stray_text(text: str, at: int, expected: str, other_day: str | None) -> InputError:
    """An error for text that does not belong, which names the likely cause when the whole file is the wrong one.

    `other_day` says so if `text` is the other day's input.
    """
    sample = text[:1024]
    if kind := other_day or next((name for pattern, name in _WRONG_KINDS.items() if re.match(pattern, text)), None):
        cause = f"this looks like {kind}"
    elif len(re.findall(_NOT_TEXT, sample)) > len(sample) / 4:
        cause = "this looks like binary data, not text"
    else:
        cause = path_hint(text) or f"expected {expected} (start a comment with #)"
    return fault(text, at, "unexpected {}: " + cause, word_at(text, at))
