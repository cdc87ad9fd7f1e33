// The built site on a free loopback port, and the ways a user works it.

import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { preview } from 'vite';
import type { Cell } from 'wallbreak';
import { Camera } from '../src/draw/camera';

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

  /** Waits until the answer on show is to the question on show. */
  async settle(): Promise<void> {
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    await expect(this.page.locator('#answer')).toHaveAttribute('aria-busy', 'false');
  }

  async submit(text: string, { kind, flags }: { kind?: string; flags?: string } = {}): Promise<void> {
    if (!(await this.button('Solve').isVisible())) await this.button('Open').click();
    await this.page.getByLabel('A judge input or a map', { exact: true }).fill(text);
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
  async places(rows: number, cols: number): Promise<(cell: Cell) => [number, number]> {
    const box = await this.page.locator('#map').boundingBox();
    if (!box) throw new Error('the map is not on show');
    const camera = new Camera();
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
