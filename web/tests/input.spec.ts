import { readFileSync } from 'node:fs';
import { expect, test } from './playground';

const MARKUP = '<img src=x id=injected>';
const ROS_YAML =
  'image: floor.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.1\n';

test('bad input shows its line, and loses neither the text nor the map', async ({ app, page }) => {
  const cost = (await app.figure('cost').textContent()) ?? '';
  await app.submit('3 3 1\n000\n0x0\n000\n');
  await expect(page.locator('#outcome .error')).toContainText('Line 3, column 2');
  await expect(page.locator('#outcome mark')).toHaveText('x');
  await expect(page.locator('textarea')).toHaveValue(/0x0/);
  await app.submit('S..\n.~E\n');
  await expect(page.locator('#outcome')).toContainText(/Line 2, column 2.*--legend/);
  await app.submit('S..\n.~E\n', { flags: '--legen x' });
  await expect(page.locator('#outcome')).toContainText('--legen is no flag');
  await expect(app.figure('cost')).toHaveText(cost);
  await app.open('S#.\n.~E\n', { flags: '--legend="~=5"' });
  await expect(app.figure('cost')).toHaveText('7');
});

test('errors name rules by their labels', async ({ app, page }) => {
  const figures = page.locator('#figures');
  await app.set({ Radius: '1' });
  await expect(figures).toContainText('“Radius” cannot be used with “Breaks, at most”');
  await expect(figures).toContainText('walls breaks none');
  await app.lesson(23563);
  await app.set({ 'Avoid walls: reach': '2' });
  await expect(figures).toContainText('“Avoid walls” cannot be used with “Ride walls”');
  await app.button('Reset').click();
  await app.set({ 'Cell size: height': '0' });
  await expect(figures).toContainText('“Cell size” must be');
});

test('a dropped file or a paste anywhere is read', async ({ app, page }) => {
  await app.drop({ 'map.csv': Buffer.from('\ufeffS,9,E\r\n1,2.5,1\r\n', 'utf16le') });
  await expect(app.figure('cost')).toHaveText('5.5');
  await app.drop({
    'floor.pgm': 'P2\n3 2\n255\n254 0 254\n254 254 254\n',
    'floor.yaml': ROS_YAML,
  });
  await expect(page.locator('#readout')).toContainText('2 × 3');
  await expect(page.locator('#figures')).toContainText('place a start');
  await app.drop({
    'hill.prj': 'LOCAL_CS["metres"]',
    'hill.asc': 'ncols 4\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n2 3 4 5\n',
  });
  await expect(page.locator('#readout')).toContainText('1 × 4');

  await app.paste('1 3 1\n010\n');
  await app.button('Solve').click();
  await expect(page.locator('#output')).toHaveText('3');
});

test('a judge input that is too large to draw is answered apart from the map on show', async ({
  app,
  page,
}) => {
  await app.lesson(9376);
  const before = await app.shown();
  await app.drop({ 'input.txt': `2100 2100 1\n${`${'0'.repeat(2100)}\n`.repeat(2100)}` });
  await app.button('Solve').click();
  await expect(page.locator('#outcome')).toContainText(
    /for 16933: Break walls by day4199.*too large to draw/,
  );
  await app.press('Escape');
  expect(await app.shown()).toEqual(before);
});

test("a ROS map's picture may follow its YAML", async ({ app, page }) => {
  await app.choose({ 'floor.yaml': ROS_YAML });
  await expect(page.locator('#outcome')).toContainText('floor.pgm');
  await app.choose({ 'floor.pgm': 'P2\n3 1\n255\n254 205 0\n' });
  await expect(page.locator('#readout')).toContainText('1 × 3');
  await page.mouse.move(...(await app.places(1, 3))([0, 1]));
  await expect(page.locator('#readout')).toHaveText('0,1 solid');
});

test('a second legend adds to the first, as on the command line', async ({ app }) => {
  await app.open('S56E', { flags: '--legend 5=2 --legend 6=3' });
  await expect(app.figure('cost')).toHaveText('6');
});

test('nothing of one input is left for the next', async ({ app, page }) => {
  const cost = app.figure('cost');
  await app.open('S5E\n...', { flags: '--legend 5=wall' });
  await expect(cost).toHaveText('4');
  await app.choose({ 'next.txt': 'S5E' });
  await expect(cost).toHaveText('6');

  // Nor of one that failed.
  await app.submit('S5~E', { flags: '--legend 5=wall' });
  await expect(page.locator('#outcome')).toContainText('unknown symbol');
  await app.choose({ 'next.txt': 'S55E' });
  await expect(cost).toHaveText('11');

  for (const [map, expected] of [
    ['S..E\n', '3'],
    ['S.E\n', '2'],
  ]) {
    await app.button('Open').click();
    await app.paste(map);
    await app.button('Solve').click();
    await expect(cost).toHaveText(expected);
  }

  const kind = page.getByLabel('Read as');
  await app.button('Open').click();
  await kind.selectOption('1261');
  await app.paste('3 1\n010\n');
  await expect(kind).toHaveValue('1261');
  await app.press('Escape');
  await app.paste('S...E');
  await expect(kind).toHaveValue('');
});

test('a paste goes to a box only if it belongs there', async ({ app, page }) => {
  const breaks = page.getByLabel('Breaks, at most');
  await breaks.selectText();
  await app.paste('3');
  await expect(app.figure('breaks')).toHaveText('3');
  await app.paste('1 3 1\n010\n');
  await expect(app.box).toHaveValue('1 3 1\n010\n');
  await expect(breaks).toHaveValue('3');
});

test('a picture, a link and a long text can be pasted', async ({ app, page }) => {
  const [first, link] = [await app.shown(), await app.copied('Copy link')];
  await page.evaluate(
    (bytes) =>
      navigator.clipboard.write([
        new ClipboardItem({ 'image/png': new Blob([new Uint8Array(bytes)], { type: 'image/png' }) }),
      ]),
    [...readFileSync('../examples/maps/maze.png')],
  );
  await app.press('Control+v');
  await expect(page.locator('#readout')).toContainText('25 × 41');

  await app.paste(link.replace('127.0.0.1', 'playground.example'));
  await expect(app.figure('cells')).toHaveText('43');
  expect(await app.shown()).toEqual(first);

  await app.paste(`500 500 1\n${`${'0'.repeat(500)}\n`.repeat(500)}`);
  await expect(app.box).toHaveValue(/^500 500 1\n000/);
  await expect(page.locator('dialog[open] footer')).toContainText('pasted text (250,510 bytes)');
  await app.press('Enter');
  await expect(page.locator('#output')).toHaveText('999');
});

test('text that looks like markup stays text', async ({ app, page }) => {
  await app.open(`Level ${MARKUP}\nS.E\n...\n`);
  await expect(page.locator('#lesson')).toContainText(MARKUP);
  await app.drop({ [`${MARKUP}.txt`]: `S${'.'.repeat(22)}\n${MARKUP}\n` });
  await expect(page.locator('#outcome pre')).toContainText(MARKUP);
  await expect(page.locator('dialog[open] footer')).toContainText(MARKUP);
  await expect(page.locator('#injected')).toHaveCount(0);
});
