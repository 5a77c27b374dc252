"""Finding the cases that an operator's files state, and keeping those that its definition allows."""

import contextlib
import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ....cases.atk import read_atk
from ....cases.comparison import Precision
from ....cases.foreign import ForeignCase
from ....cases.native_file import parse_json
from ....cases.ttk import read_ttk
from ....chips import Chip
from ....dependencies import listing
from ....errors import InputError, UnsupportedError, plain_name
from ....trees.operator_folder import text_of
from ....trees.targets import TARGET_OF
from .apis import Apis
from .cpp_reading import Run, runs_of
from .examples import example_cases
from .fitting import fitted
from .unit_tests import context_cases, launch_cases

_QUICK = 1 << 17  # elements; a case with no larger tensor takes about a second
# The kit's default. It reads a row's own tolerances only on request, and many are finer than their type.
_PRECISION = Precision("mixed")


def stated_cases(apis: Apis, chip: Chip) -> list[ForeignCase]:
    """The quick ones first, and among those the ones that a kernel is known to have run, and then each type in turn."""
    folder, definition = apis.folder, apis.definition
    signatures = definition.signatures(chip)

    def found(pattern: str, read: Callable[[Path], Iterable[ForeignCase]]) -> list[ForeignCase]:
        files = [each for each in listing(folder, pattern) if _is_for(chip, each.relative_to(folder))]
        cases = [
            replace(case, place=f"{file.relative_to(folder)}, {case.place}", precision=_PRECISION)
            for file in files
            for case in _readable(read, file)
        ]
        # The kit puts the golden's shapes in place of a row's, so those too may be wrong.
        return _types_in_turn(
            [
                replace(typed, tentative=True)
                for case in cases
                if (typed := fitted(case, definition, signatures) if case.tentative else case)
            ]
        )

    def in_source(read: Callable[[Run], Iterable[ForeignCase]]) -> Callable[[Path], Iterable[ForeignCase]]:
        return lambda file: (case for run in runs_of(file) for case in read(run))

    def in_rows(file: Path) -> Iterator[ForeignCase]:
        return _own_rows(file, apis)

    contexts = functools.partial(context_cases, definition=definition)
    cases = [
        *found("tests/st/**/*.csv", in_rows),
        *found("tests/ttk/*.csv", in_rows),
        *found("examples/**/test_aclnn*.cpp", in_source(lambda run: example_cases(run, apis))),
        *found("tests/ut/**/*tiling*.cpp", contexts),
        *found("tests/ut/op_kernel/**/test*.cpp", contexts),
        *found("tests/st/**/*.json", in_rows),
    ]
    # These say less of what the kernel takes, so they count only for want of others.
    for pattern, read in (
        ("tests/ut/**/*infer*.cpp", contexts),
        ("tests/ut/op_kernel/**/test*.cpp", in_source(lambda run: launch_cases(run, definition))),
    ):
        if not any(0 < _largest(case) <= _QUICK for case in cases):
            cases += found(pattern, read)
    return sorted(cases, key=lambda case: (not _largest(case), (_largest(case) // _QUICK).bit_length()))


def _is_for(chip: Chip, file: Path) -> bool:
    return TARGET_OF[chip.architecture].admits(f"/op_/{file}")


def _readable(read: Callable[[Path], Iterable[ForeignCase]], file: Path) -> Iterator[ForeignCase]:
    """Nobody named the file, so it is no fault if it is of another kind."""
    with contextlib.suppress(InputError):
        yield from read(file)


def _own_rows(file: Path, apis: Apis) -> Iterator[ForeignCase]:
    if file.suffix == ".csv":
        rows = read_ttk(text_of(file), file)
    else:
        rows = read_atk(document if isinstance(document := parse_json(text_of(file), file), list) else [], file)
    names = {plain_name(apis.definition.name), plain_name(apis.folder.name)}
    for row in rows:
        if why := row.problem or row.unreadable:
            if row.enabled and file.suffix == ".csv":  # a JSON file there may be of any kind
                yield ForeignCase(row.name, row.place, apis.definition.name, unreadable=why)
        elif row.enabled and (row.api or plain_name(row.operator) in names):
            with contextlib.suppress(UnsupportedError):
                yield apis.from_row(row) if row.api else row


def _largest(case: ForeignCase) -> int:
    shapes = [each.shape for group in case.input_groups for each in group]
    shapes += [each.shape for group in case.outputs for each in group if each.shape is not None]
    return max(map(math.prod, shapes), default=1) if all(map(all, shapes[:1])) and not case.unreadable else 0


def _types_in_turn(cases: list[ForeignCase]) -> list[ForeignCase]:
    by_types: dict[tuple[str, ...], list[ForeignCase]] = {}
    for case in cases:
        by_types.setdefault(tuple(each.dtype for each in case.tensors if each), []).append(case)
    return [case for turn in itertools.zip_longest(*by_types.values()) for case in turn if case]
