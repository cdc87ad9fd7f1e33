// Loads the WebAssembly modules, and passes messages to them: JSON, followed by raw bytes for what is large.

import { WallbreakError } from './error.js';

interface Exports {
  memory: WebAssembly.Memory;
  wallbreak_reserve(length: number): number;
  wallbreak_answer(jsonLength: number): number;
}

/** A module of the package, compiled or not. */
export type Source = WebAssembly.Module | BufferSource;

/** @internal One instance of a module. A grid stays in the one that made it. */
export class Engine {
  readonly #exports: Exports;

  constructor(instance: WebAssembly.Instance) {
    this.#exports = instance.exports as unknown as Exports;
  }

  call(request: object, ...parts: Uint8Array[]): { json: unknown; bytes: ArrayBuffer } {
    const engine = this.#exports;
    const text = new TextEncoder().encode(JSON.stringify(request, spellOut));
    const length = parts.reduce((sum, part) => sum + part.length, text.length);
    let at = length < 2 ** 31 ? engine.wallbreak_reserve(length) >>> 0 : 0;
    if (at === 0) throw new WallbreakError(`there is no memory for an input of ${length} bytes`);
    for (const part of [text, ...parts]) {
      new Uint8Array(engine.memory.buffer).set(part, at);
      at += part.length;
    }

    const start = engine.wallbreak_answer(text.length) >>> 0;
    const { buffer } = engine.memory;
    const lengths = new DataView(buffer, start, 8);
    const middle = start + 8 + lengths.getUint32(0, true);
    const json: unknown = JSON.parse(
      new TextDecoder().decode(new Uint8Array(buffer).subarray(start + 8, middle)),
    );
    const { error } = json as { error?: { message: string; line: number | null; column: number | null } };
    if (error) throw new WallbreakError(error.message, error.line ?? undefined, error.column ?? undefined);
    return { json, bytes: buffer.slice(middle, middle + lengths.getUint32(4, true)) };
  }
}

/** JSON would turn these numbers into `null`, which the engine would take for an option left out. */
function spellOut(key: string, value: unknown): unknown {
  if (typeof value !== 'number' || Number.isFinite(value)) return value;
  if (key === 'max_cost' && value === Infinity) return undefined;
  return value === Infinity ? 'inf' : String(value);
}

const loaded: Partial<Record<'small' | 'whole', Engine>> = {};

/** @internal The quickest that is loaded. */
export function anyEngine(): Engine {
  const engine = loaded.whole ?? loaded.small;
  if (!engine) throw new Error('the engine is not loaded: await init() first');
  return engine;
}

/** @internal The one that reads files. */
export function wholeEngine(): Engine {
  if (anyEngine() === loaded.whole) return anyEngine();
  throw new WallbreakError('the file formats are not loaded: use await Grid.load(content), or Volume.load');
}

/** @internal A function that loads a module once, from `url` unless it is given one. */
export function loader(url: () => URL): (source?: Source) => Promise<void> {
  let loading: Promise<void> | undefined;
  return (source) =>
    (loading ??= instantiate(source ?? url()).catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}

/** @internal */
export const loadWhole = loader(() => new URL('wallbreak.wasm', import.meta.url));

/** @internal */
export async function loadFormats(): Promise<void> {
  if (!loaded.whole) await loadWhole();
}

async function instantiate(source: Source | URL): Promise<void> {
  const given = source instanceof URL ? await bytesAt(source) : source;
  const module = given instanceof WebAssembly.Module ? given : await WebAssembly.compile(given);
  const engine = new Engine(await WebAssembly.instantiate(module));
  loaded[engine.call({ call: 'is_whole' }).json ? 'whole' : 'small'] ??= engine;
}

async function bytesAt(url: URL): Promise<BufferSource> {
  // Not an import, which bundlers for the browser would try to follow.
  if (url.protocol === 'file:') return process.getBuiltinModule('node:fs').promises.readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href} cannot be loaded: status ${response.status}`);
  return response.arrayBuffer();
}

const forgotten = new FinalizationRegistry<[Engine, number]>(([engine, id]) =>
  engine.call({ call: 'free', id }),
);

/** Something that lives inside the engine. */
export abstract class Held {
  readonly #engine: Engine;
  readonly #id: number;

  /** @internal */
  constructor(engine: Engine, id: number) {
    [this.#engine, this.#id] = [engine, id];
    forgotten.register(this, [engine, id], this);
  }

  /** @internal */
  get held(): readonly [engine: Engine, id: number] {
    return [this.#engine, this.#id];
  }

  /** @internal */
  call(name: string, request?: object, ...parts: Uint8Array[]) {
    return this.#engine.call({ call: name, id: this.#id, ...request }, ...parts);
  }

  /** Gives its memory back now, and not when it is collected. It cannot be used afterwards. */
  free(): void {
    forgotten.unregister(this);
    this.call('free');
  }
}
