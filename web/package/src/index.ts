import { loadWhole, type Source } from './module.js';

export { WallbreakError } from './error.js';
export { Grid } from './grid.js';
export { Volume } from './volume.js';
export { judge } from './judge.js';
export type { Flow, PendingRoute } from './live.js';
export type * from './types.js';

/**
 * Loads the engine with every file format, which must be done before anything else. Later calls change nothing.
 *
 * @param source The package's `wallbreak.wasm`, compiled or not. By default it is found beside this file.
 */
export function init(source?: Source): Promise<void> {
  return loadWhole(source);
}
