"""Turn a file as people save it into plain text."""

import re
from json import detect_encoding  # tells UTF-8, UTF-16 and UTF-32 apart, by a BOM or by the first zero bytes

from ..errors import InputError

_PACKED = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip", b"BZh9": "bzip2", b"\xfd7zXZ": "xz", b"(\xb5/\xfd": "zstd"}
# Unicode's Default_Ignorable_Code_Point, except the Hangul fillers and U+202E, which shows digits in reverse order. The
# last one is Latin-1's soft hyphen, undecoded.
_INVISIBLE = (
    "[\xad\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202d\u2060-\u206f"
    "\ufe00-\ufe0f\ufeff\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff\udcad]"
)
_BREAKS = "\r\v\f\x85\u2028\u2029"  # a vertical tab is Word's line break
# The no-break, figure, thin and narrow no-break spaces may group a number's digits. The last is Latin-1's, undecoded.
GROUPING_SPACES = "\xa0\u2007\u2009\u202f\udca0"
# The last four are the Hangul fillers, which people type as spaces.
_SPACES = GROUPING_SPACES + "\t\u2002\u2003\u3000\u115f\u1160\u3164\uffa0"


def decode(data: bytes) -> str:
    """The text of a file, with LF line ends and nothing invisible."""
    for magic, name in _PACKED.items():
        if data.startswith(magic):
            raise InputError(f"this is binary data, compressed with {name}: unpack it first")
    if data.startswith(b"\0GITCRYPT"):  # people keep inputs so in public repositories, and it would pass for UTF-16
        raise InputError("this is binary data, encrypted with git-crypt: unlock it first")
    try:
        text = data.decode(detect_encoding(data), "surrogateescape")  # Latin-1 matters only outside comments
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text or "\u0a00" in text:  # the second is no character, but a line feed read in the wrong byte order
        raise InputError("this is binary data, text cut off inside a character, or UTF-16 or UTF-32 that lacks a BOM")
    text = without_invisible(text.removesuffix("\x1a"))  # DOS's end-of-file mark
    if "\r" in text:  # searching for one character is far quicker than for two
        text = text.replace("\r\n", "\n")
    for line_break in _BREAKS:
        text = text.replace(line_break, "\n")
    return text


def with_plain_spaces(text: str) -> str:
    for character in _SPACES:
        text = text.replace(character, " ")
    return text


def without_invisible(text: str) -> str:
    if text.isascii():
        return text
    # re.sub holds a string for every piece that it keeps, so it is given a limited length at a time.
    parts = (text[at : at + 16384] for at in range(0, len(text), 16384))
    return "".join(part if part.isascii() else re.sub(_INVISIBLE, "", part) for part in parts)
