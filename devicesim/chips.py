"""Chips: the built-in parts and users' own descriptions."""

import functools
import os
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from .errors import InputError, unknown
from .files import read_text
from .isa.architectures import ARCH_910B, ARCH_950, ARCHITECTURES

DEFAULT_CHIP = "Ascend950DT_950x"
USUAL_910B = "Ascend910B1"  # also the default of pyasc and of whole programs
USUAL_CHIPS = {ARCH_910B: USUAL_910B, ARCH_950: DEFAULT_CHIP}  # by architecture
FORMAT_VERSION = 1

_FILE_LIMIT = 1 << 20
_RANGES = {
    "architecture": (min(ARCHITECTURES), max(ARCHITECTURES)),
    "ai_cores": (1, 256),
    "vector_cores": (1, 512),
    "ub_bytes": (1024, 16 << 20),
    "ub_reserved_bytes": (0, 1 << 20),
    "mhz": (1, 100_000),
    "l2_mib": (0, 1 << 20),
    "gm_bytes_per_cycle": (1, 1 << 20),
}


@dataclass(frozen=True)
class Chip:
    name: str
    architecture: int
    ai_cores: int  # each has one cube core and, as a rule, two vector cores
    vector_cores: int
    ub_bytes: int
    ub_reserved_bytes: int = 0  # the part of UB that tiling is not told about
    mhz: int = 1650
    l2_mib: int = 0
    gm_bytes_per_cycle: int = 32

    def changed(self, changes: Mapping[str, Any], source: str) -> "Chip":
        """This chip with other figures. Either core count follows from the other."""
        kept = asdict(self)
        if "ai_cores" in changes or "vector_cores" in changes:
            del kept["ai_cores"], kept["vector_cores"]
        return chip_from_fields({**kept, **changes}, source)


def chip_from_fields(given: Mapping[str, Any], source: str) -> Chip:
    """A chip from plain data. `source` says where that came from, for errors."""
    values = dict(given)
    name = str(values.pop("name"))
    for key, value in values.items():
        if key not in _RANGES:
            raise InputError(f"{source}: {unknown('key', key, ['name', 'base', *_RANGES])}")
        low, high = _RANGES[key]
        if key == "architecture" and (type(value) is not int or value not in ARCHITECTURES):
            expected = " or ".join(f"{number} ({each.name})" for number, each in ARCHITECTURES.items())
            raise InputError(f"{source}: architecture is {value!r:.40}; expected {expected}")
        if type(value) is not int or not low <= value <= high:
            raise InputError(f"{source}: {key} is {value!r:.40}; expected a whole number from {low} to {high}")
    if "vector_cores" in values:
        values.setdefault("ai_cores", (values["vector_cores"] + 1) // 2)
    if missing := [key for key in ("architecture", "ai_cores", "ub_bytes") if key not in values]:
        raise InputError(f'{source}: {", ".join(missing)} missing; give them, or start from a part with base = "NAME"')
    values.setdefault("vector_cores", 2 * values["ai_cores"])
    chip = Chip(name, **values)
    if chip.vector_cores > 2 * chip.ai_cores:
        raise InputError(f"{source}: {chip.vector_cores} vector cores need more than {chip.ai_cores} AI cores")
    if chip.ub_reserved_bytes >= chip.ub_bytes:
        raise InputError(f"{source}: ub_reserved_bytes must be less than ub_bytes ({chip.ub_bytes})")
    return chip


@functools.cache
def built_in_chips() -> Mapping[str, Chip]:
    files = sorted((resources.files("devicesim_configs") / "chips").iterdir(), key=lambda file: file.name)
    return {chip.name: chip for file in files for chip in _parse(file.read_text("utf-8"), Path(file.name))}


def load_chip(soc: "str | os.PathLike[str] | Chip") -> Chip:
    """A built-in part by name, in any letter case and with or without "Ascend", or a chip file by path."""
    if isinstance(soc, Chip):
        return soc
    path = Path(soc)
    if path.suffix.lower() != ".toml" and len(path.parts) <= 1:
        return _built_in(str(soc))
    chips = _parse(read_text(path, _FILE_LIMIT), path)
    if len(chips) != 1:
        raise InputError(f"{path} describes {len(chips)} parts; keep one under [parts]")
    return chips[0]


def _built_in(name: str) -> Chip:
    for chip in built_in_chips().values():
        if chip.name.lower().removeprefix("ascend") == name.lower().removeprefix("ascend"):
            return chip
    raise unknown("chip", name, built_in_chips())


def _parse(text: str, path: Path) -> list[Chip]:
    try:
        common = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    version = common.pop("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has format_version {version!r:.40}; this devicesim reads {FORMAT_VERSION}")
    parts = common.pop("parts", {str(common.pop("name", path.stem)): {}})
    if not isinstance(parts, dict) or not all(isinstance(part, dict) for part in parts.values()):
        raise InputError(f"{path}: [parts] must map each name to a table of figures")
    chips = []
    for name, part in parts.items():
        values = {**common, **part, "name": name}
        base = values.pop("base", None)
        chips.append(_built_in(str(base)).changed(values, str(path)) if base else chip_from_fields(values, str(path)))
    return chips
