"""Keys, links, fences and hexagons, as a game would edit and ask them."""

import math

import numpy as np
import pytest

import wallbreak as wb


def test_a_level_is_edited_in_place():
    grid = wb.Grid.from_text("..S..E")
    grid[0, 4] = "door:red"
    assert "red" in grid.explain()
    grid[0, 0] = "key:red"
    assert (grid[0, 0], grid.route().cost) == ("key:red", 7)
    grid.set_link((0, 0), (0, 3), 0.5)
    assert grid.route().actions == ["move", "move", "link", "move", "move"]
    grid.set_fence((0, 1), (0, 0))
    assert (grid.fences.tolist(), grid.links) == ([[[0, 0], [0, 1]]], [((0, 0), (0, 3), 0.5)])
    assert not grid.route()
    grid.set_fence((0, 0), (0, 1), False)
    assert grid.remove_link((0, 0), (0, 3))
    assert not grid.remove_link((0, 0), (0, 3))
    assert grid.route().cost == 7


def test_every_question_follows_links_and_fences():
    grid = wb.Grid(cost=np.ones((1, 5)), fence=[((0, 1), (0, 2))], link=[((0, 0), (0, 3), 2)])
    assert grid.field((0, 1)).costs.tolist() == [[1, 0, 4, 3, 4]]
    assert grid.field((0, 4), toward=True).next.tolist() == [[[0, 3], [0, 0], [0, 3], [0, 4], [0, 4]]]
    assert grid.cost_matrix([(0, 0), (0, 4)]).tolist() == [[0, 3], [math.inf, 0]]
    with pytest.raises(ValueError, match=r"link|fence"):
        grid.connect([(0, 0), (0, 4)])


def test_verify_tells_a_link_from_a_move():
    grid, path = wb.Grid(cost=[[1, 5]], link=[((0, 0), (0, 1), 2)]), [(0, 0), (0, 1)]
    assert grid.verify(path, *path)
    assert not grid.verify(path, *path, actions=["move"])


def test_hexagons_and_zones_reach_trees_and_pictures():
    grid = wb.Grid.from_text("T.~\n.~T", legend={"~": "zone:sea"}, hex="even-r")
    assert grid.connect().cost == 1
    route = grid.route((0, 0), (1, 2))
    assert route._repr_png_().startswith(b"\x89PNG")
    assert route.plot() is not None
    grid.hex = None
    assert (grid.connect().cost, grid.connect(hex="odd-r", zone={"sea": 3}).cost) == (math.inf, 4)


def test_a_snapped_start_is_noted():
    (note,) = wb.Grid.from_text("#..").route((0, 0), (0, 2), snap_start=1).notes
    assert "0,1" in note


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda grid: grid.set_link((0, 0), (0, 9)), "0, 9"),
        (lambda grid: grid.set_link((0, 0), (0, 2)), "solid"),
        (lambda grid: grid.set_link((0, 0), (0, 1), math.nan), "NaN"),
        (lambda grid: grid.set_fence((0, 0), (0, 2)), "side"),
        (lambda grid: grid.set((0, 0), "key:"), "key:NAME"),
        (lambda grid: setattr(grid, "hex", "odd"), "odd-r"),
        (lambda grid: grid.route((0, 0), (0, 1), footprint=(1, 1), breaks=1), "footprint"),
    ],
)
def test_a_bad_level_is_refused_and_changes_nothing(edit, words):
    grid = wb.Grid.from_text("..*")
    with pytest.raises(ValueError, match=words):
        edit(grid)
    assert grid == wb.Grid.from_text("..*")


def test_a_misspelt_zone_is_warned_of():
    grid = wb.Grid.from_text("S~E", legend={"~": "zone:sea"})
    with pytest.warns(UserWarning, match="no zone 'see'; its zone 'sea' is left out"):
        assert not grid.route(zone={"see": 2})
