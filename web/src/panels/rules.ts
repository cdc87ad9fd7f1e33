// A control for every option, made from their table.

import type { App } from '../app';
import { GROUPS, OPTION_NAMES, OPTIONS, sameOptions, splitList } from '../model/options';
import type { Control, OptionName, OptionValue } from '../model/options';
import { applies, optionsInForce } from '../model/question';
import { toFlag } from '../share/flags';
import { button, byId, h, replace, toast } from './dom';

interface Widget {
  inputs: (HTMLInputElement | HTMLSelectElement)[];
  read(): OptionValue;
  show(value: OptionValue): void;
}

function numberInput(placeholder: string, step: string, label?: string): HTMLInputElement {
  return h('input', {
    type: 'number',
    min: 0,
    max: step === '1' && Number.MAX_SAFE_INTEGER,
    step,
    placeholder,
    'aria-label': label,
  });
}

function widget(label: string, control: Control): Widget {
  if (control.kind === 'switch') {
    const input = h('input', { type: 'checkbox', role: 'switch' });
    return {
      inputs: [input],
      read: () => input.checked || undefined,
      show: (value) => (input.checked = value === true),
    };
  }
  if (control.kind === 'pair') {
    const inputs = control.parts.map((part) =>
      numberInput(part, control.whole ? '1' : 'any', `${label}: ${part}`),
    );
    if (control.whole) for (const input of inputs) input.min = '1';
    const part = (at: number) => (inputs[at].value ? inputs[at].valueAsNumber : control.usual[at]);
    return {
      inputs,
      read: () => (inputs.some(({ value }) => value) ? [part(0), part(1)] : undefined),
      show(value) {
        inputs.forEach((input, at) => (input.value = typeof value === 'object' ? String(value[at]) : ''));
      },
    };
  }
  const input =
    control.kind === 'choice'
      ? h('select', {}, new Option(control.unset, ''), ...control.choices.map((choice) => new Option(choice)))
      : 'pattern' in control
        ? h('input', {
            type: 'text',
            pattern: control.pattern,
            autocapitalize: 'off',
            spellcheck: 'false',
            placeholder: control.unset,
            title: control.form,
          })
        : numberInput(control.unset, control.kind === 'count' ? '1' : 'any');
  if (control.kind === 'count') input.setAttribute('min', String(control.least ?? 0));
  return {
    inputs: [input],
    read() {
      if (input.value === '') return undefined;
      return input.type === 'number'
        ? Number(input.value)
        : control.kind === 'list'
          ? splitList(input.value)
          : input.value;
    },
    show: (value) => (input.value = String(value ?? '')),
  };
}

function row(app: App, name: OptionName): HTMLElement {
  const { doc } = app;
  const { label, hint, control } = OPTIONS[name];
  const field = widget(label, control);
  const show = () => {
    field.show(doc.scene.question.options[name]);
  };
  const isValid = () => field.inputs.every((input) => input.checkValidity());
  field.inputs[0].id = `option-${name}`;
  const element = h(
    'div',
    { class: `option option-${control.kind}`, title: `${toFlag(name)}: ${hint}` },
    h('label', { for: `option-${name}` }, label),
    ...field.inputs,
    h('small', { id: `hint-${name}` }, hint),
  );
  for (const input of field.inputs) input.setAttribute('aria-describedby', `hint-${name}`);
  element.addEventListener('input', () => {
    if (isValid()) doc.ask({ options: { ...doc.scene.question.options, [name]: field.read() } });
    // A text that is being typed may yet come right.
    else if (!('form' in control)) field.inputs.find((input) => !input.reportValidity());
  });
  element.addEventListener('change', () => {
    doc.finish();
    if ('form' in control && !isValid()) toast(`${label}: ${control.form}`);
  });
  // What is left in a box is always what is in force.
  element.addEventListener('focusout', ({ relatedTarget }) => {
    doc.finish();
    if (!element.contains(relatedTarget as Node | null)) show();
  });
  app.watch(
    () => [doc.scene.question],
    () => {
      const value = doc.scene.question.options[name];
      element.hidden = !applies(name, doc.scene.question);
      element.classList.toggle('set', value !== undefined);
      if (String(field.read()) !== String(value)) show();
    },
  );
  return element;
}

export function mountRules(app: App): void {
  const { doc } = app;
  const reset = button(
    { class: 'quiet', title: 'Back to the rules that the map came with' },
    () => {
      doc.choose({ options: doc.scene.source.options });
    },
    'Reset',
  );
  byId('rules').append(h('header', {}, h('h2', {}, 'Rules'), reset));
  app.watch(
    () => [doc.scene],
    () => (reset.disabled = sameOptions(doc.scene.question.options, doc.scene.source.options)),
  );
  for (const group of GROUPS) {
    const names = OPTION_NAMES.filter((name) => OPTIONS[name].group === group);
    const badge = h('span', { class: 'badge' });
    const details = h(
      'details',
      { open: true },
      h('summary', {}, group, badge),
      ...names.map((name) => row(app, name)),
    );
    byId('rules').append(details);
    app.watch(
      () => [doc.scene.question],
      () => {
        const inForce = optionsInForce(doc.scene.question).filter(([name]) => names.includes(name));
        details.hidden = !names.some((name) => applies(name, doc.scene.question));
        replace(badge, inForce.length > 0 && String(inForce.length));
      },
    );
  }
}
