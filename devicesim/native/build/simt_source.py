"""What SIMT adds to the language, put into plain C++: variables in UB, and launch bounds. No line moves.

kernel/simt/threads.h turns the keywords into attributes that say nothing, so that they can be found here.
"""

import itertools
import re

from .text import after_bracket

_UB, _THREADS = "__attribute__(())", "__attribute__((, ))"
_BOUND = "__attribute__((devicesim_bound("
_DEFAULT_BOUND = 1024

_GAP = r"(?:\s|^#[^\n]*)*"  # with line markers
_NAME = r"\w+ *(?:\[[^;\[\]]*\] *)*"
_ALIGNED = r"(?:(?:__attribute__ *\(\(aligned *|alignas *)\([^;()]*\)+ *)?"
_VARIABLES = re.compile(
    rf"(?P<before>[;{{}}]{_GAP})(?P<words>(?:(?:extern|static|volatile) +)*){_ALIGNED}{re.escape(_UB)} *{_ALIGNED}"
    rf"(?P<type>(?:[\w: ]|<[^;<>]*>)+?)(?:(?<=>)| ) *(?P<names>{_NAME}(?:, *{_NAME})*){_ALIGNED}(?=;)",
    re.MULTILINE,
)
_MARKED = re.compile(f"{re.escape(_THREADS)}|{re.escape(_BOUND)}")
_FUNCTION_NAME = re.compile(r"\bvoid\b[^;{]*?(\w+)\s*\(")
_CLOCK = re.compile(r"(?<![\w.>:])(?:clock|__cce_simt_get_CLOCK64)\(\)")


def in_plain_cpp(text: str, user_start: int) -> str:
    """`user_start` is where our own headers end."""
    ours, theirs = text[:user_start], text[user_start:]
    if "devicesim_needs_threads" not in ours:
        return text
    if _UB in theirs:
        numbers = itertools.count()
        theirs = _VARIABLES.sub(lambda found: _variables(found, numbers), theirs)
    theirs = _CLOCK.sub("uint64_t(AscendC::GetSystemCycle())", _with_bounds(theirs))
    return (ours + theirs).replace(_UB, "")


def _variables(found: re.Match[str], numbers: "itertools.count[int]") -> str:
    """Each becomes a reference to its place in UB, which all threads share."""
    element, references = "volatile " * ("volatile" in found["words"]) + found["type"], []
    for declarator in re.split(r",(?![^\[]*\])", found["names"]):
        name, bracket, sizes = declarator.strip().partition("[")
        name = name.strip()
        place = "DynamicUb<{}>(" if "extern" in found["words"] else f"StaticUb<{{}}>({next(numbers)}, "
        references.append(f'auto& {name} = devicesim::simt::{place.format(element + bracket + sizes)}"{name}")')
    return found["before"] + "; ".join(references)


def _with_bounds(text: str) -> str:
    """Each SIMT function begins by checking its bound, which an earlier declaration may have given instead."""
    parts, done, declared = [], 0, set[str]()
    while mark := _MARKED.search(text, done):
        end = re.compile("[;{]").search(text, mark.end())
        stop = end.end() if end else len(text)
        head, bound = text[mark.start() : stop].replace(_THREADS, ""), ""
        if (at := head.find(_BOUND)) >= 0:
            after = after_bracket(head, at)
            bound = re.sub(r"\n#.*|\n", " ", head[at + len(_BOUND) : after - 3])
            head = head[:at] + re.sub(r"(?m)^(#.*)|.", r"\1", head[at:after]) + head[after:]
        name = found[1] if (found := _FUNCTION_NAME.search(head)) else ""
        if head.endswith(";") and bound:
            declared.add(name)
        elif head.endswith("{") and (bound or name not in declared):
            head += f" devicesim::simt::CheckBound({bound or _DEFAULT_BOUND});"
        parts += [text[done : mark.start()], head]
        done = stop
    return "".join(parts) + text[done:]
