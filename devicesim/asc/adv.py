"""pyasc's high-level operators, Matmul among them. None is modelled."""

from .missing import Missing, member_of


def __getattr__(name: str) -> Missing:
    return member_of("asc.adv", name)
