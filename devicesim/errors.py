"""The errors that devicesim raises on purpose. Each message names its cause and needs no traceback."""

import difflib
import functools
import re
import traceback
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from .findings import Finding, Site

_NEAR = 0.8  # the share of two names that agrees, if one is the other misspelt


class DevicesimError(Exception):
    """Base of every error below."""


class InputError(DevicesimError, ValueError):
    """A name, case or file that the user gave is wrong."""


class UnsupportedError(DevicesimError):
    """The program needs something that devicesim does not model. It is neither a pass nor the user's bug."""

    def __init__(self, what: str, site: Site | None = None) -> None:
        super().__init__(what, site)
        self.what = what
        self.site = site

    def __str__(self) -> str:
        return f"{self.what} ({self.site})" if self.site else self.what


class StoppedError(UnsupportedError):
    """The launches were stopped, as they took longer than they were given."""


class OtherChipError(UnsupportedError):
    """An operator is defined only for chips that devicesim does not model."""


class EngineError(DevicesimError):
    """What does the work failed, so there is no verdict."""


class MachineError(EngineError):
    """This machine is at fault, and not the cluster: a full disk, say, or a compiler that is absent or was killed."""


class InterruptError(DevicesimError):
    """Stands in a result for the Ctrl-C that cut its run short."""

    def __init__(self, message: str = "interrupted") -> None:
        super().__init__(message)


class LaunchError(DevicesimError):
    """A launch could not finish. `finding` says why."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = replace(finding, stopped=True)

    def __str__(self) -> str:
        return "\n  ".join([f"{self.finding.kind}: {self.finding.message}", *self.finding.details])


class DeadlockError(LaunchError):
    """No block can step and none can start."""


def own_fault(error: BaseException) -> DevicesimError:
    """For an exception that was not raised on purpose."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return DevicesimError(
        f"a fault in devicesim: {type(error).__name__}: {error} ({Path(place.filename).name}:{place.lineno}); "
        "PYTHONDEVMODE=1 shows the traceback"
    )


def plain_name(name: object) -> str:
    """The same for RmsNorm and rms_norm."""
    return str(name).lower().replace("_", "")


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """An error for a name that is not among `known`, which offers the nearest ones."""
    by_lower = {option.lower(): option for option in known}
    near = [by_lower[match] for match in difflib.get_close_matches(str(name).lower()[:200], by_lower, cutoff=0.55)]
    if not near and len(str(name)) > 2:
        near = [option for lower, option in by_lower.items() if plain_name(name) in plain_name(lower)][:5]
    if near:
        offer = f"did you mean {' or '.join(near)}?"
    elif by_lower:
        options = list(by_lower.values())
        offer = "choose from " + ", ".join(options[:12]) + (f" and {len(options) - 12} more" if options[12:] else "")
    else:
        offer = "there are none"
    return InputError(f"unknown {what} {name!r:.80}; {offer}")


@functools.lru_cache(256)  # a file has the same keys in every case
def refuse_near_miss(what: str, name: str, known: tuple[str, ...]) -> None:
    """For a name that would be ignored. If it is a known one misspelt, that would run another case than was meant."""
    plain = re.sub(r"[\W_]", "", name[:200].lower())
    ratios = {each: difflib.SequenceMatcher(None, plain, plain_name(each)).ratio() for each in known}
    for each in sorted(known, key=lambda each: -ratios[each]):
        if ratios[each] >= _NEAR or _abbreviates(plain, plain_name(each)) or plain in _swaps(plain_name(each)):
            raise InputError(f"unknown {what} {name!r:.80}; did you mean {each}? If not, give it a less similar name")


def _abbreviates(short: str, word: str) -> bool:
    """As attrs does attributes, and eps epsilon."""
    return len(stem := short.removesuffix("s")) >= 2 and len(short) >= 3 and word.startswith(stem)


def _swaps(word: str) -> set[str]:
    """With two neighbours exchanged, as dmi is dim; too little of so short a name agrees to count as near."""
    return {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)}
