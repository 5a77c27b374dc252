"""What boundary search learns from an operator's own cases, and the values that it draws for indices and offsets."""

import numpy as np
import pytest

from devicesim.cases.case import Case, TensorSpec
from devicesim.cases.meanings import meaning_of
from devicesim.dtypes import float32, int32
from devicesim.sweeps.search.slots import with_numbers
from devicesim.sweeps.search.ties import learn


def case(attributes=None, **shapes):
    """`y` is the output."""
    tensors = [{"name": name, "shape": list(shape), "dtype": "float32"} for name, shape in shapes.items()]
    inputs, outputs = ([each for each in tensors if (each["name"] == "y") == side] for side in (False, True))
    return {"inputs": inputs, "outputs": outputs, "attributes": attributes or {}}


@pytest.mark.parametrize(
    ("own", "lengths", "expected", "units"),
    [
        ([case(x=(4, 64), g=(64,), y=(4, 1))], (5, 7), case(x=(5, 7), g=(7,), y=(5, 1)), [1, 1]),
        ([case(x=(8, 8), g=(8,))], (5,), case(x=(5, 5), g=(5,)), [1]),
        ([case(x=(8, 8), g=(8,)), case(x=(3, 9), g=(9,))], (5, 7), case(x=(5, 7), g=(7,)), [1, 1]),
        ([case(x=(8, 8), y=(8, 8))], (5, 7), case(x=(5, 7), y=(5, 7)), [1, 1]),
        ([case(x=(6, 64), y=(6, 32))], (5, 14), case(x=(5, 14), y=(5, 7)), [1, 2]),
        ([case(x=(3, 5, 7), y=(15, 7))], (2, 9, 11), case(x=(2, 9, 11), y=(18, 11)), [1, 1, 1]),
        ([case(x=(3, 70), y=(3, 3)), case(x=(5, 200), y=(5, 7))], (9, 33), case(x=(9, 33), y=(9, 2)), [1, 1]),
        ([case(a=(7, 6), b=(9, 6), y=(16, 6))], (2, 7, 3), case(a=(3, 7), b=(2, 7), y=(5, 7)), [1, 1, 1]),
        ([case({"num_groups": 3}, x=(5, 12), y=(5, 12))], (2, 6), case({"num_groups": 3}, x=(2, 6), y=(2, 6)), [1, 3]),
        ([case({"size": [5, 9]}, x=(5, 9))], (6, 7), case({"size": [6, 7]}, x=(6, 7)), [1, 1]),
        ([case({"stride": [3]}, x=(5, 20), y=(5, 6))], (2, 26), case({"stride": [3]}, x=(2, 26), y=(2, 8)), [1, 3]),
    ],
)
def test_lengths_move_as_the_own_cases_show(own, lengths, expected, units):
    ties = learn(own[0], own)
    assert with_numbers(own[0], ties.numbers(lengths)) == expected
    assert [axis.unit for axis in ties.axes] == units


def test_what_the_cases_do_not_show_is_a_guess():
    first = case(x=(6, 50), w=(50, 23))
    assert [bool(axis.guess) for axis in learn(first, [first]).axes] == [False, True, True]  # 50, 23 and 6
    assert not any(axis.guess for axis in learn(first, [first, case(x=(31, 7), w=(7, 5))]).axes)


def test_a_matrix_that_is_always_square_may_have_to_be():
    square = case(x=(3, 8, 8))
    assert [bool(axis.guess) for axis in learn(square, [square]).axes] == [False, True, True]
    assert not any(axis.guess for axis in learn(square, [square, case(x=(2, 5, 9))]).axes)


def whole(attributes, **shapes):
    specs = {name: TensorSpec(shape, int32 if len(name) > 1 else float32) for name, shape in shapes.items()}
    return Case({name: each for name, each in specs.items() if name != "y"}, {"y": specs["y"]}, attributes)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("operator", "name", "given", "last"),
    [
        ("Gather", "indices", whole({"axis": 1}, x=(2, 90, 3), indices=(7,), y=(2, 7, 3)), 89),
        ("EmbeddingGrad", "indices", whole({}, g=(7, 3), indices=(7,), y=(50, 3)), 49),
        ("GatherElements", "index", whole({"dim": -1}, x=(3, 40), index=(2, 9), y=(2, 9)), 39),
        ("GatherNd", "indices", whole({}, x=(5, 60, 3), indices=(9, 2), y=(9, 3)), [4, 59]),
        ("NllLoss", "target", whole({}, x=(6, 30), target=(6,), y=()), 29),
        ("ScatterUpdate", "indices", whole({}, v=(9, 4), indices=(8,), u=(8, 4), y=(9, 4)), 8),
    ],
)
def test_indices_reach_the_first_and_the_last_place(operator, name, given, last, seed):
    meaning = meaning_of(operator, name, given)
    values = meaning.draw(np.random.default_rng(seed), given.inputs[name].shape)
    along = 0 if isinstance(last, list) else None
    assert (meaning.certain, values.min(), values.max(along).tolist()) == (True, 0, last)
    assert operator != "ScatterUpdate" or len(set(values.tolist())) == values.size


@pytest.mark.parametrize("seed", range(5))
def test_offsets_cover_all_rows_and_leave_a_segment_empty(seed):
    given = whole({"include_last_offset": True}, w=(9, 4), indices=(40,), offsets=(6,), y=(5, 4))
    offsets = meaning_of("EmbeddingBag", "offsets", given).draw(np.random.default_rng(seed), (6,))
    assert (offsets[0], offsets[-1], np.diff(offsets).min()) == (0, 40, 0)


def test_indices_that_the_shapes_do_not_explain_are_not_certain():
    meaning = meaning_of("MaxPoolGrad", "argmax", whole({}, x=(5, 8), argmax=(5, 4), y=(5, 8)))
    assert (meaning.certain, meaning.bounds) == (False, (5,))


def test_the_places_that_come_with_sorted_indices_are_a_permutation():
    given = whole({"axis": 0}, v=(20, 4), u=(5, 4), sorted_indices=(5,), pos=(5,), y=(20, 4))
    drawn = meaning_of("InplaceIndexAddWithSorted", "pos", given).draw(np.random.default_rng(0), (5,))
    assert sorted(drawn) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(("layout", "moved"), [("NC1HWC0", [7, 7, 7, 7, 16]), ("FRACTAL_NZ", [7, 7, 7, 8, 16])])
def test_the_blocks_of_a_packed_format_stay(layout, moved):
    own = case(x=(2, 3, 5, 8, 16), y=(2, 3, 5, 8, 16))
    own["inputs"][0]["format"] = layout
    ties = learn(own, [own])
    changed = with_numbers(own, ties.numbers([7] * len(ties.axes)))
    assert [changed[side][0]["shape"] for side in ("inputs", "outputs")] == [moved, moved]


def test_groups_that_may_be_ends_or_lengths_get_values_that_suit_both():
    meaning = meaning_of("GroupQuant", "group_index", whole({}, x=(40, 8), group_index=(3,), y=(40, 8)))
    values = meaning.draw(np.random.default_rng(0), (3,))
    assert (meaning.certain, values.sum(), values[-1], meaning.admits(values)) == (True, 40, 40, True)
    assert not meaning.admits(np.array([10, 25, 40]))


def test_a_sparse_optimiser_is_given_each_row_once():
    shapes = {"var": ((9, 3), float32), "grad": ((8, 3), float32), "indices": ((8,), int32)}
    given = Case({name: TensorSpec(*each) for name, each in shapes.items()}, {}, {})
    assert len(set(meaning_of("SparseApplyAdagradV2", "indices", given).draw(np.random.default_rng(0), (8,)))) == 8
