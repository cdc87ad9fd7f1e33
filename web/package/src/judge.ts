import { toBytes } from './arguments.js';
import { wholeEngine } from './module.js';
import type { Problem } from './types.js';

/** The judge's answer to each case of an input, with -1 where there is none. */
export function judge(problem: Problem | 6593, input: string | Uint8Array): number[] {
  const { json } = wholeEngine().call({ call: 'judge', problem: String(problem) }, toBytes(input));
  return (json as { answers: number[] }).answers;
}
