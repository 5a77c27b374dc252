"""The bytes of a hexadecimal dump: bare, or as od, xxd, hexdump -C and gdb print them."""

import re
from typing import NamedTuple

from ..errors import InputError

_MOST_BYTES = 1 << 20
_ADVICE = "dump single bytes, as od -An -v -tx1 does"
# An offset ends in a colon, or is far wider than the bytes or 16-bit words after it.
_OFFSET = re.compile(r"(?:0[xX])?([0-9a-fA-F]+)(?: <.*?>)?:|([0-9a-fA-F]{6,16})(?=\s+[0-9a-fA-F]{2,4}(?:\s|$))")
_FRAMED_TEXT = re.compile(r"\s(\|.*\||>.*<)$")


class _Line(NamedTuple):
    offset: str
    data: bytes
    repeats: bool  # a * follows, which stands for copies of it up to the next offset


def bytes_of(text: str) -> bytes:
    """Raises `InputError` for a dump that could be read in two ways."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines or not _OFFSET.match(lines[0]):
        if "*" in lines:
            raise InputError(f"--decode: a * stands for repeated lines, and no offsets say how many; {_ADVICE}")
        return _words(" ".join(_FRAMED_TEXT.sub("", line) for line in lines))
    parsed = [
        _line(line, following == "*") for line, following in zip(lines, [*lines[1:], ""], strict=True) if line != "*"
    ]
    # Only od writes seven digits, for octal and for decimal offsets.
    bases = (8, 10) if len(parsed[0].offset) == 7 else (16, 10, 8)
    readings = [data for base in bases if (data := _joined(parsed, base)) is not None]
    if not readings:
        raise InputError("--decode: the offsets in the first column do not count the bytes; is a line missing?")
    if len(set(readings)) > 1 and 16 not in bases:
        raise InputError(f"--decode: the offsets may be octal or decimal, so a * has two meanings; {_ADVICE}")
    return readings[0]


def _line(line: str, repeats: bool) -> _Line:
    if re.fullmatch("[0-9a-fA-F]+", line):  # the offset of the end
        return _Line(line, b"", repeats)
    if (offset := _OFFSET.match(line)) is None:
        raise InputError(f"--decode: the first line has an offset, and {line!r:.60} has none")
    rest = _FRAMED_TEXT.sub("", line[offset.end() :]).strip()
    # xxd puts the same bytes as text after two spaces, and its groups of four digits are in memory order.
    digits, _, after = rest.partition("  ")
    if offset[1] and len(after.strip()) <= len(digits.replace(" ", "")) // 2:
        rest = re.sub(r"\b([0-9a-fA-F]{2})([0-9a-fA-F]{2})\b", r"\1 \2", digits)
    if len(rest) > 2 and rest.isalnum() and len(rest) <= 16 and not rest.lower().startswith("0x"):
        raise _wider(rest)
    return _Line(offset[1] or offset[2], _words(rest), repeats)


def _joined(lines: list[_Line], base: int) -> bytes | None:
    """None unless the offsets, in this base, agree with the bytes."""
    try:
        offsets = [int(line.offset, base) for line in lines]
    except ValueError:
        return None
    data = bytearray()
    for line, end in zip(lines, [*offsets[1:], offsets[-1] + len(lines[-1].data)], strict=True):
        length = end - offsets[0] - len(data)
        copies = length // len(line.data) if line.repeats and line.data and length <= _MOST_BYTES - len(data) else 1
        if copies * len(line.data) != length or copies < 1 + line.repeats:
            return None
        data += line.data * copies
    return bytes(data)


def _wider(word: str) -> InputError:
    return InputError(f"--decode takes bytes in memory order, and {word:.40} is a wider word; {_ADVICE}")


def _words(text: str) -> bytes:
    """00000001 among others is a number, and could stand for either order of its bytes. A longer run is not one."""
    words = [word for word in re.split(r"[\s,]+", text) if word]
    digits = [word[2:].zfill(2) if word[:2].lower() == "0x" else word for word in words]
    if len(words) > 1 and 2 < len(widest := max(digits, key=len)) <= 16 and re.fullmatch("[0-9a-fA-F]+", widest):
        raise _wider(widest)
    if odd := [word for word, each in zip(words, digits, strict=True) if not re.fullmatch("([0-9a-fA-F]{2})+", each)]:
        raise InputError(f"--decode takes pairs of hexadecimal digits, as in 2c01000000000000, and not {odd[0]!r:.40}")
    return bytes.fromhex("".join(digits))
