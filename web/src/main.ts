import { App } from './app';
import { mountAnswer } from './panels/answer';
import { mountChart } from './panels/chart';
import { mountCrowd } from './panels/crowd';
import { byId, toast } from './panels/dom';
import { exportButton, linkButton } from './panels/export';
import { helpButton } from './panels/help';
import { mountLayers } from './panels/layers';
import { mountLibrary } from './panels/library';
import { openButton } from './panels/open';
import { mountPlayer } from './panels/player';
import { mountRules } from './panels/rules';
import { mountSource } from './panels/source';
import { mountStage } from './panels/stage';
import { themeButton } from './panels/theme';
import { mountToolbar } from './panels/toolbar';
import { generate } from './scenes/generate';

// The blank map is seen only if no other can be opened.
const app = new App(generate('Blank', 15, 24, 0), toast);
const theme = themeButton(app);
await app.session.start();

byId('actions').append(openButton(app), linkButton(app), exportButton(app), theme, helpButton());
for (const mount of [
  mountLibrary,
  mountSource,
  mountToolbar,
  mountStage,
  mountCrowd,
  mountLayers,
  mountPlayer,
  mountAnswer,
  mountChart,
  mountRules,
])
  mount(app);
