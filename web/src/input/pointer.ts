// Mouse, pen and touch on the map. One finger draws, and two pan and zoom.

import type { App } from '../app';
import { markRadius } from '../draw/marks';
import type { Point } from '../model/lattice';

const [MAIN_BUTTON, MIDDLE_BUTTON] = [0, 1];

export function listenToPointers(app: App, canvas: HTMLCanvasElement): void {
  const { camera, editor } = app;
  const down = new Map<number, Point>();
  let panning = false;

  const pointOf = (event: MouseEvent): Point => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** A mark reaches as far as it is drawn, under a finger too, so that the cells beside it can be painted. */
  const markAt = (event: PointerEvent) =>
    editor.wires
      ? undefined
      : editor.markNear(camera.cellAt(...pointOf(event)), markRadius(camera) / camera.scale);
  /** The middle of the pointers that are down, and how far they are spread. */
  const pinch = () => {
    const [a, b = a] = [...down.values()] as [Point, Point?];
    return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, spread: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  };

  canvas.addEventListener('pointerdown', (event) => {
    // A box that is left ends its step of undo. That must come before the stroke's first cell, not after it.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, pointOf(event));
    const held = markAt(event);
    panning = down.size > 1 || event.button === MIDDLE_BUTTON || (editor.tool === 'pan' && !held);
    const [erase, point] = [event.button !== MAIN_BUTTON, camera.fromView(pointOf(event))];
    if (panning) editor.cancel();
    else editor.press(camera.cellAt(...pointOf(event)), { held, erase, point });
    app.refresh();
  });

  canvas.addEventListener('pointermove', (event) => {
    const cell = camera.cellAt(...pointOf(event));
    if (down.has(event.pointerId)) {
      const before = pinch();
      down.set(event.pointerId, pointOf(event));
      const after = pinch();
      if (panning) {
        camera.pan(after.x - before.x, after.y - before.y);
        if (before.spread > 0) camera.zoom(after.spread / before.spread, after.x, after.y);
      } else if (before.x !== after.x || before.y !== after.y) {
        editor.moveTo(cell, camera.fromView(pointOf(event)));
      }
    }
    editor.cursor = event.pointerType !== 'touch' && app.doc.scene.sheet.contains(cell) ? cell : undefined;
    const grabs = editor.tool === 'pan' || (down.size === 0 && markAt(event));
    canvas.style.cursor = editor.holding || panning ? 'grabbing' : grabs ? 'grab' : '';
    app.refresh();
  });

  for (const type of ['pointerup', 'pointercancel'] as const) {
    canvas.addEventListener(type, (event) => {
      if (!down.delete(event.pointerId)) return;
      if (type === 'pointerup') editor.release();
      else editor.cancel();
      panning &&= down.size > 0;
      app.refresh();
    });
  }

  canvas.addEventListener('pointerleave', () => {
    editor.cursor = undefined;
    app.refresh();
  });
  canvas.addEventListener('contextmenu', (event) => {
    event.preventDefault();
  });
  canvas.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      // A pinch on a touchpad arrives as a slow wheel with Ctrl held.
      camera.zoom(
        Math.exp(-Math.max(-0.4, Math.min(pixels * (event.ctrlKey ? 0.01 : 0.002), 0.4))),
        ...pointOf(event),
      );
      app.refresh();
    },
    { passive: false },
  );
}
