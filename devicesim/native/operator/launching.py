"""One launch of a C++ operator: what the toolkit's build and its runtime would supply to the kernel."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ...cases.case import Case, TensorSpec
from ...core.matmul.tiler import CHOSE_NOTE
from ...core.operands import TILING_DATA, Region
from ...dependencies import listing
from ...dtypes import Array
from ...findings import Finding, Kind, Severity
from ...host.device import Device, LaunchRequest
from ...host.streams import Stream
from ...operators.definition import Operator, Tensor
from ...operators.invocation import Invocation, checked_tiling, provenance
from ...scheduler.launch import Role
from ...tiling import SYSTEM_WORKSPACE, Tiling
from ...tiling.checks import check_registration
from ...trees.build_options import api_is_generated
from ...trees.operator_folder import OperatorFolder, socs_of
from ..execution import addresses
from ..execution.block import CompiledCall
from ..execution.launch_calls import Tiled
from . import cases
from .definition import Definition, Parameter
from .kernels import NO_STRUCT, build_kernel, registry_of, structs_of

if TYPE_CHECKING:
    from .directory import Directory

_SHAPE_WORDS = 9  # in which a kernel writes an output's rank and dims
_TILING_SLACK = 8  # bytes that the build adds to the largest tiling struct


class Arguments:
    """The tensors of a launch, and the pointers that its entry gets. They are passed on in the entry's order."""

    def __init__(self, device: Device, regions: Sequence[Region] = (), roles: Sequence[Role] = ()) -> None:
        self.device = device
        self._memory = device.host_memory
        self.regions = list(regions)
        self.roles = list(roles)
        self.pointers: list[int] = []

    def share(self, name: str, array: Array, role: Role) -> int:
        return self._add(self._memory.share(name, array), role)

    def allocate(self, name: str, size: int, role: Role) -> tuple[int, Array]:
        region, data = self._memory.allocate(name, size)
        return self._add(region, role), data

    def pass_on(self, parameter: Parameter, places: Mapping[str, int], specs: Mapping[str, TensorSpec]) -> None:
        """`places` has the pointer to each tensor."""
        names = [name for name in parameter.names if name in places]
        pointers = [places[name] for name in names]
        if parameter.dynamic:
            shapes = [
                word for name in names for word in (len(specs[name].shape) | len(names) << 32, *specs[name].shape)
            ]
            words = np.array([8 * (1 + len(shapes)), *shapes, *pointers], np.uint64)
            pointers = [addresses.pointer_to(self.share(f"the list {parameter.name}", words, Role.INPUT))]
        self.pointers.append(pointers[0] if pointers else 0)

    def pass_on_shapes(self, definition: Definition) -> dict[str, Array]:
        """The words in which the kernel is to give the shapes that only it knows, by output."""
        computed = [each.name for each in definition.outputs if each.shape_computed]
        shapes = np.zeros((len(computed), _SHAPE_WORDS), np.uint64)
        if computed:
            self.pointers.append(addresses.pointer_to(self.share("the output shapes", shapes, Role.KEPT)))
        return dict(zip(computed, shapes, strict=True))

    def pass_on_workspace(self, size: int) -> None:
        self.pointers.append(addresses.pointer_to(self.allocate("the workspace", size, Role.WORKSPACE)[0]))

    def _add(self, region: Region, role: Role) -> int:
        self.regions.append(region)
        self.roles.append(role)
        return len(self.regions) - 1


def shape_in(words: Array) -> list[int]:
    rank, *dims = words.tolist()
    return list(dims[: rank & 0xFF])


@dataclass(frozen=True)
class _ShapedInvocation(Invocation):
    """Its kernel says how much of some outputs it has written."""

    shapes: Mapping[str, Array] | None = None

    def _mismatch(self, tensor: Tensor, expected: Array) -> Finding | None:
        if not self.shapes or tensor.name not in self.shapes:
            return super()._mismatch(tensor, expected)
        shape, whole = shape_in(self.shapes[tensor.name]), self.outputs[tensor.name].ravel()
        if shape != list(expected.shape) or expected.size > whole.size:
            message = f"{tensor.name}: the kernel gives it the shape {shape}, and the reference {list(expected.shape)}"
            return Finding(Kind.MISMATCH, message, subject=tensor.name)
        outputs = {**self.outputs, tensor.name: whole[: expected.size].reshape(expected.shape)}
        return replace(self, outputs=outputs, shapes=None)._mismatch(tensor, expected)


def _past_capacity(operator: str, tiling: Tiling, largest_struct: int, tree: OperatorFolder) -> Finding:
    message = (
        f"{operator}, key {tiling.key}: the host writes {len(tiling.data)} bytes of tiling data, and the build "
        f"makes room for {largest_struct + _TILING_SLACK}, as the largest registered struct has {largest_struct}"
    )
    details = ("on a device GetTilingData gives null, and SaveToBuffer and Append write nothing",)
    sites = (tiling.data_site,) if tiling.data_site else ()
    finding = Finding(
        Kind.TILING_LAYOUT_MISMATCH, message, sites, details=details, fix="register the struct that is written"
    )
    if api_is_generated(tree.folder, tree.root) or listing(tree.folder, "op_graph/*_proto.*"):
        return finding
    why = "a warning, since only a graph or a generated API keeps to that room, and the operator has neither"
    return replace(finding, severity=Severity.WARNING, details=(why,))


def launch(
    directory: "Directory", operator: Operator, case: Case, stream: Stream, inputs: Mapping[str, Array]
) -> Invocation:
    device, definition, arguments = stream.device, directory.definition, Arguments(stream.device)
    tiling = checked_tiling(operator, case, device.chip)
    answer = tiling.host_answer
    overwritten = {name: name for name in case.outputs if name in case.inputs} | dict(case.in_place)
    indices = {
        name: arguments.share(name, inputs[name], Role.UNDECLARED if name in overwritten.values() else Role.INPUT)
        for name in case.inputs
    }
    for parameter in definition.inputs:
        arguments.pass_on(parameter, _pointers(indices), case.inputs)
    outputs, written = {}, {}
    for parameter in definition.outputs:
        for name in (name for name in parameter.names if name in case.outputs):
            spec = case.outputs[name]
            initial = spec.data if spec.data is not None else parameter.initial if answer["need_atomic"] else None
            if (shared := overwritten.get(name)) is not None:
                written[name] = indices[shared]
                outputs[name] = inputs[shared] if shared == name else inputs[shared].reshape(spec.shape)
            elif initial is not None:
                outputs[name] = np.full(spec.shape, initial, spec.dtype.numpy)
                written[name] = arguments.share(name, outputs[name], Role.UNDECLARED)
            else:
                excused = parameter.shape_computed or parameter.optional or parameter.initial is not None
                role = Role.UNDECLARED if excused else Role.LIKELY_OUTPUT
                written[name], data = arguments.allocate(name, spec.nbytes, role)
                outputs[name] = data.view(spec.dtype.numpy).reshape(spec.shape)
        arguments.pass_on(parameter, _pointers(written), case.outputs)
    shapes = arguments.pass_on_shapes(definition)
    arguments.pass_on_workspace(max(0, tiling.workspace_bytes - SYSTEM_WORKSPACE))
    ticket = device.submit(stream, request_for(directory, operator, case, tiling, arguments))
    regions = {name: arguments.regions[index] for name, index in written.items()}
    return _ShapedInvocation(operator, case, tiling, stream, inputs, outputs, regions, ticket, shapes=shapes)


def _pointers(indices: Mapping[str, int]) -> dict[str, int]:
    return {name: addresses.pointer_to(index) for name, index in indices.items()}


def request_for(
    directory: "Directory", operator: Operator, case: Case, tiling: Tiling, arguments: Arguments
) -> LaunchRequest:
    """The arguments have all that comes before the tiling data. This builds the kernel."""
    definition, answer, device, chip = directory.definition, tiling.host_answer, arguments.device, arguments.device.chip
    if "matmul_tilings" in answer:
        device.notes.append(CHOSE_NOTE)
    data = np.frombuffer(tiling.data + bytes(-len(tiling.data) % 32), np.uint8).copy()
    pointers = [*arguments.pointers, addresses.pointer_to(arguments.share(TILING_DATA, data, Role.INPUT))]
    signature = cases.matching(definition, definition.signatures(chip), case.inputs, case.outputs)[0]
    key = (directory.tree, socs_of(chip), tiling.key, *signature)
    make = functools.partial(build_kernel, directory.tree, definition, signature, chip, answer, len(pointers))
    built, auto_sync, largest_struct = directory.build(
        key, make, chip.architecture, directory.needed_by_kernels(chip.architecture)
    )
    for table in built.tables:
        arguments.share(table.name, table.array(), Role.INPUT)
    registry = registry_of(definition.name, answer)
    if registry.lookup(tiling.key) is not NO_STRUCT and (
        finding := check_registration(operator.name, registry, tiling)
    ):
        device.log.add(finding)
    elif largest_struct is not None and len(tiling.data) > largest_struct + _TILING_SLACK:
        device.log.add(_past_capacity(operator.name, tiling, largest_struct, directory.tree))
    tiled = Tiled(tiling.key, tiling.struct, structs_of(registry), pointers[-1])
    return LaunchRequest(
        operator.name,
        CompiledCall(built, tuple(each.to_bytes(8, "little") for each in pointers), tiled, pointers[-2]),
        tuple(arguments.regions),
        tuple(arguments.roles),
        tiling.block_dim,
        built.kernel_type,
        tiling.schedule_mode,
        provenance(operator, case, tiling, device),
        auto_sync if directory.auto_sync is None else directory.auto_sync,
        declared_ub=answer["declared_ub"] or None,
    )
