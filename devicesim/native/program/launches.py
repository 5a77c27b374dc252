"""A program's launches. acl/launches.h has the same layouts."""

import functools
import math
import struct
from collections.abc import Sequence
from typing import NamedTuple

from ...core.operands import Region
from ...core.steps import KernelType
from ...errors import InputError
from ...findings import Site
from ...host.device import MAX_BLOCK_DIM, LaunchRequest
from ...isa.architectures import ARCHITECTURES
from ...isa.memories import SYSTEM_WORKSPACE
from ...scheduler.launch import Provenance, Role, ScheduleMode
from ..build.entry import BATCH_FIX, TYPES_BY_CORES
from ..execution.block import CompiledCall
from ..execution.launch_calls import Tiled
from .acl import Acl
from .allocations import Allocation, is_on_device
from .executable import Executable, Instance
from .host_half import Entry
from .kernels import Kernels
from .process import Frames
from .project import Project
from .streams import Queue

_TRIPLE = struct.Struct("3Q")

Dim3 = tuple[int, int, int]


class Configuration(NamedTuple):
    """What stands between <<< and >>>, or what a test has set."""

    caller: Frames
    grid: Dim3
    stream: int
    threads: Dim3 | None = None  # of each block, for a kernel that is SIMT throughout
    ub_bytes: int = 0  # that such a kernel asks for
    tiling_key: int | None = None
    kernel_type: KernelType | None = None  # it overrides the entry's own


class Argument(NamedTuple):
    name: str
    data: bytes
    pointer: int | None


class Launches:
    def __init__(self, acl: Acl, project: Project, executable: Executable) -> None:
        self._acl = acl
        self._project = project
        self._instances = executable.instances
        self._kernels = Kernels(project, executable)
        self.configured: dict[int, list[Configuration]] = {}  # by thread; an argument may itself launch

    def configure(self, settings: int, count: int) -> None:
        given: list[Dim3] = [*_TRIPLE.iter_unpack(self._acl.process.read(settings, count * _TRIPLE.size))]
        caller = self._acl.call.frames
        if count > 4:
            self._acl.lack(f"a launch with {count} settings between <<< and >>>")
        if count == 4:
            chosen = Configuration(caller, given[0], given[3][0], given[1], given[2][0])
        else:
            chosen = Configuration(caller, given[0], given[2][0] if count == 3 else 0)
        self.configured.setdefault(self._acl.call.thread, []).append(chosen)

    def miscounted(self, given: int, declared: int) -> None:
        site = self._acl.site
        raise InputError(f"{site}: ACLRT_LAUNCH_KERNEL gives {given} arguments to an entry that takes {declared}")

    def launch(self, instance: int, cube_cores: int, vector_cores: int, arguments: int, count: int) -> None:
        acl, launched = self._acl, self._instances[instance]
        if not self.configured.get(acl.call.thread):
            acl.lack(f"a call of the entry {launched.entry.name} without <<< >>>")
        chosen = self.configured[acl.call.thread].pop()
        acl.call = acl.call._replace(frames=chosen.caller)
        if (cores := f"{cube_cores},{vector_cores}") not in TYPES_BY_CORES:
            acl.lack(f"__mix__({cores})")
        if chosen.kernel_type is None:
            chosen = chosen._replace(kernel_type=TYPES_BY_CORES[cores])
        self.submit(launched, chosen, self._arguments(launched.entry, arguments, count))

    def _arguments(self, entry: Entry, address: int, count: int) -> list[Argument]:
        process, found = self._acl.process, []
        names = [name for name in entry.parameters if not name.endswith("...")]
        names += [f"argument {at + 1}" for at in range(len(names), count)]
        places = _TRIPLE.iter_unpack(process.read(address, count * _TRIPLE.size))
        for name, (place, size, is_pointer) in zip(names, places, strict=True):
            data = bytes(process.read(place, size))
            found.append(Argument(name, data, int.from_bytes(data, "little") if is_pointer else None))
        return found

    def submit(self, instance: Instance, chosen: Configuration, arguments: list[Argument]) -> None:
        acl, entry, threads = self._acl, instance.entry, chosen.threads is not None
        sizes = [each & 0xFFFF_FFFF for each in (*chosen.grid, *(chosen.threads or ()))]
        blocks = math.prod(sizes[:3])
        if threads and not ARCHITECTURES[acl.device.chip.architecture].has_simt:
            acl.misuse(f"{entry.name} is launched with a block of threads, and {acl.device.chip.name} has no SIMT unit")
        if not 1 <= blocks <= MAX_BLOCK_DIM:
            acl.misuse(f"{entry.name} is launched with {blocks} blocks; expected 1 to {MAX_BLOCK_DIM}")
        acl.give_to_stream(chosen.stream, functools.partial(self._enqueue, instance, chosen, arguments, sizes))

    def _enqueue(
        self, instance: Instance, chosen: Configuration, given: list[Argument], sizes: list[int], queue: Queue
    ) -> None:
        acl, entry, threads, arguments = self._acl, instance.entry, chosen.threads is not None, [*given]
        built = self._kernels.of(instance, chosen.kernel_type, chosen.tiling_key or 0, threads)
        workspace = self._workspace(entry, arguments)
        tensors = self.tensors(arguments)
        tables = [acl.device.host_memory.share(each.name, each.array()) for each in built.binaries.tables]
        values = (struct.pack(f"q{len(sizes)}I", built.choice, *sizes), *(each.data for each in arguments))
        request = LaunchRequest(
            entry.name,
            CompiledCall(built.binaries, values, Tiled(chosen.tiling_key), workspace),
            (*tensors, *tables),
            (*(_role(*each) for each in tensors.items()), *[Role.INPUT] * len(tables)),
            math.prod(sizes[:3]),
            built.binaries.kernel_type,
            ScheduleMode.BATCH if entry.batch else ScheduleMode.NORMAL,
            Provenance(BATCH_FIX, Site(*entry.where, "declared"), chosen.tiling_key, command=acl.device.command),
            self._project.auto_sync,
            declared_ub=chosen.ub_bytes if threads else None,
        )
        task = acl.streams.task(entry.name, chosen.caller, queue)
        task.host_pointers = [each.name for each in arguments if each.pointer and not is_on_device(each.pointer)]
        acl.streams.launch(queue, task, request, tensors)

    def _workspace(self, entry: Entry, arguments: list[Argument]) -> int:
        """What GetUserWorkspace returns. With HAVE_WORKSPACE, the entry gets that in place of its argument."""
        project = self._project
        if entry.system_workspace is not None:
            return (arguments[entry.system_workspace].pointer or 0) + SYSTEM_WORKSPACE
        at = len(arguments) - 1 - project.has_macro("HAVE_TILING")
        if project.has_macro("HAVE_WORKSPACE") and at >= 0 and (pointer := arguments[at].pointer):
            pointer += SYSTEM_WORKSPACE
            arguments[at] = Argument(arguments[at].name, pointer.to_bytes(8, "little"), pointer)
            return pointer
        named = (each.pointer for each in arguments if each.pointer and "workspace" in each.name.lower())
        last_but_tiling = arguments[-2].pointer if project.is_test and len(arguments) > 1 else None
        return next(named, last_but_tiling or 0)

    def tensors(self, arguments: Sequence[Argument]) -> dict[Region, Allocation]:
        """Every allocation, in the order of their addresses: a pointer may also come in a struct, or in memory."""
        allocations, names = self._acl.allocations, dict[Allocation, str]()
        for each in arguments:
            if each.pointer and (found := allocations.at(each.pointer)):
                is_inside = each.pointer != found.address
                names.setdefault(found, f"the allocation that holds {each.name}" if is_inside else each.name)
        hold = self._acl.device.host_memory.hold
        return {
            hold(names.get(each, f"allocation {each.number}"), each.buffer): each
            for each in allocations.on_device
            if each.buffer
        }


def _role(region: Region, allocation: Allocation) -> Role:
    """Junk matters once the host can see it: when it is copied back, or at once in memory that the host reads."""
    return Role.KEPT if not allocation.is_mapped or "workspace" in region.name.lower() else Role.UNDECLARED
