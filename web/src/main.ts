import { App } from './app';
import { mountAnswer } from './panels/answer';
import { mountChart } from './panels/chart';
import { attempt, byId } from './panels/dom';
import { exportButton, linkButton } from './panels/export';
import { helpButton } from './panels/help';
import { mountLayers } from './panels/layers';
import { Library } from './panels/library';
import { openButton } from './panels/open';
import { mountPlayer } from './panels/player';
import { mountRules } from './panels/rules';
import { mountStage } from './panels/stage';
import { themeButton } from './panels/theme';
import { mountToolbar } from './panels/toolbar';
import { generate } from './scenes/generate';
import { LESSONS } from './scenes/problems';
import { keepAddress } from './share/address';
import { fromFragment } from './share/link';

const app = new App(generate('Blank', 15, 24, 0));
const library = new Library(app);
byId('actions').append(
  openButton(library),
  linkButton(app),
  exportButton(app),
  themeButton(app),
  helpButton(),
);
for (const mount of [mountToolbar, mountStage, mountLayers, mountPlayer, mountAnswer, mountChart, mountRules])
  mount(app);
keepAddress(app.doc);

async function followLink(undoable: boolean): Promise<void> {
  if (location.hash) library.show(await fromFragment(location.hash), { undoable });
}

addEventListener('hashchange', () => void attempt(() => followLink(true)));

const blank = app.doc.scene;
await attempt(() => followLink(false));
if (app.doc.scene === blank) await attempt(() => library.openLesson(LESSONS[0], { undoable: false }));
