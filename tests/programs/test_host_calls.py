"""What a pyasc program may ask about its device and its types."""

import pytest

from devicesim import Device, UnsupportedError, asc
from devicesim.asc.lib import runtime as rt


@pytest.mark.parametrize(("soc", "ai_cores", "vector_cores"), [("Ascend910B1", 24, 48), ("Ascend910B3", 20, 40)])
def test_the_device_describes_its_chip(soc, ai_cores, vector_cores):
    with Device(soc, engine="local"):
        counts = [rt.device_info(module, rt.DeviceInfoType.INFO_TYPE_CORE_NUM) for module in rt.DeviceModuleType]
        assert counts == [ai_cores, vector_cores]
        assert rt.get_soc_version().value == soc


def test_there_is_one_device():
    rt.set_device(0)
    with pytest.raises(UnsupportedError, match="a second device"):
        rt.set_device(1)


@pytest.mark.parametrize(
    ("dtype", "facts"),
    [(asc.int16, (2, True, True, False)), (asc.uint8, (1, True, False, True)), (asc.float32, (4, False, False, False))],
)
def test_a_type_describes_itself(dtype, facts):
    assert (dtype.sizeof(), dtype.is_int(), dtype.is_signed(), dtype.is_unsigned()) == facts
