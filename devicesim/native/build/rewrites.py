"""What the toolkit's compiler takes and g++ does not, mended in the preprocessed source. No line moves."""

import re
from collections.abc import Iterable

from . import toolkit
from .aggregates import with_aggregates
from .specialisations import with_constraints

_TEMPLATE_HEAD = re.compile(r"\btemplate\s*<[^;{}]*")
_REFERENCE_PARAMETER = re.compile(r"(?<=[<,])(\s*)const(\s+(?:\w+\s*::\s*)*(\w+(?:Trait|(?<!Matmul)Config))\s*)&")
_INLINED_COPY = re.compile(r"__builtin_(mem(?:cpy|move|set))\b")  # as a builtin it would get no hook
_TENSOR_FIELD = re.compile(r"(?<=[.>])address_(?=\.(?:logicPos|bufferAddr|dataLen)\b)")
# As in older CATLASS: a `size_t...` that is deduced from `Sequence<T, Ns...>`, whose values have the type T.
_SIZE_PACK = re.compile(r"(template <typename (\w+),[\w ,]*? )size_t(\.\.\. (\w+)>\s*struct \w+<\w+<\2, \4\.\.\.>)")
# g++ leaves no hook in a loop without a condition or a body, so nothing could end it.
_BARE_LOOP = re.compile(r"(?<!\} )\b(?:while *\( *(?:true|1) *\)|for *\( *; *; *\))(?=\s*(?:\{\s*\}|;))")
_ALIAS = re.compile(r"\busing (\w+)\s*=\s*(\w+)\s*<([\w\s,]+)>\s*;")
_CLANG_VECTOR = re.compile(
    r"\btypedef +([\w ]+?) +(\w+) *__attribute__ *\(\( *(?:__)?ext_vector_type(?:__)? *\((\w+)\) *\)\) *;"
)


def for_gcc(prelude: str, user_text: str, entries: Iterable[str]) -> str:
    """The user's text, which comes after the prelude's. `entries` are those that are no templates."""
    for name in entries:
        if re.search(rf"extern [\w *]+\b{name} \(", prelude + user_text):  # a leading \b would make it slow
            user_text = _with_cpp_linkage(user_text, name)
    if "ext_vector_type" in user_text:
        user_text = _CLANG_VECTOR.sub(lambda found: _vector(found, prelude), user_text)
    user_text = _without_aliases_as_scopes(user_text)
    user_text = _BARE_LOOP.sub("while (devicesim::ForEver())", user_text)
    user_text = _INLINED_COPY.sub(r"::\1", user_text)
    if not re.search(r"\bTBuffAddr\s+address_\b", user_text):
        user_text = _TENSOR_FIELD.sub("Address_()", user_text)
    return _TEMPLATE_HEAD.sub(_by_value, with_standard_classes(user_text))


def with_standard_classes(text: str) -> str:
    """The part that a program's host code needs too."""
    return with_constraints(with_aggregates(_SIZE_PACK.sub(r"\1\2\3", text)))


def _without_aliases_as_scopes(text: str) -> str:
    """g++ lets no member be defined as that of an alias template, even one that only renames its class."""
    for found in _ALIAS.finditer(text):
        alias, target, arguments = found[1], found[2], re.findall(r"\w+", found[3])
        head = text[text.rfind("template", 0, found.start()) : found.start()]
        if re.fullmatch(r"template\s*<[^;{}=]*>\s*", head) and re.findall(r"(\w+)\s*[,>]", head) == arguments:
            # After a return type, at the start of a declaration.
            member = rf"(\binline [\w\s]*?\s){alias}(?=\s*<[\w\s,]+>\s*::\s*\w+\s*\()"
            text = re.sub(member, rf"\1{target}", text)
    return text


def _with_cpp_linkage(text: str, name: str) -> str:
    """An entry named as a function of the C library, such as `floor`, becomes an overload of it."""
    linkage, marks = r'(?:extern *"C"( *\n?\s*))?', r"(?:@\w+\([^@]*\)@\s*)+"
    entry = re.compile(rf"{linkage}({marks}){linkage}(?=[^;{{(]*\bvoid\s+{name}\s*\()")
    return entry.sub(r'extern "C++" \1\2\3', text)


def _vector(found: re.Match[str], prelude: str) -> str:
    """g++ would ignore the attribute, and leave a scalar."""
    element, name, count = found.groups()
    if re.search(rf"\b(struct (alignas\(\w+\) )?{name}\b|using {name} =)", prelude):
        return ""  # it is built into the toolkit's compiler, and so ours
    size = f"sizeof({element})"
    return f"typedef {element} {name} __attribute__((vector_size({size} * {count}), aligned({size})));"


def _by_value(head: re.Match[str]) -> str:
    """g++ 12 crashes if a reference parameter's argument is a static member of a class template.

    A MatmulConfig stays a reference, since it is handed on to the Matmul object, which takes one.
    """
    text, depth = head[0], 0
    if "&" not in text:
        return text
    for sign in re.finditer("[<>]", text):
        depth += 1 if sign[0] == "<" else -1
        if not depth:
            parameters = _REFERENCE_PARAMETER.sub(
                lambda found: f"{found[1]}{found[2]} " if toolkit.namespaces_of(found[3]) else found[0],
                text[: sign.end()],
            )
            return parameters + _TEMPLATE_HEAD.sub(_by_value, text[sign.end() :])
    return text
