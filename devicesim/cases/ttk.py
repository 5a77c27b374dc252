"""TTK CSV files: one header row, then one case a row, with cells spelled as Python values."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from ..errors import InputError, refuse_near_miss
from .cells import parse_cell
from .comparison import Precision
from .csv_table import TableRow, read_table
from .foreign import ForeignCase, ForeignOutput, ForeignTensor, UnreadableError, foreign_shape
from .ranges import Uniform

T = TypeVar("T")

# Each column, and those that stand in for it: its name in aclnn rows, the one before layout conversion, older names.
_SHAPES = ("input_shapes", "tensor_view_shapes", "stc_inputs", "input_ori_shapes", "stc_ori_inputs")
_OUTPUT_SHAPES = ("output_shapes", "stc_outputs")
_DTYPES = ("input_dtypes", "tensor_dtypes", "stc_input_dtypes", "dyn_input_dtypes")
_FORMATS = ("input_formats", "tensor_formats", "stc_input_formats", "dyn_input_formats", "input_ori_formats")
_ATTRIBUTES = ("other_compilation_params", "other_runtime_params", "attributes")
_NOT_MODELLED = {
    **dict.fromkeys(("manual_input_binaries", "manual_tensor_binaries", "manual_input_data_binaries"), "data files"),
    **dict.fromkeys(("manual_golden_binaries", "manual_output_data_binaries"), "files of expected outputs"),
}
_READ = (
    *(*_SHAPES, *_OUTPUT_SHAPES, *_DTYPES, *_FORMATS, *_ATTRIBUTES, *_NOT_MODELLED),
    *("testcase_name", "op_name", "api_name", "is_enabled", "soc_series", "input_data_ranges", "output_dtypes"),
    *("precision_tolerances", "absolute_precision", "const_input_indexes", "output_tensor_indexes", "dyn_inputs"),
    *("output_inplace_indexes", "output_formats"),
)
# The kit's other columns, which change nothing here.
_PASSED_OVER = re.compile(
    r"(dyn|dump|batch|scalar)_\w+|stc_(op_name|ori_outputs|input_ori_formats)|(stc_)?input_as_list_distribution"
    r"|output_(ori_shapes|ori_formats|shape_unknown_indexes)|input_ori_dtypes|golden_api"
    r"|tensor_(storage_shapes|view_strides|view_offsets)|manual_\w+_build_config|network_name|remark|priority"
    r"|shape_check|strict_precision_mode|"
)
_FLAGS = {"true": True, "1": True, "1.0": True, "yes": True, "false": False, "0": False, "0.0": False, "no": False}
_DEFAULT_RANGE = Uniform(-2, 2)


def read_ttk(text: str, path: Path) -> Iterator[ForeignCase]:
    notes: tuple[str, ...] | None = None
    for row in read_table(text, path, ("op_name", "api_name"), free_text="remark"):
        notes = _other_columns(row.header, path) if notes is None else notes
        name = row.cells.get("testcase_name") or f"{path.stem} row {row.number}"
        named = ForeignCase(name, f"row {row.number}", notes=notes)
        api = row.cells.get("api_name", "")
        named = replace(named, operator="" if api else row.cells.get("op_name", ""), api=api)
        try:
            if row.problem:
                raise InputError(row.problem)
            yield _case(named, row)
        except InputError as error:
            yield named.refused(error)


def _other_columns(header: Sequence[str], path: Path) -> tuple[str, ...]:
    """A note on them; but one that is a known column misspelt is refused."""
    others = [each for each in header if each not in _READ and not _PASSED_OVER.fullmatch(each)]
    try:
        for each in others:
            refuse_near_miss("column", each, _READ)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return (f"ignoring the columns {', '.join(others):.400}",) if others else ()


def _read(row: TableRow, columns: tuple[str, ...], convert: Callable[[Any], T]) -> T:
    """The first of the columns that is filled, converted; an empty cell is None."""
    column = next((name for name in columns if row.cells.get(name)), columns[0])
    text = row.cells.get(column, "")
    if row.decimal_comma and re.fullmatch(r"[-+]?\d+,\d+([eE][-+]?\d+)?", text) and column == "absolute_precision":
        text = text.replace(",", ".")
    try:
        return convert(parse_cell(text))
    except InputError as error:
        raise type(error)(f"column {column}: {error}") from None


def _case(named: ForeignCase, row: TableRow) -> ForeignCase:
    cells, api = row.cells, named.api
    if not _read(row, ("is_enabled",), _flag):
        return replace(named, enabled=False)
    if not (named.operator or api):
        raise InputError(f"column {'op_name' if 'op_name' in cells else 'api_name'}: it is empty")
    shapes = _read(row, _SHAPES, _shapes)
    dtypes, formats = (_read(row, columns, _names) for columns in (_DTYPES, _FORMATS))
    if not dtypes and _read(row, _SHAPES, _sequence) == ():
        shapes = []  # with a dtype, () is one scalar
    _restore_constants(row, shapes, dtypes, formats)
    ranges = _read(row, ("input_data_ranges",), _ranges)
    groups: list[list[ForeignTensor]] = []
    for index, members in enumerate(map(_members, shapes)):
        if (dtype := _entry(dtypes, shapes, index)) is None and members:
            # Real files give none for an input whose value is an attribute.
            raise UnreadableError(
                f"column {next((c for c in _DTYPES if c in cells), _DTYPES[0])}: input {index + 1} has no dtype"
            )
        layout, values = _entry(formats, shapes, index), ranges[min(index, len(ranges) - 1)]
        groups.append([ForeignTensor(shape, dtype or "", layout, values) for shape in members])
    written = [index % len(groups) for index in _read(row, ("output_tensor_indexes",), _indices) if api and groups]
    outputs = [[ForeignOutput(each.shape, each.dtype) for each in groups[index]] for index in written]
    lacking = [what for column, what in _NOT_MODELLED.items() if cells.get(column, "") not in ("", "()", "[]", "None")]
    return replace(
        named.with_inputs([group for index, group in enumerate(groups) if index not in written]),
        attributes={name: value for column in _ATTRIBUTES for name, value in _read(row, (column,), _mapping).items()},
        outputs=outputs or _stated_outputs(row),
        in_place=() if api else _read(row, ("output_inplace_indexes",), _places),
        precision=_precision(row),
        socs=re.findall(r"-?\w+", "" if cells.get("soc_series") == "None" else cells.get("soc_series", "")),
        lacking=next(iter(lacking), ""),
    )


def _restore_constants(row: TableRow, shapes: list[Any], dtypes: list[str | None], formats: list[str | None]) -> None:
    """The older columns leave out the inputs that an attribute gives by value, and the newer ones list them."""
    constants, listed = sorted(_read(row, ("const_input_indexes",), _indices)), len(shapes)
    if not constants:
        return
    if row.cells.get("dyn_inputs"):
        left_out = len(_read(row, ("dyn_inputs",), _sequence)) > listed
    else:
        older = not any(row.cells.get(column) for column in _SHAPES[:2])
        left_out = older or len(dtypes) == listed + len(constants) or constants[-1] >= listed
    for items in (shapes, *(each for each in (dtypes, formats) if len(each) == listed > 1)):
        for index in constants * left_out:
            items.insert(min(max(index, 0), len(items)), None)


def _stated_outputs(row: TableRow) -> list[list[ForeignOutput]]:
    """A word such as ELEWISE, or an unknown length, states no shape."""
    dtypes, formats = (_read(row, (column,), _names) for column in ("output_dtypes", "output_formats"))
    try:
        shapes = _read(row, _OUTPUT_SHAPES, _shapes)
    except InputError:
        return [[ForeignOutput(None, dtype)] for dtype in dtypes]
    return [
        [ForeignOutput(each, _entry(dtypes, shapes, index), _entry(formats, shapes, index)) for each in _members(shape)]
        for index, shape in enumerate(shapes)
    ]


def _members(shape: Any) -> list[tuple[int, ...]]:
    return [] if shape is None else shape if isinstance(shape, list) else [shape]


def _entry(items: list[str | None], shapes: list[Any], index: int) -> str | None:
    """A column has one entry for all, one for each input, or one for each tensor of the lists too."""
    counts = [len(_members(each)) or 1 for each in shapes]
    at = 0 if len(items) == 1 else sum(counts[:index]) if len(items) == sum(counts) else index
    return items[at] if at < len(items) else None


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def _flag(value: Any) -> bool:
    if value is not None and str(value).lower() not in _FLAGS:
        raise InputError(f"{value!r:.40} is neither true nor false")
    return value is None or _FLAGS[str(value).lower()]


def _sequence(value: Any) -> tuple[Any, ...]:
    return () if value is None else value if isinstance(value, tuple) else (value,)


def _shapes(value: Any) -> list[Any]:
    if value is None:
        raise InputError("it is empty")
    shapes = _sequence(value)
    if all(map(_is_number, shapes)):  # one shape, without the outer tuple
        shapes = (shapes,)
    return [_shape(shape) for shape in shapes]


def _shape(value: Any) -> Any:
    if value is None:
        return None
    if isinstance(value, tuple) and value and all(isinstance(each, tuple) for each in value):
        return [foreign_shape(each) for each in value]
    return foreign_shape(_sequence(value))  # (8) is a number to Python, and a shape to its author


def _names(value: Any) -> list[str | None]:
    names = [each[0] if isinstance(each, tuple) and each else each for each in _sequence(value)]
    if odd := [each for each in names if each not in (None, ()) and not isinstance(each, str)]:
        raise InputError(f"{odd[0]!r:.40} is not a name")
    return [each or None for each in names]


def _indices(value: Any) -> list[int]:
    if not all(type(each) is int for each in _sequence(value)):
        raise InputError(f"{value!r:.60} is not a list of whole numbers")
    return list(_sequence(value))


def _places(value: Any) -> list[int | None]:
    if not all(each is None or (type(each) is int and each >= 0) for each in _sequence(value)):
        raise InputError(f"{value!r:.60} is not a list of inputs' numbers")
    return list(_sequence(value))


def _mapping(value: Any) -> dict[str, Any]:
    if value not in (None, ()) and not isinstance(value, dict):
        raise InputError(f"{value!r:.60} is not a dict")
    return dict(value or {})


def _pairs(value: Any, what: str) -> list[tuple[Any, ...]]:
    """Tuples of numbers or None, with or without the outer tuple. An entry for a tensor list counts by its first."""
    items = _sequence(value)
    if items and not any(isinstance(each, tuple) for each in items):
        items = (items,)
    pairs = [
        _sequence(each[0] if isinstance(each, tuple) and each and isinstance(each[0], tuple) else each)
        for each in items
    ]
    try:
        return [tuple(None if item is None else float(item) for item in pair) for pair in pairs]
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{value!r:.60} is not a list of {what}") from None


def _ranges(value: Any) -> list[Uniform]:
    ranges = []
    for pair in _pairs(value, "(low, high) pairs"):
        low, high, *extras = pair * 2 if len(pair) == 1 else pair or (None, None)
        bounds = (_DEFAULT_RANGE.low if low is None else low, _DEFAULT_RANGE.high if high is None else high)
        ranges.append(Uniform(*bounds, tuple(each for each in extras if each is not None)))
    return _then(ranges, _DEFAULT_RANGE) or [_DEFAULT_RANGE]


def _then(items: list[T], default: T) -> list[T]:
    """The last item stands for all that follow. In TTK only a lone one does; more go on with defaults."""
    return [*items, default] if items[1:] else items


def _tolerances(value: Any) -> list[tuple[float | None, ...]]:
    listed = [pair if any(each is not None for each in pair) else () for pair in _pairs(value, "(rtol, ptol) pairs")]
    pairs = [pair for pair in listed if pair]
    if any(len(pair) != 2 or not all(each is not None and each >= 0 for each in pair) for pair in pairs):
        refusal = UnreadableError if any(len(pair) > 2 for pair in pairs) else InputError
        raise refusal(f"{value!r:.60} is not a list of (rtol, ptol) pairs, each 0 or more")
    return [pair or (None, None) for pair in _then(listed, ())] if pairs else []


def _absolute(value: Any) -> list[float | None]:
    if not all(_is_number(each) and 0 <= each < 1e300 for each in _sequence(value)):
        raise InputError(f"{value!r:.60} is not a number of 0 or more, nor one for each output")
    return _then([float(each) for each in _sequence(value)], None)


def _precision(row: TableRow) -> Precision:
    """`close` is the one rule of TTK that reads a row's tolerances; `mixed` is its default."""
    pairs, atol = _read(row, ("precision_tolerances",), _tolerances), _read(row, ("absolute_precision",), _absolute)
    return Precision("close" if pairs else "mixed", [pair[0] for pair in pairs], [pair[1] for pair in pairs], atol)
