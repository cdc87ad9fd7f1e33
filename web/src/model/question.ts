// What is asked of the map.

import type { Cell, Fence, Link } from 'wallbreak';
import { OPTION_NAMES, OPTIONS, type Ask, type OptionName, type Options, type OptionValue } from './options';

export const MARKS = ['starts', 'goals', 'terminals', 'block', 'via', 'visit'] as const;
export type Mark = (typeof MARKS)[number];

/** It keeps the marks and options of all three kinds of question, so that none is lost in a switch. */
export interface Question extends Readonly<Record<Mark, readonly Cell[]>> {
  readonly ask: Ask;
  readonly options: Options;
  /** These lie between cells, and are few. So they are undone and kept as the marks are. */
  readonly fences: readonly Fence[];
  readonly links: readonly Required<Link>[];
}

export function question(parts: Partial<Question>): Question {
  const marks = { starts: [], goals: [], terminals: [], block: [], via: [], visit: [] };
  return { ask: 'route', ...marks, fences: [], links: [], options: {}, ...parts };
}

export function applies(name: OptionName, { ask, options }: Question): boolean {
  // A field has goals or a start, never both.
  if (ask === 'field' && (options.toward ? ['heading', 'run', 'snap_start'] : ['outside']).includes(name))
    return false;
  return (OPTIONS[name].asks ?? ['route', 'field']).includes(ask);
}

/** The options that are set and bear on the question, in the table's order. */
export function optionsInForce(asked: Question): [OptionName, NonNullable<OptionValue>][] {
  return OPTION_NAMES.flatMap((name) => {
    const value = asked.options[name];
    return value === undefined || value === false || !applies(name, asked)
      ? []
      : [[name, value] as [OptionName, typeof value]];
  });
}

/** The marks that bear on the question. */
export function marksInForce({ ask, options }: Question): Mark[] {
  if (ask === 'connect') return ['terminals'];
  return ask === 'route'
    ? ['starts', 'goals', 'via', 'visit', 'block']
    : [options.toward ? 'goals' : 'starts', 'block'];
}

/** A kind of mark that the question needs and lacks. */
export function missingMark(asked: Question): Mark | undefined {
  const hasStops = asked.ask === 'route' && asked.via.length + asked.visit.length > 0;
  const optional = (mark: Mark) =>
    mark === 'goals' ? (asked.options.outside ?? hasStops) : mark !== 'starts' && mark !== 'terminals';
  return marksInForce(asked).find((mark) => asked[mark].length === 0 && !optional(mark));
}

/** Switches the kind of question. Marks of the other kind stand in where the new one has none. */
export function switchTo(ask: Ask, asked: Question): Question {
  const { starts, goals, terminals } = asked;
  if (ask === 'connect')
    return { ...asked, ask, terminals: terminals.length ? terminals : [...starts, ...goals] };
  if (starts.length + goals.length > 0) return { ...asked, ask };
  return { ...asked, ask, starts: terminals.slice(0, 1), goals: terminals.slice(1) };
}

export function hasThreeFields({ terminals, options }: Question): boolean {
  return terminals.length + (options.outside ? 1 : 0) === 3;
}

/** Whether the question's answer has such a part, other than the whole. */
export function offersPick(asked: Question, pick?: number): boolean {
  const { breaks, tradeoff = false } = asked.options;
  if (pick === undefined) return false;
  if (asked.ask === 'connect') return hasThreeFields(asked) && pick <= 3;
  return asked.ask === 'field' ? pick < (breaks ?? 0) : tradeoff && pick <= (breaks ?? Infinity);
}

/** A point of a route's chart, or a layer of a field, is the same question with another budget. */
export function narrowed(asked: Question, breaks?: number): Question {
  if (breaks === undefined || asked.ask === 'connect') return asked;
  const point = asked.ask === 'route' ? { fewest_breaks: false, tradeoff: false } : {};
  return { ...asked, options: { ...asked.options, ...point, breaks } };
}
