// What a crowd makes of the question. Its next step must depend on its cell alone, and it breaks nothing.

import type { FlowOptions, Terrain } from 'wallbreak';
import { OPTIONS, zonesOf } from '../model/options';
import { marksInForce, optionsInForce } from '../model/question';
import type { OptionName } from '../model/options';
import type { Mark, Question } from '../model/question';
import type { Scene } from '../model/scene';
import { partsOf } from '../model/terrain';

/** Listed, so that a new rule is left out until it is known to suit a flow. */
const FOLLOWED: readonly OptionName[] = [
  'hex',
  'diagonal',
  'ride_walls',
  'radius',
  'avoid_walls',
  'diagonal_cost',
  'cell_size',
  'step_cost',
  'portal_cost',
  'keys',
  'zone',
  'footprint',
  'outside',
  'max_cost',
];

/** The goals, or where the question shows none, the marks that it does show. */
export function targetOf(question: Question): Mark {
  const marks = marksInForce(question);
  return marks.includes('goals') ? 'goals' : marks[0];
}

export function flowOptions(question: Question): FlowOptions & Required<Pick<Question, 'block'>> {
  const options = Object.fromEntries(optionsInForce(question).filter(([name]) => FOLLOWED.includes(name)));
  return { ...options, block: marksInForce(question).includes('block') ? question.block : [] };
}

/** A gate would make a step depend on the tick, and a key on the way there. */
export function asWalked(terrain: Terrain): Terrain {
  return ['gate', 'key'].includes(partsOf(terrain).kind) ? 1 : terrain;
}

/** For each entry of the palette, whether no unit may stand on it. */
export function barredEntries({ sheet, question }: Scene): boolean[] {
  const [zones, { keys }] = [new Map(zonesOf(question.options)), flowOptions(question)];
  return sheet.palette.map((terrain) => {
    const { kind, detail } = partsOf(terrain);
    if (kind === 'door') return !keys?.includes(detail);
    return /^(wall|solid|inf)/i.test(kind === 'zone' ? (zones.get(detail) ?? 'solid') : kind);
  });
}

/** Says how the crowd's rules differ from the question's, if they do. */
export function differences({ sheet, question }: Scene): string[] {
  const left = optionsInForce(question).filter(([name]) => !FOLLOWED.includes(name) && name !== 'toward');
  const isBreaking = (name: OptionName) => /break|tradeoff/.test(name);
  const ignored = left.filter(([name]) => !isBreaking(name)).map(([name]) => `“${OPTIONS[name].label}”`);
  if (question.ask === 'route' && question.via.length + question.visit.length > 0) ignored.push('stops');
  const has = (kind: string) => sheet.has((terrain) => partsOf(terrain).kind === kind);
  return [
    targetOf(question) !== 'goals' && `walks to the ${targetOf(question)}`,
    left.some(([name]) => isBreaking(name)) && 'breaks no walls',
    has('gate') && 'takes gates as open',
    has('key') && 'picks up no keys',
    ignored.length > 0 && `ignores ${ignored.join(', ')}`,
  ].filter((difference) => difference !== false);
}
