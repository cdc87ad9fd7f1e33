"""Times steinerpy and networkx for the `trees` benchmark.

Reads one question a line as JSON on standard input, and answers each with a line of JSON.

Both peers weigh edges, where `connect` weighs cells. An edge gets the mean cost of its two cells. When all
cells cost the same, that is the same problem; otherwise it is the usual stand-in. A peer is given only the
terminals' own region, and building its graph is not timed.
"""

import json
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any, TypedDict

import networkx as nx
from networkx.algorithms.approximation import steiner_tree
from steinerpy.dreyfus_wagner import dreyfus_wagner

Edges = Iterable[tuple[int, int]]


class Question(TypedDict):
    peer: str
    cols: int
    costs: list[float | None]  # Row after row; None outside the terminals' region.
    terminals: list[int]
    runs: int


PEERS: dict[str, Callable[[Any, list[int]], Edges]] = {
    "steinerpy": lambda graph, terminals: dreyfus_wagner(graph, terminals)[1],
    "networkx": lambda graph, terminals: steiner_tree(graph, terminals).edges,
}


def build_graph(costs: list[float | None], cols: int) -> Any:
    graph = nx.Graph()
    for cell, cost in enumerate(costs):
        right = [cell + 1] if (cell + 1) % cols else []
        below = [cell + cols] if cell + cols < len(costs) else []
        for other in right + below:
            other_cost = costs[other]
            if cost is not None and other_cost is not None:
                graph.add_edge(cell, other, weight=(cost + other_cost) / 2)
    return graph


def answer(question: Question) -> dict[str, object]:
    graph = build_graph(question["costs"], question["cols"])
    times = []
    for _ in range(question["runs"]):
        start = time.perf_counter()
        edges = PEERS[question["peer"]](graph, question["terminals"])
        times.append(time.perf_counter() - start)
    return {"seconds": min(times), "cells": sorted({cell for edge in edges for cell in edge})}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
