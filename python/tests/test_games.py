"""Flows, and the other questions of a frame."""

import gc
import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import wallbreak as wb

MIXES = [
    {},
    {"diagonal": "strict"},
    {"diagonal": "cut", "ride_walls": True},
    {"break_cost": 2, "max_cost": 20},
    {"hex": "odd-r", "outside": True},
    {"footprint": (2, 2), "avoid_walls": (2, 1)},
]


@pytest.mark.parametrize("rules", MIXES)
def test_after_any_edits_flows_are_fresh_fields(rules):
    rng = np.random.default_rng(1)
    grid = wb.Grid(cost=rng.integers(1, 4, (18, 20)))
    flows = [grid.flow(goal, **rules) for goal in [(2, 3), (15, 15)]]
    for turn in range(25):
        row, col = rng.integers(0, 17, 2)
        where = [(row, col), np.s_[row : row + 2, col : col + 3], rng.random(grid.shape) < 0.01][turn % 3]
        grid[where] = ["wall", 0, 1.5, "portal:a", "solid"][rng.integers(5)]
        if turn % 7 == 0:
            flows[0].goals = [(col, row), (2, 3)]
        for flow in flows:
            before, changed = flow.costs, flow.update()
            fresh = grid.field(flow.goals, toward=True, **rules)
            cells = np.argwhere(np.ones(grid.shape))
            assert np.array_equal(flow.costs, fresh.costs)
            assert np.array_equal(changed, np.argwhere(before != fresh.costs))
            assert np.array_equal(flow.advance(cells), fresh.next.reshape(-1, 2))
            assert (flow.step((7, 9)), flow.cost((7, 9))) == (fresh.step((7, 9)), fresh.costs[7, 9])


def test_a_flow_in_a_volume_and_under_a_budget():
    grid = wb.Grid(cost=np.ones((3, 2, 2)))
    flow, digging = grid.flow((2, 0, 0)), grid.flow((2, 0, 0), breaks=1)
    grid[1, :, :] = "wall"
    assert (len(flow.update()), len(digging.update())) == (8, 4)
    assert (flow.step((0, 0, 0)), flow.step((2, 0, 1)), digging.cost((0, 0, 0))) == (None, (2, 0, 0), 2)
    with pytest.raises(ValueError, match="breaks"):
        digging.step((0, 0, 0))


def test_a_flow_that_fails_has_no_steps_until_it_recovers():
    grid = wb.Grid.from_text("S.D.E", legend={"D": "door:a"})
    flow = grid.flow()
    grid[0, 1] = "key:a"
    with pytest.raises(ValueError, match="keys to pick up"):
        flow.update()
    assert (flow.status, flow.step((0, 3)), flow.costs.min()) == ("unreachable", None, np.inf)
    grid[0, 2] = 1
    assert (len(flow.update()), flow.status, repr(flow)) == (
        5,
        "found",
        "<Flow found: 5 of 1 x 5 cells reached>",
    )
    with pytest.raises(ValueError, match=r"goals \(1, 0\) is off the map"):
        flow.goals = (1, 0)
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(flow)


def test_threads_may_share_a_flow():
    grid = wb.Grid(cost=np.ones((60, 60)))
    flow = grid.flow((0, 0))

    def build(row):
        for col in range(59):
            grid[row, col] = "wall"
            flow.update()
            flow.step((59, 0))

    threads = [threading.Thread(target=build, args=(row,)) for row in (10, 20, 30)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    flow.update()
    assert np.array_equal(flow.costs, grid.field((0, 0), toward=True).costs)


def test_connections_follow_edits_and_a_preview_edits_nothing():
    grid = wb.Grid.from_text("S.#..\n....E\nS.#..")
    before = grid.copy()
    assert grid.would_cut((1, 2)) == grid.would_cut(np.s_[:, 3]) == [(0, 0), (2, 0)]
    assert grid.would_cut([(0, 1), (1, 0)]) == [(0, 0)]
    assert grid.would_cut([(0, 1), (1, 0)], diagonal="squeeze") == grid.would_cut([]) == []
    assert grid == before
    assert grid.connected((0, 0), (1, 4))
    grid[1, 2] = "wall"
    assert (grid.connected((0, 0), (1, 4)), grid.connected((0, 0), (1, 4), breaks=1)) == (False, True)
    assert grid.would_cut((1, 3)) == []


def pending_and_route():
    grid = wb.Grid(cost=np.random.default_rng(2).random((150, 150)) + 0.1)
    return grid, grid.begin_route((0, 0), (149, 149)), grid.route((0, 0), (149, 149))


def test_a_paused_search_gives_the_route_on_the_map_as_it_was():
    grid, pending, route = pending_and_route()
    assert pending.resume(100) is None
    grid[75, :] = "solid"
    while (found := pending.resume(1000)) is None:
        pass
    assert (found.cost, found.path.tolist(), found.actions) == (
        route.cost,
        route.path.tolist(),
        route.actions,
    )
    assert pending.resume(0).cost == route.cost
    with pytest.raises(ValueError, match="start"):
        grid.begin_route((75, 0), (0, 0))
    with pytest.raises(ValueError, match="work"):
        pending.resume(-1)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_paused_search_goes_on_after_a_fork():
    _, pending, route = pending_and_route()
    assert pending.resume(100) is None
    if (child := os.fork()) == 0:
        os._exit(int(pending.resume(10**9).cost != route.cost))
    assert os.waitpid(child, 0)[1] == 0
    del pending
    gc.collect()


def test_a_batch_gives_paths():
    routes = wb.Grid.from_text("..#.").batch((0, 0), [(0, 1), (0, 3), (0, 0)], paths=True)
    assert [(route.cost, route.path.tolist()) for route in routes] == [
        (1, [[0, 0], [0, 1]]),
        (np.inf, []),
        (0, [[0, 0]]),
    ]


def test_the_example_game_plays_to_its_end():
    game = Path(__file__).parents[2] / "examples/tower_defence.py"
    moves = "3 20\n2 21\n4 21\n0 12\nnorth\n9 9\n" + "\n" * 60
    said = subprocess.run(
        [sys.executable, game], input=moves, capture_output=True, text=True, check=True
    ).stdout
    assert (said.count("Built."), said.count("must keep a way"), said.count("no cell")) == (2, 1, 2)
    assert said.endswith("The keep has fallen.\n")
