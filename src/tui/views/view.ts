import { faint } from '../screen/line.ts';
import { appView } from './app.ts';
import { appsView } from './apps.ts';
import type { Content, Model } from './content.ts';
import { contextsView } from './contexts.ts';
import { batchView } from './export.ts';
import { groupsView } from './groups.ts';
import { helpView, logView, pageView } from './help.ts';
import { waitingLines } from './labels.ts';
import { timelineView } from './timeline.ts';
import { walkView } from './walk.ts';

function lazily<Module>(
  { work, textWidth }: Model,
  title: string,
  load: () => Promise<Module>,
  show: (module: Module) => Content,
): Content {
  const code = work.code(title, load);
  return code.value
    ? show(code.value)
    : { scope: 'text', crumbs: [title], text: waitingLines(code, 'Loading', textWidth) };
}

export function contentOf(model: Model): Content {
  const { place } = model.state;
  const { view } = place;
  switch (view.name) {
    case 'apps':
      return appsView(model, { ...place, view });
    case 'groups':
      return groupsView(model, { ...place, view });
    case 'export':
      return batchView(model, { ...place, view });
    case 'audit':
    case 'audit-check':
    case 'audit-finding':
      return lazily(
        model,
        'Audit',
        () => import('./audit.ts'),
        ({ auditView }) => auditView(model, place),
      );
    case 'help':
      return helpView(model, view.scope);
    case 'page':
      return pageView(model, view.id);
    case 'log':
      return logView(model);
  }
  const entry = model.fleet.entry(view.app);
  if (!entry) return { scope: 'text', crumbs: [view.app], text: [faint('This app is gone.')] };
  switch (view.name) {
    case 'app':
      return appView(model, place, entry);
    case 'walk':
      return walkView(model, { ...place, view }, entry);
    case 'timeline':
      return timelineView(model, entry);
    case 'note':
      return lazily(
        model,
        'Incident note',
        () => import('./note.ts'),
        ({ noteView }) => noteView(model, entry),
      );
    case 'contexts':
      return contextsView(model, place, entry);
  }
}
