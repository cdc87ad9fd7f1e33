// What lasts from frame to frame: flows, and searches that are under way.

import { bytesOf, cellList, checkCell, checkUnits, refusal, type Axes } from './arguments.js';
import { Held } from './module.js';
import type { Cell, Cells, Route } from './types.js';

/** @internal JSON has `null` for an infinite number. */
export type Sent<T, Key extends keyof T> = Omit<T, Key> & Record<Key, number | null>;

/** @internal */
export function toRoute<C>(json: unknown): Route<C> {
  const route = json as Sent<Route<C>, 'cost'>;
  return { ...route, cost: route.cost ?? Infinity };
}

/** A field toward goals that follows its grid. After each `update`, its costs and steps are a fresh field's. */
export class Flow<C = Cell> extends Held {
  readonly #grid: Held;
  readonly #axes: Axes;
  #goals: number[][];
  #costs: Float64Array | undefined;

  /** @internal */
  constructor(grid: Held, id: number, axes: Axes, goals: number[][]) {
    super(grid.held[0], id);
    [this.#grid, this.#axes, this.#goals] = [grid, axes, structuredClone(goals)];
  }

  /** Catches up with edits and moved goals, and gives the index in `costs` of each cell whose cost changed. */
  update(): Uint32Array {
    const costs = this.#costs;
    this.#costs = undefined;
    const changed = new Uint32Array(this.call('live', { ask: 'update', grid: this.#grid.held[1] }).bytes);
    if (changed.length === 0) this.#costs = costs;
    return changed;
  }

  /** They can be set, and count from the next `update` on. */
  get goals(): C[] {
    return structuredClone(this.#goals) as C[];
  }

  set goals(goals: Cells<C>) {
    const list = cellList('goals', goals, this.#axes);
    this.call('live', { ask: 'set_goals', goals: list });
    this.#goals = structuredClone(list);
  }

  /** A copy of every cell's cost, row after row: `Infinity` where there is no route. */
  get costs(): Float64Array {
    return (this.#costs ??= new Float64Array(this.call('live', { ask: 'costs' }).bytes));
  }

  /** One cell's cost, with no copy of the rest. */
  cost(cell: C): number {
    return new Float64Array(
      this.call('live', { ask: 'cost', cell: checkCell('cell', cell, this.#axes) }).bytes,
    )[0];
  }

  /** The next cell toward a goal, unless this is one or has no route. Refused as a field's `directions` are. */
  step(cell: C): C | undefined {
    const { json } = this.call('live', { ask: 'step', cell: checkCell('cell', cell, this.#axes) });
    return (json as { next: C | null }).next ?? undefined;
  }

  /** Moves each unit by its `step`, in place. `units` has each one's row and column in turn, after any layer. */
  advance(units: Int32Array): void {
    const { bytes } = this.call('live', { ask: 'advance' }, bytesOf(checkUnits(units, this.#axes)));
    units.set(new Int32Array(bytes));
  }
}

/** A search that does so much work at a time. Its cost is that of `route`, though its path may be another as good. */
export class PendingRoute<C = Cell> extends Held {
  #route: Route<C> | undefined;

  /** @internal */
  constructor(grid: Held, id: number) {
    super(grid.held[0], id);
  }

  /** Visits about so many more cells, and gives the route if that is then known. */
  resume(work: number): Route<C> | undefined {
    if (typeof work !== 'number' || !(work >= 0)) throw refusal('work', 'a number from 0 up', work);
    if (this.#route) return this.#route;
    const { json } = this.call('live', { work: Math.min(work, Number.MAX_SAFE_INTEGER) });
    if (json === false) return undefined;
    // It holds the map as it was, which the next edit would have to copy.
    this.free();
    return (this.#route = toRoute(json));
  }
}
