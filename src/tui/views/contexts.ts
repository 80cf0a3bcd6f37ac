import { gapAbout } from '../../evidence/evidence.ts';
import type { KubeContext } from '../../sources/source.ts';
import type { Entry } from '../fleet/entry.ts';
import { line } from '../screen/line.ts';
import { table, widestOf } from '../screen/table.ts';
import { paragraphs, prose, wrapped } from '../screen/wrap.ts';
import { type Place, selectedIndex } from '../state/state.ts';
import type { Content, Model } from './content.ts';
import { waitingLines } from './labels.ts';

export function contextsView({ work, width, textWidth }: Model, place: Place, entry: Entry): Content {
  const { name, server } = entry.application.spec.destination ?? {};
  const top = wrapped(`Which context leads to ${name ?? server ?? "the app's cluster"}?`, textWidth);
  const common = { scope: 'contexts', crumbs: [entry.name, 'kube context'], top, app: entry.key } as const;
  const loaded = work.contexts(entry.application, place.view);
  const contexts = loaded.value;
  if (!contexts) return { ...common, text: waitingLines(loaded, 'Reading the kubeconfig', textWidth) };
  if (contexts.length === 0) {
    return {
      ...common,
      text: wrapped(prose('The kubeconfig has no context. Pass `--kubeconfig FILE` to read another.'), textWidth),
    };
  }
  const ids = contexts.map((context) => context.name);
  const label = (context: KubeContext): string => `${context.name}${context.chosen ? ' (in use)' : ''}`;
  const { heading, row } = table<KubeContext>(
    [
      { title: 'CONTEXT', width: widestOf(contexts, label), least: 30, keepsEnd: true, cell: label },
      { title: 'SERVER', least: 20, cell: (context) => context.server },
    ],
    width - 2,
  );
  const index = selectedIndex(place, ids, contexts.find(({ chosen }) => chosen)?.name);
  const gap = entry.latest && gapAbout(entry.latest.evidence, 'cluster');
  return {
    ...common,
    list: { ids, index, heading, row: (position) => line(contexts[position] && row(contexts[position])), spare: 5 },
    text: paragraphs(
      gap && wrapped(prose(gap.message), textWidth),
      wrapped(
        "A context is used, and remembered, only once an object's UID there equals the one that Argo CD has.",
        textWidth,
      ),
    ),
  };
}
