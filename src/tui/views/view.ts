import { faint } from '../screen/line.ts';
import { appView } from './app.ts';
import { appsView } from './apps.ts';
import { auditView } from './audit.ts';
import type { Content, Model } from './content.ts';
import { contextsView } from './contexts.ts';
import { batchView } from './export.ts';
import { groupsView } from './groups.ts';
import { helpView, logView, pageView } from './help.ts';
import { noteView } from './note.ts';
import { timelineView } from './timeline.ts';
import { walkView } from './walk.ts';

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
      return auditView(model, place);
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
      return noteView(model, entry);
    case 'contexts':
      return contextsView(model, place, entry);
  }
}
