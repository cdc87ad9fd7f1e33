// The dialog that takes pasted text and dropped files. It holds one thing, until that has been opened.

import { WallbreakError, type Problem } from 'wallbreak';
import type { App } from '../app';
import { isTyping } from '../input/keyboard';
import { guessProblem, PROBLEMS, problemTitle } from '../scenes/problems';
import { readJudge, readMap, Undrawn } from '../scenes/read';
import { parseFlags } from '../share/flags';
import { fragmentIn, fromFragment } from '../share/link';
import { attempt, button, dialog, h, icon, replace, sentence } from './dom';
import { openWithRules } from './library';
import { decode, goWith, readUploads, type Upload } from './uploads';

/** A text box is slow with more than this, so a longer paste is kept as a file. */
const LONGEST_TEXT = 200_000;
const PREVIEW = { lines: 9, columns: 200 };
const EXCERPT_REACH = 30;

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

function preview(head: string): string {
  if (head.includes('\0')) return '';
  const lines = head.split(/\r\n|\r|\n/);
  const shown = lines.slice(0, PREVIEW.lines).map((line) => line.slice(0, PREVIEW.columns));
  return shown.join('\n') + (lines.length > PREVIEW.lines + 1 ? '\n…' : '');
}

/** The answers to an input that cannot go on the page, and so stay with their input. */
function undrawn(problem: Problem, { message, answers }: Undrawn): HTMLElement[] {
  return [
    h('h3', {}, `Judge’s output for ${problemTitle(problem)}`),
    h('pre', { class: 'answers' }, answers.join('\n')),
    h('p', { class: 'hint' }, `${sentence(message)} The page behind still shows the earlier map.`),
  ];
}

export function openButton(app: App): HTMLElement {
  let uploads: Upload[] = [];
  let kindIsChosen = false;
  const text = h('textarea', {
    rows: 10,
    spellcheck: 'false',
    wrap: 'off',
    autofocus: true,
    'aria-label': 'A judge input or a map',
    placeholder: 'Paste a judge input, a map or a link, or drop a file anywhere.',
  });
  const kind = h(
    'select',
    {},
    new Option('A map', ''),
    ...PROBLEMS.map((problem) => new Option(problemTitle(problem), String(problem))),
  );
  const flags = h('input', {
    type: 'text',
    spellcheck: 'false',
    autocapitalize: 'off',
    placeholder: "--legend '~=5,D=gate:10'",
  });
  const picker = h('input', { type: 'file', multiple: true, hidden: true });
  const [files, outcome] = [h('span', { class: 'grow' }), h('div', { id: 'outcome', role: 'alert' })];

  const changed = (head: string) => {
    if (!kindIsChosen) kind.value = String(guessProblem(head) ?? '');
    flags.disabled = kind.value !== '';
    replace(outcome);
  };

  /** Whether Read as and Flags are being filled in for what is yet to come. */
  const awaitsContent = () => box.open && !text.value && uploads.length === 0;

  /** Takes the place of what was held, and of what was said of how to read that. */
  const hold = (given: Upload[] | string, { keepFlags = awaitsContent() } = {}) => {
    if (!keepFlags) flags.value = '';
    kindIsChosen &&= awaitsContent();
    uploads = typeof given === 'string' ? [] : given;
    const head = typeof given === 'string' ? given : decode(given[0].bytes.subarray(0, LONGEST_TEXT));
    text.readOnly = uploads.length > 0;
    text.value = text.readOnly ? preview(head) : head;
    const sized = ({ name, bytes }: Upload) => `${name} (${bytes.length.toLocaleString('en')} bytes)`;
    replace(files, uploads.map(sized).join(', '));
    changed(head);
  };
  const clear = () => {
    kindIsChosen = false;
    hold('', { keepFlags: false });
    text.focus();
  };

  const read = (content: Uint8Array) => {
    const [main, ...others] = uploads as [Upload?, ...Upload[]];
    const fragment = !main && fragmentIn(text.value);
    if (fragment) return fromFragment(fragment);
    if (kind.value) return readJudge(Number(kind.value) as Problem, content);
    const companions = Object.fromEntries(others.map(({ name, bytes }) => [name, bytes]));
    return readMap(content, { ...parseFlags(flags.value), name: main?.name, companions });
  };

  const submit = async () => {
    const [content, problem] = [uploads.at(0)?.bytes ?? new TextEncoder().encode(text.value), kind.value];
    const working = h('p', { class: 'hint' }, 'Opening…');
    replace(outcome, working);
    // It is gone if the dialog has been given something else since.
    const isHeld = () => working.isConnected;
    try {
      await openWithRules(app, read(content));
      if (!isHeld()) return;
      clear();
      box.close();
    } catch (error) {
      if (!isHeld()) return;
      const { line, column = 1 } = error instanceof WallbreakError ? error : ({} as Partial<WallbreakError>);
      if (error instanceof Undrawn) replace(outcome, ...undrawn(Number(problem) as Problem, error));
      else {
        const message = h('p', { class: 'error' }, sentence((error as Error).message));
        replace(outcome, message, line !== undefined && excerpt(decode(content), line, column));
      }
      box.showModal();
    }
  };

  const takeFiles = (chosen: File[]) =>
    attempt(async () => {
      const added = await readUploads(chosen);
      if (added.length === 0) return;
      const kept = uploads.filter(({ name }) => !added.some((upload) => upload.name === name));
      if (kept.length > 0 && goWith(kept[0], added)) hold([...kept, ...added], { keepFlags: true });
      else hold(added);
      // Several problems share one format, so the user is asked which this is.
      if (kind.value) box.showModal();
      else await submit();
    });

  const paste = (event: ClipboardEvent) => {
    const pasted = event.clipboardData?.getData('text') ?? '';
    const [attached, isOneLine] = [[...(event.clipboardData?.files ?? [])], !/\n/.test(pasted.trim())];
    const [isLong, isLink] = [pasted.length > LONGEST_TEXT, fragmentIn(pasted) !== undefined];
    // A file comes with its name as text, and a spreadsheet's cells come with their picture.
    if (attached.length > 0 && isOneLine && !pasted.includes('\t')) {
      event.preventDefault();
      void takeFiles(attached);
      return;
    }
    const fitsBox =
      event.target === text
        ? !text.readOnly && text.selectionEnd - text.selectionStart < text.value.length
        : isOneLine && (event.target === flags || Number.isFinite(Number(pasted.replace(',', '.'))));
    if (pasted === '' || (isTyping(event) && fitsBox && !isLong && !isLink)) return;
    event.preventDefault();
    const asFile = () => [{ name: 'pasted text', bytes: new TextEncoder().encode(pasted) }];
    hold(isLong && !isLink ? asFile() : pasted, { keepFlags: box.open });
    if (isLink) void submit();
    else {
      box.showModal();
      text.focus();
    }
  };

  const box = dialog(
    'Open a judge input or a map',
    text,
    h(
      'div',
      { class: 'fields' },
      h('label', {}, 'Read as', kind),
      h('label', { class: 'grow' }, 'Flags', flags),
    ),
    outcome,
    h(
      'footer',
      {},
      button({}, picker.click.bind(picker), 'Choose files…'),
      picker,
      files,
      button({ class: 'quiet' }, clear, 'Clear'),
      button({ class: 'primary' }, submit, 'Solve'),
    ),
  );

  text.addEventListener('input', () => {
    changed(text.value);
  });
  kind.addEventListener('change', () => {
    kindIsChosen = true;
    changed('');
  });
  box.addEventListener('keydown', (event) => {
    const takesEnter = event.target === flags || (event.target === text && text.readOnly);
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey || takesEnter)) return;
    event.preventDefault();
    void submit();
  });
  picker.addEventListener('change', () => {
    void takeFiles([...(picker.files ?? [])]);
    picker.value = '';
  });
  document.addEventListener('paste', paste);
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') void takeFiles([...event.dataTransfer.files]);
    });
  }
  const open = () => {
    box.showModal();
    // What was left unopened is still there, and the next paste takes its place.
    text.select();
  };
  return button({ 'aria-label': 'Open' }, open, icon('open'), h('span', {}, 'Open'));
}
