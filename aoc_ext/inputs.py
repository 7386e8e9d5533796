"""Turn a file as people save it into plain text, and explain a fault in that text.

Clean input never comes here: both days try a fast path first, so this module, and `re`, load only when needed.
"""

import codecs
import re

from .errors import InputError

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16's, which it begins with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_INVISIBLE = "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060"
_SPACES = "\t\v\f\xa0\u2002\u2003\u2007\u2009\u202f\u3000\udca0"  # the last is Latin-1's no-break space, undecoded

# A title must not be able to hold data: after "Day N" it may have no digits and no walk.
_HEADING = (
    r"[-=* ]*(?:(?:advent of code|aoc)(?: ?2020)?\W*)?day *[0-9]+(?:,? \(?2020\)?)?(?:\W+part *[12])?"
    r"(?![^\w\n]*[nsew][nsew, ]*$)[^\d\n]*"
)
_LABEL = r" *(?=[^\W\d_])(?![nsew, ]*: *$).*: *"
_PREAMBLE_LINE = rf"(?im)[ \n]*^(?:{_HEADING}|{_LABEL})$"
SENTENCE = r"\s*your puzzle input (?:is|was):?"

_DOWNLOAD = (
    r"(?i)\s*(?:puzzle inputs differ by user|please don.t repeatedly request|<!doctype|<html"
    r"|[45]\d\d:? (?:not found|bad |forbidden|unauthorized|internal server|service unavailable|too many|gateway))"
)
_LOOKS_LIKE = {
    15: rf"(?:{SENTENCE})?[\s\[(\"']*[0-9][0-9\s,;.\[\]()\"']*\Z",
    24: r"\s*(?:x *=|[ns]?[ew][nsew\s,]*\Z)",
}


def decode(data: bytes) -> str:
    """The text of a file, with LF line ends, one kind of space and nothing invisible."""
    try:
        text = data.decode(_encoding(data), "surrogateescape")  # stray Latin-1 bytes matter only outside comments
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError("this is binary data, or text cut off in the middle of a character")
    text = text.removesuffix("\x1a")  # DOS's end-of-file mark
    for character in _INVISIBLE:
        text = text.replace(character, "")
    for character in _SPACES:
        text = text.replace(character, " ")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for bom, encoding in _BOMS.items():
        if data.startswith(bom):
            return encoding
    # With no BOM, UTF-16 shows in the zero halves of its ASCII characters.
    even, odd = data[:4096:2].count(0), data[1:4096:2].count(0)
    if max(even, odd) > 2 * min(even, odd) and (0 in data[:2] or max(even, odd) > len(data[:4096]) / 4):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def without_notes(text: str) -> str:
    """`text` without its comments and titles. What remains keeps its line and column."""
    text = re.sub(r"#(?<![^ \n]#).*", "", text)
    start = 0
    while title := re.compile(_PREAMBLE_LINE).match(text, start):
        start = title.end()
    text = "\n" * text.count("\n", 0, start) + text[start:]
    if not re.search(r"[^ \n,]", text):
        raise InputError("the input is empty: it holds no puzzle data")
    return text


def fault(text: str, at: int, problem: str) -> InputError:
    """An error at offset `at`. Any `{}` in `problem` becomes a short, escaped quote of the text there."""
    word = re.compile(r"[^ \n,;]{1,21}|.?").match(text, at)
    piece = word.group() if word else ""
    quote = ascii(piece[:20]) + ("..." if len(piece) > 20 else "")
    return InputError(problem.replace("{}", quote), text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))


def stray_text(text: str, at: int, day: int, expected: str) -> InputError:
    """An error for text that does not belong, which names the likely cause when the whole file is the wrong one."""
    other_day = 15 if day == 24 else 24
    sample = text[:1024]
    if re.match(_DOWNLOAD, text):
        problem = "unexpected {}: this looks like a failed download; log in and save the input again"
    elif re.match(_LOOKS_LIKE[other_day], text, re.IGNORECASE):
        problem = f"unexpected {{}}: this looks like input for day {other_day}, not day {day}"
    elif sum(not character.isprintable() for character in sample.replace("\n", "")) > len(sample) / 4:
        problem = "unexpected {}: this looks like binary data, not text"
    else:
        problem = f"unexpected {{}}: expected {expected} (start a comment with #)"
    return fault(text, at, problem)
