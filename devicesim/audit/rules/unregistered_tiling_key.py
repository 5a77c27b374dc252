"""The kernel reads one struct under a key whose registration resolves to another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...findings import Finding, Kind
from ...tiling.layouts import layout_difference
from ...trees.targets import Target
from ..declarations import Function
from ..kernel_walks import READ_WORDS
from ..kernels import entries
from ..operators import Operator
from ..program import ParsedSources
from ..registrations import Registration
from ..structs import Layouts, UnknownLayoutError
from ..walk import Event
from . import Undecided

KIND = Kind.UNREGISTERED_TILING_KEY
# A kernel that uses one of these shares a plain struct with the host, which registers nothing.
_KERNEL_SIDE = ("REGISTER_TILING_DEFAULT", "REGISTER_TILING_FOR_TILINGKEY", "REGISTER_NONE_TILING", "TILING_STRUCT_SEL")


@dataclass(frozen=True)
class _Read:
    key: int | None
    event: Event


def check(operator: Operator) -> Iterator[Finding | Undecided]:
    programs = [
        program
        for architecture in operator.architectures
        if not _registers_itself(operator, architecture)
        for program in operator.kernels(architecture)
        if program.mentions(READ_WORDS[0]) and not program.mentions(*_KERNEL_SIDE)
    ]
    if not programs:
        return
    named = [program for program in programs if program.mentions(*READ_WORDS[1:])]
    reads = [each for program in named for each in _reads(program)]
    registry = _registry(operator, operator.own_host)
    if None not in registry or any(_is_wrong(each, registry) for each in reads):
        registry = _registry(operator, operator.registering_host)
    suspect = not registry or any(_is_wrong(each, registry) for each in reads)
    if suspect and (unread := operator.index.unread(operator.registering_host)):
        yield Undecided(KIND, operator.directory, f"{unread[0]} was not read, and may register a struct")
        return
    if not registry:
        yield from _nothing_registered(operator, programs)
    for read in reads:
        if _is_wrong(read, registry) and (outcome := _judge(operator, read, reads, registry)):
            yield outcome


def _registers_itself(operator: Operator, architecture: Target) -> bool:
    """A quick look, which spares reading the headers."""
    codes = [operator.code(path) for path in operator.entry_files(architecture)]
    return all("WITH_STRUCT" not in code and any(word in code for word in _KERNEL_SIDE) for code in codes)


def _reads(program: ParsedSources) -> list[_Read]:
    """The files that dispatch or read are nearly always enough, and far quicker than all."""
    units = [each for each in program.units[:-1] if READ_WORDS[0] in each.text or "TILING_KEY_IS" in each.text]
    for part in (program.of([*units, program.units[-1]]), program):
        kernels = entries(part, READ_WORDS)
        reads = [
            _Read(key, read)
            for each in kernels
            for key in sorted(set(each.keys) - each.idle_keys)
            for read in each.under(key).reads
        ]
        readers = {each for each in part.every(Function) if not each.words.isdisjoint(READ_WORDS)}
        if not any(None in each.tested for each in kernels) and readers <= {each.event.calls[-1] for each in reads}:
            break
    return reads


def _registry(operator: Operator, host: ParsedSources) -> dict[int | None, list[Registration]]:
    """By key. None is the default."""
    found = defaultdict(list)
    for each in operator.registrations(host):
        if each.macro == "REGISTER_TILING_DATA_CLASS" and each.arguments:
            found[int(each.operator.rpartition("_")[2]) if each.operator != operator.name else None].append(each)
    return dict(found)


def _resolved(read: _Read, registry: dict[int | None, list[Registration]]) -> list[Registration]:
    return registry.get(read.key) or registry.get(None, [])


def _is_wrong(read: _Read, registry: dict[int | None, list[Registration]]) -> bool:
    return bool(read.event.name) and read.event.name not in {each.arguments[0] for each in _resolved(read, registry)}


def _nothing_registered(operator: Operator, programs: Sequence[ParsedSources]) -> Iterator[Finding | Undecided]:
    kernels = [kernel for program in programs for kernel in entries(program, READ_WORDS)]
    reads = [each for kernel in kernels for each in kernel.under(None).reads]
    plain = [each for each in reads if not each.name]
    if not plain:
        return
    attached = any(each.macro == "IMPL_OP_OPTILING" for each in operator.registrations(operator.registering_host))
    attached |= bool(operator.tiling_function)
    if not attached or any(each.entry.generics for each in kernels):  # the toolkit's key tables register structs too
        reason = "the kernel reads the registered struct, and its registration may be outside the tree"
        yield Undecided(KIND, operator.directory, reason, plain[0].site)
        return
    yield Finding(
        KIND,
        f"{operator.name} reads its registered tiling struct, and none is registered under that name",
        (replace(plain[0].site, role="the read"),),
        fix=f"add `REGISTER_TILING_DATA_CLASS({operator.name}, <struct>)` beside the struct that the tiling writes",
        subject="no default",
        operator=operator.directory,
    )


def _judge(
    operator: Operator, read: _Read, reads: Sequence[_Read], registry: dict[int | None, list[Registration]]
) -> Finding | Undecided | None:
    wanted, resolved = read.event.name, _resolved(read, registry)
    layouts = Layouts(operator.host)
    if not layouts.is_host_struct(wanted):
        return None
    same_key = [each for each in reads if each.key == read.key and not _is_wrong(each, registry)]
    if any(each.event.calls[0] is read.event.calls[0] for each in same_key):
        return None  # it reads the registered struct too, and this one as a part of it or under another #if
    if same_key:
        reason = f"two architectures read different structs under key {read.key}, and only one can be registered"
        return Undecided(KIND, operator.directory, reason, read.event.site)
    table: list[str] = []
    given = resolved[0].arguments[0] if resolved else ""
    try:
        if resolved:
            ours, theirs = layouts.of(wanted), layouts.of(given)
            if not (difference := layout_difference(ours, theirs)):
                return None
            table = difference.table(("read", "registered"))
    except UnknownLayoutError as error:
        table = [f"the layouts are not shown: {error}"]
    how = f"is registered as {given}" if read.key in registry else f"is not registered and gets the default, {given}"
    return Finding(
        KIND,
        f"{operator.name} reads {wanted} under key {read.key}, which {how if resolved else 'is not registered'}",
        (replace(read.event.site, role="the read"), *(replace(e.site, role="the registration") for e in resolved[:1])),
        details=tuple(table),
        fix=f"register it: `REGISTER_TILING_DATA_CLASS({operator.name}_{read.key}, {wanted})`",
        subject=f"key {read.key}",
        operator=operator.directory,
    )
