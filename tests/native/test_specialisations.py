"""C++ that the toolkit's compiler takes, and that is rewritten for g++."""

from pathlib import Path

import numpy as np

import devicesim
from tests.kit import kinds, launch


def test_each_specialisation_inside_a_class_is_chosen():
    kernel, out = devicesim.load_kernel(Path(__file__).with_name("specialised.cpp")), np.zeros(10, np.int32)
    assert (kinds(launch(kernel, 1, out)), out.tolist()) == ([], [*range(1, 11)])
