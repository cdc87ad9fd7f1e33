"""Fields of Dask arrays, on a real cluster of processes with little memory, on loopback."""

import os
import signal

import dask
import dask.array as da
import numpy as np
import pytest
import xarray
from distributed import Client, LocalCluster

import wallbreak as wb
from wallbreak import _chunks, distributed

MEMORY = 400_000_000


@pytest.fixture(scope="module")
def client():
    patience = dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"})
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, memory_limit=MEMORY, host="127.0.0.1", dashboard_address=None
    )
    with patience, cluster, Client(cluster) as client:
        yield client


def serpentine(side):
    """One route, which crosses the whole map in every other row."""
    costs = np.ones((side, side))
    costs[1::4, :-1] = costs[3::4, 1:] = np.inf
    return costs


@pytest.mark.parametrize(
    ("rules", "chunks"),
    [
        ({}, (9, 11)),
        ({"diagonal": "strict", "toward": True, "max_cost": 40}, (30, 7)),
        (
            {"gis": True, "cell_size": (1, 1), "knight": True, "slope_cost": "tobler", "max_slope": 0.9},
            ((8, 1, 2, 9), (12, 1, 9)),
        ),
        ({"diagonal": "cut", "cell_size": (2, 1), "toward": True, "direction_costs": True}, (10, 10)),
        ({"diagonal": "cut"}, (20, 22)),
    ],
)
def test_it_is_the_field_of_one_machine(client, rng, rules, chunks):
    shape, sources, start_costs = (20, 22), [(0, 0), (8, 12), (19, 3)], [0, 9.5, 2]
    layers = {"cost": rng.choice([0, 1, 2.5, 7, np.inf], shape), "elevation": rng.random(shape)}
    layers["cost"][tuple(np.transpose(sources))], layers["elevation"][4, 4] = 1, np.nan
    rules = dict(rules)
    if rules.pop("direction_costs", False):
        layers["direction_costs"] = rng.choice([0.5, 1, 3, np.inf], (*shape, 8))
    expected = wb.Grid(**layers).field(sources, start_costs=start_costs, **rules).costs
    layers["cost"] = da.from_array(layers["cost"], chunks)
    found = distributed.field(client, sources=sources, start_costs=start_costs, **layers, **rules)
    assert found.chunks == layers["cost"].chunks
    np.testing.assert_allclose(found.compute(), expected, 1e-12)


def test_a_data_array_gives_one_back_in_its_own_units(client, rng):
    coords = {"y": 900 - 30.0 * np.arange(12), "x": 5000 + 30.0 * np.arange(14)}
    dem = xarray.DataArray(rng.integers(1, 9, (12, 14)), coords, attrs={"_FillValue": 8})
    dem[0, 0] = 1
    found = distributed.field(client, None, (0, 0), elevation=dem.chunk(7), gis=True, slope_cost="naismith")
    expected = wb.Grid(elevation=dem).field((0, 0), gis=True, slope_cost="naismith").to_xarray()
    xarray.testing.assert_allclose(found.compute(), expected)


def test_bad_input_is_named_in_the_cells_of_the_whole_map(client):
    costs = np.ones((8, 8))
    costs[6, 5], costs[5, 7] = -1, np.inf
    costs = da.from_array(costs, 4)
    for error, words, source, options in [
        (ValueError, r"-1.0 at cell \(6, 5\)", (0, 0), {}),
        (ValueError, r"source \(5, 7\) is solid", (5, 7), {"nodata": -1}),
        (ValueError, r"source \(8, 0\) is off the map", (8, 0), {}),
        (TypeError, "does not take breaks=", (0, 0), {"breaks": 1}),
        (ValueError, "elevation must have a number for each cell", (0, 0), {"elevation": np.ones((8, 9))}),
    ]:
        with pytest.raises(error, match=words):
            distributed.field(client, costs, source, **options)


def test_a_map_that_no_worker_could_hold(client):
    side, workers = 7500, set(client.run(os.getpid).values())
    costs = da.ones((side, side), chunks=1250)
    assert costs.nbytes > MEMORY
    along = da.arange(side, chunks=1250)
    assert (distributed.field(client, costs, (0, 0)) == along[:, None] + along).all().compute()
    assert set(client.run(os.getpid).values()) == workers


def test_a_route_winds_across_the_chunks_while_a_worker_is_killed(client, tmp_path):
    def doom():
        solve, solves = _chunks.Chunk.solve, []

        def fatal(*args):
            solves.append(None)
            if len(solves) == 10 and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
            return solve(*args)

        _chunks.Chunk.solve = fatal

    client.run(doom)
    costs = serpentine(33)
    found = distributed.field(client, da.from_array(costs, (20, 9)), (0, 0))
    assert (tmp_path / "killed").exists()
    assert np.array_equal(found.compute(), wb.Grid(costs).field((0, 0)).costs)
    assert found[-1, -1].compute() == 17 * 32 + 32
