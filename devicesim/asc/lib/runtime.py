"""`asc.lib.runtime`: streams and what a host program asks about its device."""

from enum import Enum
from typing import Any

from ...host.session import current_device as _device
from ...host.session import current_session
from ...host.streams import Stream
from ..missing import Missing, member_of, refuse
from ..runtime import config


class DeviceModuleType(Enum):
    RT_MODULE_TYPE_AICORE = 4
    RT_MODULE_TYPE_VECTOR_CORE = 7


class DeviceInfoType(Enum):
    INFO_TYPE_CORE_NUM = 3
    INFO_TYPE_CUBE_NUM = 0x775A5A5A


def current_stream(device_id: int | None = None) -> Stream:
    return _device().default_stream


def create_stream(priority: int = 0) -> Stream:
    """Priority only biases the hardware's choice, and devicesim tries every choice."""
    return _device().stream()


def destroy_stream(stream_handle: Stream) -> None:
    stream_handle.synchronize()


def synchronize(stream_handle: Stream | None = None, timeout: int = 0) -> None:
    (stream_handle or current_stream()).synchronize()


def synchronize_device() -> None:
    _device().synchronize()


def device_info(module_type: DeviceModuleType, info_type: DeviceInfoType, device_id: int | None = None) -> int:
    chip = _device().chip
    vector = (
        module_type is DeviceModuleType.RT_MODULE_TYPE_VECTOR_CORE and info_type is DeviceInfoType.INFO_TYPE_CORE_NUM
    )
    return chip.vector_cores if vector else chip.ai_cores


def current_platform() -> str:
    return _device().chip.name


def get_soc_version() -> Any:
    name = current_platform()
    return next((each for each in config.Platform if each.value == name), name)


def set_soc_version(soc_verison: Any) -> None:
    config.set_platform(config.Backend.Model, soc_verison)


def set_device(device_id: int) -> None:
    if device_id != 0:
        refuse("a second device", 2)


def reset_device(device_id: int | None = None) -> None:
    current_session().synchronize()


def current_device() -> int:
    return 0


def device_count() -> int:
    return 1


def is_model() -> bool:
    return True


def use_model(custom_lib_prefix: str | None = None) -> None:
    """There is only the emulator."""


default_device, is_available, is_initialized, use_npu = current_device, is_model, is_model, use_model


def __getattr__(name: str) -> Missing:
    return member_of("asc.lib.runtime", name)
