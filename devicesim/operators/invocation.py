"""One call of an operator: tile it, pick its kernel by key, launch that, and compare the outputs."""

import functools
import inspect
import itertools
import os
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..cases.case import Case
from ..cases.comparison import Tolerance, Verdict, compare, rounded
from ..cases.patterns import how_wrong, map_of, where_wrong
from ..chips import DEFAULT_CHIP, USUAL_910B, Chip, load_chip
from ..core.operands import Region
from ..core.steps import KernelType
from ..dtypes import Array, uint8
from ..errors import DevicesimError, InputError, LaunchError
from ..findings import Finding, Kind, Site, plural
from ..host.device import Device, LaunchRequest, Ticket
from ..host.streams import Stream
from ..isa.architectures import ARCH_950
from ..scheduler.launch import Provenance, Role
from ..tiling import SYSTEM_WORKSPACE, Tiling, TilingContext
from ..tiling.checks import check_registration
from ..tiling.templates import run_templates
from .crashes import HostCodeError
from .definition import Expected, Operator, Tensor
from .formula import Formula
from .hints import arithmetic_hint
from .user_code import user_code
from .writers import who_wrote

# The toolkit gives a kernel that syncs across cores the MIX 1:0 type. It takes the same cores, so all are promoted.
_PROMOTED = {KernelType.AIV_ONLY: KernelType.MIX_AIV_1_0, KernelType.AIC_ONLY: KernelType.MIX_AIC_1_0}
_BATCH_FIX = "call SetScheduleMode(1) where the block dim is set"


def tile(operator: Operator, case: Case, soc: str | os.PathLike[str] | Chip = DEFAULT_CHIP) -> Tiling:
    """Run the operator's templates. A case that they reject gives a `Tiling` with a `failure`."""
    if not isinstance(operator, Operator) or not isinstance(case, Case):
        raise InputError("expected an operator from `load_operator`, and a case from its method `case`")
    chip = load_chip(soc)
    require_chip(operator, chip)
    with user_code(f"the tiling of {operator.name}", passing=DevicesimError):
        return run_templates(operator.templates, TilingContext(case, chip))


def require_chip(operator: Operator, chip: Chip) -> None:
    if chip.architecture not in operator.architectures:
        family, part = ("950", DEFAULT_CHIP) if ARCH_950 in operator.architectures else ("910B and 910_93", USUAL_910B)
        raise InputError(
            f"{operator.name} exists only for Ascend {family} parts, and {chip.name} is not one; try --soc {part}"
        )


def checked_tiling(operator: Operator, case: Case, chip: Chip) -> Tiling:
    tiling = tile(operator, case, chip)
    if tiling.failure:
        raise InputError(f"the tiling of {operator.name} rejects this case: {tiling.failure}")
    return tiling


def make_inputs(
    operator: Operator, case: Case, seed: int, soc: str | os.PathLike[str] | Chip = DEFAULT_CHIP
) -> dict[str, Array]:
    """The arrays that the case gives, and for the others data drawn from the seed."""
    inputs = drawn_inputs(operator, case, seed)
    return operator.front_end.inputs(case, seed, inputs, load_chip(soc)) if operator.front_end else inputs


def drawn_inputs(operator: Operator, case: Case, seed: int) -> dict[str, Array]:
    inputs = {}
    for index, tensor in enumerate(operator.inputs):
        if spec := case.inputs.get(tensor.name):
            with user_code(f"drawing {tensor.name}"):
                data = _drawn(tensor, case, np.random.default_rng([seed, index])) if spec.data is None else spec.data
            inputs[tensor.name] = np.asarray(data).astype(spec.dtype.numpy, copy=False)
    return inputs


def _drawn(tensor: Tensor, case: Case, rng: np.random.Generator) -> Array:
    spec = case.inputs[tensor.name]
    if spec.range is None or tensor.always_drawn:
        return tensor.draw(rng, spec, case)
    return spec.range.draw(rng, spec.shape, spec.dtype)


def expected_on(chip: Chip, operator: Operator, case: Case, inputs: Mapping[str, Array]) -> dict[str, Array]:
    """Nothing, where the reference is that of another chip's operator."""
    holds = chip.architecture in (operator.reference_holds_on or operator.architectures)
    return expected_outputs(operator, case, inputs, soc=chip) if holds else {}


def expected_outputs(
    operator: Operator,
    case: Case,
    inputs: Mapping[str, Array],
    floats: type | None = None,
    soc: str | Chip = DEFAULT_CHIP,
) -> dict[str, Array]:
    """`floats` is a type for the floating-point inputs, in place of the one that the reference is promised."""
    if floats := floats or (None if operator.front_end else np.float64):
        inputs = {
            name: data if case.inputs[name].dtype.integral else data.astype(floats) for name, data in inputs.items()
        }
    if operator.front_end:
        return operator.front_end.expected(case, inputs, load_chip(soc))
    with user_code(f"the reference of {operator.name}"):
        whole = {"case": case} if "case" in inspect.signature(operator.reference).parameters else {}
        with np.errstate(all="ignore"):
            returned = operator.reference(
                *(inputs.get(tensor.name) for tensor in operator.inputs), **case.attributes, **whole
            )
        arrays = [np.asarray(each) for each in (returned if isinstance(returned, tuple | list) else [returned])]
    if len(arrays) != len(operator.outputs):
        names = ", ".join(each.name for each in operator.outputs)
        raise HostCodeError(
            f"the reference of {operator.name} returns {plural(len(arrays), 'array')}; expected {names}"
        )
    expected = {}
    for tensor, array in zip(operator.outputs, arrays, strict=True):
        if tensor.written(case):
            spec = case.outputs[tensor.name]
            if array.size != spec.size or array.dtype.kind in "OSU":
                given = "no numbers" if array.dtype.kind in "OSU" else f"the shape {list(array.shape)}"
                wanted = f"expected the shape {list(spec.shape)}"
                raise HostCodeError(f"the reference of {operator.name} gives {tensor.name} {given}; {wanted}")
            expected[tensor.name] = array.reshape(spec.shape)
    return expected


@dataclass(frozen=True)
class Invocation:
    """An operator that has been launched. Its `outputs` are filled in when its stream is synchronized."""

    operator: Operator
    case: Case
    tiling: Tiling
    stream: Stream
    inputs: Mapping[str, Array]
    outputs: Mapping[str, Array]
    _regions: Mapping[str, Region]
    _ticket: Ticket
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by output, once `check` has run
    random: set[str] = field(default_factory=set)  # the outputs for which the reference does not agree with itself

    @property
    def uncompared(self) -> list[str]:
        """The outputs of which `check` has judged no element."""
        judged = {name for name, verdict in self.verdicts.items() if verdict.judged or not verdict.unjudged}
        return [each.name for each in self.operator.outputs if each.written(self.case) and each.name not in judged]

    def check(self, expected: Mapping[str, Array] | None = None) -> list[Finding]:
        """Wait for it, and compare with `expected` or the reference. Mismatches also go into the device's result."""
        self._ticket.done.synchronize()
        if self._ticket.state is None or not self._ticket.state.ended:
            raise InputError(f"this launch of {self.operator.name} did not end, so it has no outputs to compare")
        if expected is None:
            expected = expected_on(self.stream.device.chip, self.operator, self.case, self.inputs)
        own = expected.tolerances if isinstance(expected, Expected) else {}
        found = [
            self._mismatch(_within(tensor, own.get(tensor.name)), expected[tensor.name])
            for tensor in self.operator.outputs
            if tensor.written(self.case) and (tensor.name in expected or not self.operator.front_end)
        ]
        for finding in filter(None, found):
            self.stream.device.log.add(finding)
        if self.operator.outputs and not self.uncompared:
            self.stream.device.note_compared(self._ticket)
        return list(filter(None, found))

    def _mismatch(self, tensor: Tensor, expected: Array) -> Finding | None:
        actual, region = self.outputs[tensor.name], self._regions[tensor.name]
        place = list(self.outputs).index(tensor.name)
        magnitudes = (lambda: self._magnitudes().get(tensor.name, np.abs(expected))) if tensor.summed else None
        formula = Formula(functools.partial(self._evaluate, tensor), self.case, self.inputs, expected, actual.dtype)

        def judge(values: Array) -> Verdict:
            return compare(
                values, expected, self.case.precision, place, tensor.tolerance(self.case), magnitudes, formula
            )

        verdict = self.verdicts[tensor.name] = judge(actual)
        if verdict.passed:
            return None
        if formula.is_random():
            self.random.add(tensor.name)
            del self.verdicts[tensor.name]
            return None
        index = [int(axis) for axis in np.unravel_index(verdict.worst, actual.shape)]
        state = self._ticket.state
        writer = state and state.writer_of(region.buffer, region.start + verdict.worst * actual.itemsize)
        got, wanted = (float(each.flat[verdict.worst]) for each in (actual, expected))
        hint = arithmetic_hint(actual, verdict.worst, formula)
        assert verdict.wrong is not None
        wrong = verdict.wrong
        writers = who_wrote(wrong, actual.itemsize, region, state.writes if state else ())
        patterns = where_wrong(wrong, actual.shape), writers, how_wrong(wrong, actual, expected)
        return Finding(
            Kind.MISMATCH,
            f"{tensor.name}: {verdict.misses} of {actual.size} elements differ from the reference",
            (Site(*writer.access.site, "written"),) if writer else (),
            details=(
                f"rule: {verdict.rule}",
                f"worst: {tensor.name}{index} is {got:.7g}, expected {wanted:.7g}, "
                + (f"written by {writer.block}" if writer else "never written"),
                *(f"pattern: {each}" for each in patterns if each),
                *([f"hint: {hint}"] if hint and writer else []),
            ),
            subject=tensor.name,
            follows=self._cause(region, actual, expected, judge),
            map=map_of(wrong, actual.shape),
        )

    def _cause(self, region: Region, actual: Array, expected: Array, judge: Callable[[Array], Verdict]) -> Hashable:
        """The key of a finding, if the output is right but for the bytes that findings account for."""
        state = self._ticket.state
        causes = [each for each in state.explained if each.region == region] if state else []
        mended = actual.copy().ravel()
        for cause in causes:
            chosen = np.ones(actual.nbytes, np.bool_) if cause.chosen is None else cause.chosen[: actual.nbytes]
            elements = chosen.reshape(actual.size, -1).any(axis=1)
            mended[elements] = rounded(expected.ravel()[elements], actual.dtype)
            if judge(mended.reshape(actual.shape)).passed:
                return cause.by
        return None

    def _magnitudes(self) -> dict[str, Array]:
        specs = self.case.inputs
        inputs = {name: data if specs[name].dtype.integral else np.abs(data) for name, data in self.inputs.items()}
        return expected_outputs(self.operator, self.case, inputs, soc=self.stream.device.chip)

    def _evaluate(self, tensor: Tensor, case: Case, inputs: Mapping[str, Array], floats: type | None) -> Array | None:
        return expected_outputs(self.operator, case, inputs, floats, self.stream.device.chip).get(tensor.name)


def _within(tensor: Tensor, tolerance: Tolerance | None) -> Tensor:
    return replace(tensor, tolerance=lambda case: tolerance) if tolerance else tensor


def provenance(operator: Operator, case: Case, tiling: Tiling, device: Device) -> Provenance:
    command = device.command or ("devicesim", "run", *operator.words, *case.words, "--soc", device.chip.name)
    return Provenance(_BATCH_FIX, tiling.block_dim_site, tiling.key, tiling.workspace_bytes, command, tiling.fields)


def launch(operator: Operator, case: Case, stream: Stream, inputs: Mapping[str, Array] | None = None) -> Invocation:
    """Queue the operator on a stream, and return at once. Arrays in the case, or `inputs`, are used in place."""
    with stream.device.preparing():
        if operator.front_end:
            inputs = inputs or make_inputs(operator, case, stream.device.seed, stream.device.chip)
            return operator.front_end.launch(operator, case, stream, inputs)
        return _launch(operator, case, stream, inputs)


def _launch(operator: Operator, case: Case, stream: Stream, inputs: Mapping[str, Array] | None) -> Invocation:
    from ..asc.functions import PythonCall, TensorArgument  # an operator in C++ need not wait for that language
    from ..tiling import TilingData

    device = stream.device
    tiling = checked_tiling(operator, case, device.chip)
    if tiling.key not in operator.kernels:
        meaning = f" ({operator.describe_key(tiling.key)})" if operator.describe_key else ""
        message = f"the tiling of {operator.name} chose key {tiling.key}{meaning}, and there is no kernel for that key"
        details = (f"the kernels are for {', '.join(map(str, list(operator.kernels)[:24]))}",)
        raise LaunchError(Finding(Kind.UNKNOWN_TILING_KEY, message, details=details))
    if finding := check_registration(operator.name, operator.structs, tiling):
        device.log.add(finding)
    inputs = make_inputs(operator, case, device.seed) if inputs is None else inputs
    regions = [device.host_memory.share(name, inputs[name]) for name in case.inputs]
    outputs, output_regions = {}, {}
    for name, spec in case.outputs.items():
        output_regions[name], data = device.host_memory.allocate(name, spec.nbytes)
        outputs[name] = data.view(spec.dtype.numpy).reshape(spec.shape)
    workspace, _ = device.host_memory.allocate("the workspace", max(0, tiling.workspace_bytes - SYSTEM_WORKSPACE))
    specs = [*(case.inputs.get(tensor.name) for tensor in operator.inputs), *case.outputs.values()]
    indices = itertools.count()
    pointers = [spec and TensorArgument(next(indices), spec.dtype) for spec in specs] + [
        TensorArgument(next(indices), uint8)
    ]
    # An output that the case does not write may hold anything, as a workspace may.
    output_roles = [Role.OUTPUT if tensor.written(case) else Role.WORKSPACE for tensor in operator.outputs]
    request = LaunchRequest(
        operator.name,
        PythonCall(operator.kernels[tiling.key], (*pointers, TilingData(tiling.key, tiling.data, tiling.struct))),
        (*regions, *output_regions.values(), workspace),
        (*[Role.INPUT] * len(regions), *output_roles, Role.WORKSPACE),
        tiling.block_dim,
        _PROMOTED.get(operator.kernel_type, operator.kernel_type),
        tiling.schedule_mode,
        provenance(operator, case, tiling, device),
    )
    return Invocation(operator, case, tiling, stream, inputs, outputs, output_regions, device.submit(stream, request))
