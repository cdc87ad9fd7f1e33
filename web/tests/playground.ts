// The built site on a free loopback port, and the ways a user works it.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { preview } from 'vite';
import type { Cell, Hex } from 'wallbreak';
import { Camera } from '../src/draw/camera';
import { Lattice } from '../src/model/lattice';

/** Runs a shell script with the command line on its path. */
export function shell(script: string, input = '', cwd?: string): string {
  const binary = process.env.WALLBREAK_BIN;
  if (!binary) throw new Error('set WALLBREAK_BIN, or run scripts/test-web');
  const env = { ...process.env, PATH: `${dirname(binary)}:${process.env.PATH ?? ''}` };
  return execFileSync('bash', ['-c', script], {
    input,
    env,
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 1e8,
  });
}

export type Files = Record<string, string | Buffer>;

/** The same numbers from 0 to 1 for the same seed. */
export function seeded(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export class Playground {
  constructor(readonly page: Page) {}

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  figure(name: string): Locator {
    return this.page.locator(`[data-figure=${name}]`);
  }

  get story(): Locator {
    return this.page.locator('#story');
  }

  get toast(): Locator {
    return this.page.locator('#toast');
  }

  get box(): Locator {
    return this.page.getByLabel('A judge input or a map', { exact: true });
  }

  /** Waits until the answer on show is to the question on show. */
  async settle(): Promise<void> {
    const frames = () =>
      this.page.evaluate(
        () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
      );
    await frames();
    await this.page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
    // A panel that came with the answer resizes the map, which is drawn again a frame later.
    await frames();
  }

  picture(): Promise<string> {
    return this.page.locator('#map').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }

  /** All that the page shows of its document, once it has settled with no cursor on the map. */
  async shown(): Promise<Record<string, unknown>> {
    await this.page.mouse.move(0, 0);
    await this.page.locator('#map').blur();
    await this.settle();
    return this.page.evaluate(() => {
      const visible = <E extends Element>(selector: string) =>
        [...document.querySelectorAll<E>(selector)].filter((element) => element.checkVisibility());
      const digest = (canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
        return data?.reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, 0);
      };
      return {
        text: visible<HTMLElement>('#lesson, #figures, #chart, #layers, #story, #readout, #busy').map(
          ({ innerText }) => innerText,
        ),
        values: visible<HTMLInputElement>('#rules :is(input, select), #layers input, #player input').map(
          ({ id, type, value, checked }) => `${id}=${String(type === 'checkbox' ? checked : value)}`,
        ),
        pressed: visible('[aria-pressed=true]:not(#toolbar *), :is(#rules, #player) :disabled, .old').map(
          (element) => element.ariaLabel ?? element.textContent,
        ),
        points: visible('#chart .point').map(({ ariaLabel }) => ariaLabel),
        pictures: visible<HTMLCanvasElement>('canvas').map(digest),
      };
    });
  }

  /** Opens a link in a page that shares no storage with this one. */
  async elsewhere<T>(link: string, look: (other: Playground) => Promise<T>): Promise<T> {
    const context = await this.page.context().browser()?.newContext();
    if (!context) throw new Error('the page has no browser');
    const page = await context.newPage();
    await page.goto(link);
    const seen = await look(new Playground(page));
    await context.close();
    return seen;
  }

  async generate(name: string, size = '21 × 31'): Promise<void> {
    await this.page.getByLabel('Size of a generated map').selectOption(size);
    await this.button(name).click();
    await this.settle();
  }

  async lesson(problem: number): Promise<void> {
    await this.button(new RegExp(`^${problem}`)).click();
    await this.settle();
  }

  async press(keys: string): Promise<void> {
    for (const key of keys.split(' ')) await this.page.keyboard.press(key);
  }

  async paste(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.press('Control+v');
  }

  async drop(files: Files): Promise<void> {
    const listed = Object.entries(files).map(([name, content]) => [
      name,
      Buffer.from(content).toString('base64'),
    ]);
    const dataTransfer = await this.page.evaluateHandle((listed) => {
      const transfer = new DataTransfer();
      for (const [name, base64] of listed)
        transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
      return transfer;
    }, listed);
    await this.page.dispatchEvent('#map', 'drop', { dataTransfer });
  }

  async choose(files: Files): Promise<void> {
    if (!(await this.button('Solve').isVisible())) await this.button('Open').click();
    const [chooser] = await Promise.all([
      this.page.waitForEvent('filechooser'),
      this.button('Choose files…').click(),
    ]);
    await chooser.setFiles(
      Object.entries(files).map(([name, content]) => ({ name, mimeType: '', buffer: Buffer.from(content) })),
    );
  }

  /** Saves a file from the open Export dialog. */
  async saved(button: 'Text map' | 'PNG'): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button(button).click()]);
    return readFileSync(await download.path());
  }

  async submit(text: string, { kind, flags }: { kind?: string; flags?: string } = {}): Promise<void> {
    if (!(await this.button('Solve').isVisible())) await this.button('Open').click();
    await this.box.fill(text);
    if (kind !== undefined) await this.page.getByLabel('Read as').selectOption(kind);
    if (flags !== undefined) await this.page.getByLabel('Flags').fill(flags);
    await this.button('Solve').click();
  }

  async open(text: string, options?: { kind?: string; flags?: string }): Promise<void> {
    await this.submit(text, options);
    await expect(this.button('Solve')).toBeHidden();
    await this.settle();
  }

  async set(options: Record<string, string | true>): Promise<void> {
    for (const [label, value] of Object.entries(options)) {
      const control = this.page.getByLabel(label, { exact: true });
      if (value === true) await control.check();
      else if (await control.evaluate((element) => element.matches('select')))
        await control.selectOption(value);
      else await control.fill(value);
    }
    await this.settle();
  }

  /** Where each cell is on the screen, while a map of this size is fitted. */
  async places(rows: number, cols: number, hex?: Hex): Promise<(cell: Cell) => [number, number]> {
    const box = await this.page.locator('#map').boundingBox();
    if (!box) throw new Error('the map is not on show');
    const camera = new Camera();
    camera.lattice = new Lattice(hex);
    camera.resize(box.width, box.height);
    camera.fit({ rows, cols });
    return (cell) => [box.x + camera.centre(cell)[0], box.y + camera.centre(cell)[1]];
  }

  async drag(from: [number, number], to = from): Promise<void> {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to);
    await this.page.mouse.up();
  }

  async copied(button: string): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(''));
    await this.button(button).click();
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe('');
    return read();
  }

  async snippets(): Promise<Record<'Command' | 'Python' | 'Rust', string>> {
    const snippets = { Command: '', Python: '', Rust: '' };
    await this.button('Export').click();
    for (const language of ['Command', 'Python', 'Rust'] as const) {
      await this.button(language).click();
      snippets[language] = await this.copied('Copy');
    }
    await this.page.keyboard.press('Escape');
    return snippets;
  }
}

export const test = base.extend<{ app: Playground }, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await preview({ preview: { port: 0 } });
      await use(server.resolvedUrls?.local[0] ?? '');
      await server.close();
    },
    { scope: 'worker' },
  ],

  /** Every test also fails on an uncaught error, a breach of the page's policy or an outside request. */
  async app({ page, context, site }, use) {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    context.on('request', (request) => request.url().includes(site) || faults.push(request.url()));
    await page.goto(site);
    await expect(page.locator('#output')).toBeVisible();
    const app = new Playground(page);
    await app.settle();
    await use(app);
    expect(faults).toEqual([]);
  },
});

export { expect };
