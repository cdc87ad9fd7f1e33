// Numbers, terrain and the engine's messages, for people to read.

import type { Terrain } from 'wallbreak';
import { OPTION_NAMES, OPTIONS } from './options';
import { partsOf } from './terrain';

/** Whole numbers in full, and others to a few digits. */
export function formatCost(cost: number, digits = 6): string {
  if (cost === Infinity) return '∞';
  return String(
    Number.isInteger(cost) || cost >= 10 ** digits ? Math.round(cost) : +cost.toPrecision(digits),
  );
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function describe(terrain: Terrain): string {
  const { kind, cost, hardness, detail } = partsOf(terrain);
  if (detail) return `${kind} ${detail.length > 24 ? `${detail.slice(0, 24)}…` : detail}`;
  return (
    kind + (hardness > 1 ? `, hardness ${hardness}` : '') + (cost === 1 ? '' : `, cost ${formatCost(cost)}`)
  );
}

/**
 * Puts the controls' labels for the options that an error names. A name such as `breaks` is a plain word too,
 * so it counts only where the engine names what it refuses.
 */
export function inPageWords(message: string): string {
  return message.replace(/\w+_\w+|^\w+(?= cannot | must )|(?<=cannot be used with )\w+(?=:)/g, (word) => {
    const name = OPTION_NAMES.find((name) => name === word);
    return name ? `“${OPTIONS[name].label}”` : word;
  });
}
