// A worker, called like a function.

import { WallbreakError } from 'wallbreak';
import wasmUrl from 'wallbreak/wallbreak.wasm?url';
import type { Reply, Request, Tasks } from './worker';

/** The engine cannot be run, whatever it is asked. */
export class Unavailable extends Error {}

/** Compiled once, so that a new worker starts in a few milliseconds. */
let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(await (await fetch(wasmUrl)).arrayBuffer());
  } catch (cause) {
    compiled = undefined;
    throw new Unavailable('the engine could not be loaded: it needs a browser with WebAssembly SIMD', {
      cause,
    });
  }
}

export function compiledEngine(): Promise<WebAssembly.Module> {
  return (compiled ??= compile());
}

export class Stopped extends Error {}

/** Runs one task at a time. */
export class Engine {
  readonly #worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  #reject?: (error: Error) => void;
  #failure?: Error;

  constructor() {
    this.#worker.onerror = () => {
      this.stop(new Unavailable('the worker could not be started'));
    };
  }

  get stopped(): boolean {
    return this.#failure !== undefined;
  }

  async run<Name extends keyof Tasks>(
    name: Name,
    ...args: Parameters<Tasks[Name]>
  ): Promise<ReturnType<Tasks[Name]>> {
    const module = await compiledEngine();
    if (this.#failure) throw this.#failure;
    const reply = await new Promise<Reply>((resolve, reject) => {
      this.#reject = reject;
      this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        resolve(data);
      };
      this.#worker.postMessage({ module, name, args } satisfies Request);
    });
    if ('value' in reply) return reply.value as ReturnType<Tasks[Name]>;
    if (reply.crash) this.stop();
    throw new WallbreakError(reply.message, reply.line, reply.column);
  }

  /** Ends the worker, in the middle of a search too. */
  stop(failure: Error = new Stopped()): void {
    this.#failure ??= failure;
    this.#worker.terminate();
    this.#reject?.(failure);
  }
}

/** Runs a task in a worker of its own, which then gives all its memory back. */
export async function runAlone<Name extends keyof Tasks>(
  name: Name,
  ...args: Parameters<Tasks[Name]>
): Promise<ReturnType<Tasks[Name]>> {
  const engine = new Engine();
  try {
    return await engine.run(name, ...args);
  } finally {
    engine.stop();
  }
}
