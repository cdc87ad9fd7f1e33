// Checks what JavaScript passes in, where JSON or a typed array would change it in silence.

import { WallbreakError } from './error.js';
import type { Layers } from './types.js';

const LONGEST_QUOTE = 60;
const CELL_LISTS = ['block', 'via', 'visit'] as const;

export function refusal(name: string, expected: string, value: unknown): WallbreakError {
  // JSON has no word for `undefined` or `NaN`.
  const isPlain = ['undefined', 'number', 'function'].includes(typeof value);
  const text = isPlain
    ? String(value)
    : ArrayBuffer.isView(value)
      ? `this ${value.constructor.name}`
      : JSON.stringify(value);
  const quote = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
  return new WallbreakError(`${name} must be ${expected}, not ${quote}`);
}

function isIndex(value: unknown): boolean {
  return typeof value === 'number' && value >>> 0 === value;
}

const FLAG = '0, 1 or a boolean';

function isFlag(value: unknown): boolean {
  return typeof value === 'boolean' || value === 0 || value === 1;
}

export function product(sides: number[]): number {
  return sides.reduce((product, side) => product * side, 1);
}

/** 2 on a flat map, and 3 in a volume. */
export type Axes = 2 | 3;

export function checkCell(name: string, value: unknown, axes: Axes): number[] {
  if (Array.isArray(value) && value.length === axes && Array.from(value).every(isIndex))
    return value as number[];
  const expected = axes === 2 ? '[row, col], two' : '[layer, row, col], three';
  throw refusal(name, `${expected} whole numbers from 0 up`, value);
}

export function checkCost(value: unknown): number {
  if (typeof value === 'number' && Number.isFinite(value)) return value;
  throw refusal('cost', 'a finite number from 0 up', value);
}

export function cellList(name: string, given: unknown, axes: Axes): number[][] {
  return Array.isArray(given) && (given.length === 0 || typeof given[0] === 'object')
    ? given.map((cell, at) => checkCell(`${name}[${at}]`, cell, axes))
    : [checkCell(name, given, axes)];
}

/** Each unit's numbers in turn, as a flow moves them. */
export function checkUnits(units: unknown, axes: Axes): Int32Array {
  if (units instanceof Int32Array && units.length % axes === 0 && units.every((at) => at >= 0)) return units;
  throw refusal('units', `an Int32Array with ${axes} numbers from 0 up for each`, units);
}

export function unitCells(units: Int32Array, axes: Axes): number[][] {
  const length = checkUnits(units, axes).length / axes;
  return Array.from({ length }, (_, at) => [...units.subarray(at * axes, (at + 1) * axes)]);
}

/** A question's options, as the engine takes them. */
export function searchOptions(
  options: Partial<Record<(typeof CELL_LISTS)[number], unknown>>,
  axes: Axes,
): object {
  const lists = CELL_LISTS.flatMap((name) =>
    options[name] ? [[name, cellList(name, options[name], axes)] as const] : [],
  );
  return { ...options, ...Object.fromEntries(lists) };
}

export function toBytes(content: string | Uint8Array): Uint8Array {
  if (typeof content === 'string') return new TextEncoder().encode(content);
  if (content instanceof Uint8Array) return content;
  throw new WallbreakError('the content must be a string or a Uint8Array');
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** The values of rows, or of layers of rows, one after another. Others are so already. */
function flatten(name: string, values: ArrayLike<unknown>, shape: number[]): ArrayLike<unknown> {
  if (typeof values[0] !== 'object' || values[0] === null) return values;
  const all: unknown[] = [];
  const add = (part: unknown, place: string, axis: number) => {
    const { length } = Object(part) as { length?: number };
    if (length !== shape[axis]) throw refusal(`the length of ${place}`, String(shape[axis]), length);
    Array.from(part as ArrayLike<unknown>).forEach((item, at) => {
      if (axis < shape.length - 1) add(item, `${place}[${at}]`, axis + 1);
      else all.push(item);
    });
  };
  add(values, name, 0);
  return all;
}

/** The costs, heights, direction costs and walls of a new grid. A layer that is left out has no bytes. */
export function layerBytes(shape: number[], layers: Layers): Uint8Array[] {
  for (const [axis, side] of shape.entries())
    if (!isIndex(side))
      throw refusal(['layers', 'rows', 'cols'][axis + 3 - shape.length], 'a whole number', side);
  const { cost, walls, elevation, direction_costs, ...others } = layers;
  const stranger = Object.keys(shape.length === 2 ? others : layers).find(
    (key) => key !== 'cost' && key !== 'walls',
  );
  const known = shape.length === 2 ? 'cost, walls, elevation, direction_costs, hex, fence' : 'cost, walls';
  if (stranger !== undefined) throw refusal('a layer', `${known} or link`, stranger);

  const cells = product(shape);
  const pack = (
    name: string,
    given: ArrayLike<unknown> | undefined,
    Packed: new (length: number) => Float64Array | Uint8Array,
    expected: string,
    fits: (value: unknown) => boolean,
    depth = 1,
  ) => {
    if (given === undefined) return new Uint8Array();
    const [values, each] = [
      depth > 1 ? given : flatten(name, given, shape),
      depth > 1 ? '4 or 8 times ' : '',
    ];
    if (values.length !== cells * depth)
      throw refusal(`the length of ${name}`, `${each}${cells}, for all cells row after row`, values.length);
    const packed = new Packed(values.length);
    for (let at = 0; at < values.length; at++) {
      if (!fits(values[at])) {
        const cell = shape.map(
          (side, axis) => Math.floor(at / depth / product(shape.slice(axis + 1))) % side,
        );
        throw refusal(`${name} at cell ${cell.join()}`, expected, values[at]);
      }
      packed[at] = Number(values[at]);
    }
    return bytesOf(packed);
  };
  const isNumber = (value: unknown) => typeof value === 'number';
  const directions = direction_costs?.length === 4 * cells ? 4 : 8;
  return [
    pack('cost', cost, Float64Array, 'a number', isNumber),
    pack('elevation', elevation, Float64Array, 'a number', isNumber),
    pack('direction_costs', direction_costs, Float64Array, 'a number', isNumber, directions),
    pack('walls', walls, Uint8Array, FLAG, isFlag),
  ];
}

/** The size of nested arrays, going by their first items. */
export function shapeOf(layers: object, axes: Axes): number[] {
  const shape: number[] = [];
  const { cost, walls, elevation } = layers as Layers;
  for (let part: unknown = cost ?? walls ?? elevation; typeof part === 'object' && part !== null;) {
    shape.push((part as ArrayLike<unknown>).length);
    part = (part as ArrayLike<unknown>)[0];
  }
  if (shape.length === axes) return shape;
  throw refusal(
    'cost or walls',
    `${axes === 2 ? 'rows' : 'layers of rows'} of values`,
    cost ?? walls ?? layers,
  );
}

/** The index of each cell of a box or a mask. */
export function areaIndices(area: unknown, shape: number[]): Uint32Array {
  if (typeof area !== 'object' || area === null) throw refusal('the area', 'a box or a mask', area);
  if ('length' in area) {
    const [mask, picked] = [flatten('the mask', area as ArrayLike<unknown>, shape), [] as number[]];
    if (mask.length !== product(shape))
      throw refusal('the length of the mask', String(product(shape)), mask.length);
    for (let at = 0; at < mask.length; at++) {
      if (!isFlag(mask[at])) throw refusal(`the mask at index ${at}`, FLAG, mask[at]);
      if (mask[at]) picked.push(at);
    }
    return Uint32Array.from(picked);
  }
  return ['layer', 'row', 'col'].slice(-shape.length).reduce((outer, name, axis) => {
    const [first, count] = [name, `${name}s`].map((key) => {
      const value = (area as Record<string, unknown>)[key];
      if (!isIndex(value)) throw refusal(key, 'a whole number from 0 up', value);
      return value as number;
    });
    if (first + count > shape[axis])
      throw refusal(`${name} + ${name}s`, `at most ${shape[axis]}`, first + count);
    const index = (at: number) => outer[Math.floor(at / count)] * shape[axis] + first + (at % count);
    return new Uint32Array(outer.length * count).map((_, at) => index(at));
  }, Uint32Array.of(0));
}

/** Equally many starts and goals. */
export function pairs(from: unknown, to: unknown, axes: Axes): Record<'starts' | 'goals', number[][]> {
  const [starts, goals] = [cellList('starts', from, axes), cellList('goals', to, axes)];
  if (starts.length === goals.length) return { starts, goals };
  if (starts.length === 1) return { starts: goals.map(() => starts[0]), goals };
  if (goals.length === 1) return { starts, goals: starts.map(() => goals[0]) };
  throw new WallbreakError(`starts has ${starts.length} cells, but goals has ${goals.length}`);
}
