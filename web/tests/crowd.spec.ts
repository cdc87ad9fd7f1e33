// The crowd, judged by what is drawn: its canvas against the map's, in every frame.

import type { Page } from '@playwright/test';
import type { Cell } from 'wallbreak';
import { pixel, THEMES } from '../src/draw/colors';
import { expect, seeded, test, type Playground } from './playground';

/** From now on, counts the frames that show units, and the pixels of units that lie on a wall or solid. */
async function watchWalls(page: Page): Promise<() => Promise<{ frames: number; inWalls: number }>> {
  const seen = await page.evaluateHandle(([wall, solid]) => {
    const seen = { frames: 0, inWalls: 0 };
    const look = () => {
      const [map, units] = [...document.querySelectorAll<HTMLCanvasElement>('#map, #units')].map((canvas) => {
        const image = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height);
        return new Uint32Array(image?.data.buffer ?? new ArrayBuffer(0));
      });
      let drawn = 0;
      for (let at = 0; at < units.length; at++) {
        if (units[at] === 0) continue;
        drawn = 1;
        // The edge of a cell may run through a pixel.
        if (units[at] >>> 24 > 127 && (map[at] === wall || map[at] === solid)) seen.inWalls++;
      }
      seen.frames += drawn;
      requestAnimationFrame(look);
    };
    look();
    return seen;
  }, [THEMES.light.wall, THEMES.light.solid].map(pixel));
  return () => seen.jsonValue();
}

function units(page: Page): Promise<string> {
  return page.locator('#units').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
}

async function tally(page: Page, what: 'arrived' | 'cut off'): Promise<number> {
  return Number(new RegExp(`(\\d+) ${what}`).exec(await page.locator('#tally').innerText())?.[1] ?? 0);
}

async function expectArrivals(page: Page): Promise<void> {
  const before = await tally(page, 'arrived');
  await expect.poll(() => tally(page, 'arrived'), { intervals: [30] }).toBeGreaterThan(before);
}

async function turnOn(app: Playground): Promise<void> {
  await app.button('Crowd').click();
  await app.page.getByLabel('Size of the crowd').selectOption('1000');
  await expectArrivals(app.page);
}

test('no unit is ever drawn in a wall, whatever is painted and whatever the rules', async ({ app, page }) => {
  await app.generate('Plaza');
  await page.getByLabel('Size of the crowd').selectOption('1000');
  await page.getByLabel('Brush').fill('3');
  const [seen, random] = [await watchWalls(page), seeded(1)];
  const anywhere = (): Cell => [Math.floor(random() * 21), Math.floor(random() * 24)];
  const rounds: Record<string, string>[] = [
    { Diagonal: 'squeeze', 'Break cost': '0' },
    { Diagonal: 'never', Hexagons: 'odd-r' },
  ];
  for (const rules of rounds) {
    await app.set(rules);
    const at = await app.places(21, 31, rules.Hexagons ? 'odd-r' : undefined);
    for (const tool of '132') {
      await page.locator('#map').press(tool);
      await app.drag(at(anywhere()), at(anywhere()));
    }
    await app.press('Control+z Control+z');
    await expectArrivals(page);
  }
  // Its cells are smaller than its units.
  await app.generate('Maze', '201 × 301');
  const { frames: before } = await seen();
  expect(before).toBeGreaterThan(20);
  await expect.poll(async () => (await seen()).frames, { intervals: [30] }).toBeGreaterThan(before + 5);
  const { inWalls } = await seen();
  expect(inWalls).toBe(0);
});

test('the crowd re-routes during a stroke, after undo, by a link and when the goal moves', async ({
  app,
  page,
}) => {
  await app.open('S......\n.......\n......E');
  await turnOn(app);
  const at = await app.places(3, 7);
  const cutOff = () => expect.poll(() => tally(page, 'cut off'), { intervals: [30] });
  await page.mouse.move(...at([0, 5]));
  await page.mouse.down();
  await page.mouse.move(...at([2, 5]));
  await cutOff().toBeGreaterThan(300);
  await page.mouse.up();
  await app.press('Control+z');
  await cutOff().toBe(0);
  await app.press('Control+y');
  await cutOff().toBeGreaterThan(100);
  await app.press('l');
  await app.drag(at([1, 4]), at([1, 6]));
  await cutOff().toBe(0);
  await app.press('Control+z t');
  await cutOff().toBeGreaterThan(100);
  await app.drag(at([1, 4]));
  await app.drag(at([1, 6]));
  await cutOff().toBe(0);
  await app.press('Control+z 1');
  await cutOff().toBeGreaterThan(100);
  await page.getByLabel('Size of the crowd').selectOption('100');
  await app.drag(at([2, 6]), at([1, 2]));
  await cutOff().toBeLessThan(50);
  await expectArrivals(page);
});

test('the crowd says what it leaves out, and why there is none', async ({ app, page }) => {
  const note = page.locator('#crowd [role=status]');
  await app.generate('Fortress');
  await turnOn(app);
  await app.set({ 'Turn cost': '2' });
  await expect(note).toHaveText('The crowd breaks no walls, takes gates as open and ignores “Turn cost”.');
  await app.set({ Hexagons: 'odd-r', Diagonal: 'cut' });
  await expect(note).toHaveText(/^No crowd: .*“Diagonal”/);
  await app.button('Reset').click();
  await app.generate('Dungeon');
  await expect(note).toHaveText('The crowd picks up no keys.');
  await app.set({ 'Keys in hand': 'a,b,c' });
  await expectArrivals(page);
});

test('under reduced motion the crowd starts paused, and it is no part of the link', async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  const link = await app.copied('Copy link');
  await app.press('c');
  await expect(page.locator('#crowd [role=status]')).toHaveText('The crowd breaks no walls.');
  await expect.poll(async () => (await units(page)).length, { intervals: [30] }).toBeGreaterThan(20_000);
  await app.settle();
  const still = await units(page);
  await app.settle();
  expect(await units(page)).toBe(still);
  await app.button('Let the crowd walk').press('Enter');
  await expect.poll(() => units(page)).not.toBe(still);
  expect(await app.copied('Copy link')).toBe(link);
  await app.press('c');
  await expect(page.locator('#units')).toBeHidden();
});
