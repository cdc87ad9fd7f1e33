// One flow, kept in step with the document. It runs on the page's own thread, so it is never a stroke behind.

import type { Cell, Flow, Grid, Terrain } from 'wallbreak';
import { fromPalette, rewire } from '#unpublished';
import type { Document } from '../model/document';
import type { Sheet } from '../model/sheet';
import { TOOLS } from '../model/tools';
import { fencesInForce } from '../model/wiring';
import { asWalked, flowOptions, targetOf } from './rules';

export class Guide {
  /** Each with what it was made from, as JSON. */
  #map?: { sheet: Sheet; grid: Grid; wiring?: string };
  #led?: { flow: Flow; options: string };
  readonly #painted = new Set<number>();

  constructor(private readonly doc: Document) {
    doc.listen((painted) => {
      if (this.#map?.sheet !== doc.scene.sheet) this.free();
      else for (const index of painted) this.#painted.add(index);
    });
  }

  /** Takes in all the edits since the last call, with one update. */
  catchUp(): Flow {
    try {
      return this.#flow(this.#grid());
    } catch (error) {
      // Nothing is then known of what was taken in.
      this.free();
      throw error;
    }
  }

  free(): void {
    const held = [this.#led?.flow, this.#map?.grid];
    this.#led = this.#map = undefined;
    this.#painted.clear();
    for (const each of held) each?.free();
  }

  #grid(): Grid {
    const { sheet, question } = this.doc.scene;
    const { rows, cols, cells, palette } = sheet;
    this.#map ??= { sheet, grid: fromPalette({ rows, cols, cells, palette: palette.map(asWalked) }) };
    const { grid } = this.#map;
    const wanted = { hex: question.options.hex, fences: fencesInForce(question), links: question.links };
    const wiring = JSON.stringify(wanted);
    const isRewired = wiring !== this.#map.wiring;
    // A link that has gone must not be in the way of the solid that has come.
    if (isRewired) rewire(grid, { ...wanted, links: [] });
    const strokes = new Map<Terrain, Cell[]>();
    for (const index of this.#painted) {
      const [terrain, cell] = [sheet.at(index), sheet.cell(index)];
      if (!strokes.get(terrain)?.push(cell)) strokes.set(terrain, [cell]);
    }
    this.#painted.clear();
    for (const [terrain, stroke] of strokes) grid.set(stroke, asWalked(terrain));
    if (isRewired) rewire(grid, wanted);
    this.#map.wiring = wiring;
    return grid;
  }

  #flow(grid: Grid): Flow {
    const { question } = this.doc.scene;
    const [mark, options] = [targetOf(question), flowOptions(question)];
    if (question[mark].length === 0 && !options.outside)
      throw new Error(`it needs a ${TOOLS[mark].label.toLowerCase()} to walk to`);
    if (this.#led?.options === JSON.stringify(options)) {
      this.#led.flow.goals = question[mark];
      this.#led.flow.update();
    } else {
      const flow = grid.flow(question[mark], options);
      this.#led?.flow.free();
      this.#led = { flow, options: JSON.stringify(options) };
    }
    return this.#led.flow;
  }
}
