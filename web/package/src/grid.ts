import { call, toBytes } from './module.js';
import type {
  Cell,
  Cells,
  ConnectOptions,
  Field,
  FieldOptions,
  Marks,
  ReadOptions,
  Route,
  RouteOptions,
  Step,
  Terrain,
  TextMap,
  Tree,
} from './types.js';

/** @internal */
export interface Handle {
  id: number;
  rows: number;
  cols: number;
}

/** JSON has `null` for an infinite number. */
type Sent<T, Key extends keyof T> = Omit<T, Key> & Record<Key, number | null>;

const forgotten = new FinalizationRegistry<number>((id) => call({ call: 'free', id }));

function list(cells: Cell | readonly Cell[]): readonly Cell[] {
  return typeof cells[0] === 'number' ? [cells as Cell] : (cells as readonly Cell[]);
}

/** A map, held inside the engine. Wherever it takes cells, it takes one or a list. */
export class Grid {
  readonly rows: number;
  readonly cols: number;
  /** The cells that the map's file marked. */
  readonly marks: Marks;
  /** What a user should know of how the file was read. */
  readonly notes: readonly string[];
  readonly #id: number;

  private constructor(handle: Handle, marks: Marks, notes: readonly string[]) {
    this.#id = handle.id;
    this.rows = handle.rows;
    this.cols = handle.cols;
    this.marks = marks;
    this.notes = notes;
    forgotten.register(this, handle.id, this);
  }

  /** @internal */
  static adopt(handle: Handle, marks?: Partial<Marks>, notes: readonly string[] = []): Grid {
    return new Grid(handle, { starts: [], goals: [], terminals: [], ...marks }, notes);
  }

  /** Reads a text map, or the content of any map file that the command line reads. */
  static read(content: string | Uint8Array, { companions = {}, ...options }: ReadOptions = {}): Grid {
    const lengths = Object.entries(companions).map(([name, bytes]) => [name, bytes.length]);
    const parts = [...Object.values(companions), content].map(toBytes);
    const { json } = call({ call: 'read', options, companions: lengths }, ...parts);
    const { grid, notes, ...marks } = json as Marks & { grid: Handle; notes: string[] };
    return Grid.adopt(grid, marks, notes);
  }

  static fromCells({ rows, cols, palette, cells }: Cells): Grid {
    const { buffer, byteOffset, byteLength } = cells instanceof Uint32Array ? cells : new Uint32Array(cells);
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    return Grid.adopt(call({ call: 'from_cells', rows, cols, palette }, bytes).json as Handle);
  }

  toCells(): Cells {
    const { json, bytes } = this.#call('to_cells');
    const { palette } = json as Pick<Cells, 'palette'>;
    return { rows: this.rows, cols: this.cols, palette, cells: new Uint32Array(bytes) };
  }

  /** The map as text that `read` and the command line take, by default with the marks that it came with. */
  toText({ starts = [], goals = [], terminals = [] }: Partial<Marks> = this.marks): TextMap {
    return this.#call('to_text', { starts, goals, terminals }).json as TextMap;
  }

  /** What a cell holds, unless it is off the map. */
  get(cell: Cell): Terrain | undefined {
    if (cell[0] < 0 || cell[1] < 0) return undefined;
    return (this.#call('get', { cell }).json as { terrain: Terrain | null }).terrain ?? undefined;
  }

  /** Changes cells, one after the other, in a time that does not grow with the map. */
  set(cells: Cell | readonly Cell[], terrain: Terrain): void {
    this.#call('set', { cells: list(cells), terrain });
  }

  /** Finds the best route from any start to any goal. */
  route(starts: Cell | readonly Cell[], goals: Cell | readonly Cell[], options: RouteOptions = {}): Route {
    const { json } = this.#call('route', { starts: list(starts), goals: list(goals), options });
    const route = json as Sent<Route, 'cost'>;
    return { ...route, cost: route.cost ?? Infinity };
  }

  /** Says why a question has no route, if it has none. */
  explain(
    starts: Cell | readonly Cell[],
    goals: Cell | readonly Cell[],
    options: RouteOptions = {},
  ): string | undefined {
    const { json } = this.#call('explain', { starts: list(starts), goals: list(goals), options });
    return (json as { obstacle: string | null }).obstacle ?? undefined;
  }

  /** Walks anyone's path by the rules: a step for each cell after the first. Throws at an illegal one. */
  replay(
    path: readonly Cell[],
    starts: Cell | readonly Cell[],
    goals: Cell | readonly Cell[],
    options: RouteOptions = {},
  ): Step[] {
    return this.#call('replay', { path, starts: list(starts), goals: list(goals), options }).json as Step[];
  }

  /** Finds every cell's least cost from the sources, or toward them. */
  field(sources: Cell | readonly Cell[], options: FieldOptions = {}): Field {
    const { json, bytes } = this.#call('field', { sources: list(sources), options });
    return { ...(json as Pick<Field, 'search'>), costs: new Float64Array(bytes) };
  }

  /** Finds the cheapest set of cells that joins all terminals through shared sides. */
  connect(terminals: Cell | readonly Cell[], options: ConnectOptions = {}): Tree {
    const { json } = this.#call('connect', { terminals: list(terminals), options });
    const tree = json as Sent<Tree, 'cost' | 'lower_bound'>;
    return { ...tree, cost: tree.cost ?? Infinity, lower_bound: tree.lower_bound ?? Infinity };
  }

  /** Gives the grid's memory back now, and not when it is collected. It cannot be used afterwards. */
  free(): void {
    forgotten.unregister(this);
    this.#call('free');
  }

  #call(name: string, request?: object) {
    return call({ call: name, id: this.#id, ...request });
  }
}
