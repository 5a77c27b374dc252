"""Telling a name that our headers lack, which is `unsupported`, from a mistake in the user's source."""

import functools
import re
from pathlib import Path

from ...errors import DevicesimError, InputError, UnsupportedError
from ...findings import Site
from ...trees.libraries import CATLASS_ADDRESS, OPBASE_ADDRESS
from . import toolkit

_SPACES = r"(?:AscendC|gert|ge|fe|ops|matmul|matmul_tiling|platform_ascendc|Ops::Base)\b"
_QUALIFIED = [
    rf"'(?P<name>\w+)' is not a member of '(?P<scope>{_SPACES}[\w:]*)",
    rf"'(?P<name>\w+)' in namespace '(?P<scope>{_SPACES}[\w:]*)' does not name",
    rf"'(?:const )?(?:class|struct) (?P<scope>{_SPACES}[\w:]*).*has no member named '(?P<name>\w+)'",
    rf"'(?P<scope>{_SPACES})::(?P<name>\w+)' has not been declared",
]
_BARE = re.compile(
    r"'(\w+)' (?:was not declared|has not been declared|does not name a|is not a (?:namespace|templ|type|class)"
    r"|that depend on a templ)"
)
_MEMBER = re.compile(r"'(\w+)' is not a member of '(\w+)'")
_SYNTAX = re.compile(r"expected |variable or field .* declared void|ISO C\+\+ forbids declaration")
_OTHER_FORM = re.compile(r"wrong number of template arguments|too (many|few) arguments to function")
_OUR_CALL = r"no matching function for call to '(?:AscendC::[\w:<>, ]*?)?(\w+)[<(]"
_NEEDS_OPBASE = (
    "the header {} is opbase's, and no checkout has it: "
    f"run `git clone {OPBASE_ADDRESS}` beside the operator's repository, or give --library DIR"
)
_NEEDS_CATLASS = (
    "the header {} is CATLASS's, and no checkout has it: run `git submodule update --init`, "
    f"or `git clone {CATLASS_ADDRESS}` beside the operator's repository, or give --library DIR"
)
_MOST_LINES = 40


def missing_header(output: str) -> str | None:
    found = re.search(r"fatal error: (.+): No such file", output)
    return found[1] if found else None


def refusal(output: str, ours: tuple[str, ...]) -> DevicesimError:
    """`ours` holds the folders of our own headers."""
    errors = list(re.finditer(r"^(.+?):(\d+):\d+: (?:fatal )?error: (.*)", output, re.MULTILINE))
    for number, error in enumerate(errors):
        if toolkit.is_opbases(header := missing_header(error[0]) or ""):
            return UnsupportedError(_NEEDS_OPBASE.format(header), Site(error[1], int(error[2])))
        if header.startswith(("catlass/", "tla/")):
            return UnsupportedError(_NEEDS_CATLASS.format(header), Site(error[1], int(error[2])))
        notes = output[error.end() : errors[number + 1].start() if errors[number + 1 :] else None]
        if what := _lacking(error[3], notes, ours):
            return UnsupportedError(f"{what} is not supported in C++", Site(error[1], int(error[2])))
    if found := re.search(r"Bytes<\w+>::operator T.*?with T = (.*?);.*? size = (\d+)(?s:.*)has another size", output):
        return InputError(f"a struct of {found[2]} bytes is given for a parameter of type {found[1]}, of another size")
    lines = output.strip().splitlines()
    more = [f"and {len(lines) - _MOST_LINES} more lines"] if len(lines) > _MOST_LINES else []
    if types := sorted(set(re.findall(r"error: '(DTYPE_\w+)' (?:was not declared|does not name a type)", output))):
        more.append(f"no option of this build defines {', '.join(types)}; give each a type, as in -D{types[0]}=float")
    return InputError("\n".join(["the source does not compile:", *lines[:_MOST_LINES], *more]))


def _lacking(message: str, notes: str, ours: tuple[str, ...]) -> str | None:
    if (header := missing_header(f"fatal error: {message}")) and toolkit.has_header(header):
        return f"the header {header}"
    for pattern in _QUALIFIED:
        if found := re.search(pattern, message):
            return f"{found['scope']}::{found['name']}"
    if (found := _BARE.search(message)) and _is_lacking(found[1], message + notes):
        return found[1]
    if (found := _MEMBER.search(message)) and "" in toolkit.namespaces_of(found[2]):
        return f"{found[2]}::{found[1]}"
    # Where a name is not known for a type or a macro, g++ speaks only of the syntax. It quotes the line, though.
    if _SYNTAX.match(message) and (quoted := re.match(r"\n +\d+ \|(.*)", notes)):
        words = re.findall(r"(?<![\w.>])[A-Za-z_]\w*", quoted[1].partition("//")[0])
        if name := next((each for each in words if toolkit.namespaces_of(each) and each not in _our_words()), None):
            return str(name)
    in_ours = rf"^(?:{'|'.join(map(re.escape, ours))}).*"
    if _OTHER_FORM.match(message) and re.search(f"{in_ours}(provided for|declared here)", notes, re.M):
        return f"this form of a call ({message.replace('AscendC::', ''):.200})"
    # We cannot tell a wrong call from an overload that we lack, so the compiler's own words go with it.
    if (found := re.match(_OUR_CALL, message)) and re.search(f"{in_ours}candidate", notes, re.M):
        return f"this form of {found[1]} ({message.partition(' to ')[2].replace('AscendC::', ''):.200})"
    return None


def _is_lacking(name: str, advice: str) -> bool:
    """Not if we have it just where the toolkit does, and the source has left out its namespace."""
    namespaces = toolkit.namespaces_of(name)
    outer = [each for each in namespaces if each.count("::") == min(other.count("::") for other in namespaces)]
    return bool(namespaces) and ("" in namespaces or not any(f"'{each}::{name}'" in advice for each in outer))


@functools.cache
def _our_words() -> frozenset[str]:
    headers = (Path(__file__).parents[1] / "include").rglob("*.h")
    return frozenset(word for each in headers for word in re.findall(r"\w+", each.read_text()))
