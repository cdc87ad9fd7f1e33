// The command line's flags for reading a map, as the engine's messages name them.

import type { ReadOptions } from 'wallbreak';

const KINDS: Record<
  Exclude<keyof ReadOptions, 'name' | 'companions' | 'as_elevation'>,
  'text' | 'number' | 'switch' | 'list' | 'legend' | 'wires'
> = {
  format: 'text',
  legend: 'legend',
  skip_lines: 'number',
  skip_columns: 'number',
  decimal: 'text',
  threshold: 'number',
  invert: 'switch',
  grey_cost: 'switch',
  unknown: 'text',
  layer: 'list',
  wall_property: 'text',
  cost_property: 'text',
  meaning_property: 'text',
  collision_shapes: 'switch',
  hex: 'text',
  fence: 'wires',
  link: 'wires',
};

export function toFlag(name: string): string {
  return `--${name.replaceAll('_', '-')}`;
}

/** Parses `R,C:R,C`, with a cost after it or none. */
function parseWire(flag: string, text: string): unknown[] {
  const [, ...parts] = /^(\d+),(\d+):(\d+),(\d+)(?::(\d*\.?\d+))?$/.exec(text) ?? [];
  if (parts.length === 0) throw new Error(`${flag} needs two cells, as in 0,1:0,2`);
  const [row, col, toRow, toCol, cost] = parts.map(Number);
  return [[row, col], [toRow, toCol], ...(Number.isNaN(cost) ? [] : [cost])];
}

export function parseFlags(line: string): ReadOptions {
  const quoted = /'[^']*'|"[^"]*"/g;
  const words = (line.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? []).flatMap(
    (word) => /^(--[a-z-]+)=(.*)$/.exec(word)?.slice(1) ?? [word],
  );
  const names = Object.keys(KINDS) as (keyof typeof KINDS)[];
  const options: Record<string, unknown> = {};
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const name = names.find((name) => toFlag(name) === word);
    if (!name)
      throw new Error(`${word} is no flag for reading a map; they are ${names.map(toFlag).join(', ')}`);
    const kind = KINDS[name];
    const value = kind === 'switch' || words.shift()?.replace(quoted, (text) => text.slice(1, -1));
    if (value === undefined) throw new Error(`${word} needs a value`);
    if (kind === 'number' && Number.isNaN(Number(value))) throw new Error(`${word} needs a number`);
    const earlier = (options[name] ?? []) as unknown[];
    if (kind === 'list') options[name] = [...earlier, value];
    else if (kind === 'legend') options[name] = [earlier, value].flat().join();
    else if (kind === 'wires') options[name] = [...earlier, parseWire(word, String(value))];
    else options[name] = kind === 'number' ? Number(value) : value;
  }
  return options;
}
