// Pasted text and dropped files.

import { WallbreakError, type Problem } from 'wallbreak';
import { isTyping } from '../input/keyboard';
import { guessProblem, PROBLEM_NAMES, PROBLEMS } from '../scenes/problems';
import { parseFlags } from '../share/flags';
import { attempt, button, dialog, h, icon, replace, sentence } from './dom';
import type { Library } from './library';

interface Upload {
  name: string;
  bytes: Uint8Array;
}

/** A text box is slow with more than this, so a longer paste is kept as a file. */
const LONGEST_TEXT = 200_000;
const LARGEST_FILE = 300e6;
const EXCERPT_REACH = 30;

function decode(bytes: Uint8Array): string {
  const wide =
    bytes[0] === 0xff && bytes[1] === 0xfe
      ? 'utf-16le'
      : bytes[0] === 0xfe && bytes[1] === 0xff
        ? 'utf-16be'
        : undefined;
  return new TextDecoder(wide).decode(bytes);
}

/** The line that an error names, with the character at fault marked. */
function excerpt(text: string, line: number, column: number): HTMLElement {
  const characters = Array.from(text.split(/\r\n|\r|\n/, line).at(line - 1) ?? '');
  const first = Math.max(column - 1 - EXCERPT_REACH, 0);
  const part = (from: number, to: number) => characters.slice(from, to).join('');
  const before = `${first > 0 ? '…' : ''}${part(first, column - 1)}`;
  return h(
    'pre',
    {},
    h('span', {}, `${line} │ `),
    before,
    h('mark', {}, part(column - 1, column) || ' '),
    part(column, column + EXCERPT_REACH),
  );
}

/** Of several files, the one that names the others. */
function mainFirst(uploads: Upload[]): Upload[] {
  const isMain = ({ name }: Upload) => Number(/\.(ya?ml|tm[xj]|json)$/i.test(name));
  return uploads.toSorted((a, b) => isMain(b) - isMain(a));
}

export function openButton(library: Library): HTMLElement {
  let uploads: Upload[] = [];
  let kindIsChosen = false;
  const text = h('textarea', {
    rows: 10,
    spellcheck: 'false',
    wrap: 'off',
    autofocus: true,
    'aria-label': 'A judge input or a map',
    placeholder: 'Paste a judge input or a map, or drop a file anywhere.',
  });
  const kind = h(
    'select',
    {},
    new Option('A map', ''),
    ...PROBLEMS.map((problem) => new Option(`${problem}: ${PROBLEM_NAMES[problem]}`, String(problem))),
  );
  const flags = h('input', {
    type: 'text',
    spellcheck: 'false',
    autocapitalize: 'off',
    placeholder: "--legend '~=5,D=gate:10'",
  });
  const picker = h('input', { type: 'file', multiple: true, hidden: true });
  const [files, failure] = [h('span', { class: 'grow' }), h('div', { id: 'failure', role: 'alert' })];

  const changed = (head: string) => {
    if (!kindIsChosen) kind.value = String(guessProblem(head) ?? '');
    flags.disabled = kind.value !== '';
    replace(files, uploads.map(({ name }) => name).join(', '));
    replace(failure);
  };

  const submit = async () => {
    const [main, ...others] = uploads as [Upload?, ...Upload[]];
    const content = main?.bytes ?? text.value;
    try {
      const companions = Object.fromEntries(others.map(({ name, bytes }) => [name, bytes]));
      if (kind.value) await library.openJudge(Number(kind.value) as Problem, content);
      else await library.openMap(content, { ...parseFlags(flags.value), name: main?.name, companions });
      box.close();
    } catch (error) {
      const { line, column = 1 } = error instanceof WallbreakError ? error : ({} as Partial<WallbreakError>);
      const source = () => (main ? decode(main.bytes) : text.value);
      replace(
        failure,
        h('p', { class: 'error' }, sentence((error as Error).message)),
        line !== undefined && excerpt(source(), line, column),
      );
      if (!box.open) box.showModal();
    }
  };

  const take = (given: Upload[]) => {
    [uploads, text.value, kindIsChosen] = [mainFirst(given), '', false];
    changed(decode(uploads[0].bytes.subarray(0, LONGEST_TEXT)));
  };

  const takeFiles = (given: File[]) =>
    attempt(async () => {
      const large = given.find(({ size }) => size > LARGEST_FILE);
      if (large) throw new Error(`${large.name} is too large for this page; the command line reads it`);
      if (given.length === 0) return;
      take(
        await Promise.all(
          given.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })),
        ),
      );
      if (!box.open) flags.value = '';
      // Several problems share one format, so the user is asked which this is.
      if (kind.value) box.showModal();
      else await submit();
    });

  const box = dialog(
    'Open a judge input or a map',
    text,
    h(
      'div',
      { class: 'fields' },
      h('label', {}, 'Read as', kind),
      h('label', { class: 'grow' }, 'Flags', flags),
    ),
    failure,
    h(
      'footer',
      {},
      button({}, picker.click.bind(picker), 'Choose files…'),
      picker,
      files,
      button({ class: 'primary' }, submit, 'Solve'),
    ),
  );

  text.addEventListener('input', () => {
    uploads = [];
    changed(text.value);
  });
  kind.addEventListener('change', () => {
    kindIsChosen = true;
    changed('');
  });
  box.addEventListener('close', () => (kindIsChosen = false));
  box.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey || event.target === flags)) return;
    event.preventDefault();
    void submit();
  });
  picker.addEventListener('change', () => {
    void takeFiles([...(picker.files ?? [])]);
    picker.value = '';
  });
  document.addEventListener('paste', (event) => {
    const pasted = event.clipboardData?.getData('text') ?? '';
    const isLong = pasted.length > LONGEST_TEXT;
    if (pasted === '' || (isTyping(event) && !(event.target === text && isLong))) return;
    event.preventDefault();
    if (isLong) take([{ name: 'pasted text', bytes: new TextEncoder().encode(pasted) }]);
    else {
      [uploads, text.value] = [[], pasted];
      changed(pasted);
    }
    box.showModal();
  });
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') void takeFiles([...event.dataTransfer.files]);
    });
  }
  return button({ 'aria-label': 'Open' }, box.showModal.bind(box), icon('open'), h('span', {}, 'Open'));
}
