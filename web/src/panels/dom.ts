// Builds elements. A string only ever becomes a text node or an attribute's value, and never markup.

type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

function fillIn<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('aria-') ? value !== undefined : value || value === 0) {
      element.setAttribute(name, value === true && !name.startsWith('aria-') ? '' : String(value));
    }
  }
  return replace(element, ...children);
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fillIn(document.createElement(tag), attributes, children);
}

export function svg(
  tag: keyof SVGElementTagNameMap,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElement {
  return fillIn(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function replace<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

let toastTimer: number | undefined;

export function toast(message: string): void {
  const element = replace(byId('toast'), sentence(message));
  // Shown anew each time, to stay above a dialog that has opened since.
  element.togglePopover(false);
  element.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => element.togglePopover(false), 2500 + 50 * message.length);
}

export function hideToast(): void {
  byId('toast').togglePopover(false);
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?!]$/.test(text) ? '' : '.'}`;
}

/** Runs what the user asked for, and says so if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    toast((error as Error).message);
  }
}

export function button(
  attributes: Attributes,
  action: () => unknown,
  ...children: Child[]
): HTMLButtonElement {
  const element = h('button', { type: 'button', ...attributes }, ...children);
  element.addEventListener('click', () => void attempt(action));
  return element;
}

export function setPressed(element: Element, pressed: boolean): void {
  element.setAttribute('aria-pressed', String(pressed));
}

const ICONS = {
  undo: 'M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3',
  redo: 'm15 14 5-5-5-5M20 9H10a6 6 0 0 0 0 12h3',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  fit: 'M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5',
  pan: 'M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3',
  play: 'M8 5v14l11-7z',
  pause: 'M7 5h3v14H7zM14 5h3v14h-3z',
  back: 'm15 6-6 6 6 6',
  next: 'm9 6 6 6-6 6',
  sun: 'M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6 19 19M5 19l1.4-1.4M17.6 6.4 19 5',
  moon: 'M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5',
  open: 'M3 6v13h15l3-9H7l-3 9M3 6V5h6l2 2h7v3',
  link: 'M10 7h-3a5 5 0 0 0 0 10h3M14 7h3a5 5 0 0 1 0 10h-3M8 12h8',
  save: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  key: 'M7 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M11 12h10v4M17 12v3',
  crowd: 'M9 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M3 20a6 6 0 0 1 12 0M16 5a3 3 0 0 1 0 6M18 14.8a6 6 0 0 1 3 5.2',
  close: 'm6 6 12 12M18 6 6 18',
  help: 'M8.5 9a3.5 3.5 0 1 1 5.2 3c-1.1.7-1.7 1.2-1.7 2.5M12 18.5v.01',
};

export function icon(name: keyof typeof ICONS): SVGElement {
  return svg(
    'svg',
    { class: `icon icon-${name}`, viewBox: '0 0 24 24', 'aria-hidden': true },
    svg('path', { d: ICONS[name] }),
  );
}

export function iconButton(
  name: keyof typeof ICONS,
  label: string,
  action: () => unknown,
): HTMLButtonElement {
  return button({ class: 'round', title: label, 'aria-label': label }, action, icon(name));
}

export function dialog(title: string, ...children: Child[]): HTMLDialogElement {
  const close = iconButton('close', 'Close', () => {
    element.close();
  });
  const element = h(
    'dialog',
    { 'aria-label': title, closedby: 'any' },
    h('header', {}, h('h2', {}, title), close),
    ...children,
  );
  return document.body.appendChild(element);
}
