"""The ways in which the operators are called, and which axes each call reduces."""

from collections.abc import Sequence
from typing import Any, ClassVar

from devicesim import Case
from devicesim.operators import Attribute, InputSpec, Tensor
from devicesim.tiling import TilingContext, TilingFailed

Call = Case | TilingContext

# Tiling ignores the format.
_FORMATS = ("ND", "NCHW", "NHWC", "NCDHW", "NDHWC", "FRACTAL_Z", "FRACTAL_Z_3D")
_X = Tensor("x", ("*S",), formats=_FORMATS)


class Interface:
    """The first input is the one that is reduced."""

    inputs: ClassVar[Sequence[Tensor]] = (_X,)
    attributes: Sequence[Attribute] = ()
    keeps: ClassVar[str] = ""  # the attribute that keeps reduced axes, with length 1

    def named_axes(self, call: Call) -> Sequence[Any]:
        """As the user gave them."""
        return range(self.rank(call))

    def shape(self, call: Call) -> tuple[int, ...]:
        return call.inputs[self.inputs[0].name].shape

    def rank(self, call: Call) -> int:
        return len(self.shape(call))

    def validate(self, call: Call) -> None:
        axes, rank = self.named_axes(call), max(self.rank(call), 1)
        if len(axes) > rank:
            raise TilingFailed(f"{len(axes)} axes are given, and the input has only {rank}")
        for axis in axes:
            if type(axis) is not int or not -rank <= axis < rank:
                raise TilingFailed(f"an axis is {axis!r:.40}; expected a whole number from {-rank} to {rank - 1}")

    def reduced(self, call: Call) -> set[int]:
        """Axes that `validate` rejects are left out, so that a case can be made and tiling can say why it fails."""
        axes, rank = self.named_axes(call), self.rank(call)
        return {axis for axis in range(rank) if axis in axes or axis - rank in axes}

    def output(self, case: Case) -> InputSpec:
        reduced, keep = self.reduced(case), case.attributes.get(self.keeps)
        lengths = enumerate(self.shape(case))
        return InputSpec(tuple(1 if axis in reduced else n for axis, n in lengths if keep or axis not in reduced))


class ByAxes(Interface):
    inputs = (_X, Tensor("axes", ("*K",), "I", _FORMATS, infer=lambda case: InputSpec((0,)), on_host=True))
    attributes: Sequence[Attribute] = (Attribute("keep_dims", bool, False),)
    keeps = "keep_dims"

    def named_axes(self, call: Call) -> Sequence[Any]:
        data = call.inputs["axes"].data
        axes: list[Any] = [] if data is None else data.ravel().tolist()
        return axes if axes or call.attributes.get("noop_with_empty_axes", True) else super().named_axes(call)


class ByAxesOrAll(ByAxes):
    attributes = (*ByAxes.attributes, Attribute("noop_with_empty_axes", bool, True))


class ByDim(Interface):
    attributes = (
        Attribute("dim", list, []),
        Attribute("correction", int, 1),
        Attribute("keepdim", bool, False),
        Attribute("is_mean_out", bool, True),
    )
    keeps = "keepdim"

    def named_axes(self, call: Call) -> Sequence[Any]:
        return call.attributes["dim"] or super().named_axes(call)


class AllButChannels(Interface):
    attributes = (Attribute("data_format", str, "NHWC"),)

    def named_axes(self, call: Call) -> Sequence[Any]:
        channels = 1 if call.attributes["data_format"] == "NCHW" else self.rank(call) - 1
        return [axis for axis in range(self.rank(call)) if axis != channels]

    def validate(self, call: Call) -> None:
        if (layout := call.attributes["data_format"]) not in ("NHWC", "NCHW"):
            raise TilingFailed(f"data_format is {layout!r:.40}; choose from NHWC, NCHW")
        if self.rank(call) < 2:
            raise TilingFailed(f"x has shape {list(self.shape(call))}, and needs at least 2 axes")


class TwoVectors(Interface):
    inputs = (Tensor("input_x", ("N",)), Tensor("input_y", ("N",)))


class Loss(Interface):
    inputs = (_X, Tensor("target", ("*S",), formats=_FORMATS))
    attributes = (Attribute("reduction", str, "mean"), Attribute("log_target", bool, False))

    def named_axes(self, call: Call) -> Sequence[Any]:
        return () if call.attributes["reduction"] == "none" else super().named_axes(call)
