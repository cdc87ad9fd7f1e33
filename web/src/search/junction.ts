// The textbook method for a tree of three, made of the engine's fields so that the page can show it.

import type { Cell, Grid, Hex, Terrain } from 'wallbreak';
import { fromPalette, toPalette, type PaletteMap } from '#unpublished';
import { zonesOf } from '../model/options';
import { hasThreeFields, type Question } from '../model/question';
import { partsOf } from '../model/terrain';

export interface ThreeFields {
  /** A field from each of the three, and then their sum. */
  fields: Float64Array[];
  /** The least sum, which is the tree's cost. It may lie outside the map. */
  least: number;
  junctions: Uint32Array;
}

/** Those of a map that has gained a row on top and a column on the left. */
const RINGED: Record<Hex, Hex> = {
  'odd-r': 'even-r',
  'even-r': 'odd-r',
  'odd-q': 'even-q',
  'even-q': 'odd-q',
};

/** The map as the unit sees it. */
function withZones(map: PaletteMap, { options }: Question): PaletteMap {
  const meanings = new Map(zonesOf(options).map(([name, meaning]) => [`zone:${name}`, meaning as Terrain]));
  const seen = fromPalette({
    ...map,
    palette: map.palette.map((entry) => meanings.get(String(entry)) ?? entry),
  });
  const read = toPalette(seen);
  seen.free();
  return read;
}

export function threeFields(grid: Grid, question: Question): ThreeFields | undefined {
  if (!hasThreeFields(question)) return undefined;
  const { terminals, options } = question;
  const { rows, cols, cells, palette } = withZones(toPalette(grid), question);

  // A ring of free floor stands for the outside, and terminals are free too.
  const width = cols + 2;
  const [free, solid] = [palette.length, palette.length + 1];
  const ringed = new Uint32Array((rows + 2) * width).fill(options.outside ? free : solid);
  const inside = (row: number) => (row + 1) * width + 1;
  for (let row = 0; row < rows; row++) ringed.set(cells.subarray(row * cols, (row + 1) * cols), inside(row));
  for (const [row, col] of terminals) ringed[inside(row) + col] = free;
  const terrains = [...palette, 0, 'solid' as const];
  const padded = fromPalette({ rows: rows + 2, cols: width, palette: terrains, cells: ringed });

  const sources: Cell[] = [...terminals.map(([row, col]) => [row + 1, col + 1] as const), [0, 0]];
  const { break_cost } = options;
  padded.hex = options.hex && RINGED[options.hex];
  const [a, b, c] = sources.slice(0, 3).map((source) => padded.field(source, { break_cost }).costs);
  padded.free();

  // Each field pays for the junction's own cell, and the tree pays for it once.
  const prices = terrains.map(partsOf).map(({ cost, hardness }) => cost + (break_cost ?? 0) * hardness);
  const sum = a.map((cost, at) => cost + b[at] + c[at] - 2 * prices[ringed[at]]);
  const least = sum.reduce((best, cost) => Math.min(best, cost));

  const fields = [a, b, c, sum].map((costs) => {
    const cropped = new Float64Array(rows * cols);
    for (let row = 0; row < rows; row++)
      cropped.set(costs.subarray(inside(row), inside(row) + cols), row * cols);
    return cropped;
  });
  const junctions: number[] = [];
  fields[3].forEach((cost, index) => {
    if (cost < Infinity && cost <= least * (1 + 1e-12)) junctions.push(index);
  });
  return { fields, least, junctions: Uint32Array.from(junctions) };
}
