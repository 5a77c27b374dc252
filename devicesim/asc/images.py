"""The settings for loading an image. Only load_image_to_local reads them, and that is not modelled."""

from enum import IntEnum
from typing import Any

from ._enter import enter


class AippInputFormat(IntEnum):
    YUV420SP_U8, XRGB8888_U8, RGB888_U8, YUV400_U8 = 0, 1, 4, 9


class _Settings:
    def __init__(self, *given: Any, **named: Any) -> None:
        vars(self).update(named)


AippParams = AippChannelPaddingParams = AippColorSpaceConvParams = AippDataTypeConvParams = _Settings
AippPaddingParams = AippSingleLineParams = AippSwapParams = _Settings


def set_aipp_functions(*given: Any, **named: Any) -> None:
    enter()
