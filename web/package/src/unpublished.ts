// What only the playground needs of the engine. It is left out of the npm package, and so free to change.

import { bytesOf, searchOptions, toBytes } from './arguments.js';
import { Grid } from './grid.js';
import { wholeEngine } from './module.js';
import { wording, type Handle } from './space.js';
import type { Action, Cell, Fence, Hex, Link, Problem, RouteOptions, Terrain } from './types.js';

// The playground's users give a file's options as flags.
wording.names_flags = true;

/** A whole map: for each cell, row after row, an index into the palette. */
export interface PaletteMap {
  rows: number;
  cols: number;
  palette: readonly Terrain[];
  cells: Uint32Array;
}

export type Marks = Pick<Grid, 'starts' | 'goals' | 'terminals'>;

export interface TextMap {
  text: string;
  /** The legend to read it with. It is empty if the usual symbols were enough. */
  legend: string;
  /** A table only if there are too many kinds of cell for a character each. */
  format: 'chars' | 'table';
  /** The text holds no marks unless each has a cell of its own, on floor of cost 1. */
  has_marks: boolean;
}

/** One tick of a route, with the cost and the breaks so far. */
export interface Step {
  action: Action;
  cost: number;
  breaks: number;
}

/** One map of a judge's input, and the problem in the engine's terms: the method to call, with its options. */
export interface Case {
  grid: Grid;
  ask: 'route' | 'connect';
  options: Omit<RouteOptions, 'zone'>;
}

export function fromPalette({ rows, cols, palette, cells }: PaletteMap): Grid {
  return Grid.adopt(
    wholeEngine().call({ call: 'from_palette', rows, cols, palette }, bytesOf(cells)).json as Handle,
  );
}

export function toPalette(grid: Grid): PaletteMap {
  const { json, bytes } = grid.call('to_palette');
  const { palette } = json as Pick<PaletteMap, 'palette'>;
  return { rows: grid.rows, cols: grid.cols, palette, cells: new Uint32Array(bytes) };
}

export function toTextMap(grid: Grid, { starts = [], goals = [], terminals = [] }: Partial<Marks>): TextMap {
  return grid.call('to_text_map', { starts, goals, terminals }).json as TextMap;
}

/** Puts these in place of the grid's own. */
export function rewire(
  grid: Grid,
  { hex, fences, links }: { hex?: Hex; fences: readonly Fence[]; links: readonly Required<Link>[] },
): void {
  grid.call('set_fences', { fences: grid.fences, fenced: false });
  grid.hex = hex;
  grid.call('set_fences', { fences, fenced: true });
  grid.call('set_links', { links: [...grid.links.map(([from, to]) => [from, to, null]), ...links] });
}

/** Walks a route by the rules: a step for each cell after the first. */
export function replay(
  grid: Grid,
  path: readonly Cell[],
  { starts, goals }: Marks,
  options: RouteOptions,
): Step[] {
  return grid.call('replay', { path, starts, goals, options: searchOptions(options, 2) }).json as Step[];
}

/** Every case's answer, and the case at the index `shown`, if there is one. */
export function judgeAndShow(
  problem: Problem,
  input: string | Uint8Array,
  shown: number,
): { answers: number[]; shown?: Case } {
  const { json } = wholeEngine().call({ call: 'judge', problem: String(problem), shown }, toBytes(input));
  const reply = json as {
    answers: number[];
    shown: (Omit<Case, 'grid'> & { grid: Handle; marks: Partial<Marks> }) | null;
  };
  if (!reply.shown) return { answers: reply.answers };
  const { grid, marks, ask, options } = reply.shown;
  return { answers: reply.answers, shown: { grid: Grid.adopt({ ...grid, ...marks }), ask, options } };
}
