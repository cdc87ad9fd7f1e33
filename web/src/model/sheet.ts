// The map that is being drawn on.

import type { Cell, Terrain } from 'wallbreak';
import type { PaletteMap } from '#unpublished';

/** What canvases and memory allow on a phone. The engine itself takes far more. */
export const MOST_CELLS = 4_200_000;
export const LONGEST_SIDE = 8192;

export function checkSize(rows: number, cols: number): void {
  if (rows * cols <= MOST_CELLS && Math.max(rows, cols) <= LONGEST_SIDE) return;
  const limit = `${MOST_CELLS.toLocaleString('en')} cells and ${LONGEST_SIDE} a side`;
  throw new Error(`a map of ${rows} × ${cols} is too large to draw here: the limit is ${limit}`);
}

export class Sheet implements PaletteMap {
  readonly rows: number;
  readonly cols: number;
  /** Changed only through `put`. */
  readonly cells: Uint32Array;
  /** Only ever grows, so an entry keeps its meaning through undo. */
  readonly palette: Terrain[];
  /** The cost of plain floor: 0 where only the walls count, as in a jailbreak. */
  readonly floor: number;
  /** How many cells have each entry. */
  readonly #counts: number[];

  constructor({ rows, cols, cells, palette }: PaletteMap, floor?: number) {
    checkSize(rows, cols);
    this.rows = rows;
    this.cols = cols;
    this.cells = cells;
    this.palette = [...palette];
    this.#counts = palette.map(() => 0);
    for (const entry of cells) this.#counts[entry]++;
    const costs = palette.filter((terrain) => typeof terrain === 'number');
    this.floor = floor ?? (costs.length === 1 && costs[0] === 0 ? 0 : 1);
  }

  /** The highest cost of the floor that is on the map now. */
  get dearest(): number {
    return this.palette.reduce<number>(
      (most, cost, entry) => (typeof cost === 'number' && this.#counts[entry] ? Math.max(most, cost) : most),
      0,
    );
  }

  /** Whether any cell that is on the map now passes a test. */
  has(test: (terrain: Terrain) => boolean): boolean {
    return this.palette.some((terrain, entry) => this.#counts[entry] > 0 && test(terrain));
  }

  put(index: number, entry: number): void {
    this.#counts[this.cells[index]]--;
    this.#counts[entry] = (this.#counts.at(entry) ?? 0) + 1;
    this.cells[index] = entry;
  }

  entry(terrain: Terrain): number {
    const entry = this.palette.indexOf(terrain);
    return entry >= 0 ? entry : this.palette.push(terrain) - 1;
  }

  contains([row, col]: Cell): boolean {
    return row >= 0 && col >= 0 && row < this.rows && col < this.cols;
  }

  index([row, col]: Cell): number {
    return row * this.cols + col;
  }

  cell(index: number): Cell {
    return [Math.floor(index / this.cols), index % this.cols];
  }

  at(index: number): Terrain {
    return this.palette[this.cells[index]];
  }
}

export function sameCell(a: Cell, b: Cell): boolean {
  return a[0] === b[0] && a[1] === b[1];
}
