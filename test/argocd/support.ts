import { configOf, withChange, withManifest } from '../../src/argocd/compare/config.ts';
import { createJq } from '../../src/argocd/jq/jq.ts';
import { schemaFor } from '../../src/kube/schema.ts';
import { recordedSchemas } from '../support/recordings.ts';

export const jq = createJq();

/** The configuration of an app with these rules and options, on an Argo CD that is otherwise as installed. */
export function configWith({ rules, syncOptions, compareOptions, settings, parameters, ...argocd } = {}) {
  const application = { metadata: { name: 'app', namespace: 'argocd' }, spec: {} };
  return withChange(configOf({ argocd: { version: 'v3.5.1', ...argocd }, app: { application, resources: [] } }), {
    addRules: rules,
    addSyncOptions: syncOptions,
    addCompareOptions: compareOptions?.split(','),
    settings,
    parameters,
  });
}

export const modelInput = (target, live, options) => ({
  target,
  live,
  jq,
  config: withManifest(configWith(options), target),
  schema: schemaFor(target ?? live, recordedSchemas),
});

export const inputOfLine = ({
  target,
  live,
  ignoreDifferences,
  syncOptions,
  compareOptions,
  settings,
  dryRun,
  version = 'v3.5.1',
}) => ({
  ...modelInput(target, live, { rules: ignoreDifferences, syncOptions, compareOptions, settings, version }),
  // The recorder sent git's manifest as written, which can be refused where Argo CD's tidied one is not.
  dryRun: dryRun && dryRun.kind !== 'Status' ? { request: target, outcome: 'accepted', stored: dryRun } : undefined,
});

// Argo CD calls an object that git lacks unmodified, and OutOfSync all the same.
export const verdictOf = (line) => (line.modified || !line.target ? 'OutOfSync' : 'Synced');
