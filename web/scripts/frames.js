// Times a game's frame in Chromium on each of the package's modules, and prints lines for `scripts/compare`.

import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { chromium } from '@playwright/test';

const dist = new URL('../package/dist/', import.meta.url);
const print = (figure, value) => {
  console.log(JSON.stringify({ figure, value }));
  console.error(`${figure}: ${value}`);
};

/** Runs in the page: a wall goes up or comes down, the flow is repaired, and each unit takes a step. */
async function frames(entry) {
  const { Grid, init } = await import(`./${entry}.js`);
  await init();
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const grid = new Grid(512, 512, { walls: Array.from({ length: 512 * 512 }, () => random(10) === 0) });
  grid.set([256, 256], 1);
  const flow = grid.flow([256, 256], { diagonal: 'strict' });
  const spawns = Int32Array.from({ length: 2000 }, () => random(512));
  const frame = (cell, terrain) => {
    const units = spawns.slice();
    const start = performance.now();
    grid.set(cell, terrain);
    flow.update();
    flow.advance(units);
    return performance.now() - start;
  };
  const both = (cell) => [frame(cell, 'wall'), frame(cell, 1)];
  const times = Array.from({ length: 250 }, () => both([random(512), random(512)])).flat();
  // Beside the goal an edit changes most. The browser optimises that code only after it has run a few times.
  const rounds = Array.from({ length: 12 }, () => Math.max(...[255, 257].flatMap((row) => both([row, 256]))));
  const [usual, cold] = [times.sort((one, other) => one - other)[250], Math.max(...times, ...rounds)];
  return `${usual.toFixed(2)} ms; ${Math.max(...rounds.slice(6)).toFixed(1)} ms at worst once warm, and ${cold.toFixed(1)} ms before`;
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
for (const [entry, name, module] of [
  ['index', 'wallbreak', 'wallbreak.wasm'],
  ['engine', 'wallbreak/engine', 'engine.wasm'],
]) {
  const page = await browser.newPage();
  // Only an isolated page has a fine clock.
  const headers = {
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  };
  await page.route('**/*', (route) => {
    const file = new URL(route.request().url()).pathname.slice(1);
    return route.fulfill(
      file ? { path: new URL(file, dist).pathname } : { contentType: 'text/html', headers },
    );
  });
  await page.goto('http://localhost/');
  print(
    `A frame with 1,000 units and one edit, scatter, by ${name} in Chromium`,
    await page.evaluate(frames, entry),
  );
  const size = gzipSync(readFileSync(new URL(module, dist)), { level: 9 }).length;
  print(`${module}, gzipped`, `${Math.round(size / 1000).toLocaleString('en')} kB`);
}
await browser.close();
