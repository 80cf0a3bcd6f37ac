// From a key to its handler.
import { type Action, ALL_BINDINGS, bindingsIn } from '../keys.ts';
import { bindingFor, MOTIONS, typed } from '../screen/keymap.ts';
import { filtered, type Prompt } from '../state/state.ts';
import { attempt, type Context, type Handler, say } from './context.ts';
import * as navigate from './navigate.ts';
import * as output from './output.ts';
import * as server from './server.ts';
import * as walk from './walk.ts';

const HANDLERS: Record<Action, Handler> = {
  up: navigate.move('up'),
  down: navigate.move('down'),
  'page-up': navigate.move('page-up'),
  'page-down': navigate.move('page-down'),
  top: navigate.move('top'),
  bottom: navigate.move('bottom'),
  scroll: navigate.scroll,
  open: navigate.openSelection,
  back: navigate.goBack,
  filter: ({ update }) => update((state) => ({ ...state, prompt: { kind: 'filter' } })),
  group: navigate.group,
  all: navigate.toggleAll,
  audit: (context) => navigate.open(context, { name: 'audit' }),
  log: (context) => navigate.open(context, { name: 'log' }),
  timeline: navigate.openOfApp('timeline'),
  note: navigate.openOfApp('note'),
  explain: navigate.explain,
  guided: navigate.toggleGuided,
  help: navigate.help,
  quit: ({ session }) => session.close(),
  step: walk.step,
  'next-step': walk.step,
  'other-fix': walk.otherFix,
  webhooks: walk.webhooks,
  answer: walk.answer,
  hint: walk.hint,
  reveal: walk.reveal,
  edit: async (context) => (await import('./edit-rule.ts')).editRule(context),
  mark: output.mark,
  unmark: ({ update }) => update((state) => ({ ...state, marks: new Map() })),
  'copy-undo': (context) => output.copy({ ...context, content: { ...context.content, output: context.content.undo } }),
  export: output.exportMarks,
  copy: output.copy,
  save: output.save,
  write: output.writeToCheckout,
  refresh: server.refresh,
  'hard-refresh': server.refresh,
  verify: server.verify,
  observe: server.observeObjects,
  contexts: server.listContexts,
  'choose-context': server.chooseContext,
};

function pressInPrompt(context: Context, prompt: Prompt): void {
  const { key, update } = context;
  if (prompt.kind === 'confirm' || key === 'enter' || key === 'esc')
    update((state) => ({ ...state, prompt: undefined }));
  if (prompt.kind === 'confirm') {
    if (key === 'y' || key === 'Y') prompt.accept();
    else say(context, 'plain', 'Nothing was written.');
  } else if (prompt.kind === 'text') {
    const text = typed(prompt.text, key);
    if (key === 'enter') prompt.accept(prompt.text);
    else if (text !== undefined) update((state) => ({ ...state, prompt: { ...prompt, text } }));
  } else {
    const filter = key === 'esc' ? '' : typed(context.state.place.filter, key);
    const motion = bindingFor(MOTIONS, key);
    if (filter !== undefined) update((state) => filtered(state, filter));
    else if (motion) attempt(context, () => HANDLERS[motion.action](context));
  }
}

export function press(context: Context): void {
  const { key, state, content } = context;
  context.update((now) => ({ ...now, notice: undefined }));
  const binding = bindingFor(bindingsIn(content.scope), key);
  if (state.prompt) pressInPrompt(context, state.prompt);
  else if (binding) attempt(context, () => HANDLERS[binding.action](context));
  else if (bindingFor(ALL_BINDINGS, key))
    say(context, 'plain', `${key} does nothing on this screen. ? shows the keys.`);
}
