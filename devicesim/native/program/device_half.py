"""A preprocessed source as a core runs it: only the declarations that some entry reaches, by name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..build.host_code import DEVICE, Declaration, declarations, declarations_in
from ..build.text import MARK, USER_SOURCE, WORD, Edit, blank, code_only, edited

# What only the host can use. A declaration that names one is dropped, though a kernel may have a variable of its name.
_HOST_ONLY = re.compile(
    r"\b(?:acl(?:rt|nn)\w+|aclInit|(?:ge|gert|optiling|platform_ascendc|testing|torch|at)\s*::|ICPU_\w+|GmAlloc|fopen"
    r"|std::(?:vector|string|(?:unordered_)?(?:map|set)|function|\w+stream|cout|cerr|mutex|\w+_ptr|mt19937\w*)\b"
    r"|(?:vector|(?:unordered_)?map|(?:unique|shared)_ptr)\s*<|(?:string|[io]fstream)[\s&]+\w|cout\s*<<)"
)
_SYSTEM_TEXT = re.compile(r'^(# \d+ "[^\n]*" (?:\d )?3[^\n]*)(?:\n(?!# \d)[^\n]*)*', re.MULTILINE)
_INNERMOST = re.compile(r"\([^(){}]*\)|\{[^(){}]*\}")
_ANGLES = re.compile(r"<[^<>]*>")
_NO_DECLARATORS = re.compile(
    r"\b(?:__attribute__|alignas|decltype|template|requires|final|noexcept)\b\s*\$?|\[[^\]]*\]+"
)
_NO_VARIABLE = re.compile(r"\b(const|constexpr|struct|class|union|enum|using|typedef|namespace|template|inline)\b")
_PLAIN_CLASS = re.compile(r"(?:class|struct) (\w+) ?\{.*\} ?;")
_ACCESS = re.compile(r"\b(?:public|protected|private)\s*:")
_TYPE_OR_CONSTANT = re.compile(r"(?:struct|class|union|enum|using|typedef|static constexpr)\b")
_DIRECTIVE = re.compile(r"\s*using\s+namespace\s+(?:::)?([\w:]+)")


@dataclass(frozen=True)
class _Declared:
    place: Declaration
    names: frozenset[str]
    uses: frozenset[str]
    is_function: bool

    @property
    def is_marked(self) -> bool:
        return DEVICE in self.place.text or "@global" in self.place.text


def _flattened(text: str) -> str:
    """With `$` for each pair of parentheses and `%` for each of braces, and without template arguments."""
    for pattern in (_INNERMOST, _ANGLES):
        count = 1
        while count:
            text, count = pattern.subn(lambda found: {"(": "$", "{": "%"}.get(found[0][0], " "), text)
    return _NO_DECLARATORS.sub(" ", text)


def _read(place: Declaration) -> _Declared:
    text = MARK.sub(" ", place.text)
    uses, flat = frozenset(WORD.findall(text)), _flattened(text)
    if re.search(r"\boperator\b", flat):
        return _Declared(place, frozenset({"operator"}), uses, True)
    if function := re.match(r"[^=%$]*?(\w+)\s*\$", flat):
        names = {function[1]}
        names |= set(re.findall(r"\(\s*\*\s*(\w+)\s*\)", text.partition("{")[0]))  # a pointer to a function
        return _Declared(place, frozenset(names), uses, "%" in flat)
    flat = re.sub(r"=[^,;]*|(?<!:):(?!:)[^%;]*", "", flat)  # initialisers and bases
    names = set(re.findall(r"(\w+)\s*(?=[%,;])", flat))
    if re.search(r"\benum\b(?!\s+(class|struct)\b)", flat):
        names |= set(re.findall(r"[{,]\s*(\w+)", text))
    return _Declared(place, frozenset(names), uses, False)


def _nested(place: Declaration, text: str) -> tuple[list[Declaration], list[_Declared]] | None:
    """Kernels may use the types and constants within a class of the host's. Gives all its members, and then those."""
    plain = _PLAIN_CLASS.fullmatch(place.text)
    if not plain or DEVICE in place.text or not _HOST_ONLY.search(place.text) or f"{plain[1]}::" not in text:
        return None
    code = code_only(text[place.start : place.stop])
    start, stop = code.index("{") + 1, code.rindex("}")
    body = _ACCESS.sub(lambda label: " " * len(label[0]), code[start:stop])
    offset = place.start + start
    members = [  # each without the label before it, which stays
        replace(each, start=each.stop - len(body[each.start - offset : each.stop - offset].lstrip()))
        for each in declarations_in(body, offset)
    ]
    shell = _Declared(replace(place, text=""), frozenset({plain[1]}), frozenset(), False)
    return members, [shell, *(_read(each) for each in members if _TYPE_OR_CONSTANT.match(each.text))]


def _without_the_hosts(found: list[_Declared]) -> list[_Declared]:
    """Nor the functions that call those."""
    hosts = {each for each in found if not each.is_marked and _HOST_ONLY.search(each.place.text)}
    while True:
        rest = [each for each in found if each not in hosts]
        gone = {name for each in hosts if each.is_function for name in each.names}
        gone -= {name for each in rest for name in each.names}
        tied = {each for each in rest if each.is_function and not each.is_marked and each.uses & gone}
        if not tied:
            return rest
        hosts |= tied


def _reached(found: list[_Declared], roots: Iterable[str]) -> set[Declaration]:
    by_name = defaultdict(list)
    for each in found:
        for name in each.names:
            by_name[name].append(each)
    # Nothing names an operator where it uses one. The host's are mostly for printing.
    by_name["operator"] = [each for each in by_name["operator"] if each.is_marked or "constexpr" in each.uses]
    wanted, kept = [*roots, "operator"], set()
    while wanted:
        for each in by_name.pop(wanted.pop(), ()):
            kept.add(each.place)
            wanted += each.uses
    return kept


def device_half(text: str, calls: str, is_whole: bool) -> str:
    """`calls` is the code that calls the entries.

    Only if it `is_whole` does it have the program's system headers, which are slow, and its global variables, which as
    a rule are the host's.
    """
    start = text.find("\n", text.find(USER_SOURCE))
    if not is_whole:
        text = text[:start] + _SYSTEM_TEXT.sub(r"\1", text[start:])
    places = list(declarations(text))
    directives = {each: named[1] for each in places if (named := _DIRECTIVE.match(each.text))}
    found = _without_the_hosts([_read(each) for each in places if each not in directives])
    found = [it for it in found if is_whole or it.is_marked or it.is_function or _NO_VARIABLE.search(it.place.text)]
    for place in tuple(places):
        if opened := _nested(place, text):
            members, (shell, *usable) = opened
            places[places.index(place)] = shell.place
            places += members
            found += [shell, *(each for each in usable if not _HOST_ONLY.search(each.place.text))]
    registered = re.findall(r"@struct\(([^@]*)\)@", text)
    kept = _reached(found, WORD.findall(" ".join([calls, *registered])))
    spaces = {part for name in re.findall(r"namespace\s+([\w:]+)\s*[{=]", text) for part in name.split("::")}
    kept |= {each for each, name in directives.items() if spaces.issuperset(name.split("::"))}
    return edited(text, (Edit(each.start, each.stop, _cut(text[each.start : each.stop])) for each in {*places} - kept))


def _cut(text: str) -> str:
    """A declaration's text begins where the one before it ends, so system headers may lie in it."""
    parts, done = [], 0
    for system in _SYSTEM_TEXT.finditer(text):
        parts += [blank(text[done : system.start()]), system[0]]
        done = system.end()
    return "".join([*parts, blank(text[done:])])
