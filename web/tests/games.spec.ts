import { execFileSync } from 'node:child_process';
import { expect, test } from '@playwright/test';
import { Grid, init, Volume, type Cell, type FlowOptions, type Terrain } from 'wallbreak';

test.beforeAll(() => init());

test('after any edits a flow is a fresh field', () => {
  let seed = 1;
  const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
  const mixes: FlowOptions[] = [{}, { diagonal: 'strict' }, { ride_walls: true, hex: 'odd-q' }];
  for (const rules of mixes) {
    const grid = new Grid(18, 20);
    const flow = grid.flow([3, 4], rules);
    for (let turn = 0; turn < 30; turn++) {
      const terrain = (['wall', 'wall', 0, 2.5] satisfies Terrain[])[random(4)];
      grid.fill({ row: random(16), col: random(18), rows: random(3), cols: 1 + random(2) }, terrain);
      if (turn % 9 === 0) flow.goals = [random(18), random(20)];
      const [before, changed] = [flow.costs, flow.update()];
      const { costs, directions } = grid.field(flow.goals, { ...rules, toward: true, directions: true });
      const cells = Int32Array.from(directions, (_, at) => (at % 2 ? (at >> 1) % 20 : Math.floor(at / 40)));
      const next = cells.map((at, index) => at + directions[index]);
      flow.advance(cells);
      expect([flow.costs, cells, flow.cost([0, 1])]).toEqual([costs, next, costs[1]]);
      expect([...changed]).toEqual([...costs.keys()].filter((at) => costs[at] !== before[at]));
      expect(flow.step([0, 0]) ?? [0, 0]).toEqual([next[0], next[1]]);
    }
    expect(() => {
      flow.advance(Int32Array.of(18, 0));
    }).toThrow('unit 18,0 is off the map');
    grid.free();
    expect(() => flow.update()).toThrow('the grid was freed');
  }
});

test('the questions of a frame', () => {
  const grid = Grid.fromText('S.#..\n....E\nS.#..');
  const [start, goal]: Cell[] = [
    [0, 0],
    [1, 4],
  ];
  expect(grid.wouldCut([1, 2], grid.starts, goal)).toEqual(grid.starts);
  expect(grid.wouldCut([1, 2], Int32Array.of(1, 3, 2, 0), goal)).toEqual([[2, 0]]);
  expect(grid.wouldCut([1, 3], grid.starts, goal, { break_cost: 1 })).toEqual([]);
  expect([...grid.batch(grid.starts, goal, { max_cost: 9 })]).toEqual([5, 5]);
  expect(
    grid.batch(
      start,
      [
        [0, 1],
        [0, 2],
      ],
      { paths: true },
    ),
  ).toMatchObject([{ path: [start, [0, 1]] }, { cost: Infinity }]);
  expect(() => grid.batch(grid.starts, [goal, goal, goal])).toThrow('starts has 2 cells, but goals has 3');

  const pending = grid.beginRoute(start, goal, { actions: true });
  expect([pending.resume(1), grid.connected(start, goal)]).toEqual([undefined, true]);
  grid.fill(
    [
      [0, 0, 0, 0, 0],
      [0, 0, 1, 0, 0],
      [0, 0, 0, 0, 0],
    ],
    'wall',
  );
  expect([grid.connected(start, goal), grid.connected(start, goal, { breaks: 1 })]).toEqual([false, true]);
  expect(pending.resume(Infinity)).toMatchObject({ cost: 5, actions: Array(5).fill('move') });
  expect(pending.resume(0)?.cost).toBe(5);
  expect(() => {
    grid.fill({ row: 2, col: 0, rows: 2, cols: 1 }, 1);
  }).toThrow('row + rows must be at most 3, not 4');

  const volume = Volume.fromArrays({ cost: [[[1, 1]], [[1, 1]], [[1, 1]]] });
  const flow = volume.flow([2, 0, 0]);
  volume.fill({ layer: 1, row: 0, col: 0, layers: 1, rows: 1, cols: 1 }, 'wall');
  expect([[...flow.update()], flow.step([0, 0, 0])]).toEqual([
    [0, 2],
    [0, 0, 1],
  ]);
});

test('nested arrays, and the tile layers of Tiled and Phaser', () => {
  const rows = [
    [1, 7, 1],
    [0, 1, 9],
  ];
  const tiles = rows.map((row) => row.map((index) => (index ? { index } : null)));
  const flipped = Uint32Array.from(rows.flat(), (id) => id + 0xa0000000);
  const grids = [
    Grid.fromArrays({ walls: rows.map((row) => row.map((id) => id > 1)) }),
    ...[
      rows,
      { width: 3, height: 2, data: [...flipped] },
      { width: 3, height: 2, data: Buffer.from(flipped.buffer).toString('base64') },
      { data: tiles },
      { layer: { data: tiles } },
    ].map((layer) => Grid.fromTiles(layer, [7, 9])),
  ];
  for (const grid of grids)
    expect([...grid.field([0, 0]).costs]).toEqual([0, Infinity, Infinity, 1, 2, Infinity]);
  expect(() => Grid.fromArrays({ cost: [[1, 2], [3]] })).toThrow('the length of cost[1] must be 2, not 1');
  expect(() => Grid.fromArrays({ cost: [1, 2] })).toThrow('cost or walls must be rows of values');
  expect(() => Grid.fromTiles({ width: 2, height: 2, data: [1] }, [1])).toThrow('its width times its height');
  expect(() => Grid.fromTiles(rows, Boolean as never)).toThrow('blocking must be a list of whole numbers');
  expect(() => Grid.fromTiles({ layers: [] } as never, [1])).toThrow('give one layer');
});

test('the engine alone gives the same answers, and loads the formats only when they are used', () => {
  const script = `
    import fs from 'node:fs';
    import { Grid, init } from 'wallbreak/engine';
    const [{ readFile }, said] = [fs.promises, []];
    fs.promises.readFile = (url) => (said.push(String(url).split('/').at(-1)), readFile(url));
    await init();
    const ask = (grid) => [
      ...[{}, { diagonal: 'strict' }, { breaks: 2, break_when: '10' }, { turn_cost: 2, via: [3, 38] }].flatMap((rules) => [
        grid.route([0, 0], [39, 39], rules).cost.toFixed(6),
        grid.field([0, 0], { ...rules, via: undefined }).costs.filter(isFinite).reduce((sum, cost) => sum + cost).toFixed(3),
      ]),
      grid.connect([[0, 0], [39, 39], [3, 38], [20, 0]]).cost,
    ].join();
    const cells = [...Array(1600).keys()];
    const make = () => new Grid(40, 40, { cost: cells.map((at) => 1 + (at * at) % 7), walls: cells.map((at) => at % 11 === 5) });
    const small = make();
    try { Grid.fromText('S.E'); } catch (error) { said.push(error.message); }
    said.push((await Grid.load('S.E')).goals, ask(small) === ask(make()), !ask(small).includes('Inf'));
    console.log(said.join('; '));`;
  expect(execFileSync('node', ['--input-type=module', '--eval', script], { encoding: 'utf8' })).toBe(
    'engine.wasm; the file formats are not loaded: use await Grid.load(content), or Volume.load; wallbreak.wasm; 0,2; true; true\n',
  );
});
