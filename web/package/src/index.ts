export { Grid } from './grid.js';
export { judge, type Case } from './judge.js';
export { init, WallbreakError } from './module.js';
export type * from './types.js';
