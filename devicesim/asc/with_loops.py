"""pyasc compiles `with matmul.iterate() as count:` to a loop. Python's cannot repeat, so it becomes a `for`."""

import ast
import linecache
from collections.abc import Iterator
from types import CodeType, FunctionType

_LOOPING = "iterate"


class _Loops(ast.NodeTransformer):
    def visit_With(self, node: ast.With) -> ast.AST:
        self.generic_visit(node)
        match node.items:
            case [ast.withitem(ast.Call(ast.Attribute(attr=name)) as call, target)] if name == _LOOPING:
                return ast.copy_location(ast.For(target or ast.Name("_", ast.Store()), call, node.body, []), node)
        return node


def _nested(code: CodeType) -> Iterator[CodeType]:
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield each
            yield from _nested(each)


def code_with_loops(function: FunctionType) -> CodeType:
    """The whole file is compiled again, so that the function keeps its closure and its line numbers."""
    code = function.__code__
    if _LOOPING not in code.co_names:
        return code
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    module = compile(ast.fix_missing_locations(_Loops().visit(ast.parse(source))), code.co_filename, "exec")
    place = code.co_qualname, code.co_firstlineno
    return next((each for each in _nested(module) if (each.co_qualname, each.co_firstlineno) == place), code)
