// Which part of the map is in view.

import type { Cell } from 'wallbreak';
import type { Sheet } from '../model/sheet';

const LARGEST_CELL = 120;

export class Camera {
  width = 1;
  height = 1;
  /** The side of a cell, and the place of the map's top left corner, in CSS pixels. */
  scale = 1;
  x = 0;
  y = 0;
  /** Whether it shows the whole map, and so follows the size of the view. */
  fitted = true;
  #size = { rows: 1, cols: 1 };

  get #fittingScale(): number {
    const margin = Math.min(40, Math.min(this.width, this.height) / 14);
    const scale = Math.min(
      (this.width - margin) / this.#size.cols,
      (this.height - margin) / this.#size.rows,
      64,
    );
    return scale > 8 ? Math.floor(scale) : scale;
  }

  resize(width: number, height: number): void {
    [this.width, this.height] = [Math.max(width, 1), Math.max(height, 1)];
    if (this.fitted) this.fit();
  }

  fit(size: Pick<Sheet, 'rows' | 'cols'> = this.#size): void {
    this.#size = size;
    this.scale = this.#fittingScale;
    this.x = Math.round((this.width - size.cols * this.scale) / 2);
    this.y = Math.round((this.height - size.rows * this.scale) / 2);
    this.fitted = true;
  }

  /** Zooms about a point of the view. */
  zoom(factor: number, x = this.width / 2, y = this.height / 2): void {
    const scale = Math.min(Math.max(this.scale * factor, this.#fittingScale / 2), LARGEST_CELL);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.x - x) * growth, (this.y - y) * growth);
  }

  /** Moves the map, but never out of sight. */
  pan(right: number, down: number): void {
    const keep = (at: number, extent: number, view: number) => Math.min(Math.max(at, 24 - extent), view - 24);
    this.x = keep(this.x + right, this.#size.cols * this.scale, this.width);
    this.y = keep(this.y + down, this.#size.rows * this.scale, this.height);
    this.fitted = false;
  }

  /** Pans just far enough to show a cell. */
  reveal([row, col]: Cell): void {
    const shift = (at: number, view: number) =>
      Math.max(0, this.scale - at) - Math.max(0, at + 2 * this.scale - view);
    if (!this.fitted)
      this.pan(shift(this.x + col * this.scale, this.width), shift(this.y + row * this.scale, this.height));
  }

  /** The cell at a point of the view, which may be off the map. */
  cellAt(x: number, y: number): Cell {
    return [Math.floor((y - this.y) / this.scale), Math.floor((x - this.x) / this.scale)];
  }

  centre([row, col]: Cell): [x: number, y: number] {
    return [this.x + (col + 0.5) * this.scale, this.y + (row + 0.5) * this.scale];
  }

  /** The first row and column in view, and those after the last. */
  visible(): { top: number; left: number; bottom: number; right: number } {
    const [[top, left], [bottom, right]] = [this.cellAt(0, 0), this.cellAt(this.width, this.height)];
    const { rows, cols } = this.#size;
    return {
      top: Math.max(top, 0),
      left: Math.max(left, 0),
      bottom: Math.min(bottom + 1, rows),
      right: Math.min(right + 1, cols),
    };
  }
}
