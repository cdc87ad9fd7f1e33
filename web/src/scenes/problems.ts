// The judge problems: what each asks, and for the main three a sample and the idea behind the method.

import type { Problem } from 'wallbreak';
import type { Options } from '../model/options';

export const PROBLEM_NAMES: Record<Problem, string> = {
  16933: 'Break walls by day',
  23563: 'Ride the walls',
  9376: 'Jailbreak',
  14442: 'Break K walls',
  2206: 'Break one wall',
  2178: 'Plain maze',
  1261: 'Fewest walls',
  1194: 'Keys and doors',
  6087: 'Fewest mirrors',
};

export const PROBLEMS = Object.keys(PROBLEM_NAMES).map(Number) as Problem[];

export function problemTitle(problem: Problem): string {
  return `${problem}: ${PROBLEM_NAMES[problem]}`;
}

/** Whether the judge asks for the cells of a route, and not its cost. */
export function countsCells(problem?: Problem): boolean {
  return problem === 16933 || problem === 14442 || problem === 2206 || problem === 2178;
}

export interface Lesson {
  problem: Problem;
  task: string;
  why: string;
  /** What to look at. */
  hint: string;
  sample: string;
  /** On top of the problem's own rules. */
  options?: Options;
}

export const LESSONS: Lesson[] = [
  {
    problem: 16933,
    task: 'Cross the map, breaking up to K walls, and only by day. Each move or wait flips day and night. The judge counts cells, and a wait as one more.',
    why: 'One may always wait, so to arrive no later with no fewer breaks in hand is never worse. One small number a cell, the most breaks in hand so far, then does the work of K + 1 visited flags.',
    hint: 'Play the route to see it wait out a night. Field shows a layer for each number of breaks.',
    options: { tradeoff: true },
    sample: `17 26 4
00001000000010001010000010
01101111101010101010101010
00001000000000101010101010
10111010000111101010101010
10100010000000101010101000
10101110101011101010101111
10001000101010001000101000
11111110101010111011101010
10000000000010000010001010
11111000001110000010111010
10000000001000010010000010
10111110101011111111111110
10001000001010001000100000
10101111111010101010101110
10101000001010101010101010
10101011101010101010101010
10100000100000100010001000
`,
  },
  {
    problem: 23563,
    task: 'Get from S to E. A move takes a second, or no time at all when both its cells are beside a wall.',
    why: 'Every move costs 0 or 1, so no heap is needed. Flood all that is free, take one paid step from the whole flood, and repeat. Each round is exactly one distance.',
    hint: 'Dotted stretches are free. Under Field, step the wave and see it race along the walls.',
    sample: `19 29
#############################
#...........................#
#...........................#
#...........................#
#.........#.................#
#.........#...........E.....#
#.........#.........#.......#
#....#########......#.......#
#...................#.......#
#.....S.............#.......#
#...................#.......#
#............########.......#
#...........................#
#.......................#...#
#.....#####.............#...#
#.......................#...#
#...........................#
#...........................#
#############################
`,
  },
  {
    problem: 9376,
    task: 'Open the fewest doors so that both prisoners can get out. A door is opened once, and serves them both.',
    why: 'The best way to join two prisoners and the outside is a tree with one junction. So find a field of doors opened from each of the three, add them up, and count the junction’s own door once. The least sum is the answer.',
    hint: 'Pick the three fields under the map, and then their sum, whose least cells are outlined.',
    sample: `1
15 23
***********#***********
*.....*.........*.....*
*..$..#.........#.....*
*.....*.........*.....*
***#*****#***#*****#***
*.....*....*....*.....*
*.....#....#....#.....*
*.....*....*....*.....*
***#*****#*********#***
*.....*.......*.......*
*.....*.......*.......*
*.....#.......#....$..*
*.....*.......*.......*
*.....*.......*.......*
***********************
`,
  },
];

/** The problem whose input a text looks like, by its first lines. */
export function guessProblem(text: string): Problem | undefined {
  const [header = '', ...rows] = text
    .slice(0, 50_000)
    .trim()
    .split(/\s*[\r\n]\s*/);
  const [[second = '', third = ''], body] = [rows, rows.join('')];
  const numbers = /^[1-9]\d*(\s+\d+)*$/.test(header) ? header.split(/\s+/).length : 0;
  const isMaze = /^[01 ]+$/.test(second);
  // A table of 0 and 1 has no header, though its first row may look like one.
  if (isMaze && /^[01](\s+[01])*$/.test(header) && header.length === second.length) return undefined;
  if (numbers === 1 && /^\d+\s+\d+$/.test(second) && /^[*#.$ ]+$/.test(third)) return 9376;
  if (numbers === 2 && /^[.*C ]+$/.test(body) && body.includes('C')) return 6087;
  if (numbers === 2 && /^[.#01a-fA-F ]+$/.test(body) && body.includes('0') && /[^01 ]/.test(body))
    return 1194;
  if (numbers === 2 && /^[#.SE ]+$/.test(second)) return 23563;
  if (numbers === 3 && isMaze) return 16933;
  if (numbers === 2 && isMaze) return second.startsWith('1') ? 2178 : 2206;
  return undefined;
}
