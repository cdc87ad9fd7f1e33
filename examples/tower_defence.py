"""A tower defence game for the terminal. After `pip install .`, run `python examples/tower_defence.py`.

Creeps follow one flow, which is repaired after each tower. A tower that would seal them in is refused.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

import wallbreak as wb

LEVEL = """
    S...........*.........
    ......22..............
    ......22.......*......
    ...............*.....E
    ....*.................
    ....*......33.........
    S..........33....*....
"""
HELP = "Type ROW COL to build a tower, or nothing to wait. Towers hit the creeps next to them."
TURNS, TOWER_PRICE = 60, 3


class Game:
    def __init__(self) -> None:
        self.grid = wb.Grid.from_text(LEVEL)
        self.flow = self.grid.flow()
        self.creeps: NDArray[np.int64] = np.empty((0, 2), np.int64)
        self.health: NDArray[np.int64] = np.empty(0, np.int64)
        self.lives, self.gold = 5, 12

    def build(self, cell: tuple[int, ...]) -> str:
        if self.gold < TOWER_PRICE:
            return f"A tower costs {TOWER_PRICE} gold."
        if isinstance(self.grid[cell], str):
            return "Something stands there."
        if self.grid.would_cut(cell, np.concatenate([self.grid.starts, self.creeps])):
            return "The creeps must keep a way to the keep."
        self.grid[cell] = "wall"
        self.gold -= TOWER_PRICE
        return f"Built. The way has changed for {len(self.flow.update())} cells."

    def play(self, turn: int) -> None:
        self.creeps = self.flow.advance(self.creeps)
        if turn % 4 == 0:
            self.creeps = np.concatenate([self.creeps, self.grid.starts])
            self.health = np.append(self.health, [3 + turn // 6] * len(self.grid.starts))
        gaps = np.abs(self.creeps[:, None] - np.argwhere(self.grid.walls)).max(axis=2)
        self.health -= (gaps == 1).sum(axis=1)
        is_dead, is_home = self.health <= 0, (self.creeps == self.grid.goals[0]).all(axis=1)
        self.gold += int(is_dead.sum())
        self.lives -= int((is_home & ~is_dead).sum())
        self.creeps, self.health = self.creeps[~is_dead & ~is_home], self.health[~is_dead & ~is_home]

    def draw(self) -> str:
        cells = np.array([list(row) for row in LEVEL.split()])
        cells[self.grid.walls] = "T"
        cells[tuple(self.creeps.T)] = "@"
        ruler = "  " + " ".join(str(col % 10) for col in range(cells.shape[1]))
        rows = (f"{number} {' '.join(row)}" for number, row in enumerate(cells))
        return "\n".join([ruler, *rows, f"Lives {self.lives}, gold {self.gold}"])


def main() -> None:
    game = Game()
    print(HELP)
    for turn in itertools.takewhile(lambda _: game.lives > 0, range(TURNS)):
        game.play(turn)
        print(game.draw())
        try:
            if words := input("> ").replace(",", " ").split():
                print(game.build(tuple(map(int, words))))
        except (TypeError, ValueError):
            print(f"That is no cell of the map. {HELP}")
        except (EOFError, KeyboardInterrupt):
            return
    print("The keep stands." if game.lives > 0 else "The keep has fallen.")


if __name__ == "__main__":
    main()
