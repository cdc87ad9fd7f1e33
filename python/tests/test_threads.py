"""Threads, Ctrl-C and child processes."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wallbreak as wb

# Millions of ticks for each cell, and a goal behind gates that never open: far longer than any test.
ENDLESS = {"break_when": "1" + "0" * 5002, "turn_cost": 1, "wait_cost": 50, "breaks": 1, "max_memory": 2**31}
START, GOAL = (0, 0), (399, 399)


@pytest.fixture(scope="module")
def endless():
    grid = wb.Grid(cost=np.random.default_rng(1).uniform(1, 2, (400, 400)))
    grid[200, 200] = "gate:" + "1" * 4998 + "0"
    grid.set([(398, 399), (399, 398)], "gate:0")
    return grid


def long_calls(grid):
    large = wb.Grid(np.tile(grid.cost, (4, 4)))
    terminals = np.random.default_rng(1).integers(0, 1500, (8, 2))
    return {
        "route": lambda: grid.route(START, GOAL, **ENDLESS),
        "explain": lambda: grid.explain(START, GOAL, **ENDLESS),
        "field": lambda: grid.field(START, **ENDLESS),
        # The first thread soon has nothing left to do.
        "batch": lambda: grid.batch(START, [(0, 1), GOAL, (0, 1)], threads=2, **ENDLESS),
        "cost_matrix": lambda: grid.cost_matrix([START, GOAL, (5, 5)], **ENDLESS),
        "connect": lambda: large.connect(terminals),
    }


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["route", "explain", "field", "batch", "cost_matrix", "connect"])
def test_a_signal_stops_a_long_call_that_holds_no_gil(endless, name):
    """The signal comes from another Python thread, which can run only if the search has let go of the GIL."""
    call, sent = long_calls(endless)[name], []

    def send():
        sent.append(time.monotonic())
        os.kill(os.getpid(), signal.SIGINT)

    timer = threading.Timer(0.3, send)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        timer.cancel()
    assert time.monotonic() - sent[0] < 5
    assert endless.route(START, (0, 1)).status == "found"


def test_searches_see_each_edit_whole_or_not_at_all():
    grid, column = wb.Grid(cost=np.ones((60, 60))), [(row, 30) for row in range(60)]
    done = threading.Event()

    def edit():
        while not done.is_set():
            for cost in (1000, 1):
                grid.set(column, cost)
                time.sleep(0)

    def search(_):
        route, field = grid.route((30, 0), (30, 59)), grid.field([(row, 0) for row in range(60)])
        assert "route" in route.to_text()
        return route.cost, *np.unique(field.costs[:, 59])

    with ThreadPoolExecutor(5) as pool:
        editor = pool.submit(edit)
        try:
            answers = set(pool.map(search, range(200)))
        finally:
            done.set()
        editor.result()
    assert answers <= {(route, field) for route in (59, 1058) for field in (59, 1058)}


def total(grid):
    cells = np.argwhere(np.ones(grid.shape))
    return grid.batch(cells, cells[::-1], threads=2).sum()


@pytest.mark.parametrize(
    "method", [m for m in ("fork", "spawn") if m in multiprocessing.get_all_start_methods()]
)
def test_multiprocessing_after_a_threaded_batch(rng, method):
    grid = wb.Grid(cost=rng.integers(1, 9, (25, 25)))
    expected = total(grid)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(total, [grid] * 2).get(120) == [expected] * 2
