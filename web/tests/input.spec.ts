import type { Page } from '@playwright/test';
import { expect, test } from './playground';

const MARKUP = '<img src=x id=injected>';

async function drop(page: Page, files: Record<string, string | Buffer>): Promise<void> {
  const listed = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const);
  const dataTransfer = await page.evaluateHandle((listed) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of listed) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, listed);
  await page.dispatchEvent('#map', 'drop', { dataTransfer });
}

test('bad input shows its line, and loses neither the text nor the map', async ({ app, page }) => {
  const cost = (await app.figure('cost').textContent()) ?? '';
  await app.submit('3 3 1\n000\n0x0\n000\n');
  await expect(page.locator('#failure .error')).toContainText('Line 3, column 2');
  await expect(page.locator('#failure mark')).toHaveText('x');
  await expect(page.locator('textarea')).toHaveValue(/0x0/);
  await app.submit('S..\n.~E\n');
  await expect(page.locator('#failure')).toContainText(/Line 2, column 2.*--legend/);
  await app.submit('S..\n.~E\n', { flags: '--legen x' });
  await expect(page.locator('#failure')).toContainText('--legen is no flag');
  await expect(app.figure('cost')).toHaveText(cost);
  await app.open('S#.\n.~E\n', { flags: '--legend="~=5"' });
  await expect(app.figure('cost')).toHaveText('7');
});

test('rules that conflict are refused by name', async ({ app, page }) => {
  await app.set({ Radius: '1' });
  await expect(page.locator('#figures')).toContainText('Radius cannot be used with breaks');
});

test('a dropped file or a paste anywhere is read', async ({ app, page }) => {
  await drop(page, { 'map.csv': Buffer.from('\ufeffS,9,E\r\n1,2.5,1\r\n', 'utf16le') });
  await expect(app.figure('cost')).toHaveText('5.5');
  await drop(page, {
    'floor.pgm': 'P2\n3 2\n255\n254 0 254\n254 254 254\n',
    'floor.yaml':
      'image: floor.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n',
  });
  await expect(page.locator('#readout')).toContainText('2 × 3');
  await expect(page.locator('#figures')).toContainText('place a start');

  await page.evaluate(() => navigator.clipboard.writeText('1 3 1\n010\n'));
  await page.keyboard.press('Control+v');
  await app.button('Solve').click();
  await expect(page.locator('#output')).toHaveText('3');
});

test('a judge input that is too large to draw is still answered', async ({ app, page }) => {
  await app.open(`1 9000 1\n${'0'.repeat(9000)}\n`);
  await expect(page.locator('#output')).toHaveText('9000');
  await expect(page.locator('#lesson')).toContainText('too large to draw');
});

test('text that looks like markup stays text', async ({ app, page }) => {
  await app.open(`Level ${MARKUP}\nS.E\n...\n`);
  await expect(page.locator('#lesson')).toContainText(MARKUP);
  await drop(page, { [`${MARKUP}.txt`]: `S${'.'.repeat(22)}\n${MARKUP}\n` });
  await expect(page.locator('#failure pre')).toContainText(MARKUP);
  await expect(page.locator('dialog[open] footer')).toContainText(MARKUP);
  await expect(page.locator('#injected')).toHaveCount(0);
});
