"""What a sweep's results rest on, so that --resume never passes off an old result for changed code or cases."""

import hashlib
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from ..cases.native_file import FILE_LIMIT
from ..errors import InputError
from ..files import read_bytes
from ..operators.definition import Operator

_VERSION = "the version of devicesim"
_OPERATOR = "the operator "
_USER_FUNCTIONS = ("golden", "make_inputs")


def _digest(path: Path) -> str:
    """Empty for a file that the readers will refuse, or that can be read only once."""
    try:
        return hashlib.sha256(read_bytes(path, FILE_LIMIT)).hexdigest()[:16] if path.is_file() else ""
    except InputError:
        return ""


class Sources(dict[str, str]):
    """A digest of each thing, by the words that name it to the user."""

    def __init__(self) -> None:
        super().__init__({_VERSION: version("devicesim")})

    def add_file(self, path: Path, shown: str) -> None:
        self[shown] = _digest(path)

    def add_operator(self, operator: Operator) -> None:
        if source := operator.source:
            functions = [str(source.options[name]) for name in _USER_FUNCTIONS if name in source.options]
            files = [*source.files, *(Path(each[: each.rindex(".py") + 3]) for each in functions if ".py" in each)]
            digests = " ".join(sorted(map(_digest, files)))
            self[_OPERATOR + Path(source.reference).name] = hashlib.sha256(digests.encode()).hexdigest()[:16]

    def changed_since(self, earlier: Mapping[str, str]) -> list[str]:
        """A case file that has gone is no change, since the results file has its cases."""
        return [
            f"{name} {'has changed' if name in earlier else 'is new'}"
            for name, digest in self.items()
            if digest != earlier.get(name)
        ]


def operators_in(sources: Mapping[str, str]) -> list[str]:
    return [name.removeprefix(_OPERATOR) for name in sources if name.startswith(_OPERATOR)]
