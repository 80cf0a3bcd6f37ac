import { clue, writer } from '../findings/attribution.ts';
import { REVERT } from '../fixes/propose.ts';
import { valueAt } from '../object/path.ts';
import type { Cause } from './cause.ts';
import { hasVanished, nameObject } from './shared/objects.ts';

const TTL = ['spec', 'ttlSecondsAfterFinished'];

export const selfDeleting: Cause = {
  id: 'self-deleting',

  inObject(resource, { app: { application } }) {
    const seconds = valueAt(resource.target, TTL);
    if (seconds === undefined || !hasVanished(application, resource)) return undefined;
    const object = nameObject(resource.ref);
    return {
      writer: writer('controller', null, 'likely'),
      summary: `${object} deletes itself when it ends`,
      headline: `${object} is deleted ${seconds} seconds after it ends, so Argo CD misses it, and each sync runs it again.`,
      clues: [
        clue(true, 'A sync created it', 'the last sync applied it'),
        clue(true, 'It removes itself', `ttlSecondsAfterFinished is ${seconds}`),
      ],
    };
  },

  propose({ resource }) {
    if (!resource) return [];
    const warnings = ['The next sync runs it once more.'];
    return [
      {
        kind: 'git',
        title: 'Remove ttlSecondsAfterFinished from git',
        reason: 'The finished object then stays, and so matches git.',
        edits: [{ resource: resource.ref, op: 'remove', path: TTL }],
        warnings,
        undo: REVERT,
      },
      {
        kind: 'git',
        title: 'Make it a hook',
        reason: 'Argo CD does not compare hooks.',
        steps: [{ text: `Annotate it in git with argocd.argoproj.io/hook: Sync, or PreSync for a migration.` }],
        warnings: ['It then runs at every full sync.'],
        needsDecision: true,
        undo: REVERT,
      },
    ];
  },
};
