"""The byte layouts of the structs that a program declares."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from ..core.operands import align_up
from ..dtypes import DataType
from ..tiling.structs import StructField, TilingStruct
from .declarations import Class, Constant, Place
from .preprocessor import HOST_STRUCT_MARK
from .program import ParsedSources
from .syntax import Lowering, Node, innermost, text_of
from .values import single

_SCALARS = {
    **{f"{u}int{bits}{t}": f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64) for t in ("", "_t")},
    "int": "int32",
    "unsigned": "uint32",
    "unsigned int": "uint32",
    "short": "int16",
    "char": "int8",
    "long": "int64",
    "long long": "int64",
    "unsigned long": "uint64",
    "size_t": "uint64",
    "bool": "bool",
    "float": "float32",
    "double": "float64",
    "half": "float16",
    "bfloat16_t": "bfloat16",
}
_MOST_NESTING = 8


class UnknownLayoutError(Exception):
    pass


class PlacedStruct(TilingStruct):
    """One whose offsets are given, since the compiler's rules are not those of the host macros."""

    def __init__(self, name: str, placed: Iterable[StructField], size: int, alignment: int = 1) -> None:
        super().__init__(name)
        self.fields = {each.name: each for each in placed}
        self.size, self.alignment = size, alignment


def _is_host(declared: Class) -> bool:
    return any(base.word == HOST_STRUCT_MARK for base in declared.bases)


class Layouts:
    """A struct of the toolkit's has an unknown size. It counts as one 8-byte field, and its name joins `opaque`."""

    def __init__(self, program: ParsedSources, opaque: Collection[str] = ()) -> None:
        self._program = program
        self.opaque = set(opaque)

    def is_host_struct(self, name: str) -> bool:
        return any(map(_is_host, self._program.named(Class, name)))

    def of(self, name: str) -> TilingStruct:
        for declared in self._program.named(Class, name):
            return self.of_class(declared)
        raise UnknownLayoutError(f"{name} is not declared in the tree")

    def of_class(self, declared: Class, depth: int = 0) -> TilingStruct:
        if declared.broken or depth > _MOST_NESTING:
            raise UnknownLayoutError(f"the fields of {declared.name} could not be read")
        members = [self._field(declared, name, depth) for name in declared.members]
        if _is_host(declared):
            return TilingStruct(declared.name, members)
        bases = [StructField(each.word, self._type(each, declared.place, depth)) for each in declared.bases]
        placed, end, widest = [], 0, 1
        for each in [*bases, *members]:
            natural = each.type.size if isinstance(each.type, DataType) else getattr(each.type, "alignment", 8)
            alignment = min(natural, declared.pack or natural)
            placed.append(replace(each, offset=align_up(end, alignment)))
            end, widest = placed[-1].offset + each.size, max(widest, alignment)
        return PlacedStruct(declared.name, placed, align_up(end, widest), widest)

    def _field(self, owner: Class, name: str, depth: int) -> StructField:
        length = None
        for declarator in owner.members[name].children_by_field_name("declarator"):
            if text_of(innermost(declarator)[0]) != name:
                continue
            inner = declarator
            while inner.type == "array_declarator":
                size = single(self._program.value(Lowering().part(inner, "size"), owner.place))
                if size is None:
                    raise UnknownLayoutError(f"the length of {owner.name}.{name} is not a known constant")
                length, inner = size * (length or 1), inner.named_children[0]
            if inner.type == "pointer_declarator":
                return StructField(name, DataType("uint64"), length)
        return StructField(name, self._type(self._program.member(owner, name).parts[0], owner.place, depth), length)

    def _type(self, name: Node, origin: Place, depth: int) -> DataType | TilingStruct:
        if name.word in _SCALARS:
            return DataType(_SCALARS[name.word])
        if name.word not in self.opaque and depth <= _MOST_NESTING:
            for declared in self._program.find(Class, name, origin):
                return self.of_class(declared, depth + 1)
            for alias in self._program.find(Constant, name, origin):
                # An enumeration with no base is an int.
                return self._type(alias.value, alias.place, depth + 1) if alias.value.word else DataType("int32")
        self.opaque.add(name.word)
        return TilingStruct(name.word, [StructField(f"({name.word}, size unknown)", DataType("uint64"))])
