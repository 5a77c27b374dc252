"""The two calls of a generated aclnn API: the first runs the operator's tiling, and the second launches its kernel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NoReturn

import numpy as np

from ...cases.case import Case, InputSpec
from ...dtypes import Array
from ...errors import InputError
from ...findings import Finding, Kind, Severity
from ...operators.invocation import tile
from ...scheduler.launch import Role
from ...tiling import SYSTEM_WORKSPACE, Tiling
from ..execution import addresses
from ..operator import cases
from ..operator.launching import Arguments, request_for, shape_in
from .acl import Acl, AclError
from .aclnn_values import INVALID_ARGUMENT, DeviceTensor, Values, read_values, write_shape
from .copies import Copies
from .generated_apis import Api
from .launches import Argument, Launches

_TILING_FAILED = 561002


@dataclass
class _Executor:
    api: Api
    case: Case
    on_device: dict[str, DeviceTensor]
    tiling: Tiling | None  # None if all outputs are empty, when nothing runs
    is_repeatable: bool = False


class Aclnn:
    def __init__(self, acl: Acl, apis: Sequence[Api], launches: Launches, copies: Copies) -> None:
        self._acl = acl
        self._apis = apis
        self._launches = launches
        self._copies = copies
        self._executors: dict[int, _Executor] = {}

    def aclnnGetWorkspaceSize(self, number: int, arguments: int, size: int, executor: int) -> None:
        acl, api = self._acl, self._apis[number]
        acl.call = acl.call._replace(name=f"{api.name}GetWorkspaceSize")
        try:
            values = read_values(acl, api, arguments)
            case = self._case(api, values)
        except (AclError, InputError) as error:
            self._reject(error.code if isinstance(error, AclError) else INVALID_ARGUMENT, str(error))
        tiling = None
        if not case.outputs or any(each.size for each in case.outputs.values()):
            tiling = tile(api.operator, case, acl.device.chip)
            if tiling.failure:
                self._reject(_TILING_FAILED, f"the tiling rejects this case: {tiling.failure}")
        acl.give(size, "Q", tiling.workspace_bytes if tiling else 0)
        acl.give(executor, "Q", handle := next(acl.handles))
        self._executors[handle] = _Executor(api, case, values.on_device, tiling)

    def aclnnRun(self, number: int, workspace: int, size: int, handle: int, stream: int) -> None:
        acl, api = self._acl, self._apis[number]
        acl.call = acl.call._replace(name=api.name)
        executor = self._executor(handle)
        if executor.api is not api:
            acl.misuse(f"{api.name} is given an executor of {executor.api.name}")
        if not executor.is_repeatable:
            del self._executors[handle]
        if tiling := executor.tiling:
            if (given := size if workspace else 0) < tiling.workspace_bytes:
                acl.misuse(
                    f"{api.name} is given {given} bytes of workspace, and has asked for {tiling.workspace_bytes}"
                )
            self._preset(executor, tiling, stream)
            self._launch(executor, tiling, workspace, stream)

    def aclSetAclOpExecutorRepeatable(self, handle: int) -> None:
        self._executor(handle).is_repeatable = True

    def aclDestroyAclOpExecutor(self, handle: int) -> None:
        self._executors.pop(handle, None)

    def _executor(self, handle: int) -> _Executor:
        if handle not in self._executors:
            self._acl.misuse("an executor is used that was never made, or has already run; each serves for one call")
        return self._executors[handle]

    def _reject(self, code: int, reason: str) -> NoReturn:
        """A test may be after just that, so it is for the program to say whether it has failed."""
        acl = self._acl
        sites = tuple(filter(None, [acl.site]))
        message = f"{acl.call.name} returns {code}: {reason}"
        acl.device.log.add(Finding(Kind.INVALID_INSTRUCTION, message, sites, Severity.WARNING))
        raise AclError(code, reason)

    def _case(self, api: Api, values: Values) -> Case:
        definition, chip = api.directory.definition, self._acl.device.chip
        inputs, split = dict(values.inputs), len(definition.inputs)
        for name in (each.name for each in definition.inputs if each.on_host):
            if name in values.on_device:
                inputs[name] = replace(inputs[name], data=self._fetched(name, inputs[name], values.on_device[name]))
        if chip.architecture not in definition.architectures:
            self._acl.lack(f"{definition.name} on {chip.name}, for which it is not defined,")
        signature = cases.matching(definition, definition.signatures(chip), inputs, values.outputs)[0]
        return Case(
            cases.completed(definition.inputs, signature[:split], inputs),
            cases.completed(definition.outputs, signature[split:], values.outputs),
            values.attributes,
        )

    def _fetched(self, name: str, spec: InputSpec, tensor: DeviceTensor) -> Array:
        """For the tiling, which reads it."""
        assert spec.dtype
        self._acl.streams.wait_for_all()
        data, found = np.empty(spec.shape, spec.dtype.numpy), self._acl.allocations.at(tensor.pointer)
        start = tensor.pointer - found.address if found else 0
        if data.size and (not found or not found.buffer or found.freed or not 0 <= start <= found.size - data.nbytes):
            raise AclError(INVALID_ARGUMENT, f"{name} does not lie in device memory")
        if found and found.buffer:
            data.reshape(-1).view(np.uint8)[:] = found.buffer.data[start : start + data.nbytes]
        return data

    def _preset(self, executor: _Executor, tiling: Tiling, stream: int) -> None:
        """The outputs that the def file gives an InitValue."""
        for parameter in executor.api.directory.definition.outputs:
            if parameter.initial is None or not tiling.host_answer["need_atomic"]:
                continue
            for name in (name for name in parameter.names if name in executor.case.outputs):
                spec, pointer = executor.case.outputs[name], executor.on_device[name].pointer
                first, *others = set(np.array(parameter.initial).astype(spec.dtype.numpy).tobytes())
                if others:
                    self._acl.lack(f"the InitValue {parameter.initial:g} in a program")
                self._copies.aclrtMemsetAsync(pointer, spec.nbytes, first, spec.nbytes, stream)

    def _launch(self, executor: _Executor, tiling: Tiling, workspace: int, stream: int) -> None:
        acl, api, case = self._acl, executor.api, executor.case
        definition, queue = api.directory.definition, acl.queue(stream)
        pointers = {name: each.pointer for name, each in executor.on_device.items()}
        named = [Argument(name, b"", pointer) for name, pointer in (*pointers.items(), ("workspace", workspace))]
        tensors = self._launches.tensors(named)
        arguments = Arguments(acl.device, list(tensors), [Role.KEPT] * len(tensors))
        for name, spec in case.inputs.items():
            if name not in pointers:
                pointers[name] = addresses.pointer_to(arguments.share(name, np.array(spec.data), Role.INPUT))
        for parameters, specs in ((definition.inputs, case.inputs), (definition.outputs, case.outputs)):
            for parameter in parameters:
                arguments.pass_on(parameter, {name: pointers[name] for name in specs}, specs)
        shapes = arguments.pass_on_shapes(definition)
        if tiling.workspace_bytes > SYSTEM_WORKSPACE:
            arguments.pointers.append(workspace + SYSTEM_WORKSPACE)
        else:
            arguments.pass_on_workspace(0)
        with acl.device.preparing():
            request = request_for(api.directory, api.operator, case, tiling, arguments)
        task = acl.streams.task(api.name, acl.call.frames, queue)
        acl.streams.launch(queue, task, request, tensors)
        if shapes:  # the call then waits, to tell the tensors what the kernel has made of them
            acl.streams.wait_for(queue.point())
            for name in shapes.keys() & executor.on_device.keys():
                write_shape(acl, executor.on_device[name], shape_in(shapes[name]))
