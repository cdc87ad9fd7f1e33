// Units that walk down a flow. Like the zoom, they are no part of the document.

import { init, type Cell } from 'wallbreak';
import type { Document } from '../model/document';
import type { Point } from '../model/lattice';
import type { Scene } from '../model/scene';
import { sameCell } from '../model/sheet';
import { compiledEngine } from '../search/engine';
import { Ground } from './ground';
import { Guide } from './guide';

export const CROWD_SIZES = [100, 300, 1000];
const SLOWEST_STEPS_A_SECOND = 3.5;
const CROSSING_SECONDS = 25;
/** After a longer frame, as in a hidden tab, the crowd goes on from where it was. */
const LONGEST_FRAME_SECONDS = 0.1;

export interface Unit {
  /** The same cell, while it has no step to make. */
  from: Cell;
  to: Cell;
  /** How much of the step is made. */
  share: number;
  /** Whether it vanishes and appears, where a straight line might touch a wall. */
  hops: boolean;
  /** The steps that it has made. */
  age: number;
  /** Its own pace, and place within a cell, or all on one route would be drawn as one. */
  readonly pace: number;
  readonly offset: Point;
}

function newUnit(cell: Cell): Unit {
  const [angle, reach] = [2 * Math.PI * Math.random(), Math.sqrt(Math.random())];
  const offset: Point = [reach * Math.cos(angle), reach * Math.sin(angle)];
  return { from: cell, to: cell, share: 0, hops: false, age: 0, pace: 0.75 + Math.random() / 2, offset };
}

export function isStill({ from, to }: Unit): boolean {
  return sameCell(from, to);
}

export class Crowd {
  on = false;
  paused = false;
  size = CROWD_SIZES[1];
  units: Unit[] = [];
  arrived = 0;
  /** Unset while there is no flow. `error` then says why, unless the engine is still being loaded. */
  ground?: Ground;
  error?: string;
  readonly #guide: Guide;
  #isLoaded = false;
  #seen?: Scene;
  #lastFrame?: number;

  constructor(
    private readonly doc: Document,
    private readonly onChange: () => void,
  ) {
    this.#guide = new Guide(doc);
  }

  get moving(): boolean {
    return !this.paused && this.units.some((unit) => !isStill(unit));
  }

  toggle(): void {
    this.on = !this.on;
    this.paused = matchMedia('(prefers-reduced-motion: reduce)').matches;
    this.units = [];
    this.ground = this.error = this.#seen = undefined;
    this.#guide.free();
    if (this.on) void this.#load();
    this.onChange();
  }

  /** Follows the document, and moves on to the time of a frame. */
  advance(now: number): void {
    if (!this.on || !this.#isLoaded) return;
    const seconds = this.paused ? 0 : (now - (this.#lastFrame ?? now)) / 1000;
    try {
      if (this.#seen !== this.doc.scene) this.#catchUp();
      if (this.ground) this.#walk(this.ground, Math.min(seconds, LONGEST_FRAME_SECONDS));
    } catch (error) {
      [this.units, this.ground, this.error] = [[], undefined, (error as Error).message];
    }
    this.#lastFrame = this.moving ? now : undefined;
  }

  async #load(): Promise<void> {
    try {
      await init(await compiledEngine());
      this.#isLoaded = true;
    } catch (error) {
      this.error = (error as Error).message;
    }
    this.onChange();
  }

  /** Before anything is drawn, takes every unit off what has become a wall. */
  #catchUp(): void {
    const [before, { scene }] = [this.#seen, this.doc];
    [this.#seen, this.error] = [scene, undefined];
    if (scene.sheet !== before?.sheet) [this.units, this.arrived] = [[], 0];
    const ground = (this.ground = new Ground(scene, this.#guide.catchUp()));
    this.units = this.units.filter((unit) => {
      const left = [unit.from, unit.to].filter((cell) => ground.fits(cell));
      if (left.length === 1) [unit.from, unit.to, unit.share] = [left[0], left[0], 0];
      unit.hops = !ground.isClear(unit.from, unit.to);
      return left.length > 0;
    });
  }

  #walk(ground: Ground, seconds: number): void {
    const units = this.units.slice(0, this.size);
    for (let cell; units.length < this.size && (cell = ground.anywhere());) units.push(newUnit(cell));
    const { rows, cols } = ground.sheet;
    const steps = seconds * Math.max(SLOWEST_STEPS_A_SECOND, Math.max(rows, cols) / CROSSING_SECONDS);
    for (const unit of units) if (!isStill(unit)) unit.share += steps * unit.pace;

    const gone = new Set<Unit>();
    let due = units.filter((unit) => unit.share >= 1 || isStill(unit));
    for (; due.length > 0; due = due.filter((unit) => unit.share >= 1)) {
      const next = Int32Array.from(due.flatMap(({ to }) => to));
      ground.flow.advance(next);
      due.forEach((unit, at) => {
        if (!isStill(unit)) unit.age++;
        [unit.from, unit.to] = [unit.to, [next[2 * at], next[2 * at + 1]]];
        unit.share = isStill(unit) ? 0 : Math.max(unit.share - 1, 0);
        unit.hops = !ground.isClear(unit.from, unit.to);
        if (isStill(unit) && ground.hasRoute(unit.to)) gone.add(unit);
      });
    }
    for (const { age } of gone) if (age > 0) this.arrived++;
    this.units = units.filter((unit) => !gone.has(unit));
  }
}
