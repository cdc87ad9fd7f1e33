// The maps that the page has to offer: the problems' samples, and generated ones.

import type { App } from '../app';
import { sameOptions } from '../model/options';
import { switchTo } from '../model/question';
import type { Scene } from '../model/scene';
import { generate, GENERATOR_NAMES, SIZES } from '../scenes/generate';
import { LESSONS, PROBLEM_NAMES } from '../scenes/problems';
import { readLesson } from '../scenes/read';
import { button, byId, h, hideToast, setPressed, toast } from './dom';

function hasOwnRules({ question, source }: Scene): boolean {
  return !sameOptions(question.options, source.options);
}

/** Opens a map with the rules that it comes with, and says so if they replace the user's. */
export async function openWithRules({ doc, session }: App, coming: Promise<Scene>): Promise<void> {
  const before = doc.scene;
  hideToast();
  await session.open(coming);
  if (hasOwnRules(before) && !sameOptions(before.question.options, doc.scene.question.options))
    toast('this map comes with its own rules. Undo brings back yours, and the map that they were for');
}

/** A generated map suggests a question, but the rules and the tab that the user chose stay. */
async function openGenerated({ doc, session }: App, scene: Scene): Promise<void> {
  const { question, source } = doc.scene;
  const [keepsRules, keepsTab] = [hasOwnRules(doc.scene), question.ask !== source.ask];
  const suggested = keepsTab ? switchTo(question.ask, scene.question) : scene.question;
  hideToast();
  await session.open({
    ...scene,
    question: keepsRules ? { ...suggested, options: question.options } : suggested,
  });
  if (keepsRules) toast("your rules stay. Reset gives this map's own");
}

export function mountLibrary(app: App): void {
  const cards = LESSONS.map((lesson) =>
    button(
      { class: 'problem' },
      () => openWithRules(app, readLesson(lesson)),
      h('span', {}, String(lesson.problem)),
      PROBLEM_NAMES[lesson.problem],
    ),
  );
  const size = h(
    'select',
    { 'aria-label': 'Size of a generated map' },
    ...SIZES.map((sides) => new Option(sides.join(' × '))),
  );
  let seed = 0;
  const generators = GENERATOR_NAMES.map((name) => {
    const open = async () => {
      const [rows, cols] = SIZES[size.selectedIndex];
      await openGenerated(app, generate(name, rows, cols, ++seed));
      if (name === 'Plaza' && !app.crowd.on) app.crowd.toggle();
    };
    return button({}, open, name);
  });
  byId('problems').append(h('h2', {}, 'Judge problems'), h('div', { class: 'choices' }, ...cards));
  byId('generators').append(
    h('header', {}, h('h2', {}, 'Generate'), size),
    h('div', { class: 'choices' }, ...generators),
  );

  app.watch(
    () => [app.doc.scene.source],
    () => {
      LESSONS.forEach(({ problem }, at) => {
        setPressed(cards[at], problem === app.doc.scene.source.problem);
      });
    },
  );
}
