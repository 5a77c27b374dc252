"""Cutting the host's half from a preprocessed file that holds a kernel and the torch or ACL code that launches it."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .text import USER_SOURCE, Edit, blank, code_only, edited

DEVICE = "@device()@"  # what `__aicore__` becomes
HOST_HEADER = re.compile(
    r"(torch|torch_npu|ATen|c10|pybind11|acl|aclnn\w*|runtime)/[\w/]+\.h|acl(rtlaunch|nn)_\w+\.h|Python\.h"
)

_HOST_NAMES = re.compile(
    r"\b(?:(?:torch|torch_npu|at|at_npu|c10_npu|py|pybind11|platform_ascendc)\s*::|c10::(?!Half|BFloat16)"
    r"|acl(?:rt\w+|nn\w+|Init|Error|Tensor)\b|TORCH_\w+|PYBIND11_\w+|namespace\s+(?:torch|at|at_npu|c10|py|pybind11)\s*[;=])"
)
_CONTAINERS = re.compile(r"\bstd::(?:vector|string|tuple|map|unordered_map|optional|function|mutex|\w+_ptr)\b")
_PLACE_OF_CALL = re.compile(r"\[(host, *)?aicore\](?=\s+[A-Za-z_#@~])")  # the toolkit's own `__aicore__`
_SCOPE = re.compile(r"\s*(?:(?:inline\s+)?namespace\s*([\w:]*)|extern)\s*")
_FUNCTION = re.compile(r"[^=(]*?(\w+|operator\W+)\s*(?:<[^()]*>\s*)?\(")
_TYPE = re.compile(r"\s*(?:typedef\s+)?(?:struct|class|union|enum(?:\s+class)?)\s+(\w*)")
_TEMPLATE = re.compile(r"\s*template\s*<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>|__attribute__\s*\(\(.*?\)\)")


@dataclass(frozen=True)
class Declaration:
    start: int
    stop: int
    text: str  # without literals
    namespace: str  # empty, or ending in `::`

    @functools.cached_property
    def function(self) -> str | None:
        return _function(self.text)


def _function(text: str) -> str | None:
    head = _TEMPLATE.sub("", text.partition("{")[0])
    found = None if _TYPE.match(head) else _FUNCTION.match(head) or re.search(r"@(global|device)", head)
    return found[1] if found else None


def _squeezed(text: str) -> str:
    """A system header leaves a megabyte of spaces, over which the patterns above would take hours."""
    return " ".join(text.split())


def with_device_marks(source: str) -> str:
    return _PLACE_OF_CALL.sub(DEVICE, source) if "aicore]" in source else source


def declarations(source: str) -> Iterator[Declaration]:
    """Those of the user's files that lie directly in a namespace."""
    offset = source.find("\n", source.find(USER_SOURCE))
    return declarations_in(code_only(source[offset:]), offset)


def declarations_in(text: str, offset: int) -> Iterator[Declaration]:
    """`text` is code only, and begins at `offset` in its source."""
    start, depth, scopes = 0, 0, list[str]()
    for found in re.finditer(r"[{}();]", text):
        sign, stop = found[0], found.end()
        before = "" if depth else _squeezed(text[start : stop - 1])
        if not depth and sign == "{" and (scope := _SCOPE.fullmatch(before)):
            scopes.append(f"{scope[1]}::" if scope[1] else "")
            start = stop
        elif not depth and sign == "}":
            scopes, start = scopes[:-1], stop
        else:
            depth += (sign in "{(") - (sign in "})")
            whole = "" if depth else _squeezed(text[start:stop])
            if not depth and (sign == ";" or (sign == "}" and _function(whole))):
                yield Declaration(offset + start, offset + stop, whole, "".join(scopes))
                start = stop


def without_host_half(source: str, found: list[Declaration]) -> str:
    """No line moves."""
    if not (cut := _host_half(found)):
        return source
    code = code_only(source[source.find("\n", source.find(USER_SOURCE)) :])
    offset = len(source) - len(code)
    # A system header that comes before a declaration is blank in `code`, and must not go with it.
    spans = ((each.stop - len(code[each.start - offset : each.stop - offset].lstrip()), each.stop) for each in cut)
    return edited(source, (Edit(start, stop, blank(source[start:stop])) for start, stop in spans))


def _host_half(found: list[Declaration]) -> list[Declaration]:
    """Nothing unless the file uses torch or ACL. Then: what names those, and functions that no kernel uses."""
    if not any(_HOST_NAMES.search(each.text) for each in found):
        return []
    unmarked = [each for each in found if DEVICE not in each.text and "@global" not in each.text]
    host = {each for each in unmarked if _HOST_NAMES.search(each.text) or _CONTAINERS.search(each.text)}
    unused = {each for each in unmarked if each.function and each not in host}
    while True:
        kept = "\n".join(each.text for each in found if each not in host and each not in unused)
        words = set(re.findall(r"\w+", kept))
        used = {each for each in unused if each.function in words or (each.function or "").startswith("operator")}
        names = {each.function or (kind[1] if (kind := _TYPE.match(each.text)) else "") for each in host} & words
        tied = {each for each in unmarked if names & set(re.findall(r"\w+", each.text))} - host
        if not used and not tied:
            return sorted(host | unused, key=lambda each: each.start)
        host |= tied
        unused -= used
