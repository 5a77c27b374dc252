"""Following a test's source far enough to see the arguments of its calls, with no compiler and no headers.

Tests keep their shapes in variables, tables and helper functions, so these are evaluated. Whatever the file does not
define is a `Call` or a `Symbol`, and whatever else cannot be worked out is `UNKNOWN`.
"""

import contextlib
import re
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from . import cpp_values as values
from .cpp_source import as_definition, bare_name, declared, parts, spelled, trees_of
from .cpp_values import UNKNOWN, Call, Symbol, Unknown, Variable, copied

Scope = ChainMap[str, Variable]

_MOST_STEPS = 100_000  # of one test
_MOST_ROUNDS = 300  # of one loop
_MOST_DEPTH = 12
_NOT_WORKED_OUT = (TypeError, ValueError, LookupError, ArithmeticError, AttributeError, RecursionError)
_LITERALS = {"true": True, "false": False, "null": None, "nullptr": None}
_SEQUENCES = ("vector", "array", "initializer_list", "Shape", "FVector", "SVector")
_CASTS = ("static_cast", "const_cast", "reinterpret_cast")
_GROUPS = (
    *("translation_unit", "namespace_definition", "declaration_list", "linkage_specification"),
    *("template_declaration", "field_declaration_list", "preproc_if", "preproc_ifdef"),
)


class Run(NamedTuple):
    """One test, or `main`."""

    name: str
    line: int
    calls: list[Call]  # in order, of the functions that the file does not define


@dataclass(frozen=True)
class _Function:
    parameters: list[Node]
    body: Node
    scope: Scope
    returns: Node | None = None


class _Jump(Exception):
    def __init__(self, kind: str, value: Any = UNKNOWN) -> None:
        self.kind, self.value = kind, value


def runs_of(file: Path) -> Iterator[Run]:
    reader = _Reader()
    for tree in trees_of(file):
        reader.define(tree)
    instances = [each.arguments for each in reader.calls if each.name == "INSTANTIATE" and each.arguments[2:]]
    for suite, name, test in reader.tests:
        rows = [row for _, of, listed, *_ in instances if of == suite and isinstance(listed, list) for row in listed]
        for row in rows or [UNKNOWN]:
            yield Run(name, test.body.start_point.row + 1, reader.run(test, row))


class _Reader:
    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.tests: list[tuple[str, str, _Function]] = []
        self._globals: Scope = ChainMap()
        self._functions: dict[str, list[_Function]] = {}
        self._structs: dict[str, list[Node]] = {}  # the declarations of their fields
        self._aliases: dict[str, Node] = {}
        self._steps = self._depth = 0
        self._parameter: Any = UNKNOWN

    def run(self, test: _Function, parameter: Any) -> list[Call]:
        self.calls, self._steps, self._parameter = [], 0, parameter
        with contextlib.suppress(_Jump, *_NOT_WORKED_OUT):
            self._execute(test.body, test.scope)
        return self.calls

    def define(self, node: Node) -> None:
        field = node.child_by_field_name
        if node.type in _GROUPS:
            for each in parts(node):
                self._steps = 0
                with contextlib.suppress(_Jump, *_NOT_WORKED_OUT):
                    self.define(each)
        elif node.type == "function_definition" and (body := field("body")) and (declarator := field("declarator")):
            name, around = declared(declarator)
            signature = around.get("function_declarator")
            parameters = parts(signature and signature.child_by_field_name("parameters"))
            function = _Function(parameters, body, self._globals, field("type"))
            if name in ("TEST", "TEST_F", "TEST_P") and parameters[1:]:
                self.tests.append((spelled(parameters[0]), spelled(parameters[1]), function))
            elif name == "main":
                self.tests.append(("", name, function))
            else:
                self._functions.setdefault(name, []).append(function)
        elif node.type in ("struct_specifier", "class_specifier") and (body := field("body")):
            if any("Test" in spelled(each) for each in parts(node) if each.type == "base_class_clause"):
                self.define(body)  # a fixture, whose members its tests see
            else:
                self._structs[bare_name(field("name"))] = [x for x in parts(body) if x.type == "field_declaration"]
        elif node.type in ("preproc_def", "preproc_function_def") and field("value"):
            self.define(as_definition(node))
        elif node.type == "alias_declaration" and (kind := field("type")):
            self._aliases[spelled(field("name"))] = kind
        elif node.type in ("declaration", "field_declaration"):
            self._execute(node, self._globals)

    # Statements

    def _execute(self, node: Node | None, scope: Scope) -> None:
        if node is None:
            return
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _Jump("return")
        field = node.child_by_field_name
        match node.type:
            case "compound_statement" | "else_clause" | "preproc_if" | "preproc_ifdef" | "try_statement":
                inner = scope if node.type.startswith("preproc") else scope.new_child()
                for each in parts(node):
                    self._execute(each, inner)
            case "declaration" | "field_declaration":
                self._declare(node, scope)
            case "expression_statement":
                for each in parts(node):
                    self._value(each, scope)
            case "if_statement":
                self._execute(field("consequence" if self._value(field("condition"), scope) else "alternative"), scope)
            case "for_statement" | "for_range_loop" | "while_statement" | "do_statement":
                self._loop(node, scope.new_child())
            case "return_statement" | "break_statement" | "continue_statement":
                raise _Jump(node.type.removesuffix("_statement"), self._value(next(iter(parts(node)), None), scope))
            case "struct_specifier" | "alias_declaration":
                self.define(node)

    def _loop(self, node: Node, scope: Scope) -> None:
        for _ in zip(self._rounds(node, scope), range(_MOST_ROUNDS), strict=False):
            try:
                self._execute(node.child_by_field_name("body"), scope)
            except _Jump as jump:
                if jump.kind == "break":
                    break
                if jump.kind == "return":
                    raise

    def _rounds(self, node: Node, scope: Scope) -> Iterator[None]:
        field = node.child_by_field_name
        if node.type == "for_range_loop":
            items, declarator = self._value(field("right"), scope), field("declarator")
            for item in list(items) if isinstance(items, list) else ():
                scope[declared(declarator)[0] if declarator else ""] = Variable(item)
                yield
            return
        self._execute(field("initializer"), scope)
        if node.type == "do_statement":
            yield
        while self._value(field("condition"), scope):
            yield
            self._value(field("update"), scope)

    def _declare(self, node: Node, scope: Scope) -> None:
        kind = node.child_by_field_name("type")
        if kind and kind.type == "struct_specifier":
            self.define(kind)
            kind = kind.child_by_field_name("name")
        for declarator in node.children_by_field_name("declarator"):
            name, around = declared(declarator)
            given = declarator.child_by_field_name("value") or node.child_by_field_name("default_value")
            value: Any = UNKNOWN
            with contextlib.suppress(*_NOT_WORKED_OUT):
                if "function_declarator" in around:  # or Type name(a, b), which the parser cannot tell from one
                    names = parts(declarator.child_by_field_name("parameters"))
                    arguments = [self._named(bare_name(each), scope).value for each in names]
                    value = self._constructed(kind, arguments, node) if scope is not self._globals else value
                elif given and given.type == "argument_list":
                    value = self._constructed(kind, [self._value(each, scope) for each in parts(given)], node)
                elif "array_declarator" in around:
                    items = self._value(given, scope) if given else []
                    value = [self._as_type(kind, each, node) for each in items] if isinstance(items, list) else items
                    if length := self._value(around["array_declarator"].child_by_field_name("size"), scope):
                        values.METHODS["resize"](value, length, 0 if given else UNKNOWN)
                elif around.keys() & {"pointer_declarator", "reference_declarator"}:
                    value = self._value(given, scope)
                else:
                    value = self._as_type(kind, copied(self._value(given, scope)) if given else [], node)
            scope[name] = Variable(value)

    # Types

    def _as_type(self, kind: Node | None, value: Any, at: Node) -> Any:
        """What a variable of that type holds, when it is given this value or these braces."""
        kind = self._aliases.get(bare_name(kind), kind)
        name = bare_name(kind)
        if not isinstance(value, list):
            return values.converted(name, value)
        if name in self._structs:
            fields: Scope = self._globals.new_child()
            for each in self._structs[name]:
                self._declare(each, fields)
            types = [x.child_by_field_name("type") for x in self._structs[name] for _ in _data_members(x)]
            names = [member for each in self._structs[name] for member in _data_members(each)]
            for member, of, item in zip(names, types, value, strict=False):
                fields[member] = Variable(self._as_type(of, item, at))
            return fields.maps[0]
        if name in _SEQUENCES:
            item_type = _first_argument(kind)
            return [self._as_type(item_type, each, at) for each in value] if item_type else value
        if name == "StorageShape":
            return value or [[], []]
        if name.endswith("ContextPara"):
            return self._record(name, value, None, at)
        return values.converted(name, 0) if not value and values.size_of(name) else value

    def _constructed(self, kind: Node | None, arguments: list[Any], at: Node) -> Any:
        name = bare_name(self._aliases.get(bare_name(kind), kind))
        if name in _SEQUENCES and arguments:
            items: list[Any] = []
            values.METHODS["assign"](items, *[*arguments, 0][:2])
            return copied(items)
        if name in self._structs or name in _SEQUENCES or name == "StorageShape":
            return copied(arguments[0]) if len(arguments) == 1 else self._as_type(kind, copied(arguments), at)
        if values.size_of(name):
            return values.converted(name, arguments[0])
        return self._call_named(name, [Variable(each) for each in arguments], None, at)

    # Expressions

    def _named(self, name: str, scope: Scope) -> Variable:
        return scope.get(name) or Variable(Symbol(name))

    def _variable(self, node: Node | None, scope: Scope) -> Variable:
        """That which an expression names, or else a new one with its value."""
        if node and node.type in ("identifier", "qualified_identifier"):
            return self._named(bare_name(node), scope)
        if node and node.type == "field_expression":
            owner, name = self._value(parts(node)[0], scope), bare_name(node.child_by_field_name("field"))
            if parts(node)[0].type == "this":
                return self._named(name, scope)
            if isinstance(owner, list) and name in ("first", "second") and len(owner) == 2:
                return Variable(values.METHODS[name](owner))
            return owner.get(name, Variable()) if isinstance(owner, dict) else Variable()
        if node and node.type == "pointer_expression" and spelled(node).startswith("*"):
            pointer = self._value(parts(node)[0], scope)
            return pointer if isinstance(pointer, Variable) else Variable(pointer)
        return Variable(self._value(node, scope))

    def _value(self, node: Node | None, scope: Scope) -> Any:
        self._steps += 1
        try:
            return self._evaluate(node, scope) if node else UNKNOWN
        except _NOT_WORKED_OUT:
            return UNKNOWN

    def _evaluate(self, node: Node, scope: Scope) -> Any:
        field, inner = node.child_by_field_name, parts(node)
        sign = spelled(field("operator"))
        match node.type:
            case "number_literal":
                return values.number(spelled(node))
            case "string_literal":
                return spelled(node)[1:-1]
            case "pointer_expression" if sign == "&":
                variable = self._variable(inner[0], scope)
                return variable if variable.value is None or variable.value is UNKNOWN else variable.value
            case "identifier" | "qualified_identifier" | "field_expression" | "pointer_expression":
                return self._variable(node, scope).value
            case "initializer_list":
                return [self._value(each, scope) for each in inner]
            case "parenthesized_expression" | "condition_clause" | "comma_expression" | "initializer_pair":
                return [self._value(each, scope) for each in inner][-1]
            case "compound_literal_expression" | "cast_expression":
                return self._as_type(field("type"), self._value(field("value"), scope), node)
            case "conditional_expression":
                condition = self._value(field("condition"), scope)
                chosen = field("consequence" if condition else "alternative")
                return UNKNOWN if isinstance(condition, Unknown) else self._value(chosen, scope)
            case "unary_expression":
                value = self._value(inner[0], scope)
                if sign == "!":
                    return UNKNOWN if isinstance(value, Unknown) else value in (None, 0)
                return -value if sign == "-" else ~value if sign == "~" else value
            case "binary_expression":
                left = self._value(field("left"), scope)
                if sign in ("&&", "||"):
                    return left if bool(left) == (sign == "||") else self._value(field("right"), scope)
                return values.combined(sign, left, self._value(field("right"), scope))
            case "assignment_expression":
                return self._assign(inner[0], sign[:-1], self._value(field("right"), scope), scope)
            case "update_expression":
                return self._assign(inner[0], sign[0], 1, scope)
            case "subscript_expression":
                return self._value(inner[0], scope)[self._value(parts(inner[1])[0], scope)]
            case "sizeof_expression":
                return values.size_of(bare_name(inner[0]).strip("()"))
            case "lambda_expression" if body := field("body"):
                signature = field("declarator")
                return _Function(parts(signature and signature.child_by_field_name("parameters")), body, scope)
            case "call_expression":
                return self._call(inner[0], parts(field("arguments")), scope)
        return _LITERALS.get(node.type, UNKNOWN)

    def _assign(self, target: Node, sign: str, value: Any, scope: Scope) -> Any:
        value = values.combined(sign, self._value(target, scope), value) if sign else copied(value)
        if target.type == "subscript_expression":
            self._value(parts(target)[0], scope)[self._value(parts(parts(target)[1])[0], scope)] = value
        elif isinstance((variable := self._variable(target, scope)).value, list) and isinstance(value, list):
            variable.value[:] = value  # what points to it sees the change
        else:
            variable.value = value
        return value

    def _call(self, callee: Node, given: list[Node], scope: Scope) -> Any:
        arguments = [self._variable(each, scope) for each in given]
        plain, name = [each.value for each in arguments], bare_name(callee)
        if callee.type == "field_expression":
            receiver, name = self._value(parts(callee)[0], scope), bare_name(callee.child_by_field_name("field"))
            if isinstance(receiver, list) and name in values.METHODS:
                return values.METHODS[name](receiver, *plain)
            if name in ("c_str", "get"):
                return receiver
            if parts(callee)[0].type != "this":
                return self._record(name, plain, receiver, callee)
        if name in (*_CASTS, "CreateFrom"):
            return values.converted(re.sub(r".*?<\s*(std::)?|\s*>$", "", spelled(callee)), plain[0])
        if name in self._structs or name in self._aliases or name in (*_SEQUENCES, "StorageShape"):
            if name not in self._functions:
                return self._constructed(callee, plain, callee)
        elif values.size_of(name):
            return values.converted(name, plain[0])
        return self._call_named(name, arguments, self._named(name, scope).value, callee)

    def _call_named(self, name: str, arguments: list[Variable], closure: Any, at: Node) -> Any:
        plain = [each.value for each in arguments]
        candidates = [closure] if isinstance(closure, _Function) else self._functions.get(name, [])
        if fitting := [each for each in candidates if len(each.parameters) >= len(arguments)]:
            return self._enter(min(fitting, key=lambda each: len(each.parameters)), arguments)
        if name == "GetParam":
            return copied(self._parameter)
        return values.FUNCTIONS[name](*plain) if name in values.FUNCTIONS else self._record(name, plain, None, at)

    def _enter(self, function: _Function, arguments: list[Variable]) -> Any:
        scope = function.scope.new_child()
        for index, parameter in enumerate(function.parameters):
            field = parameter.child_by_field_name
            given = arguments[index] if index < len(arguments) else self._variable(field("default_value"), scope)
            if declarator := field("declarator"):
                name, around = declared(declarator)
                indirect = around.keys() & {"pointer_declarator", "array_declarator"}
                if "reference_declarator" in around and not spelled(parameter).startswith("const"):
                    scope[name] = given
                else:
                    value = given.value if indirect else self._as_type(field("type"), copied(given.value), parameter)
                    scope[name] = Variable(value)
        self._depth += 1
        try:
            self._execute(function.body if self._depth < _MOST_DEPTH else None, scope)
        except _Jump as jump:
            return self._as_type(function.returns, jump.value, function.body)
        finally:
            self._depth -= 1
        return UNKNOWN

    def _record(self, name: str, arguments: list[Any], receiver: Any, at: Node) -> Call:
        call = Call(name, copied(arguments), receiver, at.start_point.row + 1)
        self.calls.append(call)
        if name == "aclrtMalloc" and isinstance(arguments[0], Variable):
            arguments[0].value = call
        elif name == "aclrtMemcpy" and isinstance(arguments[0], Call):
            arguments[0].contents = call.arguments[2]
        return call


def _data_members(declaration: Node) -> list[str]:
    found = map(declared, declaration.children_by_field_name("declarator"))
    return [name for name, around in found if "function_declarator" not in around]


def _first_argument(kind: Node | None) -> Node | None:
    """The T of std::vector<T>."""
    while kind and kind.type not in ("template_type", "template_function"):
        kind = kind.child_by_field_name("name") or kind.child_by_field_name("type")
    return next(iter(parts(kind and kind.child_by_field_name("arguments"))), None)
