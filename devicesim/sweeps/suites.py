"""Suites: TOML files that name a sweep's targets and settings."""

import tomllib
from importlib import resources
from pathlib import Path
from typing import Any, Final

from ..errors import InputError, unknown
from ..files import read_text

SUITE_VERSION: Final = 1

_SUITE_LIMIT = 1 << 20
_SUITE_KEYS: dict[str, tuple[type, ...]] = {
    "operators": (list, str),
    "files": (list, str),
    "socs": (list, str),
    "seeds": (list, int),
    "budget": (int, float),
    "max_elements": (int,),
    "format_version": (int,),
}


def suite_named(target: str) -> dict[str, Any] | None:
    """The suite that a target names, if it names one: a TOML file, or a built-in one."""
    built_in = resources.files("devicesim_configs") / "suites" / f"{target}.toml"
    if Path(target).suffix.lower() == ".toml":
        text = read_text(Path(target), _SUITE_LIMIT)
    elif target.isidentifier() and not Path(target).exists() and built_in.is_file():
        text = built_in.read_text("utf-8")
    else:
        return None
    try:
        suite = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{target} is not valid TOML: {error}") from None
    for key, value in suite.items():
        if key not in _SUITE_KEYS:
            raise InputError(f"{target}: {unknown('key', key, _SUITE_KEYS)}")
        kinds = _SUITE_KEYS[key]
        if kinds[0] is list:
            if not isinstance(value, list) or not value or not all(type(each) is kinds[1] for each in value):
                raise InputError(f"{target}: {key} must be a list of {'names' if kinds[1] is str else 'whole numbers'}")
        elif type(value) not in kinds or not 0 < value < 1 << 62:
            raise InputError(f"{target}: {key} must be a number above 0")
    if suite.get("format_version", SUITE_VERSION) != SUITE_VERSION:
        raise InputError(f"{target} has format_version {suite['format_version']}; this devicesim reads {SUITE_VERSION}")
    # A suite's files are beside it. Its operators are installed ones: a data file loads no code.
    suite["files"] = [str(Path(target).parent / each) for each in suite.get("files", ())]
    if code := [each for each in (*suite.get("operators", ()), *suite["files"]) if each.endswith(".py")]:
        raise InputError(f"{target} names {code[0]}; give an operator's file on the command line")
    return suite
