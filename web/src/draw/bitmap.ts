// Pictures with one pixel for each cell, which make a frame's cost independent of the map's size.

import type { Sheet } from '../model/sheet';
import { partsOf } from '../model/terrain';
import type { Heat } from '../search/answers';
import { HEAT, mix, terrainPixels, type Theme } from './colors';

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext('2d');
  if (!context) throw new Error('the browser gave no canvas to draw on');
  return context;
}

export class Bitmap {
  readonly pixels: Uint32Array;
  readonly #image: ImageData;

  constructor(
    rows: number,
    cols: number,
    readonly canvas = document.createElement('canvas'),
  ) {
    [canvas.width, canvas.height] = [cols, rows];
    this.#image = new ImageData(cols, rows);
    this.pixels = new Uint32Array(this.#image.data.buffer);
  }

  /** Copies the rows from `first` to `last` to the canvas. */
  flush(first = 0, last = this.#image.height - 1): void {
    contextOf(this.canvas).putImageData(this.#image, 0, 0, 0, first, this.#image.width, last - first + 1);
  }
}

/** The map itself, which a stroke updates in the time of the cells that it paints. */
export class TerrainBitmap extends Bitmap {
  #colors: Uint32Array = new Uint32Array();
  #dearest = 0;

  constructor(
    readonly sheet: Sheet,
    readonly theme: Theme,
  ) {
    super(sheet.rows, sheet.cols);
    this.repaint([]);
  }

  repaint(indices: Iterable<number>): void {
    const { palette, cells, cols, floor } = this.sheet;
    const [before, dearest] = [this.#dearest, Math.max(this.sheet.dearest, 9)];
    if (this.#colors.length !== palette.length || dearest !== before)
      [this.#colors, this.#dearest] = [terrainPixels(palette, floor, dearest, this.theme), dearest];
    if (dearest !== before) {
      for (let index = 0; index < cells.length; index++) this.pixels[index] = this.#colors[cells[index]];
      this.flush();
      return;
    }
    let [first, last] = [Infinity, -1];
    for (const index of indices) {
      this.pixels[index] = this.#colors[cells[index]];
      [first, last] = [Math.min(first, index), Math.max(last, index)];
    }
    if (last >= 0) this.flush(Math.floor(first / cols), Math.floor(last / cols));
  }
}

/**
 * Colours the cells that the wave has reached, and leaves the others clear. Walls are darker,
 * so that the map can still be read.
 *
 * @param samples The cell that each pixel shows, in a thumbnail.
 */
export function paintHeat(
  into: Bitmap,
  { costs, bottom, top }: Heat,
  wave: number,
  terrain: TerrainBitmap,
  samples?: Uint32Array,
): void {
  const { cells, palette } = terrain.sheet;
  const isWall = Uint8Array.from(palette, (entry) => Number(partsOf(entry).kind === 'wall'));
  const step = top > bottom ? 255 / (top - bottom) : 0;
  const crest = wave < top ? wave - (top - bottom) / 60 : Infinity;
  const { pixels } = into;
  for (let at = 0; at < pixels.length; at++) {
    const [cost, index] = [costs[at], samples ? samples[at] : at];
    if (cost > wave || cost === Infinity) {
      pixels[at] = samples ? terrain.pixels[index] : 0;
      continue;
    }
    let color = HEAT[Math.floor((cost - bottom) * step)];
    // Five eighths of each channel, by shifts, as half of a maze is wall.
    if (isWall[cells[index]]) color = (((color >>> 1) & 0x7f7f7f) + ((color >>> 3) & 0x1f1f1f)) | 0xff000000;
    pixels[at] = cost > crest ? mix(color, 0xffffffff, 0.5) : color;
  }
  into.flush();
}
