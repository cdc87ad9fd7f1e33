// The map and the question, with undo.

import type { Problem, Terrain } from 'wallbreak';
import type { Question } from './question';
import type { Sheet } from './sheet';

export interface Scene {
  readonly sheet: Sheet;
  readonly question: Question;
  /** The judge problem that the map came from. */
  readonly problem?: Problem;
}

/** One step of undo: the scene to go back to, and the palette entries that its painted cells had. */
interface Change {
  scene: Scene;
  cells: Map<number, number>;
}

const MOST_CHANGES = 200;
/** Bounds the memory that undo holds in earlier maps. */
const MOST_KEPT_CELLS = 20_000_000;

export class Document {
  #scene: Scene;
  #past: Change[] = [];
  #future: Change[] = [];
  /** The change that further edits join, until `finish`. */
  #open?: Change;
  readonly #listeners: ((painted: readonly number[]) => void)[] = [];

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  get scene(): Scene {
    return this.#scene;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Calls the listener after every change, with the cells that it painted. */
  listen(listener: (painted: readonly number[]) => void): void {
    this.#listeners.push(listener);
  }

  load(scene: Scene, { undoable = true } = {}): void {
    this.finish();
    if (undoable) this.#change();
    this.finish();
    this.#set(scene, []);
  }

  ask(changes: Partial<Question>): void {
    this.#change();
    this.#set({ ...this.#scene, question: { ...this.#scene.question, ...changes } }, []);
  }

  paint(indices: readonly number[], terrain: Terrain): void {
    const { sheet } = this.#scene;
    const entry = sheet.entry(terrain);
    const painted = indices.filter((index) => sheet.cells[index] !== entry);
    if (painted.length === 0) return;
    const { cells } = this.#change();
    for (const index of painted) {
      if (!cells.has(index)) cells.set(index, sheet.cells[index]);
      sheet.cells[index] = entry;
    }
    this.#set({ ...this.#scene }, painted);
  }

  /** Ends a stroke, a drag or the typing of a value, each of which is one step of undo. */
  finish(): void {
    this.#open = undefined;
  }

  /** Takes back the unfinished change, and leaves nothing to redo. */
  abandon(): void {
    if (this.#open) this.#travel(this.#past, []);
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  #change(): Change {
    if (this.#open) return this.#open;
    this.#open = { scene: this.#scene, cells: new Map() };
    this.#future = [];
    this.#past.push(this.#open);
    const keptCells = () =>
      [...new Set(this.#past.map(({ scene }) => scene.sheet))].reduce(
        (sum, { cells }) => sum + cells.length,
        0,
      );
    while (this.#past.length > MOST_CHANGES || keptCells() > MOST_KEPT_CELLS) this.#past.shift();
    return this.#open;
  }

  #travel(from: Change[], to: Change[]): void {
    this.finish();
    const change = from.pop();
    if (!change) return;
    const { cells } = change.scene.sheet;
    for (const [index, entry] of change.cells) {
      change.cells.set(index, cells[index]);
      cells[index] = entry;
    }
    to.push({ scene: this.#scene, cells: change.cells });
    this.#set({ ...change.scene }, [...change.cells.keys()]);
  }

  /** Every change makes a new scene object, so that its identity tells whether anything changed. */
  #set(scene: Scene, painted: readonly number[]): void {
    this.#scene = scene;
    for (const listener of this.#listeners) listener(painted);
  }
}
