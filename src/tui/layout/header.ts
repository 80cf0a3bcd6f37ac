// Which server and cluster this is, how old the data is, and where the user is.
import { syncStatusOf } from '../../evidence/application.ts';
import type { Origin } from '../../sources/source.ts';
import { count, span } from '../../text/words.ts';
import type { Entry } from '../fleet/entry.ts';
import type { Freshness } from '../fleet/fleet.ts';
import { accent, clipped, faint, joined, type Line, line, spread, strong, styled, widthOf } from '../screen/line.ts';
import { hanging } from '../screen/wrap.ts';
import type { Content, Model } from '../views/content.ts';
import { remembering } from '../work/slot.ts';

const countsOf = remembering((entries: readonly Entry[]) => {
  const counts = { apps: 0, OutOfSync: 0, Unknown: 0, Synced: 0, waiting: 0 };
  for (const { deleted, application, troubled, diagnosis, error, step } of entries) {
    if (deleted) continue;
    counts.apps++;
    counts[syncStatusOf(application)]++;
    if (troubled && !error && (!diagnosis || step)) counts.waiting++;
  }
  return counts;
});

export const isRecording = ({ kind }: Origin): boolean => kind !== 'argocd' && kind !== 'core';

function ageLine({ kind, capturedAt }: Origin, freshness: Freshness, now: number): Line {
  if (kind === 'files') return faint('from files');
  if (kind === 'demo') return faint('recorded');
  if (capturedAt) return faint(`recorded ${capturedAt.slice(0, 16).replace('T', ' ')} UTC`);
  if (freshness.type === 'connected') return styled('good', 'live');
  if (freshness.type === 'stale') return styled('bad', `STALE for ${span(now - freshness.since)}`);
  return faint(`updated ${span(now - freshness.at)} ago`);
}

function titleLine({ fleet, state, width }: Model, origin: Origin, now: number): Line {
  const { apps, OutOfSync, Unknown, waiting } = countsOf(fleet.entries());
  const counts = [count(apps, 'app'), `${OutOfSync} OutOfSync`, Unknown > 0 && `${Unknown} Unknown`];
  const right = joined(
    [
      waiting > 0 && styled('warn', `diagnosing ${waiting}`),
      state.marks.size > 0 && accent(`${state.marks.size} marked`),
      state.guided && accent('guided'),
      ageLine(origin, fleet.freshness(), now),
    ],
    '  ',
  );
  return spread(
    joined(
      [
        strong('whydrift'),
        origin.name,
        faint(
          joined(
            counts.map((each) => each && faint(each)),
            faint(', '),
          ),
        ),
      ],
      '  ',
    ),
    right,
    width,
  );
}

/** The longest crumb gives way first, so that each stays recognisable. */
function crumbLine(crumbs: readonly string[], aside: Line, width: number): Line {
  const fitted = (most: number): Line =>
    joined(
      crumbs.map((crumb) => clipped(strong(crumb), most)),
      faint(' > '),
    );
  let most = width;
  while (most > 8 && widthOf(fitted(most)) > width) most--;
  return spread(fitted(most), widthOf(fitted(most)) + widthOf(aside) + 2 <= width && aside, width);
}

function clusterLine({ fleet }: Model, { app }: Content): Line {
  const entry = app === undefined ? undefined : fleet.entry(app);
  const { name, server } = entry?.application.spec.destination ?? {};
  const context = entry?.latest?.evidence.cluster?.name;
  return faint(
    context ? `kube context ${context}` : (name ?? server) && `cluster ${name ?? server?.replace('https://', '')}`,
  );
}

export function headerLines(model: Model, content: Content, origin: Origin, now: number): Line[] {
  const { fleet, work, width } = model;
  const freshness = fleet.freshness();
  const retry =
    freshness.type === 'stale' &&
    ` Trying again ${freshness.retryAt > now ? `in ${span(freshness.retryAt - now)}` : 'now'}.`;
  const banners = work.banners().filter(({ app, everywhere }) => everywhere || app === content.app);
  return [
    titleLine(model, origin, now),
    ...(freshness.type === 'stale'
      ? hanging(styled('bad', '! '), line(freshness.message, retry), width).slice(0, 3)
      : []),
    ...banners.flatMap(({ label, tone, text }) => hanging(styled(tone, `${label}: `), text, width).slice(0, 3)),
    ...(content.crumbs.length > 0 ? [crumbLine(content.crumbs, clusterLine(model, content), width)] : []),
  ];
}
