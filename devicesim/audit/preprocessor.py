"""Source files as the compiler would see them for one architecture, with their line numbers unchanged.

A condition that the tree does not settle, such as one on a dtype, keeps all of its branches.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..trees.targets import UNDEFINED, Target
from .macros import WORD, Macro, definition, expand, words_of
from .syntax import Guard, expression
from .values import constant, truth

_COMMENT_OR_LITERAL = re.compile(
    r"""//(?:[^\n\\]+|\\.?)*+|/\*.*?(?:\*/|\Z)|R"(\w*)\(.*?\)\1"|"(?:[^"\\\n]+|\\.)*+"|'(?:[^'\\\n]|\\.)'""", re.DOTALL
)
_PLAIN_STRING = re.compile(r'"[\w./+-]*"', re.ASCII)
_DIRECTIVE = re.compile(r"\n[ \t]*#[ \t]*(\w*)((?:[^\n\\]+|\\[ \t]*\n|\\)*+)")
_DEFINED = re.compile(r"\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_MOST_INCLUDE_DEPTH = 100

# The toolkit's macros, in the plainest C++ that means the same to the rules.
HOST_STRUCT_MARK = "devicesim_host_struct"
_QUALIFIERS = """__aicore__ __gm__ __ubuf__ __cbuf__ __ca__ __cb__ __cc__ __local_mem__ __simt_vf__ __simd_vf__
    __simt_callee__ __simd_callee__ __VEC_SCOPE__ __restrict __restrict__ __inline__ __forceinline__ __host_aicore__
    __tiling_data_ptr__ __vector__ __cube__ __no_simd_vf_fusion__ ASCENDC_EXTERN_C LAUNCH_BOUND(...)
    __launch_bounds__(...) __attribute__(...) __mix__(...) _Pragma(...) static_assert(...) OP_LOGD(...) OP_LOGI(...)
    OP_LOGW(...) OP_LOGE(...) ASCENDC_ASSERT(...) ASCENDC_TPL_ARGS_DECL(...)"""
_TOOLKIT = dict(
    map(
        definition,
        [
            *_QUALIFIERS.split(),
            "__global__ _Noreturn",  # a specifier that the grammar knows, and that no kernel uses
            "TILING_KEY_IS(key) (TILING_KEY_IS(key))",
            "ASCEND_IS_AIV (is_vector_core)",
            "ASCEND_IS_AIC (is_cube_core)",
            "ASCEND_IS_NOT_AIV (is_cube_core)",
            "ASCEND_IS_NOT_AIC (is_vector_core)",
            f"BEGIN_TILING_DATA_DEF(name) struct name : {HOST_STRUCT_MARK} {{",
            "END_TILING_DATA_DEF };",
            "CATLASS_DEVICE inline",  # its library is a submodule, which a checkout may lack
            "TILING_DATA_FIELD_DEF(type, name) type name;",
            "TILING_DATA_FIELD_DEF_ARR(type, length, name) type name[length];",
            "TILING_DATA_FIELD_DEF_STRUCT(type, name) type name;",
            *(f"{name}(test, log, ...) if (test) {{ __VA_ARGS__; }}" for name in ("OP_CHECK_IF", "OP_TILING_CHECK")),
        ],
    )
)
# The rules look for these by name, so a tree's own definition of one is not expanded.
_KEPT = re.compile(
    r"\w*REGISTER_\w*TILING_TEMPLATE\w*|REGISTER_TILING_\w+|IMPL_OP_OPTILING|(GET|COPY)_TILING_\w+"
    r"|GET_TPL_TILING_KEY|GEN_REDUCE_TILING_KEY|OP_CHECK_NULL\w*|OP_LOG\w+|\w+_ERR_REPORT\w*"
)


def without_comments(text: str) -> str:
    """Strings go too, except those that may name a file or an operator."""

    def blank(match: re.Match[str]) -> str:
        found = match[0]
        if found[0] == "/":
            return "\n" * found.count("\n") or " "
        if found[0] == "'":
            return "'c'"
        return found if _PLAIN_STRING.fullmatch(found) else '""' + "\\\n" * found.count("\n")

    return _COMMENT_OR_LITERAL.sub(blank, text)


@dataclass
class Piece:
    """A directive, and the code from there to the next one."""

    directive: str
    rest: str
    line: int
    gap: str  # the line ends that the directive takes up
    code: str

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(self.code)


def pieces(text: str) -> list[Piece]:
    parts = _DIRECTIVE.split("\n" + without_comments(text))
    found: list[Piece] = []
    line = 0
    for directive, rest, code in zip(["", *parts[1::3]], ["", *parts[2::3]], parts[::3], strict=True):
        gap = "\n" * (rest.count("\n") + bool(found))
        found.append(Piece(directive, rest.replace("\\", " ").strip(), line + 1, gap, code.replace("\\\n", "\n")))
        line += len(gap) + code.count("\n")
    return found


@dataclass(frozen=True)
class Unit:
    """One file, preprocessed."""

    path: str
    text: str
    guards: tuple[Guard, ...]
    packing: tuple[tuple[int, int], ...]  # from each line on, the largest alignment; 0 for no limit


@dataclass
class _Conditional:
    outer: bool  # whether the code around it is live
    live: bool = False
    settled: bool = False  # an earlier branch is surely taken
    sure: bool = True
    first: bool = True
    key_tests: list[str] = field(default_factory=list)
    guard: tuple[int, str] | None = None
    braces: int = 0


class Preprocessor:
    def __init__(
        self,
        read: Callable[[str], list[Piece]],
        resolve: Callable[[str, str], str | None],
        architecture: Target | None = None,
    ) -> None:
        self._read, self._resolve = read, resolve
        self._macros = _TOOLKIT | {
            name: Macro(None, value) for name, value in (architecture.macros.items() if architecture else ())
        }
        self._seen: set[str] = set()
        self.units: list[Unit] = []
        self.missing: list[tuple[str, int, str]] = []  # includes that are not in the tree

    def run(self, paths: Iterable[str]) -> "Preprocessor":
        for path in paths:
            self._include(path, 0)
        return self

    def _include(self, path: str, depth: int) -> None:
        if path in self._seen or depth > _MOST_INCLUDE_DEPTH:
            return
        self._seen.add(path)
        parts: list[str] = []
        stack: list[_Conditional] = []
        guards: list[Guard] = []
        packing, packs = [], [0]
        found = self._read(path)
        for piece, following in zip(found, [*found[1:], None], strict=False):
            if piece.directive in ("if", "ifdef", "ifndef", "elif", "else", "endif"):
                self._branch(piece, following, stack, guards)
            elif not stack or stack[-1].live:
                if piece.directive == "include":
                    name = piece.rest.strip('"<> ')
                    if target := self._resolve(path, name):
                        self._include(target, depth + 1)
                    else:
                        self.missing.append((path, piece.line, name))
                elif piece.directive in ("define", "undef"):
                    self._define(piece, stack)
                elif piece.directive == "pragma" and piece.rest.startswith("pack"):
                    packing.append((piece.line, _pack(piece.rest, packs)))
            if stack and not stack[-1].live:
                parts += [piece.gap, "\n" * piece.code.count("\n")]
                continue
            if stack and not stack[-1].sure:
                stack[-1].braces += piece.code.count("{") - piece.code.count("}")
            parts += [piece.gap, expand(piece.code, self._macros, piece.words) if piece.words else piece.code]
        self.units.append(Unit(path, "".join(parts)[1:], tuple(guards), tuple(packing)))

    def _define(self, piece: Piece, stack: list[_Conditional]) -> None:
        name, macro = definition(piece.rest, all(each.sure for each in stack))
        if name in _TOOLKIT or _KEPT.fullmatch(name):
            return
        old = self._macros.pop(name, None)
        if piece.directive == "undef":
            return
        if old and not old.sure and old.body != macro.body and not all(each.first for each in stack):
            # Either may be the one in force: a value becomes unknown, and statements add up.
            both = f"{old.body}; {macro.body}" if ";" in old.body else old.body
            macro = replace(macro, body=name if macro.parameters is None else both)
        self._macros[name] = macro

    def _branch(self, piece: Piece, following: Piece | None, stack: list[_Conditional], guards: list[Guard]) -> None:
        if piece.directive.startswith("if"):
            stack.append(_Conditional(outer=not stack or stack[-1].live))
        elif not stack:
            return
        else:
            stack[-1].first = False
        state = stack[-1]
        if state.guard:
            guards.append(Guard(state.guard[0], piece.line, state.guard[1]))
            state.guard = None
        if piece.directive == "endif":
            stack.pop()
            return
        # Keeping a second branch that opens a brace would unbalance the rest of the file.
        if not state.outer or state.settled or state.braces:
            state.live = False
            return
        forms = {"ifdef": f"defined({piece.rest})", "ifndef": f"!defined({piece.rest})", "else": "1"}
        test = self._settled_parts(forms.get(piece.directive, piece.rest))
        holds = truth(constant(expression(test)))
        defines = following and following.directive == "define" and definition(following.rest)[0] == piece.rest
        if holds is None and piece.directive == "ifndef" and defines:
            holds = True
        state.live, state.settled = holds is not False, holds is True
        state.sure &= holds is not None
        if state.key_tests or "TILING_KEY_VAR" in test:
            # Keys exclude each other, so only a branch that names none depends on those before it.
            earlier = [] if "TILING_KEY_VAR" in test else state.key_tests
            state.guard = piece.line, " && ".join([*(f"!({each})" for each in earlier), f"({test})"])
            state.key_tests.append(test)
        elif state.live and not state.sure:
            state.guard = piece.line, "undecided"

    def _settled_parts(self, test: str) -> str:
        def defined(match: re.Match[str]) -> str:
            name = match[1] or match[2]
            if name == "TILING_KEY_VAR" or (name in self._macros and self._macros[name].sure):
                return "1"
            return "0" if name in UNDEFINED else "undecided"

        test = _DEFINED.sub(defined, test)
        unsure = {name for name in WORD.findall(test) if name in self._macros and not self._macros[name].sure}
        if "TILING_KEY_VAR" not in test:
            test = WORD.sub(lambda word: "undecided" if word[0] in unsure else word[0], test)
        if "__NPU_ARCH__" in test:
            test = re.sub(r"\b3101\b", "3510", test)  # arch35's earlier number
        return expand(test, self._macros)


def _pack(pragma: str, packs: list[int]) -> int:
    if "push" in pragma:
        packs.append(packs[-1])
    number = re.search(r"\d{1,3}", pragma)
    if "pop" in pragma:
        packs[:] = packs[:-1] or [0]
    elif number or "push" not in pragma:
        packs[-1] = int(number[0]) if number else 0
    return packs[-1]
