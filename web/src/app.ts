// The page's state, and the one frame loop that brings every panel up to date with it.

import { Crowd } from './crowd/crowd';
import { Camera } from './draw/camera';
import { THEMES } from './draw/colors';
import { Painter, type Frame } from './draw/painter';
import { Document } from './model/document';
import { Editor } from './model/editor';
import type { Scene } from './model/scene';
import { latticeOf } from './model/wiring';
import { Playback } from './playback';
import type { Answer } from './search/answers';
import { Searcher } from './search/searcher';
import { Session } from './share/session';

/** At more ticks a second than this, day and night would flash more than three times a second. */
const HURRIED_RATE = 5;
/** An answer that is replaced sooner than this is not marked as old, or each stroke would flicker. */
const PATIENCE_MILLISECONDS = 200;

export class App {
  readonly crowd: Crowd;
  readonly doc: Document;
  readonly editor: Editor;
  readonly painter: Painter;
  readonly searcher: Searcher;
  readonly session: Session;
  readonly camera = new Camera();
  readonly playback = new Playback();
  theme: keyof typeof THEMES = 'light';
  readonly #updates: (() => void)[] = [];
  #scheduled = false;

  /** @param say Tells the user what was refused, or could not be done. */
  constructor(scene: Scene, say: (message: string) => void) {
    this.doc = new Document(scene);
    this.editor = new Editor(this.doc, say);
    this.painter = new Painter(this.doc);
    this.searcher = new Searcher(this.doc, this.refresh);
    this.crowd = new Crowd(this.doc, this.refresh);
    this.session = new Session(this.doc, say, this.refresh);
    this.watch(
      () => [this.doc.scene.sheet, this.doc.scene.question.options.hex],
      () => {
        this.camera.lattice = latticeOf(this.doc.scene.question);
        this.camera.fit(this.doc.scene.sheet);
      },
    );
  }

  /** Whether the answer on show is marked as old. */
  readonly isOld = this.lasting(() => !this.searcher.isCurrent);

  get answer(): Answer | undefined {
    return this.searcher.result?.answer;
  }

  get frame(): Frame {
    const { position, playing, rate } = this.playback;
    return {
      theme: THEMES[this.theme],
      answer: this.answer,
      old: this.isOld(),
      position,
      hurried: playing && rate > HURRIED_RATE,
    };
  }

  /** Gives a test of whether a condition has held for long enough to be shown. */
  lasting(condition: () => boolean): () => boolean {
    let [timer, lasted]: [number | undefined, boolean] = [undefined, false];
    this.#updates.push(() => {
      if (condition()) {
        timer ??= window.setTimeout(() => {
          lasted = true;
          this.refresh();
        }, PATIENCE_MILLISECONDS);
      } else {
        clearTimeout(timer);
        [timer, lasted] = [undefined, false];
      }
    });
    return () => lasted && condition();
  }

  /** Calls `update` in each frame in which one of its inputs has changed. */
  watch(inputs: () => unknown[], update: () => void): void {
    let seen: unknown[] | undefined;
    this.#updates.push(() => {
      const now = inputs();
      if (seen?.every((input, at) => Object.is(input, now[at]))) return;
      seen = now;
      update();
    });
    this.refresh();
  }

  /** Asks for a frame. */
  readonly refresh = (): void => {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame((now) => {
      this.#scheduled = false;
      this.playback.advance(this.answer, now);
      this.crowd.advance(now);
      for (const update of this.#updates) update();
      if (this.playback.playing || this.crowd.moving) this.refresh();
    });
  };
}
