"""Mending, in a kernel's assembly, the hooks that tell the runtime less than it needs.

The thread sanitizer only watches accesses, but our runtime has to supply and collect their bytes. So it must know
which store keeps some old bits, and which store is announced long before it is made.
"""

import re
from collections.abc import Iterator

from ...dependencies import is_installed
from .text import LINE_MARKER

_FUNCTION = re.compile(r"(?m)^(?=[A-Za-z_][\w.$]*:$)")
_ASSIGNMENT = re.compile(r"_ZN\w+aSE(RV?K?|O)S\w*_:")  # a copy's or a move's operator=
_HOOK = re.compile(r"(?<!:got:)__tsan_(?:volatile_)?(read|write)")  # Arm names each twice
# Copies of tensors and of records' fields, which most calls make, and which never lie in device memory.
_OUR_COPY = re.compile(r"_ZN(9devicesim3isa|7AscendC(11Local|12Global)Tensor)\w+(C2|aS)E(RK|O)S\w*_:")
_HOOK_CALL = re.compile(r"\t(call|bl)\t\*?(__tsan_|__sanitizer_cov_|__fentry__).*\n")
_PLACEMENT_NEW = re.compile(r"(?m)^(\t[a-z].*)\b_ZnwmPv\b")

_BIT_FIELDS = re.compile(r"\b(?!case\b)\w+ +(\w+ *: *\w+(?:\s*,\s*\w+ *: *\w+)*) *[;=]")
_FILE = re.compile(r'\t\.file (\d+) "(.*)"')
_PLACED_CODE = re.compile(r"\t\.loc (\d+) (\d+) .*\n(?:(?!\t\.loc ).*\n)*")


def mended(assembly: str, user_text: str) -> str:
    """`user_text` is the part of the preprocessed source that follows our headers."""
    assembly = "".join(map(_mended_copy, _FUNCTION.split(assembly)))
    if lines := set(_lines_with_bit_fields(user_text)):
        assembly = _with_update_hooks(assembly, lines)
    return _PLACEMENT_NEW.sub(r"\1devicesim_place", assembly) if "_ZnwmPv" in assembly else assembly


def _mended_copy(function: str) -> str:
    """A struct's copy announces its store, then its load, and only then moves a byte."""
    if _OUR_COPY.match(function):
        return _HOOK_CALL.sub("", function)
    if _ASSIGNMENT.match(function) and _HOOK.findall(function) == ["write", "read"]:
        return function.replace("__tsan_read", "devicesim_copy")
    return function


def _lines_with_bit_fields(text: str) -> Iterator[tuple[str, int]]:
    parts = LINE_MARKER.split(text)
    installed = {file for file in set(parts[2::3]) if is_installed(file)}
    stretches = [each for each in zip(parts[1::3], parts[2::3], parts[3::3], strict=True) if each[1] not in installed]
    declared = " ".join(found for _, _, lines in stretches for found in _BIT_FIELDS.findall(lines))
    if names := set(re.findall(r"(\w+) *:", declared)):
        named = re.compile(rf"\b({'|'.join(names)})\b[^;]*")  # to the end of the statement
        for first, file, lines in stretches:
            for found in named.finditer(lines):
                start = int(first) + lines.count("\n", 1, found.start())  # the first ends the marker
                yield from ((file, start + each) for each in range(found[0].count("\n") + 1))


def _with_update_hooks(assembly: str, lines: set[tuple[str, int]]) -> str:
    """A store to a bit-field reads the word around it, for which there is no hook."""
    files = dict(_FILE.findall(assembly))

    def change(code: re.Match[str]) -> str:
        updates = (files.get(code[1]), int(code[2])) in lines
        return re.sub(r"__tsan_(volatile_)?write", "devicesim_update", code[0]) if updates else code[0]

    return _PLACED_CODE.sub(change, assembly)
