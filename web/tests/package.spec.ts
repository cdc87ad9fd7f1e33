import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from '@playwright/test';
import ts from 'typescript';
import * as wallbreak from 'wallbreak';
import { Grid, init, judge, WallbreakError } from 'wallbreak';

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
});

test('the exported surface is as it was', () => {
  const printer = ts.createPrinter({ removeComments: true });
  const declarations = readdirSync('package/dist')
    .filter((name) => name.endsWith('.d.ts'))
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

test('routes, fields and trees', () => {
  const grid = Grid.read('S#E\n.3*\n');
  expect(grid.marks).toEqual({ starts: [[0, 0]], goals: [[0, 2]], terminals: [] });
  expect(grid.route([0, 0], [0, 2])).toMatchObject({ status: 'unreachable', cost: Infinity, path: [] });
  expect(grid.explain([0, 0], [0, 2])).toBe('1 break would do it');
  const options = { break_when: '01', max_cost: Infinity };
  const { path, ...route } = grid.route([0, 0], [[0, 2]], options);
  expect(route).toMatchObject({ status: 'found', cost: 3, breaks: 1, broken: [[0, 1]] });
  expect(grid.replay(path, [0, 0], [0, 2], options).map(({ action }) => action)).toEqual([
    'wait',
    'break',
    'move',
  ]);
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

test('every terrain survives an edit, cells and text', () => {
  const palette = [1, 0.1 + 0.2, 'wall', 'wall:3', 'wall:2:0.5', 'solid', 'gate:110'] as const;
  const grid = Grid.fromCells({ rows: 1, cols: 7, palette: [1], cells: new Uint32Array(7) });
  palette.forEach((terrain, col) => {
    grid.set([0, col], terrain);
  });
  expect([grid.get([0, 4]), grid.get([0, 7]), grid.get([-1, 0])]).toEqual([
    'wall:2:0.5',
    undefined,
    undefined,
  ]);
  const { text, legend } = grid.toText();
  expect(Grid.read(text, { legend }).toCells()).toEqual({
    rows: 1,
    cols: 7,
    palette,
    cells: Uint32Array.of(0, 1, 2, 3, 4, 5, 6),
  });
});

test("a judge's case, asked as it says, gives its answer", () => {
  const [jail] = judge(9376, '1\n3 5\n**#**\n*$#$*\n*****\n');
  expect([jail.answer, jail.ask, jail.grid.connect(jail.grid.marks.terminals, jail.options).cost]).toEqual([
    2,
    'connect',
    2,
  ]);
  expect(judge(16933, '1 3 1\n010')).toMatchObject([
    { answer: 3, ask: 'route', options: { breaks: 1, break_when: '10' } },
  ]);
});

test('bad input throws an error that names it, and the engine goes on', () => {
  const grid = Grid.read('..');
  const asking = (options: object) => () => grid.route([0, 0], [0, 1], options);
  const faults: [() => unknown, RegExp][] = [
    [asking({ brakes: 1 }), /^brakes: unknown/],
    [asking({ breaks: -1 }), /^breaks: /],
    [asking({ breaks: 1.5 }), /^breaks: /],
    [asking({ radius: NaN }), /^radius: .*NaN/],
    [asking({ heading: 'up' }), /^heading must be/],
    [asking({ radius: 1, breaks: 1 }), /^radius cannot be used with breaks/],
    [() => grid.route([0, 0], [5, 5]), /goal 5,5 is off the map/],
    [() => grid.route([0, -1], [0, 0]), /^starts: /],
    [() => grid.replay([[0, 1]], [0, 0], [0, 1]), /not a start/],
    [() => grid.connect([0, 0], { breaks: 1 } as object), /breaks is no option of connect/],
    [() => Grid.fromCells({ rows: 2, cols: 2, palette: [1], cells: new Uint32Array(3) }), /3 cells, where 4/],
    [() => Grid.fromCells({ rows: 1, cols: 1, palette: [], cells: new Uint32Array(1) }), /palette/],
    [
      () => Grid.fromCells({ rows: 1, cols: 1, palette: [-1], cells: new Uint32Array(1) }),
      /cell 0,0 has the cost -1/,
    ],
    [() => Grid.read(''), /empty/],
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
