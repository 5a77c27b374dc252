"""A kernel test's copy of a tiling struct differs from the host's in offsets or widths."""

import re
from collections.abc import Iterator

from ...findings import Finding, Kind, Severity
from ...tiling.layouts import layout_difference
from ...tiling.structs import TilingStruct
from ..declarations import Class
from ..operators import Operator
from ..program import ParsedSources
from ..structs import Layouts, PlacedStruct, UnknownLayoutError
from . import Undecided

KIND = Kind.TILING_LAYOUT_MISMATCH
_STRUCT = re.compile(r"\b(?:struct|class)\s+(\w+)\s*[{:]|\}\s*(\w+)\s*;")


def check(operator: Operator) -> Iterator[Finding | Undecided]:
    for header in operator.files("tests/ut/op_kernel"):
        names = {"".join(each) for each in _STRUCT.findall(operator.code(header))} if header.endswith(".h") else ()
        if not names:
            continue
        tests = operator.index.program([header])
        for mirror in tests.every(Class):
            if mirror.place.file == header and (found := _originals(operator, mirror.name)):
                yield from _compare(operator, tests, mirror, *found)


def _originals(operator: Operator, name: str) -> tuple[ParsedSources, list[Class]] | None:
    """The structs of that name that the host writes."""
    declaration = re.compile(rf"\b(?:struct|class)\s+{re.escape(name)}\s*[{{:]")
    for host in (operator.own_host, operator.registering_host if "Tiling" in name else operator.own_host):
        if any(name in unit.text and declaration.search(unit.text) for unit in host.units):
            headers = host.of(unit for unit in host.units if name in unit.text or not unit.path.endswith(".cpp"))
            shared = [each for each in headers.named(Class, name) if "op_kernel/" in each.place.file]
            if Layouts(headers).is_host_struct(name):
                return headers, headers.named(Class, name)
            return (headers, shared) if shared and "Tiling" in name else None
    return None


def _compare(
    operator: Operator, tests: ParsedSources, mirror: Class, host: ParsedSources, originals: list[Class]
) -> Iterator[Finding | Undecided]:
    differences = []
    try:
        for original in originals:
            layouts = Layouts(host)
            written = layouts.of_class(original)
            mirrored = Layouts(tests, layouts.opaque)
            read = mirrored.of_class(mirror)
            if mirrored.opaque != layouts.opaque:
                written = Layouts(host, mirrored.opaque).of_class(original)
            differences.append(layout_difference(_unpadded(written, read), _unpadded(read, written)))
    except UnknownLayoutError as error:
        yield Undecided(KIND, operator.directory, str(error), mirror.place.site())
        return
    # Two architectures may each have a struct of this name, and a mirror need only agree with one.
    if all(differences) and (difference := differences[0]):
        yield Finding(
            KIND,
            f"the test mirror of {mirror.name} differs from the host struct {difference.summary}",
            (mirror.place.site("the mirror"), originals[0].place.site("the host struct")),
            Severity.WARNING,
            tuple(difference.table(("host", "mirror"))),
            fix="give the mirror the host's fields, order and alignment, or delete it so that the build generates one",
            subject=f"{mirror.name} in {mirror.place.file.rpartition('/')[2]}",
            operator=operator.directory,
        )


def _unpadded(struct: TilingStruct, other: TilingStruct) -> TilingStruct:
    """Without the fields that only fill a gap of the other's."""
    theirs = list(other.leaves())
    names, end = {each.name for each in theirs}, max((each.offset + each.size for each in theirs), default=0)
    kept = [
        each
        for each in struct.leaves()
        if each.name in names
        or any(each.offset < field.offset + field.size and field.offset < each.offset + each.size for field in theirs)
        or (each.offset >= end and not re.search(r"(?i)pad(ding)?_?\d*$|reserve|PH$|placeholder", each.name))
    ]
    return PlacedStruct(struct.name, kept, struct.size)
