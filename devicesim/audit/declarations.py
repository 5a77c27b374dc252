"""What one preprocessed file declares."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node as Syntax

from ..findings import Site
from .macros import WORD, words_of
from .outline import outline
from .preprocessor import Unit
from .registrations import without_registrations
from .syntax import NOTHING, Lowering, Node, innermost, line_of, parse, text_of, with_plain_comparisons

_CLASSES = ("class_specifier", "struct_specifier")
# A macro that stands alone, with no semicolon, would swallow the declaration after it.
_BARE_MACRO = re.compile(r"^([A-Z][A-Z0-9]*_[A-Z0-9_]+\([^;{}\n]*\))[ \t]*$(?!\s*[{.:])", re.MULTILINE)
# It does not parse, and would take the rest of its class with it. Each becomes an overload, and all are followed.
_SPECIALISED_CALL = re.compile(r"void operator\(\)<[\w:, ]*>")


@dataclass(frozen=True)
class Place:
    file: str
    line: int = 0
    scopes: tuple[str, ...] = ()  # namespaces and classes, outermost first

    def site(self, role: str = "") -> Site:
        return Site(self.file, self.line, role)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Node = NOTHING
    default: Node = NOTHING
    writable: bool = False  # a reference or a pointer, and not const


@dataclass(eq=False)
class Function:
    name: str
    owner: str  # its class, or the namespace that qualifies it
    place: Place
    generics: tuple[Parameter, ...]
    owner_generics: tuple[str, ...]  # what a definition outside its class calls the class's template parameters
    parameters: tuple[Parameter, ...]
    is_entry: bool
    syntax: Syntax
    lower: Lowering
    inside: "Class | None"  # if it is defined in the body of its class
    unparsed: str  # its body, if `syntax` has an empty one in its place

    @property
    def title(self) -> str:
        return f"{self.owner}::{self.name}" if self.owner else self.name

    @cached_property
    def returns(self) -> Node:
        return self.lower.part(self.syntax, "type")

    @cached_property
    def under_key(self) -> bool:
        return any(guard.on_key for guard in self.lower.guards)

    @cached_property
    def text(self) -> str:
        texts = [text_of(each) for each in self._parts]
        return " ".join([*texts[:-1], self.unparsed] if self.unparsed else texts)

    @property
    def _parts(self) -> list[Syntax]:
        return [each for each in self.syntax.children if each.type in ("field_initializer_list", "compound_statement")]

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(self.text)

    @cached_property
    def body(self) -> Node:
        parts = self._parts
        if self.unparsed:
            root = parse("\n" * (line_of(parts[-1]) - 1) + f"void f() {self.unparsed}")
            whole = root.children[0].child_by_field_name("body") if root.child_count == 1 else None
            parts[-1] = whole or root
        return Node("block", parts=self.lower.guarded(parts, 0))


@dataclass(eq=False)
class Class:
    name: str
    place: Place
    generics: tuple[Parameter, ...]
    bases: tuple[Node, ...]
    pack: int
    members: dict[str, Syntax] = field(default_factory=dict)  # the declarations of its data, in order
    broken: bool = False

    @cached_property
    def part_words(self) -> frozenset[str]:
        """Among which are the types of its bases and members."""
        return words_of(" ".join([*(each.word for each in self.bases), *map(text_of, self.members.values())]))


@dataclass(eq=False)
class Constant:
    """A constant, an enumerator or another name for a type."""

    name: str
    place: Place
    value: Node
    generics: tuple[Parameter, ...] = ()


Declared = Function | Class | Constant


class Declarations:
    def __init__(self, unit: Unit) -> None:
        self.all: list[Declared] = []
        self._unit = unit
        self._lower = Lowering(unit.guards)
        text = _BARE_MACRO.sub(r"\1;", with_plain_comparisons(without_registrations(unit.text)))
        text = _SPECIALISED_CALL.sub("void operator()", text)
        short, self._bodies = outline(text)
        self._visit(parse(short), (), None, ())
        if self._bodies:  # some were no function's, or the outline did not parse
            self.all, self._bodies = [], {}
            self._visit(parse(text), (), None, ())

    def _visit(
        self, syntax: Syntax, scopes: tuple[str, ...], inside: Class | None, generics: tuple[Parameter, ...]
    ) -> None:
        kind, place = syntax.type, Place(self._unit.path, line_of(syntax), scopes)
        if kind == "function_definition":
            self._function(syntax, place, inside, generics)
        elif kind in _CLASSES:
            self._class(syntax, place, generics)
        elif kind == "enum_specifier":
            self._enumeration(syntax, place)
        elif kind == "alias_declaration":
            alias = self._lower(syntax)
            self.all.append(Constant(alias.word, place, alias.parts[1], generics))
        elif kind in ("declaration", "field_declaration", "type_definition"):
            self._data(syntax, place, inside)
        elif kind == "template_declaration":
            for child in syntax.named_children[1:]:
                self._visit(child, scopes, inside, self._parameters(syntax))
        elif not kind.endswith("_statement") or kind == "compound_statement":
            if kind == "namespace_definition":
                scopes += tuple(WORD.findall(text_of(syntax.child_by_field_name("name"))))
            for child in syntax.named_children:
                if child.named_child_count:
                    self._visit(child, scopes, inside, ())

    def _parameters(self, syntax: Syntax) -> tuple[Parameter, ...]:
        listed, found = syntax.child_by_field_name("parameters"), []
        for each in listed.named_children if listed else ():
            declarator, text = each.child_by_field_name("declarator"), text_of(each).partition("=")[0]
            name = text_of(innermost(declarator)[0]) if declarator else ["", *WORD.findall(text)][-1]
            default = each.child_by_field_name("default_value") or each.child_by_field_name("default_type")
            writable = ("&" in text or "*" in text) and "const" not in text
            found.append(Parameter(name, self._lower.part(each, "type"), self._lower(default), writable))
        return tuple(found)

    def _function(self, syntax: Syntax, place: Place, inside: Class | None, generics: tuple[Parameter, ...]) -> None:
        declarator, body = syntax.child_by_field_name("declarator"), syntax.child_by_field_name("body")
        if declarator is None or body is None:
            return
        declared, around = innermost(declarator)
        if "function_declarator" not in around:
            # An unknown macro before `namespace` or `class` makes it look like a function.
            self._visit(body, place.scopes, inside, ())
            return
        name = self._lower(declared)
        owner = name.scope.word if name.scope else inside.name if inside else ""
        renamed = tuple(each.word for each in name.scope.parts) if name.scope else ()
        own = tuple(each for each in generics if each.name not in renamed)
        is_entry = b"_Noreturn" in (syntax.text or b"")[: body.start_byte - syntax.start_byte]
        place = Place(place.file, line_of(declarator), (*place.scopes, owner) if name.scope else place.scopes)
        parameters = self._parameters(around["function_declarator"])
        word = name.word or text_of(declared).rpartition("::")[2].replace(" ", "")
        unparsed = self._bodies.pop(body.start_byte, "")
        self.all.append(
            Function(word, owner, place, own, renamed, parameters, is_entry, syntax, self._lower, inside, unparsed)
        )

    def _class(self, syntax: Syntax, place: Place, generics: tuple[Parameter, ...], name: str = "") -> None:
        body, name = syntax.child_by_field_name("body"), self._lower.part(syntax, "name").word or name
        if body is None:
            return
        clauses = [each for each in syntax.children if each.type == "base_class_clause"]
        bases = tuple(base for each in clauses for base in self._lower.each(each.named_children) if base.word)
        pack = [0, *(value for line, value in self._unit.packing if line < place.line)][-1]
        declared = Class(name, place, generics, bases, pack, broken=body.has_error)
        self.all.append(declared)
        self._visit(body, (*place.scopes, name), declared, ())

    def _enumeration(self, syntax: Syntax, place: Place) -> None:
        body = syntax.child_by_field_name("body")
        name = text_of(syntax.child_by_field_name("name"))
        inner = Place(place.file, place.line, (*place.scopes, name))
        self.all.append(Constant(name, place, self._lower.part(syntax, "base") if body else NOTHING))
        start, steps = Node("number", "0"), 0
        for each in body.named_children if body else ():
            if given := each.child_by_field_name("value"):
                start, steps = self._lower(given), 0
            value = Node("binary", "+", (start, Node("number", str(steps))))
            self.all.append(Constant(text_of(each.child_by_field_name("name")), inner, value))
            steps += 1

    def _data(self, syntax: Syntax, place: Place, inside: Class | None) -> None:
        kind = syntax.child_by_field_name("type")
        declarators = [innermost(each) for each in syntax.children_by_field_name("declarator")]
        names = [text_of(name) for name, around in declarators if "function_declarator" not in around]
        if kind and kind.child_by_field_name("body"):
            if kind.type in _CLASSES:
                self._class(kind, place, (), names[0] if names else "")
            elif kind.type == "enum_specifier":
                self._enumeration(kind, place)
        if not names:
            return
        words = {text_of(each) for each in syntax.children if each.type.endswith(("qualifier", "class_specifier"))}
        if syntax.type == "type_definition":
            self.all += [Constant(name, place, self._lower(kind)) for name in names]
            return
        if inside and "static" not in words:
            inside.members |= dict.fromkeys(names, syntax)
        if words & {"const", "constexpr"}:
            for each in self._lower(syntax).descendants():
                if each.kind == "declare" and len(each.parts) == 2 and "array" not in each.note:
                    self.all.append(Constant(each.word, place, each.parts[1]))
