"""The pickled form of every object: its class, a format version, and plain values.

Arrays are stored as bytes of the narrowest exact type, so a pickle depends on no version of NumPy.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import read_only

VERSION = 1

State = dict[str, Any]


def pack(values: State) -> State:
    arrays = {name: _narrow(value) for name, value in values.items() if isinstance(value, np.ndarray)}
    plain = {name: value for name, value in values.items() if name not in arrays}
    return {"version": VERSION, "values": plain, "arrays": arrays}


def unpack(state: State) -> State:
    if state.get("version") != VERSION:
        raise ValueError(
            f"this pickle has format version {state.get('version')}, but this release of wallbreak reads "
            f"version {VERSION}: upgrade wallbreak"
        )
    arrays = {
        name: read_only(np.frombuffer(data, stored).reshape(shape).astype(actual))
        for name, (actual, stored, shape, data) in state["arrays"].items()
    }
    return {**state["values"], **arrays}


def _narrow(array: NDArray[Any]) -> tuple[str, str, tuple[int, ...], bytes]:
    stored = array
    for dtype in ("<f2", "<f4") if array.dtype.kind == "f" else ("<u1", "<u2", "<u4"):
        with np.errstate(over="ignore", under="ignore"):
            narrow = array.astype(dtype)
        if np.array_equal(narrow, array):
            stored = narrow
            break
    return array.dtype.name, stored.dtype.str, array.shape, stored.tobytes()


def pack_grid(grid: _core.Grid) -> State:
    cost, hardness, gates = grid.arrays()
    return pack(
        {"cost": cost, "hardness": hardness, "gates": {name: cells.tolist() for name, cells in gates.items()}}
    )


def unpack_grid(state: State) -> _core.Grid:
    values = unpack(state)
    builder, hardness = _core.Builder(*values["cost"].shape), values["hardness"]
    builder.push(values["cost"], hardness if hardness.max() > 1 else hardness != 0)
    grid = builder.build()
    for pattern, cells in values["gates"].items():
        grid.set(cells, f"gate:{pattern}")
    return grid
