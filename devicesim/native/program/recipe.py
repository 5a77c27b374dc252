"""How an example is run, as far as the commands in its README and its run.sh say."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from ... import dependencies
from ...trees.operator_folder import text_of

_FILES = ("README.md", "README_en.md", "run.sh")


class Recipe:
    def __init__(self, folder: Path) -> None:
        files = (folder / name for name in _FILES)
        self._text = "\n".join(text_of(each) for each in files if dependencies.exists(each))

    @property
    def settings(self) -> dict[str, str]:
        """The first value that it gives each variable of the shell. `$2` is that of its first call of run.sh."""
        call = re.search(r"(?m)^\s*(?:bash |sh |\./)run\.sh((?: +\w+)+) *$", self._text)
        given = {f"${at}": word for at, word in enumerate(call[1].split() if call else (), 1)}
        lines = " ".join(re.findall(r"(?m)^[ \t]*(?:export +)?(?:\w+=\S*+[ \t]*)+", self._text))
        found = re.findall(r'(?<!\S)(\w+)="?(\w[\w-]*|\$\d\b)', lines)
        return {name: given.get(value, value) for name, value in reversed(found) if value in given or "$" not in value}

    def shows(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._text))

    def words_after(self, command: str, variables: Mapping[str, str]) -> list[str] | None:
        """Those of the first such command."""
        if not (found := re.search(rf"(?m){command}([^\n#;&|<>)]*)", self._text)):
            return None
        passed_to_cmake = re.findall(r"-D(\w+)=\$\{?(\w+)", self._text)
        values = self.settings | {ours: variables[its] for its, ours in passed_to_cmake if its in variables}
        values |= variables
        line = re.sub(r"\$\{?(\w+)\}?", lambda each: values.get(each[1], ""), found[1])
        line = re.sub(r"(-D(\w+)=)(\S+)", lambda each: each[1] + variables.get(each[2], each[3]), line)
        try:
            return shlex.split(line)
        except ValueError:
            return None
