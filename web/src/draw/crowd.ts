// The crowd, on a canvas of its own, so that the map is not drawn anew for each of its frames.

import { isStill, type Unit } from '../crowd/crowd';
import type { Ground } from '../crowd/ground';
import { between } from '../model/lattice';
import { Bitmap } from './bitmap';
import { drawCells } from './cells';
import { inView, type Pen } from './pen';

/** In pixels. */
const LEAST_RADIUS = 1.6;

export class CrowdPainter {
  #mask?: { ground: Ground; bitmap: Bitmap };

  draw(pen: Pen, ground: Ground, units: readonly Unit[]): void {
    const { context, camera, theme } = pen;
    const [rows, cols] = ground.footprint;
    // How far a unit may reach from the line between two centres: less than half of the side that it crosses.
    const room = camera.scale * (camera.lattice.hex ? 0.27 : 0.46 * Math.min(rows, cols));
    const radius = Math.max(room * (camera.lattice.hex ? 0.5 : 0.32), LEAST_RADIUS);
    const spread = Math.max(room - radius, 0);
    const rim = radius > 2.5 ? Math.min(radius / 4, 1.25) : 0;
    [context.strokeStyle, context.lineWidth] = [theme.casing, rim];
    for (const unit of units) {
      const { from, to, share, hops, age, offset } = unit;
      const [x, y] = between(camera.centre(from), camera.centre(to), hops ? Math.round(share) : share);
      const left = x + ((cols - 1) / 2) * camera.scale + offset[0] * spread;
      const top = y + ((rows - 1) / 2) * camera.scale + offset[1] * spread;
      if (!inView(pen, left, top)) continue;
      const size = Math.min(
        hops ? 0.4 + 1.2 * Math.abs(share - 0.5) : 1,
        isStill(unit) ? 1 : 0.7 + age + share,
      );
      context.fillStyle = isStill(unit) ? theme.waiting : theme.unit;
      context.beginPath();
      context.arc(left, top, (radius - rim / 2) * size, 0, 2 * Math.PI);
      context.fill();
      if (rim) context.stroke();
    }
    if (radius <= room) return;
    // From afar a unit is drawn larger than its cell, so the walls are cut out of it.
    [context.globalCompositeOperation, context.imageSmoothingEnabled] = ['destination-out', false];
    drawCells(pen, this.#walls(ground));
    context.globalCompositeOperation = 'source-over';
  }

  #walls(ground: Ground): Bitmap {
    const [kept, { sheet, barred }] = [this.#mask, ground];
    if (kept?.ground === ground) return kept.bitmap;
    const bitmap = kept?.ground.sheet === sheet ? kept.bitmap : new Bitmap(sheet.rows, sheet.cols);
    const [{ pixels }, { cells }] = [bitmap, sheet];
    const colors = Uint32Array.from(barred, (isBarred) => (isBarred ? 0xff000000 : 0));
    for (let index = 0; index < cells.length; index++) pixels[index] = colors[cells[index]];
    bitmap.flush();
    this.#mask = { ground, bitmap };
    return bitmap;
  }
}
