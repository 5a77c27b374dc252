"""What gdb runs for `--debug`: printers for tensors and registers, and the stop at a finding.

It runs in gdb's own Python, so it imports nothing of ours. It calls no function of the stopped process either, but only
reads the view that execution/debugging.py keeps there.
"""

import itertools
import json
import re
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import gdb

_OURS = Path(__file__).resolve().parent
_NOT_USERS = (f"{_OURS}/", "/usr/include/", "/usr/lib/", "<")
_REGISTER_BYTES, _PATTERN = 256, 1 << 31  # as in kernel/reg/step.h
_MOST_COPIED = 16 << 20  # bytes of a tensor that a raw pointer can show
_SHORTEST_RUN = 4  # of junk, that is counted and not listed


class Area(NamedTuple):
    """Device memory, and where the emulator keeps it."""

    name: str
    pointer: int
    size: int
    data: int
    junk: int  # has a byte that is not 0 for each junk byte; 0 if there is none


def _bytes(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size)) if address and size else bytes(size)


def _words(address: int, count: int) -> tuple[int, ...]:
    return struct.unpack(f"{count}Q", _bytes(address, 8 * count))


class View:
    """Of the block that has stopped."""

    def __init__(self) -> None:
        (shared,) = _words(int(gdb.parse_and_eval("(unsigned long) &devicesim_debugged")), 1)
        if not shared:
            raise gdb.GdbError("no block is running")
        text, stored = _words(shared, 2)
        self.told = json.loads(gdb.Value(text).cast(gdb.lookup_type("char").pointer()).string())
        self.ub = Area(*self.told["ub"])
        self.tensors = [Area(*each) for each in self.told["tensors"]]
        pointer, size = _words(stored, 2)
        self._pending = Area("", pointer, size, pointer, 0)

    def read(self, area: Area, start: int, size: int) -> tuple[bytearray, bytearray]:
        """Bytes and their junk, with the scalar stores that are still on their way."""
        data = bytearray(_bytes(area.data + start, size))
        junk = bytearray(_bytes(area.junk and area.junk + start, size))
        first = area.pointer + start
        newer = [*(Area(*each) for each in self.told["cached"]), self._pending]
        for each in newer if area in (self.ub, *self.tensors) else ():
            low, high = max(first, each.pointer), min(first + size, each.pointer + each.size)
            if low < high:
                part = slice(low - first, high - first)
                data[part] = _bytes(each.data + low - each.pointer, high - low)
                junk[part] = _bytes(each.junk and each.junk + low - each.pointer, high - low)
        return data, junk


def _e4m3(bits: int) -> float:
    exponent, mantissa = bits >> 3 & 15, bits & 7
    size = float("nan") if bits & 127 == 127 else (mantissa + 8 * bool(exponent)) * 2.0 ** (max(exponent, 1) - 10)
    return -size if bits & 128 else size


# The floats that are structs to g++, by a part of their names.
_FLOATS: dict[str, Callable[[int], float]] = {
    "BFloat16": lambda bits: struct.unpack("f", struct.pack("I", bits << 16))[0],
    "E5M2_FORMAT": lambda bits: struct.unpack("e", struct.pack("H", bits << 8))[0],
    "E4M3_FORMAT": _e4m3,
}


class Elements:
    """`count` of them from a byte of an area on, of which those outside it are left out."""

    def __init__(self, title: str, view: View, area: Area, start: int, count: int, element: Any) -> None:
        self.title, self._view, self._area, self._start = title, view, area, start
        self._element = element.strip_typedefs().unqualified()
        self.count = max(0, min(count, (area.size - start) // self._element.sizeof)) if start >= 0 else 0

    def each(self, first: int = 0) -> Iterator[Any]:
        """None for junk."""
        size, is_byte = self._element.sizeof, self._element.code == gdb.TYPE_CODE_INT and self._element.sizeof == 1
        for at in range(first, self.count, 1024):
            data, junk = self._view.read(self._area, self._start + at * size, min(1024, self.count - at) * size)
            for low in range(0, len(data), size):
                value = gdb.Value(bytes(data[low : low + size]), self._element)
                yield None if any(junk[low : low + size]) else str(int(value)) if is_byte else value

    def to_string(self) -> str:
        return self.title

    def display_hint(self) -> str:
        return "array"

    def children(self) -> Iterator[tuple[str, Any]]:
        numbered = enumerate(self.each())
        for is_junk, run in itertools.groupby(numbered, key=lambda each: each[1] is None):
            places = [at for at, _ in run] if is_junk else []
            if len(places) >= _SHORTEST_RUN:
                yield f"[{places[0]}]", f"junk <repeats {len(places)} times>"
            elif is_junk:
                yield from ((f"[{at}]", "junk") for at in places)
            else:
                yield from ((f"[{at}]", value) for at, value in run)


class Text(NamedTuple):
    text: str

    def to_string(self) -> str:
        return self.text


def _local_tensor(value: Any, element: Any) -> Elements | Text:
    view, start, stop = View(), int(value["address_"]), int(value["stop_"])
    if not (memory := view.told["slots"].get(str(int(value["slot_"])))):
        return Text("LocalTensor with no memory")
    count = (stop - start) // element.sizeof
    return Elements(f"LocalTensor of {count} at {memory[0]}+{start}", view, Area(*memory), start, count, element)


def _global_tensor(value: Any, element: Any) -> Elements | Text:
    view, origin = View(), int(value["origin_"])
    if not (area := next((each for each in view.tensors if 0 <= origin - each.pointer <= each.size), None)):
        return Text("GlobalTensor with no memory")
    start = int(value["address_"]) - area.pointer
    count = int(value["size_"]) or max(0, area.size - start) // element.sizeof
    return Elements(f"GlobalTensor of {count} at {area.name}+{start}", view, area, start, count, element)


def _register_area(view: View, handle: Any) -> Area | None:
    data = view.told["registers"].get(str(int(handle["id"])))
    return Area("", 0, _REGISTER_BYTES, data, data + _REGISTER_BYTES) if data else None


def _register(value: Any, element: Any) -> Elements | Text:
    view, count = View(), _REGISTER_BYTES // element.sizeof
    area = _register_area(view, value)
    return Elements(f"register of {count}", view, area, 0, count, element) if area else Text("register never set")


def _register_tensor(value: Any, element: Any) -> Elements | Text | None:
    """A pair is left to gdb, which shows its two registers."""
    return _register(value["reg"][0], element) if value["reg"].type.range()[1] == 0 else None


def _mask(value: Any) -> Text:
    if (handle := int(value["id"])) >= _PATTERN:
        period, width, lanes = handle >> 16 & 7, handle >> 9 & 15, handle & 511
        every = f", 1 in {period}" * (period > 1)
        return Text(f"mask of the first {min(lanes, _REGISTER_BYTES // max(width, 1))} lanes of {width} bytes{every}")
    if not (area := _register_area(view := View(), value)):
        return Text("mask never set")
    bits = "".join("?" if junk else str(bit & 1) for bit, junk in zip(*view.read(area, 0, area.size), strict=True))
    return Text(f"mask with a bit for each byte: {' '.join(re.findall('.{32}', bits))}")


_TEMPLATES: dict[str, Callable[[Any, Any], Elements | Text | None]] = {
    "AscendC::LocalTensor": _local_tensor,
    "AscendC::GlobalTensor": _global_tensor,
    "AscendC::Reg::RegTensor": _register_tensor,
    "devicesim::reg::Vector": _register,
}


def printer_for(value: Any) -> Elements | Text | None:
    kind = value.type.strip_typedefs().unqualified()
    name = kind.tag or ""
    if kind.code == gdb.TYPE_CODE_PTR and str(kind.target().strip_typedefs().unqualified()) == "unsigned char":
        return Text(hex(int(value)))  # a GM_ADDR, which gdb would show as a string
    try:
        if make := _TEMPLATES.get(name.partition("<")[0]):
            return make(value, kind.template_argument(0))
        if name == "AscendC::Reg::MaskReg":
            return _mask(value)
    except (gdb.error, gdb.GdbError):  # outside a kernel, its fields are all that there is to show
        return None
    decode = next(
        (each for part, each in _FLOATS.items() if re.fullmatch(rf"devicesim::(Float8<.*)?{part}\W*", name)), None
    )
    return Text(f"{decode(int(value['bits'])):g}") if decode else None


class ElementsCommand(gdb.Command):  # type: ignore[misc]
    """elements TENSOR FIRST [COUNT]: print some elements of a tensor or a register. COUNT is 1 by default."""

    def invoke(self, line: str, _: bool) -> None:
        values = [gdb.parse_and_eval(each) for each in gdb.string_to_argv(line)]
        if values and values[0].type.strip_typedefs().code == gdb.TYPE_CODE_REF:
            values[0] = values[0].referenced_value()
        if len(values) not in (2, 3) or not isinstance(tensor := printer_for(values[0]), Elements):
            raise gdb.GdbError("expected a tensor or a register that has memory, a first index, and perhaps a count")
        first, count = map(int, [*values[1:], 1][:2])
        if not 0 <= first < tensor.count:
            raise gdb.GdbError(f"element {first} is not among its {tensor.count}")
        for at, value in zip(range(first, first + count), tensor.each(first), strict=False):
            gdb.write(f"[{at}] = {'junk' if value is None else value}\n")


def _frames() -> Iterator[Any]:
    frame = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


def _is_users(frame: Any) -> bool:
    source = frame.find_sal().symtab
    return bool(source) and not source.filename.startswith(_NOT_USERS) and Path(source.fullname()).is_file()


def on_stop(_: object) -> None:
    try:
        view = View()
    except (gdb.error, gdb.GdbError):
        return
    # A pointer into device memory leads to bytes only while a load is made, unless they are put there.
    for area in (view.ub, *view.tensors):
        if data := view.read(area, 0, min(area.size, _MOST_COPIED))[0]:
            gdb.selected_inferior().write_memory(area.pointer, data)
    gdb.set_convenience_variable("block", view.told["block"])
    if own := _line_of_finding():
        own.select()
        gdb.execute("frame")


def _line_of_finding() -> Any:
    """The user's innermost frame, if this is the stop at a finding."""
    frames = [*itertools.islice(_frames(), 64)]
    at_finding = any(each.name() == "devicesim_at_finding" for each in frames)
    return next(filter(_is_users, frames), None) if at_finding else None


def leave_runtime() -> None:
    """So that stepping from a finding goes by the user's lines."""
    if own := _line_of_finding():
        own.newer().select()
        gdb.execute("finish", to_string=True)


gdb.pretty_printers.append(printer_for)
ElementsCommand("elements", gdb.COMMAND_DATA, gdb.COMPLETE_SYMBOL)
gdb.events.stop.connect(on_stop)
for command in ("next", "step", "until"):
    gdb.execute(f"define hook-{command}\npython leave_runtime()\nend")
# The runtime turns these into findings, and twins cause them as a matter of course.
gdb.execute("handle SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT SIGPIPE nostop noprint pass", to_string=True)
gdb.execute("skip -rfunction ^(AscendC|devicesim)::", to_string=True)
