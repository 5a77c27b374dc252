"""The machines of a cluster."""

from collections.abc import Iterable
from typing import NamedTuple

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy


class Node(NamedTuple):
    cpus: float
    memory: int


def live_nodes() -> dict[str, Node]:
    """By their ids."""
    offered = {node["NodeID"]: node["Resources"] for node in ray.nodes() if node["Alive"]}
    return {name: Node(each.get("CPU", 0), int(each.get("memory", 0))) for name, each in sorted(offered.items())}


def working_nodes() -> dict[str, Node]:
    """A head that offers no CPU is to be kept free, though our actors reserve none."""
    nodes = live_nodes()
    return {name: node for name, node in nodes.items() if node.cpus} or nodes


def least_loaded(nodes: dict[str, Node], placed: Iterable[str]) -> str:
    taken = list(placed)
    return min(nodes, key=lambda name: (taken.count(name) + 1) / (nodes[name].cpus or 1))


def on_node(name: str) -> NodeAffinitySchedulingStrategy:
    return NodeAffinitySchedulingStrategy(name, soft=False)


def this_node() -> str:
    return str(ray.get_runtime_context().get_node_id())
