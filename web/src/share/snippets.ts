// The page's question as a command, as Python and as Rust.

import type { Cell, Fence, Link } from 'wallbreak';
import type { TextMap } from '#unpublished';
import { OPTIONS, zonesOf, type OptionName, type OptionValue } from '../model/options';
import { MARKS, marksInForce, optionsInForce, type Question } from '../model/question';
import { fencesInForce, wireText } from '../model/wiring';
import { toFlag } from './flags';
import { headingLines, readingOf } from './heading';

export const MAP_FILE = 'map.txt';
/** A longer map is read from its file, and not written out in the code. */
const LONGEST_INLINE_MAP = 10_000;

const ANSWER_NAMES = { route: 'route', field: 'field', connect: 'tree' };

export function isInline(map: TextMap): boolean {
  return map.text.length <= LONGEST_INLINE_MAP;
}

/** The marks that go to a question as options. */
const LISTS = ['block', 'via', 'visit'] as const;

/** The marks, the wires and the options that are in force. Hexagons are read with the map, as fences need them. */
function partsOf(question: Question) {
  const marks = marksInForce(question);
  const [starts, goals, terminals] = MARKS.map((mark) => (marks.includes(mark) ? question[mark] : []));
  const lists = LISTS.filter((mark) => marks.includes(mark) && question[mark].length > 0);
  const wires: [name: string, wires: readonly (Fence | Link)[]][] = [
    ['fence', fencesInForce(question)],
    ['link', question.links],
  ];
  const options = optionsInForce(question).filter(([name]) => name !== 'hex');
  return { starts, goals, terminals, lists, wires: wires.filter(([, all]) => all.length > 0), options };
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function flag(name: string, value: NonNullable<OptionValue>): string {
  if (value === true) return toFlag(name);
  const text = String(value);
  return toFlag(name) + (text.startsWith('-') ? '=' : ' ') + (/^[\w.,+-]+$/.test(text) ? text : quoted(text));
}

/** The options to read the map with. Its file has a heading, where the text in the code has none. */
function reading(map: TextMap, question: Question): [name: string, value: string | number][] {
  const lines = isInline(map) ? 0 : headingLines(map, question).length;
  const options: [string, string | number][] = [
    ...readingOf(map),
    ['skip_lines', lines],
    ['hex', question.options.hex ?? ''],
  ];
  return options.filter(([, value]) => value);
}

function command(question: Question, map: TextMap): string {
  const { starts, goals, terminals, lists, wires, options } = partsOf(question);
  const each = (flag: string, cells: readonly Cell[]) => cells.map((cell) => `${flag} ${cell.join(',')}`);
  // The command line takes the outside as one of the goals.
  const toOutside = question.ask !== 'connect' && options.some(([name]) => name === 'outside');
  const flags = options.filter(([name]) => !toOutside || name !== 'outside');
  const words = [
    `wallbreak ${question.ask} ${isInline(map) ? '-' : MAP_FILE}`,
    ...reading(map, question).map(
      ([name, value]) => `${toFlag(name)} ${typeof value === 'number' ? value : quoted(value)}`,
    ),
    ...wires.flatMap(([name, all]) => all.map((wire) => `--${name} ${wireText(wire)}`)),
    ...each('--from', starts),
    ...each('--to', goals),
    ...(toOutside ? ['--to outside'] : []),
    ...each('--terminal', terminals),
    ...lists.flatMap((mark) => each(toFlag(mark), question[mark])),
    ...flags.map(([name, value]) => flag(name, value)),
  ];
  const lines = [words[0]];
  for (const word of words.slice(1)) {
    if (lines[lines.length - 1].length + word.length < 72) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines.join(' \\\n  ') + (isInline(map) ? ` <<'END_OF_MAP'\n${map.text}END_OF_MAP\n` : '\n');
}

function python(question: Question, map: TextMap): string {
  const { starts, goals, terminals, lists, wires, options } = partsOf(question);
  const value = (given: unknown): string => {
    if (!Array.isArray(given)) return given === true ? 'True' : JSON.stringify(given);
    const items = given.map(value).join(', ');
    return typeof given[0] === 'string' ? `[${items}]` : `(${items})`;
  };
  const list = (items: string[]) => (items.length === 1 ? items[0] : `[${items.join(', ')}]`);
  const cells = {
    route: [list(starts.map(value)), list(goals.map(value))],
    field: [list((question.options.toward ? goals : starts).map(value))],
    connect: [`[${terminals.map(value).join(', ')}]`],
  };
  const keywords = options.map(([name, given]) => `${name}=${value(given)}`);
  keywords.push(...lists.map((mark) => `${mark}=[${question[mark].map(value).join(', ')}]`));
  const how = [
    ...reading(map, question).map(([name, given]) => `, ${name}=${value(given)}`),
    ...wires.map(([name, all]) => `, ${name}=[${all.map(value).join(', ')}]`),
  ].join('');
  const grid = isInline(map)
    ? `wb.Grid.from_text("""\\\n${map.text}"""${how})`
    : `wb.load("${MAP_FILE}"${how})`;
  const name = ANSWER_NAMES[question.ask];
  const call = `${name} = grid.${question.ask}(${[...cells[question.ask], ...keywords].join(', ')})`;
  return `import wallbreak as wb\n\ngrid = ${grid}\n${call}\nprint(${name}.${name === 'field' ? 'costs' : 'cost'})\n`;
}

function float(number: number): string {
  return String(number).replace(/^\d+$/, '$&.0');
}

function rustMethod(name: OptionName, value: NonNullable<OptionValue>): string {
  const { control } = OPTIONS[name];
  if (name === 'zone')
    return zonesOf({ zone: String(value) })
      .map(([zone, meaning]) => `.zone(${JSON.stringify(zone)}, "${meaning}".parse()?)`)
      .join('');
  if (control.kind === 'list') return `.${name}(${JSON.stringify(value)})`;
  if (typeof value === 'string') return `.${name}("${value}".parse()?)`;
  const isFloat = control.kind === 'number' || (control.kind === 'pair' && !control.whole);
  return `.${name}(${[value]
    .flat()
    .map((part) => (isFloat ? float(Number(part)) : String(part)))
    .join(', ')})`;
}

function rust(question: Question, map: TextMap): string {
  const { starts, goals, terminals, lists, wires, options } = partsOf(question);
  const { ask } = question;
  const item = (part: Cell | number = 0) =>
    typeof part === 'number' ? float(part) : `Cell::new(${part.join(', ')})`;
  const list = (cells: readonly Cell[]) => `[${cells.map(item).join(', ')}]`;
  const [type, start] = {
    route: ['Query', `many(${list(starts)}, ${list(goals)})`],
    field: ['FieldQuery', question.options.toward ? `toward(${list(goals)})` : `new(${list(starts)})`],
    connect: ['TreeQuery', `new(${list(terminals)})`],
  }[ask];
  const methods = (ofQuery: boolean) =>
    options
      .filter(([name]) => name !== 'toward' && ofQuery === (ask === 'connect' || !!OPTIONS[name].ofQuery))
      .map(([name, value]) => rustMethod(name, value));
  const query = [...methods(true), ...lists.map((mark) => `.${mark}(${list(question[mark])})`)];
  const wiring = wires.flatMap(([name, all]) =>
    all.map((wire) => `\n        .${name}(${wire.map(item).join(', ')})`),
  );
  const how = `ReadOptions::new()${reading(map, question)
    .map(
      ([name, value]) =>
        `.${name}(${typeof value === 'number' ? value : `${JSON.stringify(value)}.parse()?`})`,
    )
    .join('')}`;
  const name = ANSWER_NAMES[ask];
  const body = [
    `let options = ${how}${wiring.join('')};`,
    isInline(map)
      ? 'let map = Map::from_bytes(MAP.as_bytes(), None, &options)?;'
      : `let map = Map::open("${MAP_FILE}", &options)?;`,
    ...(ask === 'connect' ? [] : [`let rules = Rules::new()${methods(false).join('')};`]),
    `let query = ${type}::${start}${query.join('')};`,
    `let ${name} = Solver::new().${ask}(map.grid(), ${ask === 'connect' ? '' : '&rules, '}&query)?;`,
    `println!("{:?}", ${name}.${ask === 'field' ? 'to_vec' : 'cost'}());`,
    'Ok(())',
  ]
    .map((line) => `    ${line}\n`)
    .join('');
  const used = ['Cell', 'Rules', 'Solver', type].filter((item) => body.includes(`${item}::`)).sort();
  return [
    `use wallbreak::{${used.join(', ')}};\nuse wallbreak_formats::{Map, ReadOptions};\n`,
    `fn main() -> Result<(), Box<dyn std::error::Error>> {\n${body}}\n`,
    ...(isInline(map) ? [`const MAP: &str = "\\\n${map.text}";\n`] : []),
  ].join('\n');
}

export const LANGUAGES = { Command: command, Python: python, Rust: rust };
