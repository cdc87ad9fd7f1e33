// Keeps the address bar in step with the scene, so that a reload loses nothing.

import type { Document } from '../model/document';
import { toFragment } from './link';

const QUIET_MILLISECONDS = 400;
/** Browsers refuse an address that is much longer. */
const LONGEST_FRAGMENT = 1_000_000;

function linkWith(fragment: string): string {
  return location.href.split('#')[0] + fragment;
}

export async function linkTo(doc: Document): Promise<string> {
  const fragment = await toFragment(doc.scene);
  if (fragment.length > LONGEST_FRAGMENT)
    throw new Error('this map is too detailed for a link; export it as text');
  return linkWith(fragment);
}

export function keepAddress(doc: Document): void {
  let timer: number | undefined;
  const update = async () => {
    const [{ scene }, { href }] = [doc, location];
    const link = await linkTo(doc).catch(() => linkWith(''));
    if (doc.scene === scene && location.href === href) history.replaceState(null, '', link);
  };
  doc.listen(() => {
    clearTimeout(timer);
    // The first map needs no link, and a damaged one stays where it can be mended.
    if (doc.canUndo || doc.canRedo) timer = window.setTimeout(() => void update(), QUIET_MILLISECONDS);
  });
}
