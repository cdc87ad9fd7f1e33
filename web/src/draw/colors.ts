// The map's colours. No meaning rests on colour alone: each kind of cell and mark has its own shape too.

import type { Terrain } from 'wallbreak';
import { partsOf } from '../model/terrain';

const LIGHT = {
  ground: '#efebe3',
  floor: '#fffdf8',
  free: '#d7eefa',
  dear: '#7f9f62',
  wall: '#cf8a68',
  hardWall: '#8c4630',
  solid: '#394050',
  gate: '#e4d7f7',
  bars: '#6b3fb5',
  oneway: '#cdeee6',
  arrows: '#0b6b5d',
  gridLine: '#3a2f1c14',
  mortar: '#fff3e6a0',
  hatch: '#ffffff1c',
  ink: '#1d2330',
  casing: '#ffffff',
  route: '#1560d0',
  ride: '#12b5cb',
  burst: '#ffd23f',
  start: '#0a8560',
  goal: '#c22f73',
  stop: '#5747c9',
  named: '#b8860b',
  unit: '#5b2fc9',
  waiting: '#7d8491',
  night: '#141c5233',
  old: '#aeb2ba',
};

export type Theme = typeof LIGHT;

const DARK: Theme = {
  ...LIGHT,
  ground: '#0f1218',
  floor: '#272e3c',
  free: '#1b4056',
  dear: '#5d7d45',
  wall: '#a86446',
  hardWall: '#703521',
  solid: '#07090d',
  gate: '#3a2d5c',
  bars: '#c3a4fa',
  oneway: '#1c4744',
  arrows: '#86e0cf',
  gridLine: '#ffffff0d',
  mortar: '#24130c80',
  hatch: '#ffffff24',
  ink: '#e9ecf2',
  casing: '#10141c',
  route: '#6cb2ff',
  ride: '#5ff0dd',
  start: '#11966d',
  goal: '#d9468a',
  stop: '#7565e0',
  unit: '#ffd866',
  waiting: '#98a1b2',
  night: '#02042238',
  old: '#5d6573',
};

export const THEMES = { light: LIGHT, dark: DARK };

/** A colour as a canvas's pixel holds it. */
export function pixel(color: string): number {
  const rgb = parseInt(color.slice(1, 7), 16);
  return (0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16)) >>> 0;
}

export function cssColor(pixel: number): string {
  return `rgb(${pixel & 0xff} ${(pixel >> 8) & 0xff} ${(pixel >> 16) & 0xff})`;
}

export const NAMED_KINDS = ['key', 'door', 'portal', 'zone'];
const NAME_COLORS = ['#0f8a8a', '#b8860b', '#d2402f', '#2f74d0', '#3c8c3c', '#9a4fc4', '#c9571a', '#c2388f'];

/** The same for a key and its doors. Names that are neighbours in the alphabet differ. */
export function nameColor(name: string): string {
  const sum = Array.from(name).reduce((total, symbol) => total + (symbol.codePointAt(0) ?? 0), 0);
  return NAME_COLORS[sum % NAME_COLORS.length];
}

export function mix(from: number, to: number, share: number): number {
  const part = (shift: number) =>
    Math.round(((from >> shift) & 0xff) * (1 - share) + ((to >> shift) & 0xff) * share) << shift;
  return (0xff000000 | part(0) | part(8) | part(16)) >>> 0;
}

/** Black or white, whichever reads better on a pixel. */
export function inkOn(color: number): string {
  return 3 * (color & 0xff) + 6 * ((color >> 8) & 0xff) + ((color >> 16) & 0xff) > 1300
    ? '#1d2330'
    : '#ffffff';
}

/** Viridis, from near to far, as in the command line's pictures. */
export const HEAT_STOPS = ['#fde725', '#a0da39', '#4ac16d', '#1fa187', '#277f8e', '#365c8d', '#414487'];

export const HEAT = Uint32Array.from({ length: 256 }, (_, level) => {
  const at = (level / 256) * (HEAT_STOPS.length - 1);
  return mix(pixel(HEAT_STOPS[Math.floor(at)]), pixel(HEAT_STOPS[Math.floor(at) + 1]), at % 1);
});

/** Floor darkens up to `dearest`, by the logarithm, so that one dear cell does not wash out the rest. */
export function terrainPixels(
  palette: readonly Terrain[],
  floor: number,
  dearest: number,
  theme: Theme,
): Uint32Array {
  const [plain, free, dear] = [theme.floor, theme.free, theme.dear].map(pixel);
  return Uint32Array.from(palette, (terrain) => {
    if (typeof terrain === 'number') {
      if (terrain < floor) return mix(free, plain, terrain / floor);
      return mix(plain, dear, Math.min(Math.log1p(terrain - floor) / Math.log1p(dearest - floor), 1));
    }
    const { kind, hardness, detail } = partsOf(terrain);
    if (NAMED_KINDS.includes(kind)) return mix(plain, pixel(nameColor(detail)), 0.3);
    if (kind === 'wall') return mix(pixel(theme.wall), pixel(theme.hardWall), 1 - 1 / hardness);
    // Floor with a rule of its own has a gate's colour, unless the theme has one for its kind.
    return pixel((theme as Partial<Record<string, string>>)[kind] ?? theme.gate);
  });
}
