// Plays a route tick by tick, or a field as a wave.

import type { App } from '../app';
import { contextOf } from '../draw/bitmap';
import { HEAT_STOPS, nameColor, type Theme } from '../draw/colors';
import { tickAt } from '../draw/painter';
import { keysHeld } from '../model/keys';
import type { Question } from '../model/question';
import type { Sheet } from '../model/sheet';
import { isOpen, partsOf } from '../model/terrain';
import { count, formatCost } from '../model/words';
import { SPEEDS } from '../playback';
import { ACTIONS, type Answer, type Walk } from '../search/answers';
import { button, byId, h, icon, iconButton, replace } from './dom';

const VERBS = {
  move: 'Moves to',
  ride: 'Rides the wall to',
  break: 'Breaks the wall at',
  wait: 'Waits at',
  link: 'Takes a link to',
};
const TRACK_WIDTH = 2000;
const MOST_PIPS = 12;
/** With more ticks than this, bands for day and night would blur together. */
const MOST_BANDS = 200;

/** The slider's track: the heat ramp, or a route's actions above its days and nights. */
function drawTrack(canvas: HTMLCanvasElement, answer: Answer | undefined, theme: Theme): void {
  const context = contextOf(canvas);
  context.clearRect(0, 0, TRACK_WIDTH, 3);
  if (!answer) return;
  const { route, heat, asked: question } = answer;
  if (heat) {
    const start = (heat.bottom / (heat.top || 1)) * (TRACK_WIDTH - 1);
    const ramp = (context.fillStyle = context.createLinearGradient(start, 0, TRACK_WIDTH, 0));
    HEAT_STOPS.forEach((color, at) => {
      ramp.addColorStop(at / (HEAT_STOPS.length - 1), color);
    });
    context.fillRect(0, 0, TRACK_WIDTH, 3);
  }
  if (!route) return;
  const ticks = route.walk.cells.length - 1;
  const pattern = ticks <= MOST_BANDS ? question.options.break_when : undefined;
  const band = (place: number, color: string, top: number, height: number) => {
    context.fillStyle = color;
    context.fillRect(
      Math.floor(((place - 1) / ticks) * TRACK_WIDTH),
      top,
      Math.ceil(TRACK_WIDTH / ticks) + 1,
      height,
    );
  };
  const colors = { move: '', ride: theme.ride, break: theme.burst, wait: theme.casing, link: theme.bars };
  context.fillStyle = theme.route;
  context.fillRect(0, 0, ticks > 0 ? TRACK_WIDTH : 0, 3);
  for (let place = 1; place <= ticks; place++) {
    const color = colors[ACTIONS[route.walk.actions[place]]];
    if (color) band(place, color, 0, 3);
    if (pattern) band(place, isOpen(pattern, tickAt(place, question)) ? '#f6e7b2' : '#28306b', 2, 1);
  }
}

function breaksLeft(used: number, budget: number): HTMLElement {
  const pips = Array.from({ length: budget <= MOST_PIPS ? budget : 0 }, (_, at) =>
    h('i', { class: at < budget - used ? 'pip' : 'pip spent' }),
  );
  return h('span', { class: 'chip' }, ...pips, `${count(budget - used, 'break')} left`);
}

function describeTick(
  sheet: Sheet,
  question: Question,
  walk: Walk,
  position: number,
): (HTMLElement | false)[] {
  const { break_when, breaks } = question.options;
  const [place, tick] = [Math.ceil(position), tickAt(position, question)];
  const cell = sheet.cell(walk.cells[place]).join(',');
  const day = break_when && isOpen(break_when, tick);
  const action = ACTIONS[walk.actions[place]];
  const atGate = action === 'move' && partsOf(sheet.at(walk.cells[place])).kind === 'gate';
  return [
    h('b', {}, place === 0 ? 'Start' : `Tick ${tick}`),
    !!break_when &&
      h(
        'span',
        { class: `chip ${day ? 'day' : 'night'}` },
        icon(day ? 'sun' : 'moon'),
        day ? 'Day' : 'Night',
      ),
    h(
      'span',
      { class: 'grow' },
      `${place === 0 ? 'Stands at' : atGate ? 'Passes the gate at' : VERBS[action]} ${cell}`,
    ),
    breaks
      ? breaksLeft(walk.breaks[place], breaks)
      : walk.breaks[place] > 0 && h('span', { class: 'chip' }, count(walk.breaks[place], 'break')),
    h('span', { class: 'chip' }, `cost ${formatCost(walk.costs[place])}`),
  ];
}

function keyChips(names: string[]): HTMLElement[] {
  if (names.length > MOST_PIPS)
    return [h('span', { class: 'chip', title: names.join(', ') }, count(names.length, 'key'))];
  return names.map((name) => {
    const glyph = icon('key');
    glyph.style.color = nameColor(name);
    return h('span', { class: 'chip held', title: `Holds the key ${name}` }, glyph, name);
  });
}

function describeWalk(walk: Walk): HTMLElement[] {
  const tally = ACTIONS.map(
    (action, code) =>
      [action, walk.actions.reduce((sum, made) => sum + Number(made === code), code ? 0 : -1)] as const,
  );
  return [
    h('b', {}, count(walk.cells.length - 1, 'tick')),
    ...tally
      .filter(([, made]) => made > 0)
      .map(([action, made]) =>
        h(
          'span',
          { class: 'chip' },
          h('i', { class: `key key-${action}` }),
          count(made, action === 'break' ? 'wall' : action) + (action === 'break' ? ' broken' : ''),
        ),
      ),
  ];
}

export function mountPlayer(app: App): void {
  const { playback } = app;
  const act = (action: () => unknown) => () => {
    action();
    app.refresh();
  };
  const play = button({ class: 'round play' }, act(playback.toggle.bind(playback)));
  const back = iconButton('back', 'Step back', act(playback.step.bind(playback, -1)));
  const next = iconButton('next', 'Step on', act(playback.step.bind(playback, 1)));
  const speed = button(
    { class: 'quiet speed', title: 'Speed' },
    act(() => (playback.speed = SPEEDS[(SPEEDS.indexOf(playback.speed) + 1) % SPEEDS.length])),
  );
  const track = h('canvas', { width: TRACK_WIDTH, height: 3 });
  const slider = h('input', { type: 'range', min: 0, 'aria-label': 'Position' });
  slider.addEventListener(
    'input',
    act(() => {
      playback.seek(slider.valueAsNumber);
    }),
  );
  const story = h('p', { id: 'story' });
  byId('player').append(
    h('div', { class: 'transport' }, back, play, next, h('div', { class: 'track' }, track, slider), speed),
    story,
  );

  app.watch(
    () => [app.answer, app.theme, app.isOld()],
    () => {
      drawTrack(track, app.answer, app.frame.theme);
      for (const control of [play, back, next, slider, speed])
        control.disabled = playback.end === 0 || app.isOld();
      for (const part of [track, story]) part.classList.toggle('old', app.isOld());
      slider.max = String(playback.end);
    },
  );
  app.watch(
    () => [playback.playing, playback.speed],
    () => {
      replace(play, icon(playback.playing ? 'pause' : 'play')).ariaLabel = playback.playing
        ? 'Pause'
        : 'Play';
      replace(speed, `${playback.speed}×`);
    },
  );
  app.watch(
    () => [app.answer, playback.position, playback.playing, app.searcher.layers],
    () => {
      const { route, heat, tree, asked } = app.answer ?? {};
      const { position, playing, end } = playback;
      slider.step = Number.isInteger(end) && !playing ? '1' : 'any';
      slider.valueAsNumber = position ?? end;
      if (app.answer && asked && route?.walk.cells.length) {
        replace(
          story,
          ...(position === undefined
            ? describeWalk(route.walk)
            : describeTick(app.doc.scene.sheet, asked, route.walk, position)),
          ...keyChips(keysHeld(app.doc.scene.sheet, app.answer, Math.ceil(position ?? end))),
        );
      } else if (heat) {
        const reach = Number.isInteger(end) ? Math.floor(position ?? end) : (position ?? end);
        replace(
          story,
          h('b', {}, `Up to cost ${formatCost(reach, 4)}`),
          h('span', {}, 'Play or scrub to watch the wave spread.'),
        );
      } else {
        replace(
          story,
          tree && !!app.searcher.layers?.layers.length && 'Pick one of the fields to play its wave.',
        );
      }
      slider.ariaValueText = [...story.children].map((part) => part.textContent).join(', ');
    },
  );
}
