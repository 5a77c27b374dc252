"""Operators: how one is defined, found, tiled, launched and compared with its reference."""

from ..cases.case import InputSpec, TensorSpec
from ..cases.comparison import Tolerance
from ..cases.draws import uniform, whole_numbers
from ..cases.foreign import ForeignCase, ForeignTensor, KernelCall
from .attributes import Attribute
from .definition import Operator, Tensor, Variant
from .repros import Repro

__all__ = [
    "Attribute",
    "ForeignCase",
    "ForeignTensor",
    "KernelCall",
    "InputSpec",
    "TensorSpec",
    "Operator",
    "Repro",
    "Tensor",
    "Tolerance",
    "Variant",
    "uniform",
    "whole_numbers",
]
