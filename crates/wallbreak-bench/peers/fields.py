"""Times dijkstra3d's distance field for the `fields` benchmark.

Arguments: ROWS COLS NEIGHBOURS RUNS ROW COL [ROW COL]...
Standard input: each cell's cost as a float32, row after row, with infinity for a wall.
Standard output: the seconds for one field as a float64, then the last start's field as float32.
"""

import struct
import sys
import time

import dijkstra3d
import numpy as np


def main() -> None:
    """Read the costs, time a field from each start, and write the mean of the best times."""
    rows, cols, neighbours, runs, *places = map(int, sys.argv[1:])
    starts = list(zip(places[1::2], places[::2], strict=True))
    # Transposed, the array is in the column-major order that dijkstra3d takes without a copy.
    costs = np.frombuffer(bytearray(sys.stdin.buffer.read()), dtype="<f4").reshape(rows, cols).T
    total = 0.0
    for start in starts:
        best = float("inf")
        for _ in range(runs):
            began = time.perf_counter()
            field = dijkstra3d.distance_field(costs, start, connectivity=neighbours)
            best = min(best, time.perf_counter() - began)
        total += best
    sys.stdout.buffer.write(struct.pack("<d", total / len(starts)) + field.T.astype("<f4").tobytes())


if __name__ == "__main__":
    main()
