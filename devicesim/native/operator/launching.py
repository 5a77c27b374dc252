"""One launch of a C++ operator: what the toolkit's build and its runtime would supply to the kernel."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...cases.case import Case
from ...chips import Chip
from ...core.operands import Region
from ...dtypes import Array, DataType
from ...errors import InputError, LaunchError
from ...findings import Finding, Kind
from ...host.device import LaunchRequest
from ...host.streams import Stream
from ...operators.definition import Operator, Tensor
from ...operators.invocation import Invocation, checked_tiling, provenance
from ...scheduler.launch import Role
from ...tiling import SYSTEM_WORKSPACE, StructRegistry, TilingStruct
from ...tiling.checks import check_registration
from ...tiling.structs import StructField
from ...trees.operator_folder import OperatorFolder, socs_of, text_of
from ..build import library
from ..build.preprocessing import KernelSource
from ..build.sdk import C_TYPES, LIBRARY_STRUCTS, ge_name
from ..execution import addresses
from ..execution.block import CompiledCall
from ..execution.launch_calls import Tiled
from . import cases
from .definition import Definition, Parameter, Signature

if TYPE_CHECKING:
    from .directory import Directory

_SHAPE_WORDS = 9  # in which a kernel writes an output's rank and dims
NO_STRUCT = TilingStruct("the_host_registers_no_tiling_struct")


def layout(described: Sequence[Any]) -> TilingStruct:
    name, fields = described
    typed = [
        (field, DataType(kind) if isinstance(kind, str) else layout(kind), length) for field, kind, length in fields
    ]
    return TilingStruct(name, [StructField(field, kind, length or None) for field, kind, length in typed])


def _registry(definition: Definition, answer: Mapping[str, Any]) -> StructRegistry:
    found = {
        registered[1]: layout(each)
        for name, each in answer["structs"].items()
        if (registered := re.fullmatch(rf"{definition.name}(?:_(\d+))?", name))
    }
    default = found.pop(None, NO_STRUCT)
    return StructRegistry(default, {int(key): struct for key, struct in found.items()})


def _structs(registry: StructRegistry) -> tuple[TilingStruct, ...]:
    return tuple(each for each in (registry.default, *registry.by_key.values()) if each is not NO_STRUCT)


def _declare(struct: TilingStruct, done: dict[str, str]) -> None:
    lines = [f'static constexpr const char* layoutName_ = "{struct.name}";']
    for each in struct.fields.values():
        if isinstance(each.type, TilingStruct) and each.type.name not in LIBRARY_STRUCTS:
            _declare(each.type, done)
        kind = each.type.name if isinstance(each.type, TilingStruct) else C_TYPES[each.type.name]
        lines.append(f"{kind} {each.name}{f'[{each.length}]' if each.length else ''};")
    done.setdefault(struct.name, f"struct alignas(8) {struct.name} {{ {' '.join(lines)} }};")


def _kernel(
    tree: OperatorFolder,
    definition: Definition,
    signature: Signature,
    chip: Chip,
    answer: Mapping[str, Any],
    count: int,
) -> tuple[library.Binaries, bool]:
    """The kernel, and whether its build options ask for auto-sync."""
    key = answer["key"]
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
    # Most kernels test the key as they run, and one library then serves all keys.
    if any("TILING_KEY_VAR" in text_of(file) for file in tree.files):
        macros["TILING_KEY_VAR"] = f"{key}UL"
    registry = _registry(definition, answer)
    declarations: dict[str, str] = {}
    for struct in _structs(registry):
        _declare(struct, declarations)
    options = tree.kernel_options(definition.name, chip)
    file = tree.kernel_source(chip, definition.setting(chip, "opFile"), options.sources)
    source = KernelSource(file, chip.architecture, macros, options.flags, "\n".join(declarations.values()))
    snake = re.sub(r"(?<!^)(?=[A-Z])", "_", definition.name).lower()
    entry = source.main.entry(
        definition.setting(chip, "opInterface") or (snake if snake in source.main.entries else tree.folder.name),
        file.name,
    )
    if len(entry.parameters) != count:
        raise InputError(
            f"{entry.name} in {file.name} has {len(entry.parameters)} parameters, "
            f"and the def file gives it {count}, with the workspace and the tiling"
        )
    chosen = source.main.template_arguments(key)
    if chosen is None:
        raise LaunchError(
            Finding(
                Kind.UNKNOWN_TILING_KEY,
                f"the tiling of {definition.name} chose key {key}, which ASCENDC_TPL_ARGS_DECL does not declare",
            )
        )
    call = entry.namespace + entry.name + (f"<{', '.join(chosen)}>" if chosen else "")
    call += f"({', '.join(f'*(uint8_t**)arguments[{at}]' for at in range(count))})"
    return library.build(source, key, call, registry.lookup(key).name), options.auto_sync


class _Arguments:
    """The tensors of a launch, and the pointers that its entry gets."""

    def __init__(self, stream: Stream) -> None:
        self._memory = stream.device.host_memory
        self.regions: list[Region] = []
        self.roles: list[Role] = []
        self.pointers: list[int] = []

    def share(self, name: str, array: Array, role: Role) -> int:
        return self._add(self._memory.share(name, array), role)

    def allocate(self, name: str, size: int, role: Role) -> tuple[int, Array]:
        region, data = self._memory.allocate(name, size)
        return self._add(region, role), data

    def pass_on(self, parameter: Parameter, indices: Mapping[str, int], arrays: Mapping[str, Array]) -> None:
        names = [name for name in parameter.names if name in indices]
        pointers = [addresses.pointer_to(indices[name]) for name in names]
        if parameter.dynamic:
            shapes = [word for name in names for word in (arrays[name].ndim | len(names) << 32, *arrays[name].shape)]
            words = np.array([8 * (1 + len(shapes)), *shapes, *pointers], np.uint64)
            pointers = [addresses.pointer_to(self.share(f"the list {parameter.name}", words, Role.INPUT))]
        self.pointers.append(pointers[0] if pointers else 0)

    def _add(self, region: Region, role: Role) -> int:
        self.regions.append(region)
        self.roles.append(role)
        return len(self.regions) - 1


@dataclass(frozen=True)
class _ShapedInvocation(Invocation):
    """Its kernel says how much of some outputs it has written."""

    shapes: Mapping[str, Array] | None = None

    def _mismatch(self, tensor: Tensor, expected: Array) -> Finding | None:
        if not self.shapes or tensor.name not in self.shapes:
            return super()._mismatch(tensor, expected)
        rank, *dims = self.shapes[tensor.name].tolist()
        shape, whole = dims[: rank & 0xFF], self.outputs[tensor.name].ravel()
        if shape != list(expected.shape) or expected.size > whole.size:
            message = f"{tensor.name}: the kernel gives it the shape {shape}, and the reference {list(expected.shape)}"
            return Finding(Kind.MISMATCH, message, subject=tensor.name)
        outputs = {**self.outputs, tensor.name: whole[: expected.size].reshape(expected.shape)}
        return replace(self, outputs=outputs, shapes=None)._mismatch(tensor, expected)


def launch(
    directory: "Directory", operator: Operator, case: Case, stream: Stream, inputs: Mapping[str, Array]
) -> Invocation:
    device, definition, arguments = stream.device, directory.definition, _Arguments(stream)
    tiling = checked_tiling(operator, case, device.chip)
    answer = tiling.host_answer
    indices = {
        name: arguments.share(name, inputs[name], Role.UNDECLARED if name in case.outputs else Role.INPUT)
        for name in case.inputs
    }
    for parameter in definition.inputs:
        arguments.pass_on(parameter, indices, inputs)
    outputs, written = {}, {}
    for parameter in definition.outputs:
        for name in (name for name in parameter.names if name in case.outputs):
            spec = case.outputs[name]
            initial = spec.data if spec.data is not None else parameter.initial if answer["need_atomic"] else None
            if name in indices:
                written[name], outputs[name] = indices[name], inputs[name]
            elif initial is not None:
                outputs[name] = np.full(spec.shape, initial, spec.dtype.numpy)
                written[name] = arguments.share(name, outputs[name], Role.UNDECLARED)
            else:
                excused = parameter.shape_computed or parameter.optional or parameter.initial is not None
                role = Role.UNDECLARED if excused else Role.LIKELY_OUTPUT
                written[name], data = arguments.allocate(name, spec.nbytes, role)
                outputs[name] = data.view(spec.dtype.numpy).reshape(spec.shape)
        arguments.pass_on(parameter, written, outputs)
    computed, last = [each.name for each in definition.outputs if each.shape_computed], []
    shapes = np.zeros((len(computed), _SHAPE_WORDS), np.uint64)
    if computed:
        last.append(arguments.share("the output shapes", shapes, Role.WORKSPACE))
    last.append(
        arguments.allocate("the workspace", max(0, tiling.workspace_bytes - SYSTEM_WORKSPACE), Role.WORKSPACE)[0]
    )
    last.append(
        arguments.share(
            "the tiling data", np.frombuffer(tiling.data + bytes(-len(tiling.data) % 32), np.uint8).copy(), Role.INPUT
        )
    )
    pointers = [*arguments.pointers, *map(addresses.pointer_to, last)]
    chip = device.chip
    signature = cases.matching(definition, definition.signatures(chip), case.inputs, case.outputs)[0]
    key = (directory.tree, socs_of(chip), tiling.key, *signature)
    make = functools.partial(_kernel, directory.tree, definition, signature, chip, answer, len(pointers))
    built, auto_sync = directory.build(key, make, chip.architecture)
    for table in built.tables:
        arguments.share(table.name, table.array(), Role.INPUT)
    registry = _registry(definition, answer)
    if registry.lookup(tiling.key) is not NO_STRUCT and (
        finding := check_registration(operator.name, registry, tiling)
    ):
        device.log.add(finding)
    tiled = Tiled(tiling.key, tiling.struct, _structs(registry), pointers[-1])
    request = LaunchRequest(
        operator.name,
        CompiledCall(built, tuple(each.to_bytes(8, "little") for each in pointers), tiled, pointers[-2]),
        tuple(arguments.regions),
        tuple(arguments.roles),
        tiling.block_dim,
        built.kernel_type,
        tiling.schedule_mode,
        provenance(operator, case, tiling, device),
        auto_sync if directory.auto_sync is None else directory.auto_sync,
    )
    regions = {name: arguments.regions[index] for name, index in written.items()}
    ticket = device.submit(stream, request)
    return _ShapedInvocation(
        operator,
        case,
        tiling,
        stream,
        inputs,
        outputs,
        regions,
        ticket,
        shapes=dict(zip(computed, shapes, strict=True)),
    )
