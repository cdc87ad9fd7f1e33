// A scene as the fragment of a link: `#1.` and then base64url of deflated bytes.
//
// In version 1 those are a line of JSON, and then each cell's palette entry as a LEB128 number. Links outlive
// releases, so any change to what they mean takes a new version, and the old one stays readable.

import type { Cell, Terrain } from 'wallbreak';
import type { Scene } from '../model/document';
import { ASKS, MARKS, OPTION_NAMES, OPTIONS, question, type Control, type Question } from '../model/question';
import { checkSize, Sheet } from '../model/sheet';
import { PROBLEMS } from '../scenes/problems';

const VERSION = '1';
/** More than any map that fits the page, so that a short link cannot unpack to fill the memory. */
const MOST_BYTES = 120e6;
const NEWLINE = 10;

export async function toFragment({ sheet, question, problem }: Scene): Promise<string> {
  const { rows, cols, floor, palette, cells } = sheet;
  const header = JSON.stringify({ rows, cols, floor, palette, problem, ...question });
  const body = new Uint8Array(cells.length * (palette.length > 128 ? 4 : 1));
  let length = 0;
  for (let entry of cells) {
    for (; entry >= 128; entry >>>= 7) body[length++] = entry | 128;
    body[length++] = entry;
  }
  const packed = new Blob([header, '\n', body.subarray(0, length)])
    .stream()
    .pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `#${VERSION}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

export async function fromFragment(fragment: string): Promise<Scene> {
  const [, version = VERSION, payload = ''] = /^#(\d{1,9})\.(.*)$/.exec(fragment) ?? [];
  if (version !== VERSION)
    throw new Error(`this link has format version ${version}, and this page reads version ${VERSION}`);
  try {
    return parse(await unpack(payload));
  } catch (cause) {
    throw new Error('this link is damaged or cut short, so it was not opened', { cause });
  }
}

async function unpack(payload: string): Promise<Uint8Array> {
  const packed = Uint8Array.from(atob(payload.replaceAll('-', '+').replaceAll('_', '/')), (byte) =>
    byte.charCodeAt(0),
  );
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      need((length += chunk.length) <= MOST_BYTES);
      output.enqueue(chunk);
    },
  });
  const stream = new Blob([packed])
    .stream()
    .pipeThrough(new DecompressionStream('deflate'))
    .pipeThrough(limit);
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

function isTerrain(value: unknown): value is Terrain {
  return (
    isAmount(value) ||
    (typeof value === 'string' && /^(solid|gate:[01]+|wall(:[1-9]\d*(:\d+(\.\d+)?)?)?)$/.test(value))
  );
}

function suits(control: Control, value: unknown): boolean {
  switch (control.kind) {
    case 'switch':
      return value === true;
    case 'number':
      return isAmount(value);
    case 'count':
      return isCount(value);
    case 'pattern':
      return typeof value === 'string' && /^[01]+$/.test(value);
    case 'pair':
      return isListOf(value, isAmount) && value.length === 2;
    case 'choice':
      return control.choices.some((choice) => choice === value);
  }
}

/** Takes nothing on trust: a link's values end up in commands that people paste into a shell. */
function parse(bytes: Uint8Array): Scene {
  let at = bytes.indexOf(NEWLINE) + 1;
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at))) as Record<string, unknown>;
  const { rows, cols, floor, palette } = header;
  need(
    isCount(rows) &&
      isCount(cols) &&
      rows * cols > 0 &&
      (floor === 0 || floor === 1) &&
      isListOf(palette, isTerrain),
  );
  checkSize(rows, cols);

  const cells = new Uint32Array(rows * cols).map(() => {
    let [entry, weight] = [0, 1];
    for (; bytes[at] >= 128; weight *= 128) entry += (bytes[at++] - 128) * weight;
    entry += bytes[at++] * weight;
    need(entry < palette.length);
    return entry;
  });
  need(at === bytes.length);

  const isCell = (cell: unknown): cell is Cell =>
    isListOf(cell, isCount) && cell.length === 2 && cell[0] < rows && cell[1] < cols;
  need(MARKS.every((mark) => isListOf(header[mark], isCell)) && ASKS.some((ask) => ask === header.ask));
  const options = Object.entries(header.options as object);
  need(
    options.every(([key, value]) =>
      OPTION_NAMES.some((name) => name === key && suits(OPTIONS[name].control, value)),
    ),
  );
  const { ask, starts, goals, terminals, block } = header as unknown as Question;
  return {
    sheet: new Sheet({ rows, cols, palette, cells }, floor),
    question: question({ ask, starts, goals, terminals, block, options: Object.fromEntries(options) }),
    problem: PROBLEMS.find((problem) => problem === header.problem),
  };
}
