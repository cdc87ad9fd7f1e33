// How to work the page.

import { isShortcut } from '../input/keyboard';
import { dialog, h, iconButton } from './dom';

const CONTROLS = {
  'Mouse and touch': [
    ['Drag', 'Paint, or move the mark under the pointer'],
    ['Right button', 'Erase a cell or a mark'],
    ['Wheel, pinch', 'Zoom'],
    ['Middle button, two fingers', 'Pan'],
  ],
  'Keys, on the map': [
    ['Arrows', 'Move the cursor; with Ctrl, by ten cells'],
    ['Shift + arrows', 'Paint on the way'],
    ['Space', 'Use the tool, or pick a mark up and put it down'],
    ['Space, arrows, Space', 'Draw a link or a fence between two cells'],
    ['Delete', 'Erase a cell or a mark'],
  ],
  'Keys, anywhere': [
    ['1 to 9, or a letter', 'Choose a tool, as its tip says'],
    ['+, −, 0', 'Zoom in, zoom out, fit'],
    ['P', 'Play or pause'],
    ['C', 'Turn on a crowd that walks to the goals while you draw, or turn it off'],
    ['Ctrl + Z, Ctrl + Y', 'Undo, redo'],
    ['Ctrl + V', 'Open a judge input, a map, a picture or a link'],
    ['?', 'This list'],
  ],
};

export function helpButton(): HTMLElement {
  const sections = Object.entries(CONTROLS).flatMap(([title, rows]) => [
    h('h3', {}, title),
    h(
      'dl',
      { class: 'controls' },
      ...rows.flatMap(([keys, effect]) => [h('dt', {}, keys), h('dd', {}, effect)]),
    ),
  ]);
  const box = dialog(
    'Controls',
    ...sections,
    h('p', { class: 'hint' }, 'Everything runs in this browser. Nothing is sent anywhere.'),
  );
  document.addEventListener('keydown', (event) => {
    if (event.key === '?' && isShortcut(event)) box.showModal();
  });
  return iconButton('help', 'Controls', box.showModal.bind(box));
}
