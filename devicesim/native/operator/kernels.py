"""Building an operator's kernel for one signature and one tiling key, with what the toolkit's build would define."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...chips import Chip
from ...dtypes import DataType
from ...errors import InputError, LaunchError
from ...findings import Finding, Kind
from ...tiling import StructRegistry, TilingStruct
from ...tiling.structs import StructField
from ...trees.operator_folder import OperatorFolder, snake_case, text_of
from ..build import library
from ..build.assertions import droppable
from ..build.entry import Entry, Preprocessed
from ..build.preprocessing import KernelSource
from ..build.sdk import C_TYPES, LIBRARY_STRUCTS, ge_name
from ..build.template_keys import UnknownKeyError
from . import struct_copies
from .definition import Definition, Signature

NO_STRUCT = TilingStruct("the_host_registers_no_tiling_struct")
_REGISTERED_SIZE = re.compile(rb"RegisteredTilingSizeILm(\d+)E")


class BuiltKernel(NamedTuple):
    binaries: library.Binaries
    auto_sync: bool  # whether its build options ask for it
    largest_struct: int | None  # in bytes, of those registered for any key; None if that is not known


def layout(described: Sequence[Any]) -> TilingStruct:
    name, fields = described
    typed = [
        (field, DataType(kind) if isinstance(kind, str) else layout(kind), length) for field, kind, length in fields
    ]
    return TilingStruct(name, [StructField(field, kind, length or None) for field, kind, length in typed])


def registry_of(operator: str, answer: Mapping[str, Any]) -> StructRegistry:
    found = {
        registered[1]: layout(each)
        for name, each in answer["structs"].items()
        if (registered := re.fullmatch(rf"{operator}(?:_(\d+))?", name))
    }
    default = found.pop(None, NO_STRUCT)
    return StructRegistry(default, {int(key): struct for key, struct in found.items()})


def structs_of(registry: StructRegistry) -> tuple[TilingStruct, ...]:
    return tuple(each for each in (registry.default, *registry.by_key.values()) if each is not NO_STRUCT)


def declarations_of(registry: StructRegistry) -> str:
    """The host's structs, as the toolkit's build declares them for the kernel."""
    declarations: dict[str, str] = {}
    for struct in structs_of(registry):
        _declare(struct, declarations)
    return "\n".join(declarations.values())


def build_kernel(
    tree: OperatorFolder,
    definition: Definition,
    signature: Signature,
    chip: Chip,
    answer: Mapping[str, Any],
    count: int,
) -> BuiltKernel:
    """`answer` is the tiling's, and `count` the number of pointers that the entry gets."""
    key, macros, registry = answer["key"], _type_macros(definition, signature), registry_of(definition.name, answer)
    # Most kernels test the key as they run, and one library can then serve all keys.
    if any("TILING_KEY_VAR" in text_of(file) for file in tree.files):
        macros["TILING_KEY_VAR"] = f"{key}UL"
    options = tree.kernel_options(definition.name, chip)
    file = tree.kernel_source(chip, definition.setting(chip, "opFile"), options.sources, definition.name)
    source = KernelSource(file, chip.architecture, macros, options.flags, declarations_of(registry))
    if source.main.tiling_structs and _defines_any(source.main.user_text, registry):
        # The toolkit declares the host's structs only for a kernel that registers none.
        source = KernelSource(file, chip.architecture, macros, options.flags)
    snake = snake_case(definition.name)
    entry = source.main.entry(
        definition.setting(chip, "opInterface") or (snake if snake in source.main.entries else tree.name),
        file.name,
    )
    if len(entry.parameters) != count:
        raise InputError(
            f"{entry.name} in {file.name} has {len(entry.parameters)} parameters, "
            f"and the def file gives it {count}, with the workspace and the tiling"
        )
    _refuse_swapped(entry)
    try:
        chosen = source.main.instance(key)
    except UnknownKeyError as error:
        message = f"the tiling of {definition.name} chose key {key}, which {error}"
        raise LaunchError(Finding(Kind.UNKNOWN_TILING_KEY, message, (entry.site,))) from None
    call = entry.namespace + entry.name + (f"<{', '.join(chosen.arguments)}>" if chosen.arguments else "")
    call += f"({', '.join(f'*(devicesim::isa::Pointer*)arguments[{at}]' for at in range(count))})"
    if "get_para_base" in source.main.user_text:
        call = f"devicesim::isa::Parameters<{count}, {len(answer.get('data', ()))}> parameters(arguments); {call}"
    sizes = "".join(f"devicesim::isa::RegisteredTilingSize<sizeof({each})>(); " for each in source.main.tiling_structs)
    written = layout(answer["written"]) if answer.get("written") else NO_STRUCT
    copies = [each for each in source.main.tiling_structs if each.rpartition("::")[2] == written.name]
    if copies and struct_copies.is_defined_in(source.main.user_text, written.name):
        call = f"{droppable(struct_copies.probes(written, copies[0]))};\n{call}"
    struct = chosen.struct or registry.lookup(key).name
    built = library.build(source, key, f"{droppable(sizes)};\n{call}", struct, entry.kernel_type, one_key=True)
    struct_copies.refuse_moved_fields(written, built.libraries[-1].code, entry.site)
    return BuiltKernel(built, options.auto_sync, _largest_struct(source.main, built, registry))


def _defines_any(text: str, registry: StructRegistry) -> bool:
    names = re.findall(r"struct alignas\(8\) (\w+)", declarations_of(registry))
    return any(struct_copies.is_defined_in(text, name) for name in names)


def _type_macros(definition: Definition, signature: Signature) -> dict[str, object]:
    macros: dict[str, object] = {"HIGH_PERFORMANCE": 1}
    for parameter, (dtype, layout_name) in zip((*definition.inputs, *definition.outputs), signature, strict=True):
        name = parameter.name.upper()
        name += "_REF" * (f"DTYPE_{name}" in macros)
        if dtype:
            macros |= {
                f"DTYPE_{name}": C_TYPES[dtype.name],
                f"ORIG_DTYPE_{name}": ge_name(dtype),
                f"FORMAT_{name}": f"FORMAT_{layout_name}",
            }
    return macros


def _declare(struct: TilingStruct, done: dict[str, str]) -> None:
    lines = [f'static constexpr const char* layoutName_ = "{struct.name}";']
    after_struct = False
    for each in struct.fields.values():
        is_struct = isinstance(each.type, TilingStruct)
        if isinstance(each.type, TilingStruct) and each.type.name not in LIBRARY_STRUCTS:
            _declare(each.type, done)
        kind = each.type.name if is_struct else C_TYPES[each.type.name]
        # The host gives every struct whole words of 8 bytes, and the library's own are not aligned so.
        aligned = "alignas(8) " * (is_struct or after_struct)
        lines.append(f"{aligned}{kind} {each.name}{f'[{each.length}]' if each.length else ''};")
        after_struct = is_struct
    done.setdefault(struct.name, f"struct alignas(8) {struct.name} {{ {' '.join(lines)} }};")


def _refuse_swapped(entry: Entry) -> None:
    """The runtime passes them by position, so such a kernel would take the workspace's junk for its tiling data."""
    first, last = (re.findall(r"\w+", each)[-1] for each in entry.parameters[-2:])
    if "tiling" in first.lower() and "workspace" not in first.lower() and re.match("(?i).*work_?space", last):
        message = (
            f"{entry.name} declares {first} before {last}, and is given the workspace before the tiling data; "
            "so the two are swapped"
        )
        fix = f"end the parameters with {entry.parameters[-1]}, {entry.parameters[-2]}"
        raise LaunchError(Finding(Kind.TILING_LAYOUT_MISMATCH, message, (entry.site,), fix=fix))


def _largest_struct(source: Preprocessed, built: library.Binaries, registry: StructRegistry) -> int | None:
    if source.marked("unsized"):
        return None
    if source.tiling_structs:
        return max(map(int, _REGISTERED_SIZE.findall(built.libraries[-1].code)), default=None)
    return max((each.size for each in structs_of(registry)), default=None)
