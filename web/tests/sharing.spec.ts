import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { deflateSync } from 'node:zlib';
import { OPTION_NAMES, OPTIONS } from '../src/model/options';
import { expect, shell, test, type Playground } from './playground';

const MAP = 'S..#....\n.3.H..~.\n...#.##.\n*..D...E\n';
const LEGEND = "--legend 'H=wall:2,D=gate:001,~=2.5'";

/** Between them, these set every option. */
const QUESTIONS: [ask: string, options: Record<string, string | true>][] = [
  [
    'Route',
    {
      'Breaks, at most': '2',
      'Break cost': '0.5',
      'Break when': '10',
      'Wait cost': '2',
      'Start tick': '1',
      'Tradeoff chart': true,
      Diagonal: 'cut',
      'Diagonal cost': '1.5',
    },
  ],
  [
    'Route',
    {
      'Fewest breaks first': true,
      'Ride walls': true,
      'Turn cost': '1',
      'Straight, at most': '2',
      Heading: 'w',
      'End within': '1',
      'Closest, if no route': true,
      'Max cost': '40',
    },
  ],
  [
    'Route',
    {
      Radius: '0.5',
      'Avoid walls: reach': '2',
      'Avoid walls: cost': '4',
      'Cell size: height': '2',
      'Step cost': 'mean',
    },
  ],
  [
    'Route',
    {
      Hexagons: 'even-q',
      'Turn, at most': '60',
      'Straight, at least': '1',
      Heading: 'se',
      'Run so far': '1',
      'Keys in hand': "-it's,b",
      Zones: 'deep "sea"=3,rock=wall:2',
      'Portal cost': '2',
      'Breaks, at most': '3',
    },
  ],
  ['Field', { 'Footprint: rows': '2', 'Snap start': '2' }],
  ['Field', { 'Breaks, at most': '1' }],
  ['Field', { 'Toward the goals': true, 'The outside too': true }],
];

function farthest(output: string): number {
  return Math.max(...(output.match(/\d+(\.\d*)?/g) ?? []).map(Number));
}

async function figure(app: Playground, ask: string): Promise<number> {
  return Number(await app.figure(ask === 'Field' ? 'farthest' : 'cost').getAttribute('title'));
}

test("the copied command, Python and Rust give the page's answer", async ({ app }, { outputDir }) => {
  test.setTimeout(600_000);
  const cases: { ask: string; expected: number; Command: string; Python: string; Rust: string }[] = [];
  const record = async (ask: string) =>
    cases.push({ ask, expected: await figure(app, ask), ...(await app.snippets()) });
  for (const [ask, options] of QUESTIONS) {
    await app.open(MAP, { flags: LEGEND });
    await app.button(ask).click();
    await app.set(options);
    await record(ask);
  }
  await app.open('1\n3 5\n**#**\n*$#$*\n*****\n');
  await record('Connect');
  await app.open('.....\n.....\n..S..\n.....\n....E');
  await app.button('Block').click();
  await app.drag((await app.places(5, 5))([1, 2]));
  await app.set({ 'The outside too': true });
  await record('Route');
  await app.open('hex: odd-r\nfences: 0,0:0,1 0,0:1,0\nlinks: 0,0:2,4:2.5\nS...E\n.....\n.....');
  for (const [tool, cell] of [
    ['Stop', [2, 0]],
    ['Visit', [0, 1]],
  ] as const) {
    await app.button(tool).click();
    await app.drag((await app.places(3, 5, 'odd-r'))(cell));
  }
  await app.settle();
  await record('Route');
  // Too large to write out, so the code reads it from its file.
  await app.open(`S${'~'.repeat(5000)}\n${'~'.repeat(5000)}E`, { flags: LEGEND });
  await record('Route');
  await app.button('Export').click();
  mkdirSync(`${outputDir}/src`, { recursive: true });
  writeFileSync(`${outputDir}/map.txt`, await app.saved('Text map'));
  for (const name of OPTION_NAMES)
    expect(
      cases.some(({ Command }) => Command.includes(name.replaceAll('_', '-'))),
      OPTIONS[name].label,
    ).toBe(true);

  const python = process.env.WALLBREAK_PYTHON;
  for (const { ask, expected, Command, Python } of cases) {
    const output = shell(ask === 'Field' ? Command : Command.replace(/^\w+ \w+/, '$& --json'), '', outputDir);
    expect(ask === 'Field' ? farthest(output) : (JSON.parse(output) as { cost: number }).cost, Command).toBe(
      expected,
    );
    if (python)
      expect(
        farthest(execFileSync(python, ['-c', Python], { encoding: 'utf8', cwd: outputDir })),
        Python,
      ).toBeCloseTo(expected, 6);
  }

  // One program holds them all. It shares the workspace's build folder and lock file, so little is compiled.
  const root = resolve('..');
  const crates = ['wallbreak', 'wallbreak-formats'].map(
    (name) => `${name} = { path = '${root}/crates/${name}', default-features = false }`,
  );
  const modules = cases.map(
    ({ Rust }, at) => `mod case${at} {\n${Rust.replace('fn main', 'pub fn main')}}\n`,
  );
  writeFileSync(`${outputDir}/Cargo.lock`, readFileSync(`${root}/Cargo.lock`));
  writeFileSync(
    `${outputDir}/Cargo.toml`,
    `[workspace]\n[package]\nname = "snippets"\nedition = "2024"\n[profile.dev]\ndebug = false\n[dependencies]\n${crates.join('\n')}\n`,
  );
  writeFileSync(
    `${outputDir}/src/main.rs`,
    `#![deny(warnings)]\n${modules.join('')}fn main() {${cases.map((_, at) => `case${at}::main().unwrap();`).join('')}}`,
  );
  const printed = shell(
    `CARGO_TARGET_DIR=\${CARGO_TARGET_DIR:-'${root}/target'} cargo run --quiet`,
    '',
    outputDir,
  );
  expect(printed.trim().split('\n').map(farthest)).toEqual(cases.map(({ expected }) => expected));
});

test('a large map is exported as a file that its command reads, and as a PNG', async ({ app, page }, {
  outputDir,
}) => {
  await page.getByLabel('Size of a generated map').selectOption('201 × 301');
  await app.button('Fortress').click();
  await app.settle();
  await app.button('Export').click();
  for (const name of ['Text map', 'PNG']) {
    const [download] = await Promise.all([page.waitForEvent('download'), app.button(name).click()]);
    await download.saveAs(`${outputDir}/${download.suggestedFilename()}`);
  }
  const answer = shell(`${(await app.copied('Copy')).trim()} --json`, '', outputDir);
  expect((JSON.parse(answer) as { cost: number }).cost).toBe(await figure(app, 'Route'));
  const png = readFileSync(`${outputDir}/wallbreak.png`);
  expect([png.toString('ascii', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([
    'PNG',
    301 * 4 + 48,
    201 * 4 + 48,
  ]);
});

test('a saved map opens by itself, whole, with its marks', async ({ app, page }) => {
  const save = async () => {
    await app.button('Export').click();
    const text = (await app.saved('Text map')).toString();
    await app.press('Escape');
    return text;
  };
  const maps: [open: () => Promise<void>, rules: Record<string, string | true>, heading: RegExp][] = [
    [() => app.generate('Fortress'), { 'Breaks, at most': '2', 'Break when': '10' }, /^legend: a=wall:2,/],
    [() => app.lesson(9376), { 'Break cost': '0', 'The outside too': true }, /^terminals: 2,3 11,19\n\*/],
  ];
  for (const [open, rules, heading] of maps) {
    await open();
    const [cost, text] = [await figure(app, 'Route'), await save()];
    expect(text).toMatch(heading);
    for (const content of [text, Buffer.from(`\ufeff\r\n${text.replaceAll('\n', '\r\n')}`, 'utf16le')]) {
      await app.open('S.E');
      await app.drop({ 'map.txt': content });
      await expect(page.locator('#readout')).not.toHaveText(/^1 × 3 /);
      await app.set(rules);
      expect([await figure(app, 'Route'), await save()]).toEqual([cost, text]);
    }
  }
  await app.submit('goals: 0,3\nS..');
  await expect(page.locator('#outcome')).toContainText('the mark 0,3 is off the map');
});

test('a link brings back the map and the rules, and so does a reload', async ({ app, page }) => {
  // More than 128 kinds of cell, so that an entry takes two bytes.
  const costs = Array.from({ length: 140 }, (_, at) => at + 0.5).join(',');
  await app.open(`S,H,D,#,*,${'.,'.repeat(134)}E\n${costs}\n`, { flags: LEGEND });
  await app.set({ ...QUESTIONS[0][1], 'Avoid walls: reach': '2' });
  const [before, link] = [await app.snippets(), await app.copied('Copy link')];
  expect(link).toContain('#3.');
  await expect(page).toHaveURL(link);
  await page.reload();
  await expect(page.getByLabel('Diagonal', { exact: true })).toHaveValue('cut');
  expect(await app.snippets()).toEqual(before);
});

test('links of version 1 keep their meaning', async ({ app, page, site }) => {
  const links = JSON.parse(readFileSync('tests/fixtures/links-v1.json', 'utf8')) as {
    fragment: string;
    ask: string;
    answer: number;
    command: string;
  }[];
  expect(links.length).toBeGreaterThan(0);
  for (const { fragment, ask, answer, command } of links) {
    await page.goto(site + fragment);
    await expect.poll(() => figure(app, ask)).toBe(answer);
    await app.button('Export').click();
    expect(await app.copied('Copy')).toBe(command);
    await page.keyboard.press('Escape');
  }
});

for (const version of [2, 3])
  test(`links of version ${version} keep their meaning`, async ({ app, page, site }) => {
    const links = JSON.parse(readFileSync(`tests/fixtures/links-v${version}.json`, 'utf8')) as {
      fragment: string;
      figures: Record<string, string>;
      output?: string;
      layer?: string;
      about?: string;
      command: string;
    }[];
    expect(links.length).toBeGreaterThan(0);
    for (const { fragment, figures, output, layer, about, command } of links) {
      await page.goto(site + fragment);
      await app.settle();
      for (const [name, text] of Object.entries(figures)) await expect(app.figure(name)).toHaveText(text);
      if (output) await expect(page.locator('#output')).toHaveText(output);
      if (layer) await expect(page.locator('.layer[aria-pressed=true] b')).toHaveText(layer);
      if (about) await expect(page.locator('#lesson')).toContainText(about);
      await app.button('Export').click();
      expect(await app.copied('Copy')).toBe(command);
      await page.keyboard.press('Escape');
    }
  });

test('a damaged link, or one from a later release, is refused', async ({ app, page, site }) => {
  const sound = {
    rows: 1,
    cols: 2,
    floor: 1,
    palette: [7],
    ask: 'route',
    starts: [[0, 0]],
    goals: [[0, 1]],
    terminals: [],
    block: [],
    options: {},
  };
  const link = (changes: object, cells = '\0\0', version = 1) =>
    `#${version}.${deflateSync(`${JSON.stringify({ ...sound, ...changes })}\n${cells}`).toString('base64url')}`;
  await page.goto(site + link({}));
  await expect(app.figure('cost')).toHaveText('7');
  const level = (changes: object) =>
    link(
      { via: [], visit: [], fences: [], links: [], source: { ask: 'route', options: {} }, ...changes },
      '\0\0',
      3,
    );
  await page.goto(site + level({ links: [[[0, 0], [0, 1], 2]] }));
  await expect(app.figure('cost')).toHaveText('2');
  const damaged = [
    '#1.<b>bold</b>',
    link({}).slice(0, -9),
    link({}, '\0'),
    link({}, '\0\x01'),
    link({ rows: 1e9, cols: 1e9 }),
    link({ palette: ['gate:<b>'] }),
    link({ palette: ['start'] }),
    link({}, '\0\0\0'),
    link({ pick: 1 }),
    link({ goals: [[0, 2]] }),
    link({ options: { diagonal: 'cut; echo' } }),
    link({ options: { colour: 1 } }),
    link({ options: { keys: ['a\nb'] } }),
    link({ options: { zone: 'a="; x' } }),
    ...[
      {
        fences: [
          [
            [0, 0],
            [0, 2],
          ],
        ],
      },
      { links: [[[0, 0], [0, 1], '1; echo']] },
      { via: 1 },
    ].map(level),
  ];
  for (const fragment of damaged) {
    await page.goto(`${site}#4.x`);
    await expect(page.locator('#toast')).toContainText('format version 4');
    await page.goto(site + fragment);
    await expect(page.locator('#toast')).toContainText('damaged');
  }
  await expect(app.figure('cost')).toHaveText('2');
});
