"""Turn a file as people save it into plain text."""

import codecs

from ..errors import InputError

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16's, which it begins with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_PACKED = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip", b"BZh9": "bzip2", b"\xfd7zXZ": "xz", b"(\xb5/\xfd": "zstd"}
_INVISIBLE = "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060"
_BREAKS = ["\r\n", *"\r\v\f\x85\u2028\u2029"]  # a vertical tab is Word's line break
_SPACES = "\t\xa0\u2002\u2003\u2007\u2009\u202f\u3000\udca0"  # the last is Latin-1's no-break space, undecoded


def decode(data: bytes) -> str:
    """The text of a file, with LF line ends, one kind of space and nothing invisible."""
    for magic, name in _PACKED.items():
        if data.startswith(magic):
            raise InputError(f"this is binary data, compressed with {name}: unpack it first")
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
    for line_break in _BREAKS:
        text = text.replace(line_break, "\n")
    return text


def _encoding(data: bytes) -> str:
    for bom, encoding in _BOMS.items():
        if data.startswith(bom):
            return encoding
    # With no BOM, UTF-16 shows in the zero halves of its ASCII characters.
    even, odd = data[:4096:2].count(0), data[1:4096:2].count(0)
    if max(even, odd) > 2 * min(even, odd) and (0 in data[:2] or max(even, odd) > len(data[:4096]) / 4):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"
