// Small pictures of a field's layers, or of a tree's three fields and their sum. The wave runs in them too.

import type { App } from '../app';
import { Bitmap, paintHeat } from '../draw/bitmap';
import { button, byId, h, replace, setPressed } from './dom';

export function mountLayers(app: App): void {
  const { doc, searcher } = app;
  const panel = byId('layers');
  const strip = h('div', { class: 'strip' });
  const other = h('input', { type: 'number', min: 0, step: 1, required: true });
  const otherLabel = h('label', { class: 'other' }, 'Any layer', other);
  other.addEventListener('input', () => {
    if (other.checkValidity()) searcher.focus = other.valueAsNumber;
  });
  const tree = button({ class: 'layer whole' }, () => (searcher.focus = undefined), h('b', {}, 'Tree'));
  panel.append(tree, strip, otherLabel);
  let cards: { element: HTMLElement; bitmap: Bitmap }[] = [];

  app.watch(
    () => [searcher.layers],
    () => {
      const { ask, options } = doc.scene.question;
      const budget = ask === 'field' ? options.breaks : undefined;
      cards = searcher.layers.map(({ focus, title, caption, rows, cols }) => {
        const bitmap = new Bitmap(rows, cols);
        const choose = () => (searcher.focus = focus === budget ? undefined : focus);
        return {
          bitmap,
          element: button(
            { class: 'layer' },
            choose,
            bitmap.canvas,
            h('b', {}, title),
            h('small', {}, caption),
          ),
        };
      });
      replace(strip, ...cards.map(({ element }) => element));
      panel.hidden = cards.length === 0;
      tree.hidden = ask !== 'connect';
      otherLabel.hidden = (budget ?? 0) < cards.length;
      other.max = String(budget);
    },
  );

  app.watch(
    () => [cards, searcher.focus, app.theme, app.playback.position],
    () => {
      const { ask, options } = doc.scene.question;
      const chosen = searcher.focus ?? (ask === 'field' ? options.breaks : undefined);
      setPressed(tree, chosen === undefined);
      searcher.layers.forEach(({ focus, heat, samples }, at) => {
        setPressed(cards[at].element, focus === chosen);
        paintHeat(
          cards[at].bitmap,
          heat,
          app.playback.position ?? Infinity,
          app.painter.terrain(app.frame.theme),
          samples,
        );
      });
    },
  );
}
