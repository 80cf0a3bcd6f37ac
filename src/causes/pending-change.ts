import { automationOf } from '../evidence/application.ts';
import { isMasked } from '../evidence/mask.ts';
import { clue, nobody } from '../findings/attribution.ts';
import { argocdApp } from '../findings/commands.ts';
import { shortRevision, syncedState } from '../findings/sync-history.ts';
import { brief } from '../findings/values.ts';
import type { Inquiry } from '../findings/writer.ts';
import { amended, syncNow } from '../fixes/propose.ts';
import { foreseenRefusal } from '../fixes/stage.ts';
import { equal } from '../object/json.ts';
import { shortPath } from '../object/path.ts';
import type { Cause } from './cause.ts';
import { hasVanished, nameObject } from './shared/objects.ts';
import { isUnapplied } from './shared/pending.ts';
import { takeBack } from './shared/take-back.ts';
import { coreOfMessage } from './shared/wording.ts';

const SUMMARY = 'git is ahead; a sync will deploy it';

function headlineOf({ path, git, live, reordered }: Inquiry): string {
  const field = shortPath(path);
  if (reordered) return `Git reorders ${field}`;
  if (git === undefined) return `Git removes ${field}`;
  if (live === undefined) return `Git adds ${field}`;
  return brief(git) === brief(live)
    ? `Git changes ${field}`
    : `Git changes ${field} from ${brief(live)} to ${brief(git)}`;
}

export const pendingChange: Cause = {
  id: 'pending-change',

  inField(inquiry) {
    if (!isUnapplied(inquiry)) return undefined;
    const {
      sent,
      dryRun,
      everApplied,
      git,
      evidence: { app },
    } = inquiry;
    const wasApplied =
      git === undefined && inquiry.owners.some(({ extent, operation }) => extent === 'field' && operation === 'Apply');
    const isSure = sent === 'no' || wasApplied || !everApplied || (dryRun === 'keeps-git' && inquiry.hasManagedFields);
    const refusal = foreseenRefusal(inquiry.evidence, inquiry.resource.target);
    const mayBeGenerated = isMasked(git) && app.application.status?.sourceType === 'Helm';
    return {
      writer: nobody(isSure ? 'likely' : 'possible'),
      summary: refusal ? 'git is ahead, and a sync would be refused' : isSure ? SUMMARY : 'git is probably ahead',
      headline: isSure
        ? `${headlineOf(inquiry)}, and no sync has applied that yet.`
        : `Git and live differ in ${shortPath(inquiry.path)}, probably because git has changed since the last sync.`,
      settledBySync: !refusal,
      notes: [
        ...(refusal ? [`A dry run of this manifest is refused: ${coreOfMessage(refusal)}.`] : []),
        ...(isSure
          ? []
          : [
              'Nothing records what Argo CD last sent, so a change by a webhook or a removal by hand would look the same.',
            ]),
        ...(mayBeGenerated
          ? [
              'If nobody changed this value, the chart may make it anew at each render. With --repo, two renders can tell.',
            ]
          : []),
      ],
      command: argocdApp('history', app.application),
    };
  },

  inObject(resource, { app: { application } }) {
    if (resource.live || !resource.target || hasVanished(application, resource)) return undefined;
    const isKnown = syncedState(application, resource.ref) === 'earlier';
    return {
      writer: nobody(isKnown ? 'likely' : 'possible'),
      summary: SUMMARY,
      headline: `Git has ${nameObject(resource.ref)}, and no sync has created it yet.`,
      settledBySync: true,
      clues: [
        clue(
          isKnown ? false : 'unknown',
          'A sync has applied it',
          isKnown ? `no sync of ${shortRevision(application)} included it` : 'there is no sync history',
        ),
      ],
    };
  },

  inApp({ app: { application } }) {
    const wanted = application.spec.syncPolicy?.managedNamespaceMetadata;
    const { syncResult } = application.status?.operationState ?? {};
    if (!wanted || !syncResult || equal(wanted, syncResult.managedNamespaceMetadata)) return undefined;
    return {
      writer: nobody('likely'),
      summary: 'managedNamespaceMetadata awaits a sync',
      headline: "The app's managedNamespaceMetadata changed after the last sync. That shows in no diff.",
      settledBySync: true,
    };
  },

  propose(subject) {
    if (!subject.findings[0].settledBySync) return takeBack(subject);
    const { application } = subject.evidence.app;
    const reason = automationOf(application)
      ? 'Nothing is wrong. Automated sync will do it, unless a sync window holds it back.'
      : 'Nothing is wrong: the change only waits for a sync.';
    // A commit is meant to go out whole, with its hooks.
    return amended(syncNow(subject, 'Sync the app', reason), {
      steps: [{ text: 'Sync.', command: argocdApp('sync', application) }],
    });
  },
};
