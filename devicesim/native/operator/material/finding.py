"""Finding the files that state an operator's cases."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ....cases.foreign import ForeignCase
from ....cases.ttk import read_ttk
from ....dependencies import listing
from ....errors import InputError
from ....trees.operator_folder import text_of
from ....trees.targets import TARGET_OF


def stated_cases(folder: Path, architecture: int) -> Iterator[ForeignCase]:
    for file in listing(folder, "tests/st/**/*.csv"):
        shown = file.relative_to(folder)
        if TARGET_OF[architecture].admits(f"/op_/{shown}"):
            with contextlib.suppress(InputError):
                for case in read_ttk(text_of(file), file):
                    yield replace(case, place=f"{shown}, {case.place}")
