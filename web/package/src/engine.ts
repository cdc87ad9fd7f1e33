// The package without its file formats, which `Grid.load` fetches when it is first called.

import { loader, type Source } from './module.js';

export { WallbreakError } from './error.js';
export { Grid } from './grid.js';
export { Volume } from './volume.js';
export type { Flow, PendingRoute } from './live.js';
export type * from './types.js';

const loadSmall = loader(() => new URL('engine.wasm', import.meta.url));

/**
 * Loads the engine alone, which must be done before anything else. Later calls change nothing.
 *
 * @param source The package's `engine.wasm`, compiled or not. By default it is found beside this file.
 */
export function init(source?: Source): Promise<void> {
  return loadSmall(source);
}
