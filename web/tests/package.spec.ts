import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from '@playwright/test';
import ts from 'typescript';
import * as wallbreak from 'wallbreak';
import { Grid, init, judge, WallbreakError, type Cell } from 'wallbreak';
import { fromPalette, toPalette, toTextMap } from '#unpublished';

test.beforeAll(() => init());

test("the packed package installs, and its README's example type-checks and runs under Node", () => {
  const cwd = test.info().outputDir;
  mkdirSync(cwd, { recursive: true });
  const run = (command: string, ...args: string[]) =>
    execFileSync(command, args, {
      cwd,
      env: { ...process.env, FORCE_COLOR: '0' },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const [, example, output] =
    /```ts\n(.*?)```.*?```text\n(.*?)```/s.exec(readFileSync('package/README.md', 'utf8')) ?? [];
  writeFileSync(`${cwd}/package.json`, '{ "type": "module" }');
  writeFileSync(`${cwd}/example.ts`, example);
  const tarball = run('npm', 'pack', '--ignore-scripts', '--silent', resolve('package')).trim();
  run('npm', 'install', '--offline', '--no-audit', `./${tarball}`);
  run(resolve('node_modules/.bin/tsc'), '--ignoreConfig', '--strict', '--module', 'nodenext', 'example.ts');
  expect(run('node', 'example.js')).toBe(output);
  expect(readdirSync(`${cwd}/node_modules/wallbreak/dist`)).not.toContain('unpublished.js');
});

test('a git URL installs the same package', () => {
  const [root, own] = ['..', 'package'].map(
    (folder) => JSON.parse(readFileSync(`${folder}/package.json`, 'utf8')) as Record<string, unknown>,
  );
  for (const key of ['name', 'version', 'engines', 'exports', 'files']) expect(root[key]).toEqual(own[key]);
});

test("a reader's errors and notes name options, and not flags", () => {
  // In a process of its own, as this one has loaded the playground's part, which asks for flags.
  const script = `
    import { Grid, init } from 'wallbreak';
    await init();
    console.log(Grid.fromText('010\\n000').notes[0]);
    try { Grid.fromText('S?E'); } catch (error) { console.log(error.message); }`;
  const said = execFileSync('node', ['--input-type=module', '--eval', script], { encoding: 'utf8' });
  expect(said).toMatch(/give legend: '0=0,1=1'\n.* as in legend: '\?=wall'\n$/);
  expect(() => Grid.fromText('S?E')).toThrow("--legend '?=wall'");
});

test('the exported surface is as it was', () => {
  const printer = ts.createPrinter({ removeComments: true });
  const declarations = readdirSync('package/dist')
    .filter((name) => name.endsWith('.d.ts') && !['arguments.d.ts', 'unpublished.d.ts'].includes(name))
    .sort()
    .map((name) =>
      printer.printFile(
        ts.createSourceFile(name, readFileSync(`package/dist/${name}`, 'utf8'), ts.ScriptTarget.Latest),
      ),
    );
  expect([`// ${Object.keys(wallbreak).sort().join(', ')}\n`, ...declarations].join('\n')).toMatchSnapshot(
    'surface.txt',
  );
});

test('volumes', () => {
  const { Volume } = wallbreak;
  const house = Volume.fromText('S..\n...\n\n###\n##.\n\nE..\n...');
  expect(house).toMatchObject({ layers: 3, rows: 2, cols: 3, goals: [[2, 0, 0]] });
  expect(house.route(house.starts, house.goals, { breaks: 1 })).toMatchObject({
    cost: 2,
    broken: [[1, 0, 0]],
  });
  expect(house.route([0, 0, 0], [2, 0, 0], { cell_size: [10, 1, 1], via: [2, 0, 2] }).cost).toBe(26);
  expect(
    house
      .connect([
        [0, 1, 2],
        [2, 1, 2],
      ])
      .cells.join(' '),
  ).toBe('0,1,2 1,1,2 2,1,2');
  house.set([1, 1, 2], 'solid');
  house.setLink([0, 0, 0], [2, 0, 0], 0.5);
  expect([house.get([1, 1, 2]), house.get([0, 2, 0]), house.route([0, 0, 0], [2, 0, 0]).cost]).toEqual([
    'solid',
    undefined,
    0.5,
  ]);
  for (const cost of [Float32Array.of(1, 2, 3, 4), [[[1, 2]], [[3, 4]]]]) {
    const field = new Volume(2, 1, 2, { cost }).field([0, 0, 0], { toward: true, directions: true });
    expect([[...field.costs], [...field.directions.slice(6, 9)]]).toEqual([
      [0, 1, 1, 3],
      [-1, 0, 0],
    ]);
  }
  expect(wallbreak.judge(6593, '2 1 1\nS\n\nE\n\n0 0 0\n')).toEqual([1]);
  expect(() => house.route([0, 0] as never, [2, 0, 0])).toThrow('[layer, row, col]');
  expect(() => house.route([0, 2, 0], [2, 0, 0])).toThrow('start 0,2,0 is off the map');
  expect(() => new Volume(2, 1, 2, { cost: [[[1, 2]], [[3]]] })).toThrow(
    'the length of cost[1][0] must be 2',
  );
  expect(() => new Volume(2, 1, 2, { cost: [1, 1, 1, -1] })).toThrow('1,0,1');
  expect(() => new Volume(9000, 9000, 9000)).toThrow('too large');
  expect(() => Grid.fromText('voxel 2 2 2')).toThrow('holds a volume');
});

test('routes, fields and trees', () => {
  const grid = Grid.fromText('S#E\n.3*\n');
  expect(grid).toMatchObject({ starts: [[0, 0]], goals: [[0, 2]], terminals: [] });
  expect(grid.route([0, 0], [0, 2])).toMatchObject({ status: 'unreachable', cost: Infinity, path: [] });
  expect(grid.explain([0, 0], [0, 2])).toBe('1 break would do it');
  const options = { break_when: '01', max_cost: Infinity };
  const route = grid.route(grid.starts, grid.goals, options);
  expect(route).toMatchObject({ status: 'found', cost: 3, breaks: 1, broken: [[0, 1]] });
  expect(route.path.join(' ')).toBe('0,0 0,0 0,1 0,2');
  expect(grid.route([0, 0], [1, 1], { block: [1, 0] }).status).toBe('unreachable');
  expect([...grid.field([0, 0]).costs]).toEqual([0, Infinity, Infinity, 1, 4, Infinity]);
  expect([...grid.field([0, 0], { toward: true }).costs]).toEqual([0, Infinity, Infinity, 1, 2, Infinity]);
  expect(
    grid.connect(
      [
        [0, 0],
        [0, 2],
      ],
      { break_cost: 2 },
    ),
  ).toMatchObject({ cost: 3, optimal: true, lower_bound: 3 });
  expect(
    grid.connect([
      [0, 0],
      [0, 2],
    ]),
  ).toMatchObject({ status: 'unreachable', cost: Infinity });
});

test('a grid is made from plain or typed arrays', () => {
  const row = (grid: Grid) => [0, 1, 2].map((col) => grid.get([1, col]));
  const [cost, walls] = [
    [1, 1, 1, 0.5, 3, Infinity],
    [0, 0, 0, 0, 1, 0],
  ];
  expect(row(new Grid(2, 3))).toEqual([1, 1, 1]);
  expect(row(new Grid(2, 3, { cost, walls }))).toEqual([0.5, 'wall:1:3', 'solid']);
  expect(row(new Grid(2, 3, { cost: Float32Array.from(cost) }))).toEqual([0.5, 3, 'solid']);
  expect(row(new Grid(2, 3, { walls: walls.map(Boolean) }))).toEqual([1, 'wall', 1]);
});

test('directions lead every unit to the goal, and follow an edit', () => {
  const grid = new Grid(3, 3);
  const walk = (from: Cell) => {
    const { directions } = grid.field([2, 0], { toward: true, directions: true });
    const path = [from];
    for (let tick = 0; tick < 7; tick++) {
      const [row, col] = path[tick];
      const at = 2 * (row * grid.cols + col);
      path.push([row + directions[at], col + directions[at + 1]]);
    }
    return path.join(' ');
  };
  grid.prepare();
  expect(walk([0, 0])).toBe('0,0 1,0 2,0 2,0 2,0 2,0 2,0 2,0');
  grid.set(
    [
      [1, 0],
      [1, 1],
    ],
    'wall',
  );
  expect(walk([0, 0])).toBe('0,0 0,1 0,2 1,2 2,2 2,1 2,0 2,0');
  expect(grid.route([0, 0], [2, 0]).cost).toBe(6);
});

test('every terrain survives an edit, a palette and text', () => {
  const palette = [1, 0.1 + 0.2, 'wall', 'wall:3', 'wall:2:0.5', 'solid', 'gate:110', 'oneway:n+e'] as const;
  const grid = new Grid(1, 8);
  palette.forEach((terrain, col) => {
    grid.set([0, col], terrain);
  });
  expect([grid.get([0, 4]), grid.get([0, 8]), grid.get([-1, 0])]).toEqual([
    'wall:2:0.5',
    undefined,
    undefined,
  ]);
  const { text, legend } = toTextMap(fromPalette(toPalette(grid)), {});
  expect(toPalette(Grid.fromText(text, { legend }))).toEqual({
    rows: 1,
    cols: 8,
    palette,
    cells: Uint32Array.of(0, 1, 2, 3, 4, 5, 6, 7),
  });
});

test('runs and one-way cells', () => {
  const grid = new Grid(1, 4);
  expect(grid.route([0, 0], [0, 3], { max_straight: 2 }).cost).toBe(5);
  grid.set([0, 1], 'oneway:w');
  expect([grid.route([0, 0], [0, 3]).cost, grid.route([0, 3], [0, 0]).cost]).toEqual([Infinity, 3]);
});

test("a judge's input gives an answer for each case", () => {
  expect(judge(9376, '2\n3 5\n**#**\n*$#$*\n*****\n3 4\n****\n*$$*\n****\n')).toEqual([2, -1]);
  expect(judge(16933, new TextEncoder().encode('1 4 1\n0010'))).toEqual([5]);
});

test('bad input throws an error that names it, and changes nothing', () => {
  const grid = new Grid(1, 2);
  const asking = (options: object) => () => grid.route([0, 0], [0, 1], options);
  const making = (layers: object) => () => new Grid(1, 2, layers);
  const faults: [() => unknown, RegExp][] = [
    [asking({ maxCost: 1 }), /^maxCost is no option here; this call takes .*max_cost.*breaks/],
    [asking({ breaks: -1 }), /^breaks: /],
    [asking({ breaks: 1.5 }), /^breaks: /],
    [asking({ radius: NaN }), /^radius: .*NaN/],
    [asking({ heading: 'up' }), /^heading must be/],
    [asking({ radius: 1, breaks: 1 }), /^radius cannot be used with breaks/],
    [asking({ block: [{ x: 0, y: 0 }] }), /^block\[0\] must be \[row, col\].*not {"x":0,"y":0}/],
    [() => grid.route([0, 0], [5, 5]), /goal 5,5 is off the map/],
    [() => grid.route([0, -1], [0, 0]), /^start must be \[row, col\]/],
    [() => grid.route([0, 0], [0, 0.5]), /^goal must be \[row, col\], two whole numbers/],
    [() => grid.field([0, 0], { directions: true }), /^directions cannot be used with a field from starts/],
    [
      () => grid.connect([0, 0], { breaks: 1 } as object),
      /^breaks is no option here; this call takes outside, break_cost, by_length, .*, hex$/,
    ],
    [
      grid.set.bind(
        grid,
        [
          [0, 1],
          [0, 2],
        ],
        'wall',
      ),
      /cell 0,2 is off the map/,
    ],
    [grid.set.bind(grid, [0, 1], 'start' as 'wall'), /"start" is no terrain/],
    [making({ cost: [[1]] }), /the length of cost\[0\] must be 2/],
    [making({ cost: [1, null] }), /cost at cell 0,1 must be a number, not null/],
    [making({ cost: [1, -1] }), /cell 0,1 has the cost -1/],
    [making({ walls: [0, 2] }), /walls at cell 0,1 must be 0, 1 or a boolean, not 2/],
    [making({ costs: [1, 1] }), /must be cost, walls, .* or link, not "costs"/],
    [() => new Grid(1.5, 2), /^rows must be a whole number/],
    [() => new Grid(1e5, 1e5), /too large/],
    [() => new Grid(0, 2), /no cells|empty/],
    [() => Grid.fromText(''), /empty/],
  ];
  for (const [fault, message] of faults) {
    expect(fault).toThrow(WallbreakError);
    expect(fault).toThrow(message);
  }
  expect(() => judge(2206, '2 2\n00\n0x')).toThrow(expect.objectContaining({ line: 3, column: 2 }));
  expect(grid.route([0, 0], [0, 1]).cost).toBe(1);
  grid.free();
  expect(() => grid.get([0, 0])).toThrow('freed');
});

test('a level is edited in place, and every question follows it', () => {
  const grid = Grid.fromText('..S.AE', { legend: 'A=door:red' });
  const route = () => grid.route(grid.starts, grid.goals, { actions: true });
  expect(grid.explain(grid.starts, grid.goals)).toContain('red');
  expect(grid.route([0, 2], [0, 5], { keys: ['red'] }).cost).toBe(3);
  grid.set([0, 0], 'key:red');
  grid.setLink([0, 0], [0, 3], 0.5);
  expect(route().actions).toEqual(['move', 'move', 'link', 'move', 'move']);
  grid.setFence([0, 1], [0, 0]);
  expect([grid.fences, grid.links, route().cost]).toEqual([
    [
      [
        [0, 0],
        [0, 1],
      ],
    ],
    [[[0, 0], [0, 3], 0.5]],
    Infinity,
  ]);
  expect(grid.field([0, 3], { toward: true, directions: true, keys: ['red'] }).jumps).toEqual([
    [
      [0, 0],
      [0, 3],
    ],
  ]);
  expect([1, 2].map(() => grid.removeLink([0, 0], [0, 3]))).toEqual([true, false]);
  grid.setFence([0, 0], [0, 1], false);
  expect(route().cost).toBe(7);
  expect(
    grid.route([0, 2], [], {
      visit: [
        [0, 3],
        [0, 0],
      ],
    }).cost,
  ).toBe(4);
  expect(() => {
    grid.setFence([0, 0], [0, 2]);
  }).toThrow('side');
  expect(() => {
    grid.setLink([0, 0], [0, 1], NaN);
  }).toThrow('NaN');

  const hexagons = new Grid(2, 2, { hex: 'even-r' });
  hexagons.set([0, 1], 'zone:sea');
  expect([
    hexagons.hex,
    hexagons.connect([
      [0, 0],
      [1, 1],
    ]).cost,
  ]).toEqual(['even-r', 0]);
  expect(hexagons.route([0, 0], [0, 1], { zone: { sea: 2.5 } }).cost).toBe(2.5);
});

test('slopes, currents, knights, smoothing and trees by length', () => {
  const hill = new Grid(2, 3, { elevation: [0, 2, 0, 0, 0, 0] });
  const cost = (options: wallbreak.RouteOptions) => hill.route([0, 0], [0, 2], options).cost;
  const table: wallbreak.SlopeCost = [
    [2, 2],
    [-2, 1],
    [0, 1],
  ];
  expect([cost({ max_slope: 1 }), cost({ max_slope: [2, Infinity] }), cost({ slope_cost: table })]).toEqual([
    4, 2, 3,
  ]);
  expect(cost({ slope_cost: 'naismith', cell_size: [1, 4] })).toBeCloseTo(7.2, 9);
  expect([hill.elevationAt([0, 1]), new Grid(1, 1, { elevation: [NaN] }).get([0, 0])]).toEqual([2, 'solid']);

  const steps = hill.field([1, 2], { toward: true, directions: true, gis: true, knight: true });
  expect([steps.costs[0], ...steps.directions.subarray(0, 2), steps.jumps]).toEqual([
    Math.sqrt(5),
    1,
    2,
    undefined,
  ]);
  const { waypoints, length } = new Grid(4, 5).route([0, 0], [3, 4], { smooth: true });
  expect([waypoints?.flat(), length]).toEqual([[0, 0, 3, 4], 5]);
  const ends: Cell[] = [
    [0, 0],
    [0, 2],
  ];
  expect(hill.connect(ends, { cell_size: [1, 10] }).branches).toMatchObject([{ cost: 20, length: 20 }]);

  const river = new Grid(1, 2, { direction_costs: [1, 0.5, 1, 1, 1, 1, 1, Infinity] });
  expect([river.route([0, 0], [0, 1]).cost, river.route([0, 1], [0, 0]).cost]).toEqual([0.5, Infinity]);
  expect(() => new Grid(1, 2, { direction_costs: [1, 1] })).toThrow('4 or 8 times 2');
  expect(() => river.route([0, 0], [0, 1], { max_slope: 1 })).toThrow('elevation');
  expect(Grid.fromText('0,-4', { as_elevation: true }).elevationAt([0, 1])).toBe(-4);
});
