import {
  areaIndices,
  bytesOf,
  cellList,
  checkCell,
  checkCost,
  layerBytes,
  pairs,
  product,
  searchOptions,
  toBytes,
  unitCells,
  type Axes,
} from './arguments.js';
import { Flow, PendingRoute, toRoute, type Sent } from './live.js';
import { anyEngine, Held, wholeEngine } from './module.js';
import type {
  Action,
  BatchOptions,
  Box,
  Cell,
  Cells,
  ConnectOptions,
  Field,
  FieldOptions,
  FlowOptions,
  Layers,
  Link,
  NestedLayers,
  ReadOptions,
  Route,
  RouteOptions,
  Rules,
  Terrain,
  Tree,
  Values,
  Voxel,
  Voxels,
} from './types.js';

/** @internal A map inside the engine, with what its file said. */
export interface Handle<C extends Cell | Voxel = Cell> extends Partial<
  Pick<Space<C>, 'starts' | 'goals' | 'terminals' | 'notes'>
> {
  id: number;
  layers: number;
  rows: number;
  cols: number;
}

/** @internal Whether a reader's errors and notes name the command's flags, in place of the package's options. */
export const wording = { names_flags: false };

/** @internal */
export function create<C extends Cell | Voxel>(shape: number[], given: NestedLayers | Voxels): Handle<C> {
  const { hex, fence, link, ...values } = given as Layers;
  const parts = layerBytes(shape, values);
  const [cost_bytes, elevation_bytes, direction_bytes] = parts.map((part) => part.length);
  const sizes = {
    layers: shape.at(-3),
    rows: shape.at(-2),
    cols: shape.at(-1),
    cost_bytes,
    elevation_bytes,
    direction_bytes,
  };
  return anyEngine().call({ call: 'from_layers', ...sizes, wiring: { hex, fence, link } }, ...parts)
    .json as Handle<C>;
}

/** @internal */
export function read<C extends Cell | Voxel>(
  bytes: Uint8Array,
  { companions = {}, ...options }: ReadOptions<C>,
  volume: boolean,
): Handle<C> {
  const files = Object.entries(companions).map(([name, content]) => [name, toBytes(content)] as const);
  const lengths = files.map(([name, content]) => [name, content.length]);
  const parts = [...files.map(([, content]) => content), toBytes(bytes)];
  const { json } = wholeEngine().call(
    { call: 'read', options, volume, companions: lengths, ...wording },
    ...parts,
  );
  const { grid, ...marks } = json as { grid: Handle<C> };
  return { ...grid, ...marks };
}

/** What a `Grid` and a `Volume` share. */
export abstract class Space<C extends Cell | Voxel> extends Held {
  readonly rows: number;
  readonly cols: number;
  /** The cells that the map's text or file marks as starts. */
  readonly starts: readonly C[];
  readonly goals: readonly C[];
  readonly terminals: readonly C[];
  /** What one should know of how the text or file was read. */
  readonly notes: readonly string[];
  readonly #axes: Axes;
  readonly #shape: number[];

  /** @internal */
  constructor(handle: Handle<C>, axes: Axes) {
    const { id, layers, rows, cols, starts = [], goals = [], terminals = [], notes = [] } = handle;
    // Whichever made it is still the quickest, as nothing is loaded in between.
    super(anyEngine(), id);
    [this.#axes, this.#shape, this.rows, this.cols] = [axes, [layers, rows, cols].slice(-axes), rows, cols];
    [this.starts, this.goals, this.terminals, this.notes] = [starts, goals, terminals, notes];
  }

  /** What a cell holds, unless it is off the map. */
  get(cell: C): Terrain | undefined {
    if (Array.isArray(cell) && cell.some((at) => at < 0)) return undefined;
    const { json } = this.call('get', { cell: checkCell('cell', cell, this.#axes) });
    return (json as { terrain: Terrain | null }).terrain ?? undefined;
  }

  /** Changes a cell or several, in a time that does not grow with the map. A bad edit changes nothing. */
  set(cells: Cells<C>, terrain: Terrain): void {
    this.call('set', { cells: cellList('cells', cells, this.#axes), terrain });
  }

  /** Changes a rectangle, or the cells where a mask of the map's shape is true or 1. A bad edit changes nothing. */
  fill(area: Box<C> | Values<boolean | number, C>, terrain: Terrain): void {
    this.call('fill', { terrain }, bytesOf(areaIndices(area, this.#shape)));
  }

  /** Portals do not count. */
  get links(): Required<Link<C>>[] {
    return this.call('links').json as Required<Link<C>>[];
  }

  /** Links one cell to another, one way, or gives such a link a new cost. Neither may be solid. */
  setLink(from: C, to: C, cost = 0): void {
    this.call('set_links', {
      links: [[checkCell('from', from, this.#axes), checkCell('to', to, this.#axes), checkCost(cost)]],
    });
  }

  /** Says whether there was such a link. */
  removeLink(from: C, to: C): boolean {
    return this.call('set_links', {
      links: [[checkCell('from', from, this.#axes), checkCell('to', to, this.#axes), null]],
    }).json as boolean;
  }

  /** Finds the cheapest way from any start to any goal. With stops, there need be no goal. */
  route(
    start: Cells<C>,
    goal: Cells<C>,
    options: RouteOptions<C> & { actions: true },
  ): Route<C> & { actions: Action[] };
  route(start: Cells<C>, goal: Cells<C>, options?: RouteOptions<C>): Route<C>;
  route(start: Cells<C>, goal: Cells<C>, options: RouteOptions<C> = {}): Route<C> {
    return toRoute(this.call('route', this.#question(start, goal, options)).json);
  }

  /** Sets up the search of `route`, to be spread over frames. It answers for the map as it is now. */
  beginRoute(start: Cells<C>, goal: Cells<C>, options: RouteOptions<C> = {}): PendingRoute<C> {
    return new PendingRoute(
      this,
      this.call('begin_route', this.#question(start, goal, options)).json as number,
    );
  }

  /** The cost from each start to its goal, or with `paths` the route. A single start or goal serves all. */
  batch(starts: Cells<C>, goals: Cells<C>, options: BatchOptions<C> & { paths: true }): Route<C>[];
  batch(starts: Cells<C>, goals: Cells<C>, options?: BatchOptions<C> & { paths?: false }): Float64Array;
  batch(starts: Cells<C>, goals: Cells<C>, options: BatchOptions<C> = {}): Route<C>[] | Float64Array {
    const { json, bytes } = this.call('batch', { ...pairs(starts, goals, this.#axes), options });
    return options.paths ? (json as unknown[]).map(toRoute<C>) : new Float64Array(bytes);
  }

  /** Whether there is a route from one cell to another. After the first call it takes about constant time. */
  connected(start: C, goal: C, rules: Rules<C> = {}): boolean {
    const [starts, goals] = [[checkCell('start', start, this.#axes)], [checkCell('goal', goal, this.#axes)]];
    return this.call('connected', { starts, goals, options: rules }).json as boolean;
  }

  /** Those of the `starts` that would lose their last route to a goal if `cells` were solid. It edits nothing. */
  wouldCut(cells: Cells<C>, starts: Cells<C> | Int32Array, goals: Cells<C>, rules: Rules<C> = {}): C[] {
    const units = starts instanceof Int32Array ? (unitCells(starts, this.#axes) as unknown as C[]) : starts;
    const question = { ...this.#question(units, goals, rules), cells: cellList('cells', cells, this.#axes) };
    return this.call('would_cut', question).json as C[];
  }

  /** Finds a field toward goals that is repaired after edits: what a crowd on a changing map needs. */
  flow(goals: Cells<C>, options: FlowOptions<C> = {}): Flow<C> {
    const list = cellList('goals', goals, this.#axes);
    const { json } = this.call('flow', { goals: list, options: searchOptions(options, this.#axes) });
    return new Flow(this, json as number, this.#axes, list);
  }

  /** Says why `route` finds nothing with these arguments, if that is so. */
  explain(start: Cells<C>, goal: Cells<C>, options: RouteOptions<C> = {}): string | undefined {
    const { json } = this.call('explain', this.#question(start, goal, options));
    return (json as { obstacle: string | null }).obstacle ?? undefined;
  }

  /** Finds every cell's least cost from the nearest of the sources, or toward it. */
  field(
    sources: Cells<C>,
    options: FieldOptions<C> & { directions: true },
  ): Field<C> & { directions: Int8Array };
  field(sources: Cells<C>, options?: FieldOptions<C>): Field<C>;
  field(sources: Cells<C>, options: FieldOptions<C> = {}): Field<C> {
    const question = {
      sources: cellList('sources', sources, this.#axes),
      options: searchOptions(options, this.#axes),
    };
    const { json, bytes } = this.call('field', question);
    const costs = new Float64Array(bytes, 0, product(this.#shape));
    const field = { ...(json as Omit<Field<C>, 'costs'>), costs };
    return options.directions ? { ...field, directions: new Int8Array(bytes, costs.byteLength) } : field;
  }

  /** Finds the cheapest set of cells that joins all terminals through shared sides, or of moves `by_length`. */
  connect(terminals: Cells<C>, options: ConnectOptions<C> = {}): Tree<C> {
    const { json } = this.call('connect', {
      terminals: cellList('terminals', terminals, this.#axes),
      options,
    });
    const tree = json as Sent<Tree<C>, 'cost' | 'lower_bound'>;
    return { ...tree, cost: tree.cost ?? Infinity, lower_bound: tree.lower_bound ?? Infinity };
  }

  /** Works out ahead what makes many routes under these rules faster, until an edit. */
  prepare(rules: Rules<C> = {}): void {
    this.call('prepare', { options: rules });
  }

  #question(start: Cells<C>, goal: Cells<C>, options: RouteOptions<C>): object {
    const [starts, goals] = [cellList('start', start, this.#axes), cellList('goal', goal, this.#axes)];
    return { starts, goals, options: searchOptions(options, this.#axes) };
  }
}
