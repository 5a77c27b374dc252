"""What a compiled kernel asks of its launch: the tiling data, the key and the workspace. Also its assertions."""

import ctypes
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from ...core.core import Core
from ...findings import Finding, Kind, Severity
from ...isa.pipes import V
from ..build.key_tests import NamedKeys
from .pointers import Pointers

if TYPE_CHECKING:  # a whole program has no tiling of ours, and need not wait for that package
    from ...tiling import TilingStruct

_LITERAL = r'"(?:\\.|[^"\\])*"'
_NO_FALL_BACK = "the toolkit builds a kernel only for those keys, so on a device an `else` is not expected to run"


def _listed(keys: Iterable[int]) -> str:
    return f"it tests for {', '.join(map(str, keys)):.300}"


class Tiled(NamedTuple):
    """What the host has chosen, if there is one."""

    key: int | None = None
    written: "TilingStruct | None" = None
    registered: tuple["TilingStruct", ...] = ()
    pointer: int = 0  # to the data


class LaunchCalls:
    def __init__(self, core: Core, pointers: Pointers, tiled: Tiled, workspace: int, named: NamedKeys) -> None:
        self._named = named
        self._core = core
        self._pointers = pointers
        self._tiled = tiled
        self._workspace = workspace
        self._tiling_copies: dict[bytes, ctypes.Array[ctypes.c_char]] = {}
        self._tiling_reads: list[Finding | None] = []
        self._keys_tested: dict[int, None] = {}

    def finish(self) -> None:
        core, tested, key = self._core, self._keys_tested, self._tiled.key
        if key in tested or key in self._named.keys:  # the branch may be another core's
            return
        message = f"the tiling chose key {key}, and the kernel has no branch for that key"
        if tested and not any(core.clocks.issued[V:]):
            core.halt(Kind.UNKNOWN_TILING_KEY, message, details=(_listed(tested),))
        if self._named.complete:
            details = _listed(sorted(self._named.keys)), _NO_FALL_BACK
            fix = f"test for it with TILING_KEY_IS({key})"
            core.step.findings.append(
                Finding(Kind.UNKNOWN_TILING_KEY, message, (), Severity.WARNING, fix=fix, details=details)
            )

    def report_misread(self) -> None:
        """Some kernels read the data as several structs before they choose one, so one right read excuses the rest."""
        if self._tiling_reads and all(self._tiling_reads):
            self._core.step.findings.extend(filter(None, self._tiling_reads))
            self._tiling_reads.clear()

    def tiling_key_is(self, key: int) -> bool:
        self._keys_tested[key] = None
        return key == self._tiled.key

    def user_workspace(self) -> int:
        return self._workspace

    def read_tiling(self, pointer: int, size: int, name: str) -> int:
        """A pointer to a copy. The device checks no length, so what the host did not write reads as zero."""
        if self._tiled.pointer and pointer == self._workspace and not any(self._core.clocks.issued[V:]):
            message = "the kernel reads its tiling data from the workspace, so the two are swapped"
            self._core.halt(
                Kind.TILING_LAYOUT_MISMATCH, message, fix="end the entry's parameters with workspace, tiling"
            )
        region, start = self._pointers.in_global(pointer, pointer)
        data = self._core.gm.current(region.buffer, region.start, region.stop).data[start : region.stop]
        read = next((each for each in self._tiled.registered if each.name == name), None)
        if read is not None and start == region.start:
            self._check_read(read, bool(data.any()))
        padded = data.tobytes()[:size].ljust(size, b"\0")
        return ctypes.addressof(self._tiling_copies.setdefault(padded, ctypes.create_string_buffer(padded)))

    def _check_read(self, read: "TilingStruct", saved: bool) -> None:
        from ...tiling.checks import check_read

        site = self._core.here("tiling data read")
        if self._tiled.written:
            self._tiling_reads.append(check_read(self._tiled.written, read, site))
        elif read.fields and not saved:
            message, fix = f"the kernel reads {read}, which the tiling never saved", "call SaveToBuffer in the tiling"
            self._tiling_reads.append(Finding(Kind.UNINITIALIZED_READ, message, (site,), Severity.WARNING, fix=fix))

    def assertion_failed(self, condition: str, rest: str, stops: bool) -> None:
        """The message is in the macro's other arguments, or joined to the condition by `&&`."""
        if joined := re.fullmatch(rf"(.*?) ?&& ?((?:{_LITERAL} ?)+)", condition):
            condition, rest = joined.groups()[:2]
        text = "".join(literal[1:-1] for literal in re.findall(_LITERAL, rest)).removesuffix("\\n")
        message = f"the assertion {condition} fails" + (f": {text}" if text else "")
        if stops:
            self._core.halt_invalid(message)
        self._core.invalid(message, "a build for a device drops the assertion, so have the tiling refuse such a case")

    def index_past_array(self, index: int, array: str) -> NoReturn:
        self._core.halt(Kind.OUT_OF_BOUNDS, f"index {index} of an array of type {array}")

    def print_plain(self, text: str) -> None:
        self._core.step.printed.append(text)

    def unplaced_sums(self) -> None:
        why = "a tensor that was never set is likely to lie at address 0, and kernels in the style of ATB count on that"
        self._core.warn_invalid("the tensor of sums was given no memory", why, "give it an address in CO1")

    def refuse(self, message: str) -> NoReturn:
        self._core.halt_invalid(message)

    def lack(self, what: str) -> NoReturn:
        self._core.unsupported(what)
