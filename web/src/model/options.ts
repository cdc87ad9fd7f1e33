// The table of options behind the controls, the links and the snippets.

import type { FieldOptions, RouteOptions } from 'wallbreak';

export const ASKS = ['route', 'field', 'connect'] as const;
export type Ask = (typeof ASKS)[number];

/** The page has no terrain. */
type OfTerrain = 'gis' | 'knight' | 'max_slope' | 'slope_cost' | 'smooth';
/** These are drawn on the map. */
type OfMarks = 'block' | 'via' | 'visit';

export type Options = Readonly<
  Omit<
    RouteOptions & FieldOptions,
    OfMarks | OfTerrain | 'connectivity' | 'directions' | 'actions' | 'zone'
  > & {
    zone?: string;
  }
>;
export type OptionName = keyof Options;
export type OptionValue = Options[OptionName];

export type Control =
  | { kind: 'switch' }
  | { kind: 'number'; unset: string }
  /** A `list` is what lies between the commas. */
  | { kind: 'text' | 'list'; unset: string; pattern: string; form: string }
  | { kind: 'count'; unset: string; least?: number }
  | { kind: 'pair'; parts: [string, string]; usual: [number, number]; whole?: true }
  | { kind: 'choice'; choices: readonly string[]; unset: string };

export const GROUPS = ['Breaking and time', 'Moves', 'The unit', 'Ends'] as const;

export interface Option {
  group: (typeof GROUPS)[number];
  label: string;
  hint: string;
  control: Control;
  /** Routes and fields, if left out. */
  asks?: readonly Ask[];
  /** Whether it belongs to the query in Rust, and not to the rules. */
  ofQuery?: true;
}

const [breaking, moves, unit, ends] = GROUPS;
const onOff = { kind: 'switch' } as const;
const number = (unset: string) => ({ kind: 'number', unset }) as const;

/** The name of a key, a portal or a zone, as an input's pattern. */
export const NAME = String.raw`[^,=:\s\p{Cc}]([^,=:\p{Cc}]{0,62}[^,=:\s\p{Cc}])?`;
const listOf = (item: string) => `${item}(, ?${item})*`;

/** The type makes an option that the package gains a compile error here, until it has a control. */
export const OPTIONS: Record<OptionName, Option> = {
  breaks: {
    group: breaking,
    label: 'Breaks, at most',
    hint: 'At most this many breaks. A wall uses its hardness.',
    control: { kind: 'count', unset: 'unset' },
  },
  break_cost: {
    group: breaking,
    label: 'Break cost',
    hint: 'Allows breaking, at this cost on top of the move.',
    control: number('unset'),
    asks: ASKS,
  },
  break_when: {
    group: breaking,
    label: 'Break when',
    hint: 'Walls break only at ticks where the pattern has a 1. Day and night is 10.',
    control: { kind: 'text', unset: 'any tick', pattern: '[01]+', form: 'A string of 0 and 1' },
  },
  wait_cost: {
    group: breaking,
    label: 'Wait cost',
    hint: 'The cost of standing still for a tick, where a pattern or a gate is in force.',
    control: number('1'),
  },
  fewest_breaks: {
    group: breaking,
    label: 'Fewest breaks first',
    hint: 'Fewest breaks first, then least cost.',
    control: onOff,
  },
  tradeoff: {
    group: breaking,
    label: 'Tradeoff chart',
    hint: 'Allows breaking, and finds the least cost for each number of breaks.',
    control: onOff,
    asks: ['route'],
  },
  hex: {
    group: moves,
    label: 'Hexagons',
    hint: 'Reads the cells as hexagons, with the odd or even rows shoved right (r), or columns down (q).',
    control: { kind: 'choice', unset: 'squares', choices: ['odd-r', 'even-r', 'odd-q', 'even-q'] },
    asks: ASKS,
  },
  diagonal: {
    group: moves,
    label: 'Diagonal',
    hint: 'Both side cells must be floor (strict), one of them (cut), or none (squeeze).',
    control: { kind: 'choice', unset: 'never', choices: ['strict', 'cut', 'squeeze'] },
  },
  ride_walls: {
    group: moves,
    label: 'Ride walls',
    hint: 'A move is free when both its cells are beside a wall or solid.',
    control: onOff,
  },
  turn_cost: {
    group: moves,
    label: 'Turn cost',
    hint: 'Added whenever the direction changes.',
    control: number('0'),
  },
  max_turn: {
    group: moves,
    label: 'Turn, at most',
    hint: 'No turn is sharper than this many degrees. 90 forbids turning back.',
    control: number('no limit'),
  },
  min_straight: {
    group: moves,
    label: 'Straight, at least',
    hint: 'Every run in one direction has at least this many moves.',
    control: { kind: 'count', unset: '1', least: 1 },
  },
  max_straight: {
    group: moves,
    label: 'Straight, at most',
    hint: 'No run in one direction has more moves than this.',
    control: { kind: 'count', unset: 'no limit', least: 1 },
  },
  radius: {
    group: moves,
    label: 'Radius',
    hint: 'Floor this near to a wall or solid becomes solid.',
    control: number('none'),
  },
  avoid_walls: {
    group: moves,
    label: 'Avoid walls',
    hint: 'Floor within the reach of a wall costs more, by up to this cost.',
    control: { kind: 'pair', parts: ['reach', 'cost'], usual: [3, 1] },
  },
  diagonal_cost: {
    group: moves,
    label: 'Diagonal cost',
    hint: 'The length of a diagonal move.',
    control: number('√2'),
  },
  cell_size: {
    group: moves,
    label: 'Cell size',
    hint: 'Lengths, radii and reaches are in these units.',
    control: { kind: 'pair', parts: ['height', 'width'], usual: [1, 1] },
  },
  step_cost: {
    group: moves,
    label: 'Step cost',
    hint: 'The cost of the cell entered, or the mean of its two cells.',
    control: { kind: 'choice', unset: 'entered', choices: ['mean'] },
  },
  portal_cost: {
    group: moves,
    label: 'Portal cost',
    hint: 'The cost of going from one portal to another of its name.',
    control: number('0'),
  },
  keys: {
    group: unit,
    label: 'Keys in hand',
    hint: 'The keys that are held from the start, with commas between.',
    control: { kind: 'list', unset: 'none', pattern: listOf(NAME), form: 'Names, as in a,b' },
  },
  zone: {
    group: unit,
    label: 'Zones',
    hint: 'What each zone is to this unit, as in water=3,rock=wall. A zone left out is solid.',
    control: {
      kind: 'text',
      unset: 'all solid',
      pattern: listOf(String.raw`${NAME}=[\w.:]+`),
      form: 'Names with a cost, wall or solid, as in water=3,rock=wall',
    },
    asks: ASKS,
  },
  footprint: {
    group: unit,
    label: 'Footprint',
    hint: 'The cells that the unit covers. Its position is the top left one.',
    control: { kind: 'pair', parts: ['rows', 'cols'], usual: [1, 1], whole: true },
  },
  snap_start: {
    group: ends,
    label: 'Snap start',
    hint: 'Replaces a start that is not floor by the nearest floor within this distance.',
    control: number('never'),
  },
  toward: {
    group: ends,
    label: 'Toward the goals',
    hint: 'Gives each cell the cost of a route from it to the nearest goal.',
    control: onOff,
    asks: ['field'],
    ofQuery: true,
  },
  outside: {
    group: ends,
    label: 'The outside too',
    hint: "Makes the map's edge a goal, or the ground all round it a terminal.",
    control: onOff,
    asks: ASKS,
    ofQuery: true,
  },
  within: {
    group: ends,
    label: 'End within',
    hint: 'Ends on any cell within this distance of a goal.',
    control: number('0'),
    asks: ['route'],
    ofQuery: true,
  },
  closest: {
    group: ends,
    label: 'Closest, if no route',
    hint: 'Where no goal can be reached, ends as near to one as it can.',
    control: onOff,
    asks: ['route'],
    ofQuery: true,
  },
  max_cost: {
    group: ends,
    label: 'Max cost',
    hint: 'Considers only routes that cost at most this much.',
    control: number('no limit'),
    ofQuery: true,
  },
  start_tick: {
    group: ends,
    label: 'Start tick',
    hint: 'The tick of the first move.',
    control: { kind: 'count', unset: '0' },
    ofQuery: true,
  },
  heading: {
    group: ends,
    label: 'Heading',
    hint: 'The direction of the move before the first.',
    control: { kind: 'choice', unset: 'none', choices: ['n', 'ne', 'e', 'se', 's', 'sw', 'w', 'nw'] },
    ofQuery: true,
  },
  run: {
    group: ends,
    label: 'Run so far',
    hint: 'How many moves were just made along that heading.',
    control: { kind: 'count', unset: '0' },
    ofQuery: true,
  },
};

export const OPTION_NAMES = Object.keys(OPTIONS) as OptionName[];

/** The items of a list with commas between. */
export function splitList(text = ''): string[] {
  return text ? text.split(/, ?/) : [];
}

export function zonesOf({ zone }: Options): [name: string, meaning: string][] {
  return splitList(zone).map((item) => item.split('=') as [string, string]);
}

export function sameOptions(a: Options, b: Options): boolean {
  return OPTION_NAMES.every((name) => String(a[name]) === String(b[name]));
}
