// Reads the engine's words for what a cell holds.

import type { Terrain } from 'wallbreak';

export interface Parts {
  kind: 'floor' | 'wall' | 'solid' | 'gate';
  cost: number;
  hardness: number;
  pattern: string;
}

export function partsOf(terrain: Terrain): Parts {
  if (typeof terrain === 'number') return { kind: 'floor', cost: terrain, hardness: 0, pattern: '' };
  const [kind, first = '1', second = '1'] = terrain.split(':') as [Parts['kind'], string?, string?];
  const hardness = kind === 'wall' ? Number(first) : 0;
  return { kind, cost: Number(second), hardness, pattern: kind === 'gate' ? first : '' };
}

export function isFloor(terrain: Terrain): boolean {
  return typeof terrain === 'number' || terrain.startsWith('gate');
}

export function isOpen(pattern: string, tick: number): boolean {
  return pattern[tick % pattern.length] === '1';
}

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
  const { kind, cost, hardness, pattern } = partsOf(terrain);
  if (kind === 'gate') return `gate ${pattern.length > 16 ? `${pattern.slice(0, 16)}…` : pattern}`;
  return (
    kind + (hardness > 1 ? `, hardness ${hardness}` : '') + (cost === 1 ? '' : `, cost ${formatCost(cost)}`)
  );
}
