// Where a unit may be, on the map as it is in this frame.

import type { Cell, Flow } from 'wallbreak';
import type { Lattice } from '../model/lattice';
import type { Scene } from '../model/scene';
import type { Sheet } from '../model/sheet';
import { latticeOf } from '../model/wiring';
import { barredEntries, flowOptions } from './rules';

export class Ground {
  readonly sheet: Sheet;
  readonly footprint: readonly [rows: number, cols: number];
  /** For each entry of the palette. */
  readonly barred: readonly boolean[];
  readonly #blocked: Set<number>;
  readonly #hasRadius: boolean;
  readonly #lattice: Lattice;
  readonly #costs: Float64Array;
  #reached?: number[];

  constructor(
    scene: Scene,
    readonly flow: Flow,
  ) {
    const { footprint = [1, 1], radius, block } = flowOptions(scene.question);
    [this.sheet, this.footprint, this.barred] = [scene.sheet, footprint, barredEntries(scene)];
    this.#blocked = new Set(block.map((cell) => this.sheet.index(cell)));
    [this.#hasRadius, this.#lattice, this.#costs] = [Boolean(radius), latticeOf(scene.question), flow.costs];
  }

  hasRoute(cell: Cell): boolean {
    return this.#costs[this.sheet.index(cell)] < Infinity;
  }

  /** Whether a unit can stand there, be it cut off from every goal. */
  fits(cell: Cell): boolean {
    if (!this.#isFree(cell)) return false;
    if (this.hasRoute(cell)) return true;
    // Only the engine knows which floor a radius has made solid.
    if (this.#hasRadius) return false;
    for (let down = 0; down < this.footprint[0]; down++) {
      for (let right = 0; right < this.footprint[1]; right++)
        if (!this.#isFree([cell[0] + down, cell[1] + right])) return false;
    }
    return true;
  }

  /** Whether a step can be drawn as a straight line: not a link, nor past the corner of a wall. */
  isClear(from: Cell, to: Cell): boolean {
    if (this.#lattice.hex) return this.#lattice.shareSide(from, to);
    if (Math.abs(from[0] - to[0]) > 1 || Math.abs(from[1] - to[1]) > 1) return false;
    return this.fits([from[0], to[1]]) && this.fits([to[0], from[1]]);
  }

  /** Any cell with a route, each as likely as the next. */
  anywhere(): Cell | undefined {
    const { sheet } = this;
    const any = (count: number) => Math.floor(Math.random() * count);
    // Guesses spare most strokes a pass over the whole map.
    for (let tries = 0; tries < 30 && !this.#reached; tries++) {
      const cell = sheet.cell(any(sheet.cells.length));
      if (this.hasRoute(cell) && this.#isFree(cell)) return cell;
    }
    if (!this.#reached) {
      this.#reached = [];
      for (let index = 0; index < this.#costs.length; index++)
        if (this.#costs[index] < Infinity && this.#isFree(sheet.cell(index))) this.#reached.push(index);
    }
    return this.#reached.length > 0 ? sheet.cell(this.#reached[any(this.#reached.length)]) : undefined;
  }

  #isFree(cell: Cell): boolean {
    const index = this.sheet.index(cell);
    return this.sheet.contains(cell) && !this.barred[this.sheet.cells[index]] && !this.#blocked.has(index);
  }
}
