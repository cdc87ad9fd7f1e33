// The table of tools, behind the toolbar, the keys and the editor.

import type { Terrain } from 'wallbreak';
import { NAME } from './options';
import type { Mark } from './question';

export interface Setting {
  label: string;
  initial: string;
  /** The attributes of its input, which say what is valid. */
  input?: Record<string, string | number>;
  /** In place of an input: a switch with a sign for each name. The value is those that are on, joined by `+`. */
  switches?: Record<string, string>;
}

export interface ToolSpec {
  label: string;
  hint: string;
  key?: string;
  /** On its swatch. */
  letter?: string;
  setting?: Setting;
  /** Makes it a brush. `floor` is the map's plain floor. */
  paints?: (setting: string, floor: number) => Terrain;
}

type Named = 'key' | 'door' | 'portal' | 'zone';
export type Tool =
  'wall' | 'floor' | 'solid' | 'cost' | 'gate' | 'oneway' | Named | 'fence' | 'link' | Mark | 'pan';

function named(kind: Named, initial: string): Pick<ToolSpec, 'setting' | 'paints'> {
  return {
    setting: { label: `Name of the ${kind}`, initial, input: { type: 'text', pattern: NAME } },
    paints: (name) => `${kind}:${name}`,
  };
}

export const TOOLS: Record<Tool, ToolSpec> = {
  wall: {
    label: 'Wall',
    hint: 'Can be entered only by breaking it',
    key: '1',
    setting: { label: 'Hardness', initial: '1', input: { type: 'number', min: 1, max: 2 ** 32 - 1 } },
    paints: (hardness) => (Number(hardness) > 1 ? `wall:${Number(hardness)}` : 'wall'),
  },
  floor: {
    label: 'Floor',
    hint: 'Plain floor, and an eraser for marks. So is the right button',
    key: '2',
    paints: (_, floor) => floor,
  },
  solid: { label: 'Solid', hint: 'Can never be entered', key: '3', paints: () => 'solid' },
  cost: {
    label: 'Cost',
    hint: 'Floor of another cost',
    key: '4',
    setting: { label: 'Floor cost', initial: '5', input: { type: 'number', min: 0, step: 'any' } },
    paints: (cost) => Number(cost),
  },
  gate: {
    label: 'Gate',
    hint: 'Floor that is open at the ticks where its pattern has a 1',
    key: '5',
    setting: {
      label: 'Pattern',
      initial: '1100',
      input: { type: 'text', pattern: '[01]+', inputmode: 'numeric', maxlength: 1000 },
    },
    paints: (pattern) => `gate:${pattern}`,
  },
  oneway: {
    label: 'One-way',
    hint: 'Floor that can be left only along its arrows',
    key: 'O',
    letter: '→',
    setting: {
      label: 'Exits',
      initial: 'e',
      switches: {
        n: '↑',
        e: '→',
        s: '↓',
        w: '←',
        ne: '↗\ufe0e',
        se: '↘\ufe0e',
        sw: '↙\ufe0e',
        nw: '↖\ufe0e',
      },
    },
    paints: (exits) => `oneway:${exits}`,
  },
  key: { label: 'Key', hint: 'Opens every door of its name', key: 'K', ...named('key', 'a') },
  door: { label: 'Door', hint: 'Needs the key of its name', key: 'D', ...named('door', 'a') },
  portal: { label: 'Portal', hint: 'Leads to every other of its name', key: 'T', ...named('portal', 'p') },
  zone: { label: 'Zone', hint: 'Is what the rule “Zones” says', key: 'Z', ...named('zone', 'water') },
  fence: { label: 'Fence', hint: 'Drag along the sides of cells, or along a fence to remove it', key: 'F' },
  link: {
    label: 'Link',
    hint: 'Drag from one cell to another, or click an end to remove it',
    key: 'L',
    letter: '↷',
    setting: { label: 'Link cost', initial: '0', input: { type: 'number', min: 0, step: 'any' } },
  },
  starts: { label: 'Start', hint: 'Adds a start, or removes one', key: '6', letter: 'S' },
  goals: { label: 'Goal', hint: 'Adds a goal, or removes one', key: '7', letter: 'E' },
  terminals: { label: 'Terminal', hint: 'Adds a terminal, or removes one', key: '8', letter: 'A' },
  via: { label: 'Stop', hint: 'Adds a stop to make in its turn, or removes one', key: 'S', letter: '1' },
  visit: { label: 'Visit', hint: 'Adds a stop to make in any order, or removes one', key: 'V', letter: '•' },
  block: {
    label: 'Block',
    hint: 'Makes a cell solid for this question alone, as if another unit stood there',
    key: '9',
    letter: '✕',
  },
  pan: { label: 'Pan', hint: 'Drags the map. So do the middle button and two fingers' },
};

export const TOOL_NAMES = Object.keys(TOOLS) as Tool[];
