"""Running a block of a compiled kernel: the runtime makes a batch of records, and each goes to its handler."""

import contextlib
import ctypes
import functools
import signal
import struct
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import call
from typing import Any, NoReturn

import numpy as np

from ...core import calls
from ...core.calls.shortcuts import Call, Moving, shortcut
from ...core.core import Core, Halt, running
from ...core.events import Scalar
from ...core.operands import Region
from ...core.progress import CHECK_EVERY
from ...core.state.queues import Slot
from ...core.steps import Origin
from ...errors import MachineError, UnsupportedError
from ...findings import Kind, Severity, Where
from ...host.debugging import debugger
from ...isa.instructions import INSTRUCTIONS
from ...isa.records import Answer, Instruction
from ..build.library import Binaries
from .debugging import DebuggedBlock
from .differences import Differences
from .exchange import Difference, Ending, Exchange
from .launch_calls import LaunchCalls, Tiled
from .loaded import LoadedLibrary, load
from .pointers import Pointers
from .records import WORD, Decoder, layout
from .registers.handlers import VectorFunctions
from .scalar_access import ScalarAccess
from .threads.call import Caller
from .threads.handlers import SimtCalls

_SIZES = [layout(row).size for row in INSTRUCTIONS]
_HEAD = struct.Struct("ii").unpack_from  # an opcode and a site
_ANSWER = struct.Struct("QqqQ")  # a value, a start, a stop, and the value's junk bits
_ALL_WORD = (1 << 64) - 1
_WITH_NOTES = 1 << 32  # in what `run_batch` returns; runtime/batch.h has its other bits
_MOST_PREPARED = 4096

_BASIC_BLOCKS_PER_WORK = 400  # between two events, for each unit of the work limit
# A loop of C++ has no range that bounds it, but is less likely to be endless than a `while` loop in Python.
_RECORDS_PER_WORK, _ACCESSES_PER_RECORD = 4, 8

_BAD_ADDRESS = (Kind.OUT_OF_BOUNDS, "the kernel crashes on an address that is in no tensor, buffer or variable")
_ENDINGS: dict[int, tuple[Kind, str]] = {
    Ending.ENDLESS: (Kind.RUNAWAY, "a loop goes on and on without issuing an instruction"),
    Ending.TOO_DEEP: (Kind.BUFFER_OVERFLOW, "the kernel's stack grows past 2 MiB"),
    Ending.WILD_STORE: (Kind.OUT_OF_BOUNDS, "the kernel writes to an address that is in no tensor, buffer or variable"),
    Ending.PAST_FRAME: (Kind.OUT_OF_BOUNDS, "a write runs past the end of a variable on the kernel's stack"),
    signal.SIGSEGV: _BAD_ADDRESS,
    signal.SIGBUS: _BAD_ADDRESS,
    signal.SIGFPE: (Kind.INVALID_INSTRUCTION, "an integer is divided by zero"),
}


@dataclass(frozen=True)
class CompiledCall:
    """A compiled kernel with its arguments, each as the bytes of its value."""

    binaries: Binaries
    arguments: tuple[bytes, ...]
    tiled: Tiled
    workspace: int  # its pointer

    def __call__(self, tensors: Sequence[Region]) -> None:
        core = running.get()
        library = self.binaries.for_core(core.block.cube)
        loaded, tables = load(library), self.binaries.tables_of(library, tensors)
        values = [ctypes.create_string_buffer(each) for each in self.arguments]
        arguments = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        patience = min(core.kernel.work_limit * _BASIC_BLOCKS_PER_WORK, 1 << 62)
        if not (handle := loaded.runtime.devicesim_open(loaded.handle, arguments, patience)):
            raise MachineError("there is no address space left for a kernel's stack")
        try:
            _Block(
                core,
                self,
                loaded,
                handle,
                Pointers(core, tensors, dict(zip(loaded.tables, tables, strict=True)), loaded.shared),
            ).run()
        except (TypeError, ValueError) as error:  # a handler has refused its arguments
            core.halt_invalid(str(error))
        except UnsupportedError as error:  # its traceback has no line of a compiled kernel
            raise Halt(UnsupportedError(error.what, error.site or core.here())) from None
        except Halt as halt:
            # Each block has globals of its own, so it would wait for ever.
            if library.shared and getattr(halt.failure, "kind", None) is Kind.RUNAWAY:
                name = library.shared[0].name
                core.unsupported(f"a loop that may wait for another block to write the global variable {name}")
            raise
        finally:
            loaded.runtime.devicesim_close(handle)


_Answer = Callable[[Any], None] | None  # what passes a handler's result back
# These are bare tuples, since one is unpacked for each record.
_Dispatch = tuple[Callable[[bytes], tuple[Any, ...]], list[Callable[[Any], Any]], Callable[..., Any], _Answer, bool]
_Prepared = tuple[Callable[..., Any], tuple[Any, ...], _Answer, Where]
_Batch = tuple[list[tuple[Call, Where]], _Answer, int]  # with its last record's answer, and its number of records


class _Block:
    def __init__(
        self, core: Core, launch: CompiledCall, loaded: LoadedLibrary, handle: int, pointers: Pointers
    ) -> None:
        self._core = core
        self._loaded = loaded
        self._run_batch: Callable[[], int] = functools.partial(
            loaded.runtime.devicesim_run_batch, ctypes.c_void_p(handle)
        )
        self._exchange: Exchange = loaded.runtime.devicesim_exchange(handle).contents
        self._shared = memoryview(self._exchange).cast("B")
        self._answer = self._shared[: _ANSWER.size]
        self._words = self._shared[Exchange.words.offset :].cast("q")
        self._opcodes = self._shared[Exchange.words.offset :].cast("i")
        self._decoder = Decoder(core, loaded, pointers, self._shared[Exchange.pointers.offset :].cast("q"))
        self._launch = LaunchCalls(core, pointers, launch.tiled, launch.workspace, launch.binaries.named_keys)
        tiling_data = pointers.locate(launch.tiled.pointer)[0] if launch.tiled.pointer else None
        self._scalars = ScalarAccess(core, self._exchange, self._decoder, pointers, tiling_data)
        dismiss = functools.partial(loaded.runtime.devicesim_dismiss_twins, handle)
        self._differences = Differences(core, self._exchange, loaded.line_of, dismiss)
        self._vector = VectorFunctions(core, loaded, handle, pointers, self._differences.junk)
        caller = Caller(loaded, pointers, self._handle_alone, self._differences.junk, self._crashed)
        self._simt = SimtCalls(core, caller, handle)
        self._own_handlers = (self._launch, self._scalars, self._simt, pointers, self._vector)
        self._dispatch: dict[int, _Dispatch] = {}
        self._prepared: dict[bytes, _Prepared] = {}
        self._repeatables: dict[bytes, tuple[Call, Where]] = {}
        self._slot_answers: dict[Slot, bytes] = {}
        self._next_check = CHECK_EVERY * _RECORDS_PER_WORK  # of progress, in records
        self._running: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext
        if attached := debugger():
            debugged = DebuggedBlock(attached, core, loaded, handle, self._decoder, self._vector)
            self._run_batch, self._running = debugged.before(self._run_batch), debugged.running

    def run(self) -> None:
        try:
            with self._running():
                self._run_batches()
        finally:
            self._simt.close()
            self._vector.close()
            self._launch.report_misread()
        self._launch.finish()
        if self._loaded.shared and (name := self._loaded.changed_variable()):
            self._core.unsupported(f"a write to the global variable {name}, which blocks share on a device,")

    def _run_batches(self) -> None:
        core, run_batch = self._core, self._run_batch
        known: dict[int, _Batch] = {}  # a loop makes the same few
        while True:
            batch = run_batch()
            if batch in known:
                calls, answer, count = known[batch]
                core.calls += count
                if core.calls >= self._next_check:
                    self._check_progress()
                for function, core.site in calls:
                    result = function()
                if answer:
                    answer(result)
                continue
            core.calls += batch >> 16 & 0xFFFF
            if core.calls >= self._next_check:
                self._check_progress()
            data = self._words[: batch & 0xFFFF].tobytes()
            if batch & _WITH_NOTES:
                if self._run_with_notes(data):
                    return
            elif recurring := self._run_new(data):
                if len(known) == _MOST_PREPARED:
                    known.clear()
                known[batch] = recurring

    def _check_progress(self) -> None:
        self._next_check = self._core.calls + CHECK_EVERY * _RECORDS_PER_WORK
        self._core.progress.check(True)

    def _run_new(self, data: bytes) -> _Batch | None:
        """A record is decoded in its turn, since that can end the block. Gives a batch that is likely to recur."""
        at, records, answer, recurs = 0, [], None, True
        while at < len(data):
            record = data[at : (at := at + _SIZES[self._opcodes[at >> 2]])]
            if not (prepared := self._prepared.get(record)):
                prepared, recurs = self._prepare(record), False
            handler, arguments, answer, self._core.site = prepared
            result = handler(*arguments)
            if answer:
                answer(result)
            records.append((record, prepared))
        return ([self._repeatable(*each) for each in records], answer, len(records)) if recurs else None

    def _repeatable(self, record: bytes, prepared: _Prepared) -> tuple[Call, Where]:
        if record not in self._repeatables:
            completing, arguments, _, where = prepared
            handler = self._dispatch[_HEAD(record)[0]][2]
            self._repeatables[record] = shortcut(handler, arguments, functools.partial(completing, *arguments)), where
        return self._repeatables[record]

    def _run_with_notes(self, data: bytes) -> bool:
        """A batch that also has accesses under leases, differences or an ending. True if the kernel has returned."""
        core, exchange = self._core, self._exchange
        differences: dict[int, list[Difference]] = defaultdict(list)
        for each in exchange.differences.all():
            differences[each.record * WORD].append(each)
        self._differences.report(differences[-WORD], None, b"", [])
        self._check_leased()
        at, end = 0, len(data)
        while at < end:
            row, found = INSTRUCTIONS[self._opcodes[at >> 2]], differences.get(at)
            record = data[at : (at := at + layout(row).size)]
            handler, arguments, answer, core.site = self._prepared.get(record) or self._prepare(record)
            if found:
                self._differences.report(found, row, record[WORD:], fields := [*arguments[1:]])
                arguments = (core, *fields)
            result = handler(*arguments)
            if answer:
                answer(result)
        self._differences.report(differences[end], None, b"", [])
        if exchange.ending not in (Ending.RUNNING, Ending.RETURNED):
            core.site = self._loaded.line_of(exchange.ending_site) or core.site
            if exchange.ending != Ending.UNUSED_DIVISION:
                self._crashed(exchange.ending)
            message = "an integer is divided by zero, and nothing depends on the result in this run"
            core.report(Kind.INVALID_INSTRUCTION, message, severity=Severity.WARNING)
        return bool(exchange.ending)

    def _crashed(self, ending: int) -> NoReturn:
        if ending == Ending.CONSTRUCTED_IN_PLACE:
            self._core.unsupported("placement new in device memory")
        kind, message = _ENDINGS.get(ending, (Kind.INVALID_INSTRUCTION, "the kernel aborts"))
        self._core.halt(kind, message, fix="if the loop does end, raise --work-limit" * (kind is Kind.RUNAWAY))

    def _handle_alone(self, record: bytes) -> int:
        """One that is in no batch, since a thread has made it."""
        handler, arguments, answer, self._core.site = self._prepared.get(record) or self._prepare(record)
        result = handler(*arguments)
        if answer:
            answer(result)
        return int(self._exchange.answer) if answer else 0

    def _check_leased(self) -> None:
        core, exchange = self._core, self._exchange
        spans = [(start, stop) for start, stop in exchange.spans.all()]
        runs = exchange.runs.all()
        # An explanation takes what is stored under a lease to rest on all that is loaded under it.
        for run in sorted(runs, key=lambda each: each.stores) if core.recorder else runs:
            core.site = self._loaded.line_of(run.site) or core.site
            self._scalars.check(run, spans[run.first_span : run.first_span + run.spans])
            self._next_check -= -(-run.count // _ACCESSES_PER_RECORD)
        for byte in sorted(exchange.spoiled.all(), key=lambda each: each.pointer):
            core.site = self._loaded.line_of(byte.site) or core.site
            self._scalars.spoil(byte.pointer, byte.bits, core.junk.tag_of(self._differences.junk()))

    def _prepare(self, record: bytes) -> _Prepared:
        opcode, site = _HEAD(record)
        unpack, decoders, handler, answer, recurs = self._dispatch.get(opcode) or self._learn(opcode)
        core = self._core
        core.site = where = self._loaded.line_of(site) or core.site
        fields = [*map(call, decoders, unpack(record))]
        for side in fields[:2]:
            if type(side) is Moving:
                handler = side.completing(handler)
        prepared = handler, (core, *fields), answer, where
        if recurs:
            if len(self._prepared) == _MOST_PREPARED:
                self._prepared.clear()
                self._repeatables.clear()
            self._prepared[record] = prepared
        return prepared

    def _learn(self, opcode: int) -> _Dispatch:
        row = INSTRUCTIONS[opcode]
        answers: dict[Answer, _Answer] = {
            Answer.NUMBER: self._answer_number,
            Answer.OBJECT: self._answer_object,
            Answer.SLOT: self._answer_slot,
        }
        decoders = [*map(self._decoder.of, row.fields.values())]
        recurs = not hasattr(self._scalars, row.name)  # what a pointer points into depends on the records before it
        dispatch = layout(row).unpack, decoders, self._handler(row), answers.get(row.answer), recurs
        return self._dispatch.setdefault(opcode, dispatch)

    def _handler(self, row: Instruction) -> Callable[..., Any]:
        if handler := calls.handlers_in(calls.FAMILIES).get(row.name):
            return handler
        if method := next((getattr(each, row.name) for each in self._own_handlers if hasattr(each, row.name)), None):
            return lambda _, *fields: method(*fields)
        return calls.handlers_in(calls.large_families())[row.name]

    def _answer_number(self, result: int | Scalar) -> None:
        junk_bits = 0
        if isinstance(result, Scalar):
            if type(result.mark) is Origin:
                self._differences.has_read(result.mark)
                junk_bits = result.junk_bits
            result = result.value
        bits = int.from_bytes(result.tobytes(), "little") if isinstance(result, np.generic) else result
        _ANSWER.pack_into(self._shared, 0, bits & _ALL_WORD, 0, 0, junk_bits & _ALL_WORD)

    def _answer_object(self, result: object) -> None:
        _ANSWER.pack_into(self._shared, 0, self._decoder.handle_of(result), 0, 0, 0)

    def _answer_slot(self, slot: Slot) -> None:
        if not (answer := self._slot_answers.get(slot)):
            answer = self._slot_answers[slot] = _ANSWER.pack(
                self._decoder.handle_of(slot), slot.region.start, slot.region.stop, 0
            )
        self._answer[:] = answer
