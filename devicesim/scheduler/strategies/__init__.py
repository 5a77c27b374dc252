"""Strategies make every choice that the hardware leaves open. One file each."""

from ...errors import unknown
from .adversarial import Adversarial
from .base import Strategy
from .exhaustive import Exhaustive
from .seeded import Seeded

STRATEGIES: dict[str, type[Strategy]] = {"adversarial": Adversarial, "random": Seeded, "exhaustive": Exhaustive}


def make_strategy(name: str, seed: int) -> Strategy:
    if name not in STRATEGIES:
        raise unknown("strategy", name, STRATEGIES)
    return STRATEGIES[name](seed)
