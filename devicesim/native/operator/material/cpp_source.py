"""A test's source as a syntax tree, with the macros that the parser cannot take rewritten."""

import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from ....dependencies import exists
from ....trees.operator_folder import text_of

_PARSER = Parser(Language(tree_sitter_cpp.language()))
_CHECK = re.compile(r"^[ \t]*(?:[A-Z_]+_)?CHECK[A-Z_]*\(", re.MULTILINE)
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|[(){},]')


def parsed(text: str) -> Node:
    return _PARSER.parse(text.encode(errors="replace")).root_node


def trees_of(file: Path) -> Iterator[Node]:
    """Those of the headers beside it that it includes, and then its own."""
    text = text_of(file)
    headers = (file.parent / name for name in re.findall(r'^#include "(\w+\.h)"', text, re.MULTILINE))
    for each in (*(text_of(header) for header in headers if exists(header)), text):
        yield parsed(re.sub(r"\bINSTANTIATE_TEST_(SUITE|CASE)_P\b", "auto _ = INSTANTIATE", _conditions_only(each)))


def _conditions_only(text: str) -> str:
    """CHECK_RET(condition, return 1) has statements for arguments. Lines keep their numbers."""
    pieces, done = [], 0
    for check in _CHECK.finditer(text):
        depth, comma = 1, 0
        for token in _TOKEN.finditer(text, check.end()) if check.start() >= done else ():
            depth += (token[0] in "({") - (token[0] in ")}")
            comma = comma or token.start() * (token[0] == "," and depth == 1)
            if not depth:
                if comma:
                    pieces += [text[done:comma], "\n" * text.count("\n", comma, token.start())]
                    done = token.start()
                break
    return "".join([*pieces, text[done:]])


def as_definition(macro: Node) -> Node:
    """A macro as a constant or a function. One whose body has a semicolon is statements, and any other a value."""
    name, body = (spelled(macro.child_by_field_name(part)).replace("\\\n", " ") for part in ("name", "value"))
    if (parameters := macro.child_by_field_name("parameters")) is None:
        return parsed(f"auto {name} = {body}\n;")
    listed = ", ".join(f"auto {spelled(each)}" for each in parts(parameters))
    return parsed(f"auto {name}({listed}) {{ {'' if ';' in body else 'return'} {body}\n; }}")


def spelled(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def bare_name(node: Node | None) -> str:
    """Without namespaces and template arguments."""
    return spelled(node).partition("<")[0].rpartition("::")[2].removeprefix("template ").strip()


def parts(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"] if node else []


def declared(declarator: Node) -> tuple[str, dict[str, Node]]:
    """Its name, and the declarators around that, by type."""
    around = {}
    while declarator.type.endswith("declarator") and parts(declarator):
        around[declarator.type] = declarator
        declarator = declarator.child_by_field_name("declarator") or parts(declarator)[-1]
    return bare_name(declarator), around
