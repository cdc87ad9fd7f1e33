import { Grid, type Handle } from './grid.js';
import { call, toBytes } from './module.js';
import type { Cell, Problem, RouteOptions } from './types.js';

/** One map of a judge's input. */
export interface Case {
  /** The number that the judge expects: -1 where there is no answer. */
  answer: number;
  /** The map, which marks the start and the goal, or the prisoners as terminals. */
  grid: Grid;
  /** The problem in the engine's terms: the grid's method to call, with these options. */
  ask: 'route' | 'connect';
  options: RouteOptions;
}

/** Reads a judge problem's input, and solves each of its cases. */
export function judge(problem: Problem, input: string | Uint8Array): Case[] {
  const { json } = call({ call: 'judge', problem: String(problem) }, toBytes(input));
  const cases = json as (Omit<Case, 'grid'> & { grid: Handle; marks: [Cell, Cell] })[];
  return cases.map(({ answer, grid, marks, ask, options }) => ({
    answer,
    grid: Grid.adopt(
      grid,
      ask === 'connect' ? { terminals: marks } : { starts: [marks[0]], goals: [marks[1]] },
    ),
    ask,
    options,
  }));
}
