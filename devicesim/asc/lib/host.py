"""pyasc's wrapper of the toolkit's Matmul tiling. It is not modelled."""

from ..missing import Missing, member_of


def __getattr__(name: str) -> Missing:
    return member_of("asc.lib.host", name)
