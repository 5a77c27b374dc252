"""Translates a module of integer formulas into C++.

A function there has `int` and `bool` parameters, sets each name once, and branches only by `if ...: return`.
"""

import ast
import inspect
from types import ModuleType

from .declarations import within

_TYPES = {"int": "int64_t"}
_SIGNS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "/",
    ast.Mod: "%",
    ast.And: "&&",
    ast.Or: "||",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


def _expression(node: ast.expr | None) -> str:
    match node:
        case ast.Constant(value=int(value)):
            return str(value).lower()
        case ast.Name(id=name):
            return name.lstrip("_")
        case ast.Attribute(value=owner, attr=name):
            return f"{_expression(owner)}.{name}"
        case ast.BinOp(left=left, op=sign, right=right) | ast.Compare(left=left, ops=[sign], comparators=[right]):
            return f"({_expression(left)} {_SIGNS[type(sign)]} {_expression(right)})"
        case ast.BoolOp(op=joint, values=values):
            return f"({f' {_SIGNS[type(joint)]} '.join(map(_expression, values))})"
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return f"!{_expression(operand)}"
        case ast.IfExp(test=test, body=chosen, orelse=other):
            return f"({_expression(test)} ? {_expression(chosen)} : {_expression(other)})"
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            listed = ", ".join(map(_expression, arguments))
            if name[0].isupper():
                return f"{name}{{{listed}}}"
            return f"std::{name}<int64_t>({listed})" if name in ("min", "max") else f"{name.lstrip('_')}({listed})"
    raise ValueError(f"a formula cannot hold `{node and ast.unparse(node)}`")


def _statement(node: ast.stmt) -> str:
    match node:
        case ast.Expr(value=ast.Constant(value=str())):
            return ""
        case ast.Return(value=value):
            return f"return {_expression(value)};"
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return f"const auto {name} = {_expression(value)};"
        case ast.If(test=test, body=body, orelse=[]):
            return f"if ({_expression(test)}) {{ {' '.join(map(_statement, body))} }}"
    raise ValueError(f"a formula cannot hold `{ast.unparse(node)}`")


def _type(annotation: ast.expr | None) -> str:
    return _TYPES.get(name := _expression(annotation), name)


def _definition(node: ast.stmt) -> str:
    if isinstance(node, ast.ClassDef):
        fields = (each for each in node.body if isinstance(each, ast.AnnAssign))
        members = " ".join(f"{_type(each.annotation)} {_expression(each.target)};" for each in fields)
        return f"struct {node.name} {{ {members} }};\n"
    if not isinstance(node, ast.FunctionDef):
        return ""
    parameters = ", ".join(f"{_type(each.annotation)} {each.arg}" for each in node.args.args)
    body = "".join(f"    {line}\n" for line in map(_statement, node.body) if line)
    return f"constexpr {_type(node.returns)} {node.name.lstrip('_')}({parameters}) {{\n{body}}}\n"


def in_cpp(module: ModuleType, namespace: str) -> str:
    definitions = map(_definition, ast.parse(inspect.getsource(module)).body)
    return "#include <algorithm>\n#include <cstdint>\n\n" + within(namespace, "".join(definitions))
