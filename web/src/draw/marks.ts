// Starts, goals and the other marks, and the cursor.

import type { Cell } from 'wallbreak';
import type { Mark } from '../model/question';
import type { Camera } from './camera';
import { circle, fill, font, inView, line, outline, stroke, type Pen } from './pen';

export function markRadius(camera: Camera): number {
  return Math.max(camera.scale * 0.42, 8);
}

export function drawMarks(pen: Pen, mark: Mark, cells: readonly Cell[]): void {
  const { context, camera, theme } = pen;
  const [radius, isStop] = [markRadius(camera), mark === 'via' || mark === 'visit'];
  font(pen, radius * 1.2, 700);
  cells.forEach((cell, number) => {
    const [x, y] = camera.centre(cell);
    if (!inView(pen, x, y)) return;
    const shape = new Path2D();
    if (mark === 'block') {
      for (const side of [-0.6, 0.6])
        line(shape, x - side * radius, y - 0.6 * radius, x + side * radius, y + 0.6 * radius);
      stroke(pen, shape, theme.casing, radius * 0.65);
      stroke(pen, shape, theme.ink, radius * 0.35);
      return;
    }
    if (mark === 'goals')
      shape.roundRect(x - radius * 0.92, y - radius * 0.92, radius * 1.84, radius * 1.84, radius * 0.4);
    else circle(x, y, isStop ? radius * 0.85 : radius, shape);
    fill(
      pen,
      shape,
      mark === 'goals' ? theme.goal : isStop ? theme.stop : theme.start,
      '#ffffff',
      Math.max(radius / 8, 1.5),
    );
    context.fillStyle = '#ffffff';
    const letter = {
      starts: 'S',
      goals: 'E',
      via: String(number + 1),
      visit: '•',
      terminals: cells.length <= 26 ? String.fromCharCode(65 + number) : 'T',
    };
    context.fillText(letter[mark], x, y + radius * 0.08, radius * 1.4);
  });
}

export function drawCursor(pen: Pen, cell: Cell, size: number): void {
  const [x, y] = pen.camera.centre(cell);
  const side = Math.max(size * pen.camera.scale, 5);
  const frame = outline(pen, x, y, new Path2D(), side);
  stroke(pen, frame, pen.theme.casing, 4);
  stroke(pen, frame, pen.theme.ink, 1.75);
}
