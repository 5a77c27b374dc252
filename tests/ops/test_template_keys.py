import pytest
from devicesim_ops.reduce.definitions import FAMILY
from devicesim_ops.reduce.keys import REDUCE_KEY
from hypothesis import given
from hypothesis import strategies as st

import devicesim
from devicesim import InputError
from devicesim.tiling import INVALID_KEY, KeyField, TemplateKey
from tests.kit import A950, kinds

KEY = TemplateKey(KeyField("mode", 4, (10, 20, 35)), KeyField("flag", 1), KeyField("dtype", 8, default=27))


def test_a_listed_value_is_coded_by_its_index_and_the_others_raw():
    assert KEY.encode(35, 1, 3) == 2 | 1 << 4 | 3 << 5


@given(st.sampled_from([10, 20, 35]), st.integers(0, 1), st.integers(0, 255))
def test_decoding_undoes_generating(mode, flag, dtype):
    values = {"dtype": dtype, "flag": flag, "mode": mode}
    assert KEY.decode(KEY.generate(**values)) == values


def test_encoding_by_position_is_as_lax_as_a_release_build():
    assert KEY.encode(20) == 1
    assert KEY.encode(20, 0, 0, 99) == 1
    assert KEY.decode(KEY.encode(10, 2, 0)) == {"mode": 10, "flag": 0, "dtype": 1}


def test_an_undeclared_value_or_too_many_bits_give_the_failure_key():
    assert KEY.encode(11, 0, 0) == KEY.extended(KeyField("wide", 52)).encode(10) == INVALID_KEY


def test_generating_supplies_defaults_and_nothing_else():
    assert KEY.generate(mode=10, flag=0) == 27 << 5
    with pytest.raises(ValueError, match="needs a value for flag"):
        KEY.generate(mode=10)
    with pytest.raises(InputError, match="flg"):
        KEY.generate(mode=10, flg=0)


@pytest.mark.parametrize(
    ("key", "text"),
    [(17, "mode 20, flag 1, dtype 0"), (3, "no value number 3"), (1 << 13, "13 bits"), (INVALID_KEY, "failure")],
)
def test_any_key_can_be_described(key, text):
    assert text in KEY.describe(key)


@pytest.mark.parametrize("reduction", FAMILY, ids=lambda each: each.name)
def test_adding_fields_to_the_declaration_changes_no_operator(reduction):
    added = {"IsContiguous": 1, "batchInvariant": 0}
    later = TemplateKey(*(KeyField(name, 1, default=value) for name, value in added.items()), *REDUCE_KEY.fields)
    results, tilings = [], []
    for operator in (devicesim.load_operator(reduction.name), reduction.operator(later)):
        names = [each.name for each in operator.inputs]
        case = operator.case(
            {names[0]: "900" if reduction.name == "Dot" else "300x3"}, {"axes": 0} if "axes" in names else {}
        )
        tilings.append(devicesim.tile(operator, case, A950))
        results.append(devicesim.run(operator, case, engine="local", soc=A950))
    assert [kinds(each) for each in results] == [[], []]
    assert (tilings[1].key, tilings[1].data) == (tilings[0].key << 2 | 1, tilings[0].data)
    before, after = ([output.tobytes() for output in each.outputs.values()] for each in results)
    assert before == after
