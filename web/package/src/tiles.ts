// The tile layers of Tiled and Phaser, as walls.

import { refusal } from './arguments.js';
import { WallbreakError } from './error.js';
import type { TileLayer } from './types.js';

/** Tiled keeps a tile's flips and turns in the four bits above its id. */
const ID_BITS = 0x0fffffff;

/** The layer's rows, with true for each blocking tile. */
export function wallsOf(given: TileLayer, blocking: Iterable<number>): boolean[][] {
  const list: unknown[] | undefined = Symbol.iterator in Object(blocking) ? [...blocking] : undefined;
  if (!list?.every(Number.isInteger)) throw refusal('blocking', 'a list of whole numbers', list ?? blocking);
  const blocks = new Set(list);
  return rowsOf(given).map((tiles, row) =>
    Array.from(tiles, (tile, col) => {
      // Phaser has null or the index -1 where there is no tile.
      const id =
        typeof tile === 'number' ? tile : tile === null ? -1 : (Object(tile) as { index?: unknown }).index;
      if (typeof id !== 'number' || !Number.isInteger(id))
        throw refusal(`the tile at cell ${row},${col}`, 'a whole number', id ?? tile);
      return blocks.has(id < 0 ? id : id & ID_BITS);
    }),
  );
}

function rowsOf(given: unknown): ArrayLike<unknown>[] {
  if (Array.isArray(given)) return checkRows(given);
  const outer = Object(given) as { layer?: unknown };
  const { data, width, height, compression, chunks } = Object(outer.layer ?? outer) as Record<
    string,
    unknown
  >;
  if (compression || chunks)
    throw new WallbreakError('the layer is compressed or infinite; Grid.load reads the whole Tiled map');
  const tiles = (typeof data === 'string' ? decode(data) : data) as ArrayLike<unknown> | null | undefined;
  if (typeof tiles?.length !== 'number')
    throw new WallbreakError(
      'a tile layer has data, or is rows of tiles; give one layer, and not a whole map',
    );
  if (typeof tiles[0] === 'object') return checkRows(Array.from(tiles));
  if (typeof width !== 'number' || typeof height !== 'number' || width * height !== tiles.length)
    throw refusal("the length of the layer's data", 'its width times its height', tiles.length);
  const all = Array.from(tiles);
  return Array.from({ length: height }, (_, row) => all.slice(row * width, (row + 1) * width));
}

function checkRows(rows: unknown[]): ArrayLike<unknown>[] {
  const at = rows.findIndex((row) => typeof row !== 'object' || row === null || !('length' in row));
  if (at >= 0) throw refusal(`row ${at} of the layer`, 'a list of tiles', rows[at]);
  return rows as ArrayLike<unknown>[];
}

function decode(base64: string): Uint32Array {
  try {
    return new Uint32Array(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);
  } catch {
    throw refusal("the layer's data", 'base64 of four bytes for each tile', base64);
  }
}
