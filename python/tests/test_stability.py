"""What must keep working from release to release: the public surface, and stored pickles.

After an addition to the surface, run this with WALLBREAK_UPDATE=1. A stored pickle is never rewritten.
"""

import copy
import inspect
import os
import pickle
from pathlib import Path

import numpy as np
import pytest

import wallbreak as wb
import wallbreak.distributed

FIXTURES = Path(__file__).parent / "fixtures"


def samples():
    """One of each type that pickles."""
    grid = wb.Grid(
        cost=[[1, 2, 0.1], [1, 300, np.inf]],
        hardness=[[0, 3, 0], [0, 0, 0]],
        gates=[["", "", ""], ["01", "", ""]],
        transform=(10, 0, 500, 0, -10, 900),
    )
    marked = wb.Grid.from_text("S2T\n#TE")
    return {
        "grid": grid,
        "marked": marked,
        "route": grid.route((0, 0), (0, 2), tradeoff=True),
        "field": grid.field([(0, 0)], breaks=3, block=[(1, 1)], cell_size=np.array([1, 2])),
        "tree": marked.connect([(0, 0), (0, 2)]),
        "replay": marked.replay([(0, 0), (1, 0)], breaks=1),
        "verdict": marked.verify([], (0, 0), (0, 1)),
        "case": wb.judge_cases(2206, "1 3\n010\n")[0],
    }


def facts(value):
    """All that the public attributes say, but for the search's name, which may change."""
    if isinstance(value, np.ndarray):
        return value.dtype.name, value.tolist()
    if type(value).__module__ != "wallbreak":
        return value
    names = [name for name in dir(value) if not name.startswith("_") and name not in ("search", "directions")]
    found = {name: getattr(value, name, None) for name in names}
    return type(value), repr(value), {name: facts(item) for name, item in found.items() if not callable(item)}


@pytest.mark.parametrize("name", samples())
def test_a_stored_version_1_pickle_loads(name):
    stored = pickle.loads((FIXTURES / f"{name}.v1.pickle").read_bytes())
    assert facts(stored) == facts(samples()[name])


@pytest.mark.parametrize("name", samples())
def test_a_round_trip_changes_nothing(name):
    sample = samples()[name]
    for twin in (pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(sample, 2)))), copy.deepcopy(sample)):
        assert facts(twin) == facts(sample)


@pytest.mark.parametrize("name", samples())
def test_a_later_format_is_refused(name):
    sample = samples()[name]
    with pytest.raises(ValueError, match="format version 2"):
        object.__new__(type(sample)).__setstate__({**sample.__getstate__(), "version": 2})


def test_a_field_is_pickled_as_it_was_found():
    grid, out = wb.Grid.from_text("S.."), np.empty((1, 3))
    field = grid.field(out=out)
    grid[0, 1] = 9
    grid.field(out=out)
    twin = pickle.loads(pickle.dumps(field))
    assert (twin.costs.tolist(), twin.route((0, 2)).cost) == ([[0, 1, 2]], 2)


def test_a_route_is_pickled_without_its_map():
    pickled = pickle.dumps(wb.Grid(cost=np.ones((300, 300))).route((0, 0), (0, 3)))
    assert len(pickled) < 1000
    assert pickle.loads(pickled)._repr_png_() is None


def describe(name, item):
    if inspect.isclass(item) and issubclass(item, dict):
        yield from (f"{name}[{key!r}]" for key in sorted(item.__annotations__))
    elif inspect.isclass(item):
        yield from describe(name, item.__init__) if item is wb.Grid else [name]
        protocols = ("__array__", "__bool__", "__geo_interface__", "__getitem__", "__setitem__", "_repr_png_")
        for member in sorted({*dir(item), *getattr(item, "__dataclass_fields__", ())}):
            if not member.startswith("_") or member in protocols:
                yield from describe(f"{name}.{member}", getattr(item, member, None))
    elif callable(item):
        parameters = inspect.signature(item).parameters.values()
        yield f"{name}{inspect.Signature([each.replace(annotation=each.empty) for each in parameters])}"
    else:
        yield name


def test_the_public_surface_is_as_pinned():
    modules = (wb, wallbreak.distributed)
    items = [
        (f"{module.__name__}.{name}", getattr(module, name)) for module in modules for name in module.__all__
    ]
    surface, pinned = [line for item in items for line in describe(*item)], FIXTURES / "surface.txt"
    if os.environ.get("WALLBREAK_UPDATE"):
        pinned.write_text("\n".join(surface) + "\n")
    assert surface == pinned.read_text().splitlines()
