// Maps made from a seed, each with a question that suits it.

import type { Cell, Terrain } from 'wallbreak';
import { question, type Question } from '../model/question';
import { newScene, type Scene } from '../model/scene';
import { Sheet } from '../model/sheet';

/** On a larger map a wait is too small to see, and a field would visit every cell at each tick of the gates. */
const MOST_TIMED_CELLS = 100_000;

type Random = () => number;

/** Weyl steps through an integer hash: the same numbers in every browser. */
function seeded(seed: number): Random {
  return () => {
    seed = (seed + 0x9e3779b9) | 0;
    const mixed = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
    const hash = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((hash ^ (hash >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** Smooth noise from 0 to 1, with features about `size` cells across. */
function noise({ rows, cols }: Sheet, random: Random, size: number): (row: number, col: number) => number {
  const width = Math.ceil(cols / size) + 2;
  const corners = Float32Array.from({ length: (Math.ceil(rows / size) + 2) * width }, random);
  const blend = (from: number, to: number, share: number) =>
    from + (to - from) * share * share * (3 - 2 * share);
  return (row, col) => {
    const [y, x] = [row / size, col / size];
    const at = Math.floor(y) * width + Math.floor(x);
    return blend(
      blend(corners[at], corners[at + 1], x % 1),
      blend(corners[at + width], corners[at + width + 1], x % 1),
      y % 1,
    );
  };
}

function landscape(sheet: Sheet, random: Random, size: number) {
  const [broad, fine] = [noise(sheet, random, size), noise(sheet, random, size / 2.7)];
  return (row: number, col: number) => 0.7 * broad(row, col) + 0.3 * fine(row, col);
}

function fillWith(sheet: Sheet, terrainAt: (row: number, col: number) => Terrain): void {
  for (let row = 0; row < sheet.rows; row++) {
    for (let col = 0; col < sheet.cols; col++)
      sheet.put(row * sheet.cols + col, sheet.entry(terrainAt(row, col)));
  }
}

function put(sheet: Sheet, cell: Cell, terrain: Terrain): Cell {
  sheet.put(sheet.index(cell), sheet.entry(terrain));
  return cell;
}

function corners(sheet: Sheet): Pick<Question, 'starts' | 'goals'> {
  const lastOdd = (size: number) => size - 2 - ((size + 1) % 2);
  return {
    starts: [put(sheet, [1, 1], 1)],
    goals: [put(sheet, [lastOdd(sheet.rows), lastOdd(sheet.cols)], 1)],
  };
}

function fortress(sheet: Sheet, random: Random): Partial<Question> {
  const height = landscape(sheet, random, 7);
  fillWith(sheet, (row, col) => (height(row, col) > 0.7 ? 6 : height(row, col) > 0.6 ? 3 : 1));
  const [middleRow, middleCol] = [sheet.rows >> 1, sheet.cols >> 1];
  const isTimed = sheet.cells.length <= MOST_TIMED_CELLS;
  const gap = Math.max(3, Math.round(middleRow / 12));
  for (let ring = 0, inset = 2; Math.min(middleRow, middleCol) - inset >= 2; ring++, inset += gap) {
    const [top, left] = [inset, inset + ring + 2];
    const [bottom, right] = [sheet.rows - 1 - top, sheet.cols - 1 - left];
    const wall = ring % 3 === 1 ? 'wall:2' : 'wall';
    for (let col = left; col <= right; col++) for (const row of [top, bottom]) put(sheet, [row, col], wall);
    for (let row = top; row <= bottom; row++) for (const col of [left, right]) put(sheet, [row, col], wall);
    for (const row of [top, bottom]) for (const col of [left, right]) put(sheet, [row, col], 'solid');
    // Gates on opposite sides make the way without breaks a long one.
    const gateRow = top + 1 + Math.floor(random() * (bottom - top - 1));
    const gate = ring % 2 ? 'gate:110000' : 'gate:0011';
    put(sheet, [gateRow, ring % 2 ? left : right], isTimed ? gate : 1);
  }
  const marks = {
    starts: [put(sheet, [sheet.rows - 2, 1], 1)],
    goals: [put(sheet, [middleRow, middleCol], 1)],
  };
  return { ...marks, options: { breaks: 2, break_when: isTimed ? '10' : undefined, tradeoff: true } };
}

function maze(sheet: Sheet, random: Random): Partial<Question> {
  const { cells, rows, cols } = sheet;
  const [floor, wall] = [sheet.entry(1), sheet.entry('wall')];
  fillWith(sheet, () => 'wall');
  const trail = [cols + 1];
  sheet.put(cols + 1, floor);
  for (let at = trail.at(-1); at !== undefined; at = trail.at(-1)) {
    const [from, [row, col]] = [at, sheet.cell(at)];
    const steps = [row > 1 ? -cols : 0, row < rows - 3 ? cols : 0, col > 1 ? -1 : 0, col < cols - 3 ? 1 : 0];
    const open = steps.filter((step) => cells[from + 2 * step] === wall);
    const step = open.at(random() * open.length);
    if (step === undefined) trail.pop();
    else {
      for (const steps of [1, 2]) sheet.put(at + steps * step, floor);
      trail.push(at + 2 * step);
    }
  }
  return { ...corners(sheet), options: { breaks: 3, tradeoff: true } };
}

function caves(sheet: Sheet, random: Random): Partial<Question> {
  const depth = landscape(sheet, random, Math.max(4, Math.sqrt(sheet.rows)));
  fillWith(sheet, (row, col) => (depth(row, col) > 0.7 ? 'solid' : depth(row, col) > 0.52 ? 'wall' : 1));
  const anywhere = (): Cell => [Math.floor(random() * sheet.rows), Math.floor(random() * sheet.cols)];
  const terminals = new Set<number>();
  for (let tries = 0; tries < 200 && terminals.size < 5; tries++) {
    const index = sheet.index(anywhere());
    if (sheet.at(index) === 1) terminals.add(index);
  }
  return {
    ask: 'connect',
    terminals: [...terminals].map((index) => sheet.cell(index)),
    options: { break_cost: 3 },
  };
}

function hills(sheet: Sheet, random: Random): Partial<Question> {
  const height = landscape(sheet, random, Math.max(6, sheet.rows / 6));
  fillWith(sheet, (row, col) => Math.min(Math.max(Math.round((height(row, col) - 0.33) * 20), 1), 9));
  return { ...corners(sheet), options: { diagonal: 'strict' } };
}

/** Four wings of rooms. Each holds the key of the one door to the next. */
function dungeon(sheet: Sheet, random: Random): Partial<Question> {
  const ROOM = 4;
  const [down, across] = [sheet.rows, sheet.cols].map((side) => Math.floor((side - 1) / ROOM));
  const any = (count: number) => Math.floor(random() * count);
  fillWith(sheet, (row, col) =>
    row % ROOM && col % ROOM && row < down * ROOM && col < across * ROOM ? 1 : 'wall',
  );
  const wings = [1, 2, 3].map((wing) => Math.round((wing * across) / 4));
  for (let row = 0; row < down; row++) {
    for (let col = 0; col < across; col++) {
      if (row > 0) put(sheet, [row * ROOM, col * ROOM + 1 + any(ROOM - 1)], 1);
      if (col > 0 && !wings.includes(col)) put(sheet, [row * ROOM + 1 + any(ROOM - 1), col * ROOM], 1);
    }
  }
  wings.forEach((col, wing) => {
    const [name, row] = ['abc'[wing], any(down)];
    put(sheet, [row * ROOM + 2, col * ROOM], `door:${name}`);
    put(sheet, [((row + Math.floor(down / 2)) % down) * ROOM + 2, col * ROOM - 2], `key:${name}`);
  });
  for (const row of [1, down * ROOM - 1]) put(sheet, [row, wings[0] * ROOM + 1], 'portal:p');
  return { starts: [[1, 1]], goals: [[down * ROOM - 1, across * ROOM - 1]] };
}

function islands(sheet: Sheet, random: Random): Partial<Question> {
  const height = landscape(sheet, random, Math.max(4, sheet.rows / 8));
  const terrain = (level: number) =>
    level < 0.44 ? 'zone:water' : level < 0.62 ? 1 : level < 0.72 ? 3 : 'wall';
  fillWith(sheet, (row, col) => terrain(height(row, col)));
  return { ...corners(sheet), options: { hex: 'odd-r', zone: 'water=4' } };
}

/** Stalls in a square, and two walls across it whose few gaps a crowd must share. */
function plaza(sheet: Sheet, random: Random): Partial<Question> {
  const { rows, cols } = sheet;
  const unit = Math.max(1, Math.round(rows / 30));
  const isStall = Array.from({ length: 997 }, () => random() < 0.45);
  const walls = [1, 2].map((third) => 4 * Math.round((third * cols) / unit / 12));
  fillWith(sheet, (row, col) => {
    const [y, x] = [Math.floor(row / unit), Math.floor(col / unit)];
    if (walls.includes(x)) return (y + 4 * walls.indexOf(x) + 6) % 8 < 2 ? 1 : 'wall';
    const isByWall = walls.some((wall) => Math.abs(x - wall) < 2);
    const isPlot = !isByWall && y % 4 > 1 && x % 4 > 1;
    return isPlot && isStall[((y >> 2) * 31 + (x >> 2)) % isStall.length] ? 'solid' : 1;
  });
  const middle = 4 * unit * Math.round(rows / unit / 8);
  return {
    starts: [put(sheet, [middle, 1], 1)],
    goals: [put(sheet, [middle, cols - 2], 1)],
    options: { diagonal: 'strict' },
  };
}

export const GENERATORS = {
  Fortress: {
    draw: fortress,
    about:
      'Rings of wall, some of them hard, with a gate in each and marsh between. Each break saves a long walk.',
  },
  Maze: {
    draw: maze,
    about: 'One way through, until walls may be broken. The chart shows what each break is worth.',
  },
  Caves: {
    draw: caves,
    about:
      'Five camps to join, by the cheapest network of paths and tunnels. Drag one and watch the junctions move.',
  },
  Hills: {
    draw: hills,
    about: 'Floor of cost 1 to 9, with diagonal moves. Try a turn cost, or look at the field.',
  },
  Dungeon: {
    draw: dungeon,
    about: 'Locked doors, their keys, and a pair of portals. Play the route to see the keys in hand.',
  },
  Islands: {
    draw: islands,
    about:
      'Hexagons, with the water as a zone. Under “Zones”, make it cheap for a boat, or solid for a walker.',
  },
  Plaza: {
    draw: plaza,
    about: 'A crowd on its way to the goal. Wall up a gap, open another or drag the goal, and watch it turn.',
  },
  Blank: { draw: corners, about: 'Draw some walls, and then give the route a few breaks.' },
};

export const GENERATOR_NAMES = Object.keys(GENERATORS) as (keyof typeof GENERATORS)[];

export const SIZES = [
  [21, 31],
  [61, 91],
  [201, 301],
  [1000, 1000],
] as const;

export function generate(name: keyof typeof GENERATORS, rows: number, cols: number, seed: number): Scene {
  const sheet = new Sheet({ rows, cols, palette: [1], cells: new Uint32Array(rows * cols) });
  return newScene(sheet, question(GENERATORS[name].draw(sheet, seeded(seed))), { generator: name });
}
