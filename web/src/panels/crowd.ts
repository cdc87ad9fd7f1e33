// The crowd's switch, its controls and figures, and its canvas over the map.

import type { App } from '../app';
import { CROWD_SIZES, isStill } from '../crowd/crowd';
import { differences } from '../crowd/rules';
import { contextOf } from '../draw/bitmap';
import { CrowdPainter } from '../draw/crowd';
import { inPageWords } from '../model/words';
import { button, byId, h, icon, iconButton, replace, sentence, setPressed } from './dom';

const HINT = 'Draw walls or drag a goal, and the crowd finds its way anew.';

export function mountCrowd(app: App): void {
  const { camera, crowd, doc } = app;
  const toggle = button(
    {
      id: 'crowd-switch',
      'aria-label': 'Crowd',
      title: 'A crowd that walks to the goals while you draw (C)',
    },
    crowd.toggle.bind(crowd),
    icon('crowd'),
    h('span', {}, 'Crowd'),
  );
  const pause = iconButton('pause', 'Pause the crowd', () => {
    crowd.paused = !crowd.paused;
    app.refresh();
  });
  const size = h(
    'select',
    { 'aria-label': 'Size of the crowd' },
    ...CROWD_SIZES.map((units) => new Option(`${units} units`, String(units), false, units === crowd.size)),
  );
  size.addEventListener('change', () => {
    crowd.size = Number(size.value);
    app.refresh();
  });
  const [tally, note] = [h('p', { id: 'tally' }), h('p', { role: 'status' })];
  const canvas = h('canvas', { id: 'units', 'aria-hidden': true });
  const panel = replace(byId('crowd'), pause, size, h('div', { class: 'grow' }, tally, note));
  byId('readout').after(toggle);
  byId('map').after(canvas);

  app.watch(
    () => [crowd.on, crowd.paused],
    () => {
      setPressed(toggle, crowd.on);
      panel.hidden = canvas.hidden = !crowd.on;
      pause.title = pause.ariaLabel = crowd.paused ? 'Let the crowd walk' : 'Pause the crowd';
      replace(pause, icon(crowd.paused ? 'play' : 'pause'));
    },
  );

  app.watch(
    () => [crowd.ground, crowd.error, crowd.units.length === 0],
    () => {
      if (!crowd.on) return;
      const isEmpty = crowd.ground && crowd.units.length === 0;
      const error = crowd.error ?? (isEmpty ? 'no floor leads to a goal' : undefined);
      const differing = new Intl.ListFormat('en-GB').format(differences(doc.scene));
      const text = error ? `no crowd: ${inPageWords(error)}` : differing ? `the crowd ${differing}` : HINT;
      note.className = error ? 'error' : 'hint';
      // Or it would be spoken again at each cell of a stroke.
      if (note.textContent !== sentence(text)) replace(note, sentence(text));
    },
  );

  const painter = new CrowdPainter();
  // The units are a new list in each frame that the crowd is on.
  app.watch(
    () => [crowd.units],
    () => {
      const { ground, units, arrived } = crowd;
      const waiting = units.filter(isStill).length;
      replace(tally, `${arrived} arrived`, waiting > 0 && ` · ${waiting} cut off`);
      const { width, height } = byId('map') as HTMLCanvasElement;
      if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
      const context = contextOf(canvas);
      context.setTransform(width / camera.width, 0, 0, height / camera.height, 0, 0);
      context.clearRect(0, 0, camera.width, camera.height);
      if (ground)
        painter.draw({ context, camera, sheet: ground.sheet, theme: app.frame.theme }, ground, units);
    },
  );
}
