import { checkCell, shapeOf, toBytes } from './arguments.js';
import { loadFormats } from './module.js';
import { create, read, Space, type Handle } from './space.js';
import { wallsOf } from './tiles.js';
import type { Cell, Fence, Hex, NestedLayers, ReadOptions, TileLayer } from './types.js';

/** A map of floor, walls, solid cells and special floor, held inside the engine. */
export class Grid extends Space<Cell> {
  /** Floor of cost 1, but for what the layers say. They are neither changed nor kept. */
  constructor(rows: number, cols: number, layers?: NestedLayers);
  /** @internal */
  constructor(rows: number, cols: number, layers: undefined, handle: Handle);
  constructor(
    rows: number,
    cols: number,
    layers: NestedLayers = {},
    handle = create<Cell>([rows, cols], layers),
  ) {
    super(handle, 2);
  }

  /** @internal */
  static adopt(handle: Handle): Grid {
    return new Grid(handle.rows, handle.cols, undefined, handle);
  }

  /** As the constructor, with the size of arrays of rows, as in `{ walls: [[0, 1], [0, 0]] }`. */
  static fromArrays(layers: NestedLayers): Grid {
    const [rows, cols] = shapeOf(layers, 2);
    return new Grid(rows, cols, layers);
  }

  /** Walls where a layer has one of the `blocking` tiles, and floor elsewhere. `layers` may add costs and more. */
  static fromTiles(
    layer: TileLayer,
    blocking: Iterable<number>,
    layers: Omit<NestedLayers, 'walls'> = {},
  ): Grid {
    const walls = wallsOf(layer, blocking);
    return new Grid(walls.length, walls.at(0)?.length ?? 0, { ...layers, walls });
  }

  /** As `fromBytes` or `fromText`, after fetching the file formats if they are not loaded yet. */
  static async load(content: string | Uint8Array, options?: ReadOptions): Promise<Grid> {
    await loadFormats();
    return Grid.fromBytes(toBytes(content), options);
  }

  /** Reads a text map: `.` is floor, `#` wall, `*` solid and a digit a cost; `S`, `E` and `T` are marks. */
  static fromText(text: string, options?: ReadOptions): Grid {
    return Grid.fromBytes(toBytes(text), options);
  }

  /** Reads the content of any flat map that the command line reads. */
  static fromBytes(bytes: Uint8Array, options: ReadOptions = {}): Grid {
    return Grid.adopt(read(bytes, options, false));
  }

  /** A cell's height, if it has one. */
  elevationAt(cell: Cell): number | undefined {
    if (cell[0] < 0 || cell[1] < 0) return undefined;
    const { json } = this.call('get', { cell: checkCell('cell', cell, 2) });
    return (json as { elevation: number | null }).elevation ?? undefined;
  }

  /** How the rows and columns are read as hexagons, if they are. */
  get hex(): Hex | undefined {
    return (this.call('hex').json as { hex: Hex | null }).hex ?? undefined;
  }

  set hex(hex: Hex | undefined) {
    this.call('set_hex', { hex });
  }

  get fences(): Fence[] {
    return this.call('fences').json as Fence[];
  }

  /** Puts a thin wall between two cells that share a side, or takes it away. */
  setFence(one: Cell, other: Cell, fenced = true): void {
    this.call('set_fences', { fences: [[checkCell('one', one, 2), checkCell('other', other, 2)]], fenced });
  }
}
