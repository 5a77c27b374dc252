"""C++ statements and expressions, from tree-sitter's tree to the few forms that the rules tell apart.

What does not parse keeps the parts that do, so a call inside a parse error is still a call.
"""

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import tree_sitter_cpp
from tree_sitter import Language, Parser
from tree_sitter import Node as Syntax

_PARSER = Parser(Language(tree_sitter_cpp.language()))
_INTEGER = re.compile(r"(-?)(0x[\da-f]{1,16}|0b[01]{1,64}|\d{1,20})[ul]*")
_CAST = re.compile(r"(static|reinterpret|const|dynamic)_cast|u?int\d+_t|size_t|move")
_NAMES = ("identifier", "type_identifier", "field_identifier", "namespace_identifier", "primitive_type", "this")
_OPERATORS = {"and": "&&", "or": "||", "not": "!"}
_LIKE_A_TEMPLATE = re.compile(r" <(?= )(?<=\w <)(?=(?:->|[^;{}>])*?(?:&&|\|\|)(?:->|[^;{}>])*?\s>[=\s])")
_LABEL, UNSCOPED = ":", "#if"  # marks on a block


@dataclass(slots=True, eq=False)
class Node:
    """By kind, the meaning of `word` and `parts`:

    number: the value. name: the last identifier, its template arguments, and `scope` before it. field: its name, the
    object and template arguments. call: callee, arguments. binary, unary, assign: operator, operands. choice and if:
    test, two arms. declare: the variable, its type and initialisers. lambda: body, parameters. loop, block: children.
    """

    kind: str
    word: str = ""
    parts: tuple["Node", ...] = ()
    line: int = 0
    scope: "Node | None" = None
    note: str = ""  # the source of a test, or a declaration's qualifiers

    @property
    def declares(self) -> bool:
        """A name that outlives the statement, as it does when the test is that of an #if."""
        if self.kind == "if" and self.parts[1].note == UNSCOPED:
            return any(each.declares for each in self.parts[1].parts)
        return self.kind == "declare"

    def descendants(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.parts


NOTHING = Node("block")


@dataclass(frozen=True)
class Guard:
    """Lines under an #if that is not settled until the dtypes or the tiling key are."""

    first: int
    last: int
    test: str

    @property
    def on_key(self) -> bool:
        return "TILING_KEY_VAR" in self.test


def parse(text: str) -> Syntax:
    return _PARSER.parse(text.encode(errors="replace")).root_node


def with_plain_comparisons(text: str) -> str:
    """The parser takes `a < 1 && b >= 2` to assign 2 to `a<1 && b>`. `a + 0` is no template."""
    return _LIKE_A_TEMPLATE.sub(" + 0 <", text)


def text_of(syntax: Syntax | None) -> str:
    return (syntax.text or b"").decode(errors="replace") if syntax else ""


def line_of(syntax: Syntax) -> int:
    return syntax.start_point[0] + 1


@functools.lru_cache(maxsize=4096)
def expression(text: str) -> Node:
    root = parse(f"int f() {{ return {with_plain_comparisons(text)}; }}")
    returns = (node for node in Lowering()(root).descendants() if node.kind == "return" and node.parts)
    return NOTHING if root.has_error else next(returns, Node("return", parts=(NOTHING,))).parts[0]


def innermost(declarator: Syntax) -> tuple[Syntax, dict[str, Syntax]]:
    """The name that a declarator declares, and by type the declarators around it."""
    around = {}
    while declarator.type.endswith("declarator") and declarator.named_children:
        around[declarator.type] = declarator
        declarator = declarator.child_by_field_name("declarator") or declarator.named_children[-1]
    return declarator, around


class Lowering:
    def __init__(self, guards: Sequence[Guard] = ()) -> None:
        self.guards = guards

    def __call__(self, syntax: Syntax | None) -> Node:
        if syntax is None:
            return NOTHING
        if form := _FORMS.get(syntax.type):
            return form(self, syntax)
        parts = self.each(syntax.named_children)
        return Node("block", parts=parts) if parts else NOTHING

    def each(self, children: Sequence[Syntax]) -> tuple[Node, ...]:
        return tuple([self(child) for child in children])

    def part(self, syntax: Syntax, name: str) -> Node:
        return self(syntax.child_by_field_name(name))

    def listed(self, syntax: Syntax, name: str) -> tuple[Node, ...]:
        found = syntax.child_by_field_name(name)
        return self.each(found.named_children) if found else ()

    def guarded(self, children: Sequence[Syntax], after: int) -> tuple[Node, ...]:
        """With the tests of the #if lines between line `after` and each."""
        placed = []
        for child in children:
            node, line = self(child), line_of(child)
            around = [each for each in self.guards if after < each.first <= line <= each.last]
            if node.kind == "declare" and not all(each.on_key for each in around):
                node.note += " alternative"
            placed.append((node, [each for each in around if each.on_key or (after and node.kind != "declare")]))
        parts: list[Node] = []
        for guards, group in itertools.groupby(placed, key=lambda each: each[1]):
            nodes = tuple(node for node, _ in group)
            for guard in guards:
                arms = expression(guard.test), Node("block", parts=nodes, note=UNSCOPED), NOTHING
                nodes = (Node("if", parts=arms, line=guard.first, note=guard.test),)
            parts += nodes
        return tuple(parts)

    def _block(self, syntax: Syntax) -> Node:
        first, last, children = line_of(syntax), syntax.end_point[0], syntax.named_children
        if any(first < guard.first <= last for guard in self.guards):
            parts = self.guarded(children, first)
        else:
            parts = self.each(children)
        if labels := [at for at, part in enumerate(parts) if part.kind == "block" and part.word == _LABEL]:
            # A goto may jump over the returns before its label.
            parts = (Node("loop", parts=parts[: labels[-1]]), *parts[labels[-1] :])
        return Node("block", parts=parts)

    def _inner(self, syntax: Syntax) -> Node:
        children = syntax.named_children
        return self(children[0]) if len(children) == 1 else Node("block", parts=self.each(children))

    def _number(self, syntax: Syntax) -> Node:
        text = text_of(syntax).lower().replace("'", "")
        match = _INTEGER.fullmatch({"true": "1", "false": "0"}.get(text, text))
        if not match:
            return NOTHING
        base = 8 if re.fullmatch("0[0-7]+", match[2]) else 10 if match[2].isdigit() else 0
        return Node("number", str(int(match[1] + match[2], base)))

    def _name(self, syntax: Syntax) -> Node:
        return Node("name", text_of(syntax), line=line_of(syntax))

    def _template(self, syntax: Syntax) -> Node:
        name = text_of(syntax.child_by_field_name("name"))
        return Node("name", name, self.listed(syntax, "arguments"), line_of(syntax))

    def _qualified(self, syntax: Syntax) -> Node:
        name, scope = self.part(syntax, "name"), self.part(syntax, "scope")
        return Node("name", name.word, name.parts, line_of(syntax), name.scope or (scope if scope.word else None))

    def _field(self, syntax: Syntax) -> Node:
        name = self.part(syntax, "field")
        return Node("field", name.word, (self.part(syntax, "argument"), *name.parts), name.line)

    def _call(self, syntax: Syntax) -> Node:
        callee, given = self.part(syntax, "function"), self.listed(syntax, "arguments")
        if len(given) == 1 and _CAST.fullmatch(callee.word):
            return given[0]
        if callee.word in ("likely", "unlikely") and given:
            return given[0]
        return Node("call", callee.word, (callee, *given), callee.line or line_of(syntax))

    def _new(self, syntax: Syntax) -> Node:
        made = self.part(syntax, "type")
        given = self.listed(syntax, "arguments") or self.listed(syntax, "value")
        return Node("call", made.word, (made, *given), line_of(syntax))

    def _operation(self, syntax: Syntax) -> Node:
        operator = text_of(syntax.child_by_field_name("operator"))
        kind = {"binary_expression": "binary", "assignment_expression": "assign"}.get(syntax.type, "unary")
        parts = self.each(syntax.named_children)
        misread = kind == "assign" and text_of(syntax.children[0]).endswith(">")  # from `a<1 && b>=2`
        if misread or len(parts) != (1 if kind == "unary" else 2):
            return Node("block", parts=parts)
        if syntax.type == "update_expression":
            return Node("assign", f"{operator[:1]}=", (parts[0], Node("number", "1")))
        return Node(kind, _OPERATORS.get(operator, operator), parts, line_of(syntax))

    def _if(self, syntax: Syntax) -> Node:
        parts = tuple(self.part(syntax, name) for name in ("condition", "consequence", "alternative"))
        kind = "if" if syntax.type == "if_statement" else "choice"
        return Node(kind, parts=parts, line=line_of(syntax), note=text_of(syntax.child_by_field_name("condition")))

    def _switch(self, syntax: Syntax) -> Node:
        """As a chain of ifs, in which a case runs on into the next until one ends."""
        subject, body = self.part(syntax, "condition"), syntax.child_by_field_name("body")
        arms: list[tuple[Syntax | None, Node]] = []
        following = NOTHING
        for case in reversed([each for each in (body.named_children if body else ()) if each.type == "case_statement"]):
            label = case.child_by_field_name("value")
            ends = re.search(r"\b(break|return\b[^;]*);[\s}]*$", text_of(case))
            own = self.each(case.named_children[bool(label) :])
            following = Node("block", parts=own if ends else (*own, following))
            arms.append((label, following))
        chain = next((arm for label, arm in arms if label is None), NOTHING)
        for label, arm in arms:
            if label:
                test = Node("binary", "==", (subject, self(label)))
                note = f"{text_of(syntax.child_by_field_name('condition'))} == {text_of(label)}"
                chain = Node("if", parts=(test, arm, chain), line=line_of(label), note=note)
        return chain

    def _loop(self, syntax: Syntax) -> Node:
        test = text_of(syntax.child_by_field_name("condition")).strip("() ")
        if syntax.type == "do_statement" and test in ("0", "false"):
            return self.part(syntax, "body")
        return Node("loop", syntax.type, self.each(syntax.named_children), line_of(syntax), note=test)

    def _return(self, syntax: Syntax) -> Node:
        return Node("return", parts=self.each(syntax.named_children), line=line_of(syntax))

    def _lambda(self, syntax: Syntax) -> Node:
        return Node("lambda", parts=(self.part(syntax, "body"),), line=line_of(syntax))

    def _alias(self, syntax: Syntax) -> Node:
        name, target = text_of(syntax.child_by_field_name("name")), self.part(syntax, "type")
        return Node("declare", name, (NOTHING, target), line_of(syntax), note="const")

    def _member_initialiser(self, syntax: Syntax) -> Node:
        name, *rest = syntax.named_children
        given = self.each(rest[-1].named_children) if rest else ()
        return Node("initialise", self(name).word, given, line_of(syntax))

    def declaration(self, syntax: Syntax) -> Node:
        kind = self.part(syntax, "type")
        fixed = any(child.type == "type_qualifier" and b"const" in (child.text or b"") for child in syntax.children)
        declared = []
        for declarator in syntax.children_by_field_name("declarator"):
            name, around = innermost(declarator)
            value = declarator.child_by_field_name("value") or syntax.child_by_field_name("default_value")
            listed = value and value.type in ("argument_list", "initializer_list")
            given = () if value is None else self.each(value.named_children if listed else [value])
            if called := around.get("function_declarator"):  # `Kernel op(pipe);` parses as a prototype
                given = tuple(each.parts[0] if each.parts else each for each in self.listed(called, "parameters"))
            marks = [each.removesuffix("_declarator") for each in around] + ["const"] * fixed
            declared.append(Node("declare", text_of(name), (kind, *given), line_of(syntax), note=" ".join(marks)))
        return declared[0] if len(declared) == 1 else Node("block", parts=tuple(declared))


_FORMS: dict[str, Callable[[Lowering, Syntax], Node]] = {
    name: form
    for names, form in [
        (" ".join(_NAMES), Lowering._name),
        ("number_literal true false", Lowering._number),
        ("template_function template_type template_method", Lowering._template),
        ("qualified_identifier", Lowering._qualified),
        ("field_expression", Lowering._field),
        ("call_expression", Lowering._call),
        ("new_expression compound_literal_expression", Lowering._new),
        ("binary_expression assignment_expression unary_expression", Lowering._operation),
        ("pointer_expression update_expression", Lowering._operation),
        ("if_statement conditional_expression", Lowering._if),
        ("switch_statement", Lowering._switch),
        ("for_statement for_range_loop while_statement do_statement", Lowering._loop),
        ("return_statement", Lowering._return),
        ("lambda_expression", Lowering._lambda),
        ("alias_declaration", Lowering._alias),
        ("field_initializer", Lowering._member_initialiser),
        ("declaration field_declaration", Lowering.declaration),
        ("compound_statement", Lowering._block),
        ("parenthesized_expression condition_clause expression_statement else_clause", Lowering._inner),
        ("labeled_statement", lambda lower, syntax: Node("block", _LABEL, lower.each(syntax.named_children[1:]))),
        ("dependent_name dependent_type", Lowering._inner),
        ("try_statement", lambda lower, syntax: lower.part(syntax, "body")),
        ("ERROR", Lowering._loop),  # it may or may not run, so a stray return in it ends nothing
        ("type_descriptor", lambda lower, syntax: lower.part(syntax, "type")),
        ("cast_expression", lambda lower, syntax: lower.part(syntax, "value")),
        ("sized_type_specifier", Lowering._name),
    ]
    for name in names.split()
}
