// Draws a whole frame, for the screen or for a PNG.

import type { Cell } from 'wallbreak';
import type { Document } from '../model/document';
import { keysHeld } from '../model/keys';
import { marksInForce, type Question } from '../model/question';
import { isOpen, partsOf } from '../model/terrain';
import type { Answer, Heat, Walk } from '../search/answers';
import { drawJunctions, drawTree, drawWalk, type Footprint } from './answer';
import { Bitmap, contextOf, paintHeat, TerrainBitmap } from './bitmap';
import type { Camera } from './camera';
import { drawCells, drawNumbers, drawTextures } from './cells';
import type { Theme } from './colors';
import { drawFences, drawLinks } from './level';
import { drawCursor, drawMarks } from './marks';
import type { Pen } from './pen';

const LONG_WALK = 5000;

export interface Frame {
  theme: Theme;
  answer?: Answer;
  /** Whether the answer is to an earlier question, and so is drawn faded. */
  old?: boolean;
  /** The ticks of a route that have been played, or the cost that a wave has reached. */
  position?: number;
  /** Whether ticks pass too fast to dim the map at night, which would then flash. */
  hurried?: boolean;
  cursor?: { cell: Cell; size: number };
}

/** The tick of the move that is under way, or has just been made. */
export function tickAt(position: number, question: Question): number {
  return (question.options.start_tick ?? 0) + Math.max(Math.ceil(position) - 1, 0);
}

export class Painter {
  readonly #walk = { canvas: document.createElement('canvas'), inputs: [] as unknown[] };
  #terrain?: TerrainBitmap;
  #heat?: { bitmap: Bitmap; heat: Heat; wave: number; terrain: TerrainBitmap };

  constructor(private readonly doc: Document) {
    doc.listen((painted) => {
      if (this.#terrain?.sheet === doc.scene.sheet) this.#terrain.repaint(painted);
      else this.#terrain = undefined;
    });
  }

  terrain(theme: Theme): TerrainBitmap {
    if (this.#terrain?.theme !== theme) this.#terrain = new TerrainBitmap(this.doc.scene.sheet, theme);
    return this.#terrain;
  }

  draw(
    context: CanvasRenderingContext2D,
    camera: Camera,
    { theme, answer, old, position, hurried, cursor }: Frame,
  ): void {
    const { sheet, question } = this.doc.scene;
    const pen = { context, camera, sheet, theme };
    const terrain = this.terrain(theme);
    const heat = answer?.heat && this.#heatBitmap(answer.heat, position ?? Infinity, terrain);
    const tick = answer?.route && position !== undefined ? tickAt(position, answer.asked) : undefined;
    const held = answer && position !== undefined && answer.route ? keysHeld(sheet, answer, position) : [];

    context.fillStyle = theme.ground;
    context.fillRect(0, 0, camera.width, camera.height);
    context.imageSmoothingEnabled = camera.scale * context.getTransform().a < 2;
    drawCells(pen, terrain);
    context.globalAlpha = old ? 0.2 : 1;
    if (heat) drawCells(pen, heat);
    context.globalAlpha = 1;
    [context.lineCap, context.lineJoin] = ['butt', 'round'];
    // Under a field's numbers, full mortar lines would be in the way.
    drawTextures(heat ? { ...pen, theme: { ...theme, mortar: '#ffffff2a' } } : pen, tick, held);
    drawNumbers(pen, (index) => {
      if (answer?.heat && !old)
        return heat?.pixels[index] ? [answer.heat.costs[index], heat.pixels[index]] : undefined;
      const { kind, cost, hardness } = partsOf(sheet.at(index));
      if (kind === 'floor') return cost === sheet.floor ? undefined : [cost, terrain.pixels[index]];
      return hardness > 1 ? [hardness, terrain.pixels[index]] : undefined;
    });
    const { break_when, footprint, outside = false } = answer?.asked.options ?? {};
    if (tick !== undefined && break_when && !isOpen(break_when, tick) && !hurried) {
      context.fillStyle = theme.night;
      context.fillRect(camera.x, camera.y, camera.extent[0] * camera.scale, camera.extent[1] * camera.scale);
    }

    context.lineCap = 'round';
    drawFences(pen, question);
    drawLinks(pen, question);
    const grey = { route: theme.old, ride: theme.old, burst: theme.old, goal: theme.old };
    const answerPen = old ? { ...pen, theme: { ...theme, ...grey } } : pen;
    if (answer?.route) this.#drawWalk(answerPen, answer.route.walk, position, footprint);
    if (answer?.tree && !heat) drawTree(answerPen, answer.tree.cells, outside);
    if (answer?.junctions) drawJunctions(answerPen, answer.junctions);
    for (const mark of marksInForce(question)) drawMarks(pen, mark, question[mark]);
    if (cursor) drawCursor(pen, cursor.cell, cursor.size);
  }

  /** A long route takes several frames' time to stroke, so its picture is kept while one paints under it. */
  #drawWalk(pen: Pen, walk: Walk, position?: number, footprint?: Footprint): void {
    if (walk.cells.length < LONG_WALK) {
      drawWalk(pen, walk, position, footprint);
      return;
    }
    const { context, camera, theme } = pen;
    const { width, height } = context.canvas;
    const inputs = [
      walk,
      position,
      theme.route,
      camera.lattice.hex,
      camera.x,
      camera.y,
      camera.scale,
      width,
      height,
    ];
    const { canvas } = this.#walk;
    if (inputs.some((input, at) => input !== this.#walk.inputs[at])) {
      [canvas.width, canvas.height, this.#walk.inputs] = [width, height, inputs];
      const layer = contextOf(canvas);
      layer.setTransform(context.getTransform());
      layer.lineCap = layer.lineJoin = 'round';
      drawWalk({ ...pen, context: layer }, walk, position, footprint);
    }
    context.drawImage(canvas, 0, 0, camera.width, camera.height);
  }

  #heatBitmap(heat: Heat, wave: number, terrain: TerrainBitmap): Bitmap {
    const kept = this.#heat;
    if (kept?.heat === heat && kept.wave === wave && kept.terrain === terrain) return kept.bitmap;
    const bitmap =
      kept?.terrain === terrain ? kept.bitmap : new Bitmap(terrain.sheet.rows, terrain.sheet.cols);
    paintHeat(bitmap, heat, wave, terrain);
    this.#heat = { bitmap, heat, wave, terrain };
    return bitmap;
  }
}
