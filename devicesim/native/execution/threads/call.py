"""Running one SIMT call: its threads go on until they need something of the emulator."""

import struct
from collections.abc import Callable
from typing import NamedTuple, NoReturn

from ....core.core import Core, Halt
from ....core.events import BRANCH
from ....core.steps import Origin, Pause, Stop, Watch
from ....core.vector import thread_rules
from ....findings import Kind
from ....isa.instructions import INSTRUCTIONS
from ..loaded import LoadedLibrary
from ..pointers import Pointers
from .accesses import hand_back
from .areas import Areas
from .mail import Mail, Need, library_of
from .notes import Notes

# The records that a thread may make.
_OF_THREADS = (
    *("block_index", "block_count", "sub_block_index", "sub_block_count", "system_cycle", "tiling_key_is"),
    *("user_workspace", "read_tiling", "pointer_to", "scalar_cast", "static_ub", "dynamic_ub", "past_launch_bound"),
    *("print_text", "print_plain", "assertion_failed", "refuse", "lack", "trap", "index_past_array"),
)
_IDLE_WAITS = 3  # while nothing else can run, before threads that wait are known to wait for ever


class Caller(NamedTuple):
    """What a call needs of its block."""

    loaded: LoadedLibrary
    pointers: Pointers
    handle: Callable[[bytes], int]  # a record, and gives its answer
    junk: Callable[[], Origin]  # where junk in the block's variables has come from
    crashed: Callable[[int], NoReturn]  # with an ending


class Call:
    def __init__(self, core: Core, caller: Caller, handle: int, count: int) -> None:
        self._core = core
        self._caller = caller
        self._library = library_of(caller.loaded.threads)
        self._handle = handle
        self._mail: Mail = self._library.devicesim_mail(handle).contents
        self._mail.on_trial = core.kernel.trial is not None
        self._areas = Areas(core, caller.pointers)
        self._notes = Notes(core, self._areas, self._at, caller.junk, count)
        self._site = core.site
        self._idle_waits = 0

    def run(self) -> None:
        core, mail, step = self._core, self._mail, self._core.step
        while need := self._library.devicesim_advance(self._handle):
            self._at(mail.site)
            core.calls += 1
            try:
                self._serve(need)
            except Halt:
                self._library.devicesim_collect(self._handle)
                self._notes.report(mail.notes.all())  # they may hold the cause
                raise
            if core.step is not step:
                step = core.step
                self._library.devicesim_outdate(self._handle)
        self._hand_back()
        core.gm.give_way_if_full()

    def _at(self, site: int) -> None:
        self._core.site = self._caller.loaded.line_of(site) or self._site

    def _serve(self, need: int) -> None:
        mail = self._mail
        if need == Need.AREA:
            mail.area = self._areas.area_of(mail.pointer)
        elif need == Need.BYTES:
            mail.source = self._areas.source_of(mail.memory, mail.address)
        elif need == Need.TURN:
            self._core.take_turn()
        elif need == Need.RECORD:
            if INSTRUCTIONS[mail.words[0] & 0xFFFFFFFF].name not in _OF_THREADS:
                self._core.halt(Kind.INVALID_INSTRUCTION, thread_rules.FOREIGN_CALL, fix=thread_rules.FOREIGN_FIX)
            mail.answer[0] = self._caller.handle(struct.pack(f"{mail.length}q", *mail.words[: mail.length]))
        elif need == Need.CHANGE:
            self._await_change()
        else:
            self._caller.crashed(mail.ending)

    def _hand_back(self) -> None:
        self._library.devicesim_collect(self._handle)
        self._notes.report(self._mail.notes.all())
        hand_back(self._core, self._mail, self._areas, self._notes, self._at)

    def _await_change(self) -> None:
        core = self._core
        region, address = self._areas.locate(self._mail.pointer)
        if region.is_local:
            core.unsupported(f"threads that wait for a write to {region.name} that none of them makes")
        self._hand_back()
        self._at(self._mail.site)
        if self._idle_waits == _IDLE_WAITS:
            if (state := core.gm.current(region.buffer, address, address + 1).state) is not None and state[address]:
                core.use(Origin(core.site, region, address, address + 1), 0, BRANCH)
            message = f"a thread polls {region.describe(address, address + 1)} and never sees what it waits for"
            core.halt(Kind.RUNAWAY, message, fix="check that another thread or block writes it")
        watch = Watch(region.buffer, region.start, region.stop)
        woken = core.suspend(Stop(Pause.POLLING, core.site, "a polling loop", watch=watch))
        self._idle_waits = self._idle_waits + 1 if woken.alone else 0
