// Everything that a pointer can do on the map, by keys.

import type { Cell } from 'wallbreak';
import type { App } from '../app';
import { TOOL_NAMES, TOOLS } from '../model/tools';

const ARROWS: Partial<Record<string, Cell>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
export const ZOOM_STEP = 1.4;

export function isTyping({ target }: Event): boolean {
  return target instanceof Element && target.matches('textarea, input:is([type=text], [type=number])');
}

/** Whether a key is for the page as a whole, and not for a box, a dialog or the browser. */
export function isShortcut(event: KeyboardEvent): boolean {
  const inUse = isTyping(event) || document.querySelector('dialog[open], select:focus');
  return !inUse && !event.ctrlKey && !event.metaKey && !event.altKey;
}

export function listenToKeys(app: App, canvas: HTMLCanvasElement): void {
  const { camera, doc, editor } = app;

  const cursor = (): Cell => {
    const { sheet, question } = doc.scene;
    const cell = editor.cursor ?? question[question.ask === 'connect' ? 'terminals' : 'starts'].at(0);
    return cell && sheet.contains(cell) ? cell : [0, 0];
  };

  const move = ([down, right]: Cell, { shiftKey, ctrlKey, metaKey }: KeyboardEvent) => {
    const [from, { rows, cols }, stride] = [cursor(), doc.scene.sheet, ctrlKey || metaKey ? 10 : 1];
    const clamp = (at: number, size: number) => Math.min(Math.max(at, 0), size - 1);
    const to = [clamp(from[0] + down * stride, rows), clamp(from[1] + right * stride, cols)] as const;
    const draws = shiftKey && !editor.holding;
    if (draws) editor.stroke(from);
    editor.moveTo(to);
    if (draws) editor.release();
    editor.cursor = to;
    camera.reveal(to);
  };

  /** Whether the key means something on the map. */
  const act = (event: KeyboardEvent): boolean => {
    const { key } = event;
    const arrow = ARROWS[key];
    if (event.altKey || (!arrow && (event.ctrlKey || event.metaKey))) return false;
    if (arrow) move(arrow, event);
    else if (key === ' ' || key === 'Enter') {
      // The first press picks a mark up or starts a wire, and the second puts it down.
      const [cell, { holding }] = [(editor.cursor = cursor()), editor];
      const held = !holding && !editor.wires && editor.markNear(cell);
      if (held) editor.hold(held);
      else {
        if (!holding) editor.press(cell);
        if (holding || !editor.wires) editor.release();
      }
    } else if (key === 'Delete' || key === 'Backspace') {
      editor.release();
      editor.press(cursor(), { erase: true });
      editor.release();
    } else if (key === 'Escape') editor.cancel();
    else return false;
    return true;
  };

  /** Whether the key means something wherever the focus is. */
  const actAnywhere = (key: string): boolean => {
    const tool = TOOL_NAMES.find((tool) => TOOLS[tool].key?.toLowerCase() === key);
    if (tool) editor.tool = tool;
    else if (key === '+' || key === '=') camera.zoom(ZOOM_STEP);
    else if (key === '-') camera.zoom(1 / ZOOM_STEP);
    else if (key === '0') camera.fit();
    else if (key === 'p') app.playback.toggle();
    else if (key === 'c') app.crowd.toggle();
    else return false;
    return true;
  };

  canvas.addEventListener('keydown', (event) => {
    if (!act(event)) return;
    event.preventDefault();
    app.refresh();
  });
  canvas.addEventListener('focus', () => {
    if (canvas.matches(':focus-visible')) editor.cursor = cursor();
    app.refresh();
  });
  canvas.addEventListener('blur', () => {
    editor.release();
    editor.cursor = undefined;
    app.refresh();
  });

  document.addEventListener('keydown', (event) => {
    const key = event.key.toLowerCase();
    if (isShortcut(event) && actAnywhere(key)) {
      event.preventDefault();
      app.refresh();
    }
    if (!(event.ctrlKey || event.metaKey) || !['z', 'y'].includes(key)) return;
    if (isTyping(event) || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    editor.release();
    if (key === 'y' || event.shiftKey) doc.redo();
    else doc.undo();
  });
}
