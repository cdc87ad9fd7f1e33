// Light or dark: as the system is, until the button says otherwise.

import type { App } from '../app';
import { THEMES } from '../draw/colors';
import { button, icon, replace } from './dom';

export function themeButton(app: App): HTMLElement {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const element = button({ class: 'round' }, () => {
    apply(app.theme !== 'dark');
  });
  const apply = (dark: boolean) => {
    app.theme = dark ? 'dark' : 'light';
    const { style } = document.documentElement;
    style.colorScheme = app.theme;
    // The swatches and keys take their colours from the map's.
    for (const [name, color] of Object.entries(THEMES[app.theme])) style.setProperty(`--map-${name}`, color);
    element.title = element.ariaLabel = dark ? 'Light theme' : 'Dark theme';
    replace(element, icon(dark ? 'sun' : 'moon'));
    app.refresh();
  };
  system.addEventListener('change', ({ matches }) => {
    apply(matches);
  });
  apply(system.matches);
  return element;
}
