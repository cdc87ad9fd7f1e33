// A scene as a link: `#3.` and then base64url of deflated bytes.
//
// Those are a line of JSON, each cell's palette entry as a LEB128 number, and then a judge's input if the map
// came from one. Links outlive releases, so any change to what they mean takes a new version, and the old ones
// stay readable. Version 2 has no stops, fences or links. Version 1 also has no pick and no input, and of the
// source only the problem.

import type { Cell, Fence, Link, Terrain } from 'wallbreak';
import { ASKS, OPTION_NAMES, OPTIONS, type Control } from '../model/options';
import { MARKS, offersPick, question, type Question } from '../model/question';
import type { Scene, Source } from '../model/scene';
import { checkSize, Sheet } from '../model/sheet';
import { PROBLEMS } from '../scenes/problems';
import { runAlone, Unavailable } from '../search/engine';

const VERSION = 3;
/** Browsers refuse an address that is much longer. */
const LONGEST_FRAGMENT = 1_000_000;
/** More than any map that fits the page, so that a short link cannot unpack to fill the memory. */
const MOST_BYTES = 120e6;
const NEWLINE = 10;

type Bytes = Uint8Array<ArrayBuffer>;
type Fields = Record<string, unknown>;

export function pageAddress(): string {
  return location.href.split('#')[0];
}

export async function linkTo(scene: Scene): Promise<string> {
  const bytes = await pack(scene);
  if (bytes.length > (LONGEST_FRAGMENT * 3) / 4)
    throw new Error('this map is too detailed for a link; export it as text');
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `${pageAddress()}#${VERSION}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** The fragment of a text that is a link to a playground, on any host. */
export function fragmentIn(text: string): string | undefined {
  return /^https?:\/\/[^\s#]*(#\d+\.\S*)$/.exec(text.trim())?.[1];
}

export async function fromFragment(fragment: string): Promise<Scene> {
  const [, version = '1', payload = ''] = /^#(\d{1,9})\.(.*)$/.exec(fragment) ?? [];
  if (Number(version) > VERSION)
    throw new Error(`this link has format version ${version}, and this page reads up to version ${VERSION}`);
  try {
    const base64 = payload.replaceAll('-', '+').replaceAll('_', '/');
    return await unpack(
      Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)),
      Number(version),
    );
  } catch (cause) {
    if (cause instanceof Unavailable) throw cause;
    throw new Error('this link is damaged or cut short, so it was not opened', { cause });
  }
}

export async function pack({ sheet, source, question, pick }: Scene): Promise<Bytes> {
  const { rows, cols, floor, palette, cells } = sheet;
  const { judged, ...rest } = source;
  const about = { ...rest, shown: judged?.shown };
  const header = JSON.stringify({ rows, cols, floor, palette, ...question, pick, source: about });
  const body = new Uint8Array(cells.length * (palette.length > 128 ? 4 : 1));
  let length = 0;
  for (let entry of cells) {
    for (; entry >= 128; entry >>>= 7) body[length++] = entry | 128;
    body[length++] = entry;
  }
  const whole = new Blob([header, '\n', body.subarray(0, length), (judged?.input ?? '') as BlobPart]);
  if (whole.size > MOST_BYTES) throw new Error('this input is too large for a link');
  return collect(whole.stream().pipeThrough(new CompressionStream('deflate')));
}

export async function unpack(packed: Bytes, version = VERSION): Promise<Scene> {
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      need((length += chunk.length) <= MOST_BYTES);
      output.enqueue(chunk);
    },
  });
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate'));
  return parse(await collect(stream.pipeThrough(limit)), version);
}

async function collect(stream: ReadableStream<Uint8Array>): Promise<Bytes> {
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function need(condition: boolean): asserts condition {
  if (!condition) throw new Error('a value is out of place');
}

function isAmount(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value < Infinity;
}

function isCount(value: unknown): value is number {
  return isAmount(value) && Number.isSafeInteger(value);
}

function isListOf<T>(value: unknown, isItem: (item: unknown) => item is T): value is T[] {
  return Array.isArray(value) && value.every(isItem);
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}

function suits(control: Control, value: unknown): boolean {
  switch (control.kind) {
    case 'switch':
      return value === true;
    case 'number':
      return isAmount(value);
    case 'count':
      return isCount(value);
    case 'text':
      return isText(value) && new RegExp(`^(${control.pattern})$`, 'v').test(value);
    case 'list':
      return isListOf(value, isText) && suits({ ...control, kind: 'text' }, value.join());
    case 'pair':
      return isListOf(value, control.whole ? isCount : isAmount) && value.length === 2;
    case 'choice':
      return control.choices.some((choice) => choice === value);
  }
}

function parseRules({ ask, options }: Fields): Pick<Question, 'ask' | 'options'> {
  const entries = Object.entries(options as object);
  const isOption = ([key, value]: [string, unknown]) =>
    OPTION_NAMES.some((name) => name === key && suits(OPTIONS[name].control, value));
  need(ASKS.some((known) => known === ask) && entries.every(isOption));
  return { ask: ask as Question['ask'], options: Object.fromEntries(entries) };
}

async function parsePalette(palette: unknown): Promise<Terrain[]> {
  need(isListOf(palette, (entry) => isAmount(entry) || isText(entry)));
  const meanings = await runAlone('meanings', palette.filter(isText));
  let next = 0;
  return palette.map((entry) => (isText(entry) ? meanings[next++] : entry));
}

async function parseSource(fields: Fields, input: Uint8Array): Promise<Source> {
  const { generator, notes, shown } = fields;
  need((generator === undefined || isText(generator)) && (notes === undefined || isListOf(notes, isText)));
  const problem = PROBLEMS.find((problem) => problem === fields.problem);
  const source = { ...parseRules(fields), problem, generator, notes };
  if (input.length === 0) return source;
  need(problem !== undefined && isCount(shown));
  // Worked out again, so that no link can put words in the judge's mouth.
  const answers = await runAlone('answers', problem, input);
  need(shown < answers.length);
  return { ...source, judged: { input, answers, shown } };
}

/** Takes nothing on trust: a link's values end up in commands that people paste into a shell. */
async function parse(bytes: Uint8Array, version: number): Promise<Scene> {
  let at = bytes.indexOf(NEWLINE) + 1;
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at))) as Fields;
  const { rows, cols, floor, pick, problem } = header;
  need(isCount(rows) && isCount(cols) && rows * cols > 0 && (floor === 0 || floor === 1));
  checkSize(rows, cols);

  const palette = await parsePalette(header.palette);
  const cells = new Uint32Array(rows * cols).map(() => {
    let [entry, weight] = [0, 1];
    for (; bytes[at] >= 128; weight *= 128) entry += (bytes[at++] - 128) * weight;
    entry += bytes[at++] * weight;
    need(entry < palette.length);
    return entry;
  });

  const isCell = (cell: unknown): cell is Cell =>
    isListOf(cell, isCount) && cell.length === 2 && cell[0] < rows && cell[1] < cols;
  const isWire = (wire: unknown, length: number): wire is unknown[] =>
    Array.isArray(wire) && wire.length === length && isCell(wire[0]) && isCell(wire[1]);
  const lists: Fields = version > 2 ? header : { ...header, via: [], visit: [], fences: [], links: [] };
  const { fences, links } = lists;
  need(MARKS.every((mark) => isListOf(lists[mark], isCell)));
  need(isListOf(fences, (fence): fence is Fence => isWire(fence, 2)));
  need(isListOf(links, (link): link is Required<Link> => isWire(link, 3) && isAmount(link[2])));
  const marks = Object.fromEntries(MARKS.map((mark) => [mark, lists[mark]]));
  const asked = question({ ...parseRules(header), ...marks, fences, links });
  need(pick === undefined || (isCount(pick) && offersPick(asked, pick)));

  // Of a problem's own rules, version 1 knows only what the link's maker left of them.
  const source =
    version > 1 ? header.source : { problem, ask: asked.ask, options: problem ? asked.options : {} };
  return {
    sheet: new Sheet({ rows, cols, palette, cells }, floor),
    source: await parseSource(source as Fields, bytes.slice(at)),
    question: asked,
    pick,
  };
}
