// The kind of question, and its answer in figures.

import type { App } from '../app';
import { ASKS } from '../model/options';
import { missingMark, switchTo, type Mark } from '../model/question';
import { formatCost, inPageWords } from '../model/words';
import { countsCells } from '../scenes/problems';
import type { Result } from '../search/searcher';
import { button, byId, h, replace, sentence, setPressed } from './dom';

const ASK_LABELS = {
  route: ['Route', 'The cheapest way from a start to a goal'],
  field: ['Field', "Every cell's least cost"],
  connect: ['Connect', 'The cheapest set of cells that joins the terminals'],
};

const MISSING: Partial<Record<Mark, string>> = {
  starts: 'Choose the Start tool and place a start on the map.',
  goals: 'Choose the Goal tool and place a goal on the map.',
  terminals: 'Choose the Terminal tool and place a few on the map.',
};

type Figure = [name: string, value: number];

/** The first is the headline. */
function figures(...items: Figure[]): HTMLElement {
  const figure = ([name, value]: Figure) =>
    h('div', {}, h('dt', {}, name), h('dd', { 'data-figure': name, title: value }, formatCost(value)));
  return h('dl', {}, ...items.map(figure));
}

function note(text: string, heading?: string): HTMLElement {
  return h('p', { class: 'note' }, heading && h('strong', {}, heading), text);
}

function summary({ scene, answer, error }: Result): HTMLElement[] {
  if (error) return [h('p', { class: 'error' }, sentence(inPageWords(error)))];
  const { route, tree, heat } = answer ?? {};
  if (route) {
    const why = sentence(route.obstacle ?? 'there is none');
    if (route.status === 'unreachable') return [note(why, 'No route')];
    const cost: Figure = ['cost', route.cost];
    const cells: Figure = ['cells', route.walk.cells.length];
    const [first, last] = countsCells(scene.source.problem) ? [cells, cost] : [cost, cells];
    const shown = figures(first, ['breaks', route.breaks], last);
    const notes = [
      ...(route.notes ?? []).map(sentence),
      ...(route.status === 'partial' ? [`As close as it gets. ${why}`] : []),
    ];
    return [shown, ...notes.map((text) => note(text))];
  }
  if (tree) {
    if (tree.status === 'unreachable')
      return [note('Nothing joins all the terminals. A break cost lets a tree take walls.', 'No tree')];
    const shown = figures(
      ['cost', tree.cost],
      ['terminals', scene.question.terminals.length],
      ['cells', tree.cells.length],
    );
    return tree.optimal
      ? [shown]
      : [
          shown,
          note(`Not proven to be the cheapest, but no tree costs less than ${formatCost(tree.lower_bound)}.`),
        ];
  }
  if (heat) {
    const shown = figures(['farthest', heat.top], ['reached', heat.reached]);
    return scene.pick === undefined ? [shown] : [shown, note(`With the breaks held to ${scene.pick}.`)];
  }
  return [note(MISSING[missingMark(scene.question) ?? 'starts'] ?? '')];
}

export function mountAnswer(app: App): void {
  const { doc, searcher } = app;
  const tabs = ASKS.map((ask) => {
    const choose = () => {
      if (ask !== doc.scene.question.ask) doc.choose(switchTo(ask, doc.scene.question));
    };
    return button({ title: ASK_LABELS[ask][1] }, choose, ASK_LABELS[ask][0]);
  });
  const [body, footer] = [h('div', { id: 'figures', role: 'status' }), h('p', { class: 'search' })];
  const panel = byId('answer');
  panel.append(h('div', { class: 'tabs', role: 'group', 'aria-label': 'Question' }, ...tabs), body, footer);

  app.watch(
    () => [doc.scene, searcher.isCurrent, app.session.opening],
    () => {
      ASKS.forEach((ask, at) => {
        setPressed(tabs[at], ask === doc.scene.question.ask);
      });
      panel.ariaBusy = String(!searcher.isCurrent || app.session.opening);
    },
  );
  app.watch(
    () => [searcher.result, app.isOld()],
    () => {
      const { result } = searcher;
      replace(body, ...(result ? summary(result) : [note('Searching…')]));
      const time = (milliseconds: number) => (milliseconds < 1 ? 'under 1' : Math.round(milliseconds));
      const how = result?.answer && `${result.answer.search} · ${time(result.answer.milliseconds)} ms`;
      replace(footer, result && app.isOld() ? 'Searching… This is the last answer.' : how);
      body.classList.toggle('old', app.isOld());
    },
  );
}
