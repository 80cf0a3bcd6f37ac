// The fix for a random render that rendering found: the chart's own values, and what must come with them.

import { guardOf } from '../../argocd/guards.ts';
import { unlistedKind } from '../../argocd/project.ts';
import { holdsData } from '../../argocd/stored-data.ts';
import type { SecretCopy, SteadyValues } from '../../evidence/charts.ts';
import type { Evidence, ResourceEvidence } from '../../evidence/evidence.ts';
import { awaitsPrune, resourceIn } from '../../evidence/lookup.ts';
import { describePath } from '../../kube/path.ts';
import { describeResource, type ResourceRef } from '../../kube/resource.ts';
import { jqLiteral } from '../../rules/jq-path.ts';
import { shellCommand } from '../../util/escape.ts';
import { groupBy } from '../../util/group-by.ts';
import { count, series, someOf } from '../../util/words.ts';
import { argocdApp } from '../commands.ts';
import { inContext } from '../contexts.ts';
import type { Instruction, Proposal } from './fix.ts';
import { REVERT } from './propose.ts';

type Place = Parameters<typeof inContext>[0];

/** Copies that one command makes: one with extra keys, or all without. */
type Batch = readonly [SecretCopy, ...SecretCopy[]];

const SUFFIX = '-existing';

export const nameOfCopy = (secret: string): string => secret + SUFFIX;

const namespaceOf = ({ app }: Place, { namespace }: ResourceRef): string =>
  namespace || (app.application.spec.destination?.namespace ?? 'default');

/** A jq filter. The copy has none of the metadata, and so not Argo CD's tracking mark. */
const copyNamed = (name: string): string => `{apiVersion, kind, type, data, metadata: {name: ${name}}}`;

function filterFor([{ name, extra }, another]: Batch, names: readonly string[]): string {
  if (another) return `.items[] | ${copyNamed(`(.metadata.name + ${jqLiteral(SUFFIX)})`)}`;
  const copy = copyNamed(jqLiteral(name));
  if (extra.length === 0) return copy;
  const added = extra.map(
    ({ key, secret, from }) => `.data[${jqLiteral(key)}] = $all[${names.indexOf(secret)}].data[${jqLiteral(from)}]`,
  );
  return [`${names.length > 1 ? '.items' : '[.]'} as $all`, '$all[0]', copy, ...added].join(' | ');
}

function copying(place: Place, copies: Batch): Instruction {
  const [{ of, name, extra }] = copies;
  const names = [...new Set([...copies.map((each) => each.of.name), ...extra.map(({ secret }) => secret)])];
  const kubectl = (...words: string[]): string => inContext(place, shellCommand('kubectl', ...words));
  const inNamespace = ['-n', namespaceOf(place, of)];
  const keys = extra.length ? `, with the ${series(extra.map(({ key }) => key))} that the chart then expects` : '';
  return {
    text:
      copies.length > 1
        ? `Copy the live Secrets ${someOf(names)}, each to its name with ${SUFFIX}.`
        : `Copy the live Secret ${of.name} to ${name}${keys}.`,
    command: [
      kubectl('get', 'secret', ...names, ...inNamespace, '-o', 'json'),
      shellCommand('jq', filterFor(copies, names)),
      kubectl('create', ...inNamespace, '-f', '-'),
    ].join(' | '),
  };
}

export function steadySteps(place: Place, { copies, removed }: SteadyValues): Pick<Proposal, 'first' | 'steps'> {
  const { application } = place.app;
  const batches = groupBy(copies, ({ of, name, extra }) => `${of.namespace} ${extra.length ? name : ''}`);
  // A Secret that cert-manager replaces needs no saving.
  const uncopied = copies.length ? removed.filter(({ name }) => !copies.some(({ of }) => of.name === name)) : [];
  const saving = uncopied.map(({ name }) => ({
    text: `Back up Secret ${name}. No Pod reads it, and the prune deletes it.`,
  }));
  const prune = {
    text: `Sync with pruning, which removes the old Secret${removed.length > 1 ? 's' : ''} ${someOf(removed.map(({ name }) => name))}.`,
    command: inContext(place, argocdApp('sync', application, '--prune')),
  };
  return {
    first: [...batches.map((batch) => copying(place, batch)), ...saving],
    steps: removed.length > 0 ? [prune] : [],
  };
}

/** Before the values are in, a sync of the whole app makes up new secrets. Afterwards it must prune the old ones. */
export function afterValues(place: Place, values: Proposal, fix: Proposal): Pick<Proposal, 'first' | 'steps'> {
  const sync = (...flags: string[]): string => inContext(place, argocdApp('sync', place.app.application, ...flags));
  const { first = [], steps = [] } = fix;
  if (fix.steady || !steps.some(({ command }) => command === sync() || command === sync('--prune'))) return {};
  const [prune] = values.steps ?? [];
  return {
    first: [{ text: `Apply "${values.title}", or a sync writes new random values.` }, ...first],
    steps: steps.map((step) => (step.command === sync() && prune) || step),
  };
}

/** What the prune of the old Secrets would take along. */
const alsoPruned = (evidence: Evidence, { removed }: SteadyValues): ResourceEvidence[] =>
  removed.length > 0
    ? evidence.app.resources.filter((each) => awaitsPrune(each) && guardOf('Prune', evidence, each.live) !== 'false')
    : [];

const liveSecret = (evidence: Evidence, ref: ResourceRef) =>
  resourceIn(evidence, { ...ref, namespace: namespaceOf(evidence, ref) })?.live;

function titleOf({ values, copies, added }: SteadyValues): string {
  const [only, another] = values;
  if (copies.length > 0)
    return `Give the chart ${copies.length > 1 ? count(copies.length, 'existing Secret') : 'an existing Secret'}`;
  if (added.length > 0) return "Have cert-manager issue the chart's certificates";
  return only && !another
    ? `Set the chart's value ${describePath(only.path)} to ${only.value}`
    : "Set the chart's values";
}

/** Nothing, where a Secret that would have to be copied is not live. */
export function steadyValues(evidence: Evidence): Proposal | undefined {
  const steady = evidence.app.charts?.steady;
  if (!steady) return undefined;
  const { copies, added, restartsPods } = steady;
  const originals = copies.flatMap(({ of, extra }) => [of, ...extra.map(({ secret }) => ({ ...of, name: secret }))]);
  if (!originals.every((ref) => liveSecret(evidence, ref))) return undefined;
  const hasCertificate = copies.some(({ of }) => 'tls.crt' in Object(liveSecret(evidence, of)?.data));
  const { first = [], steps } = steadySteps(evidence, steady);
  const others = alsoPruned(evidence, steady).map(({ ref }) => describeResource(ref));
  return {
    kind: 'git',
    title: titleOf(steady),
    reason: `With these values the chart makes nothing up${copies.length ? ', and the Pods keep the secrets that they have' : ''}.`,
    steady,
    first: [
      ...(others.length > 0 ? [{ text: `Settle ${someOf(others)}, which the prune would delete too.` }] : []),
      ...first,
    ],
    steps,
    warnings: [
      copies.length > 0 && 'The copies stay outside git, so back them up. Without them, new Pods cannot start.',
      hasCertificate && 'Nothing renews a copied certificate.',
      added.length > 0 &&
        'Clients may refuse the certificate for a moment, until cert-manager has replaced it and its CA.',
      restartsPods && 'The sync restarts the Pods.',
    ].filter((warning) => warning !== false),
    undo: REVERT,
  };
}

/** What would keep the objects that the values add or remove from coming or going. */
export function whyNotSynced(evidence: Evidence, steady: SteadyValues): string | undefined {
  const [{ app }, { added, removed }] = [evidence, steady];
  const lost = alsoPruned(evidence, steady).find(holdsData);
  if (lost) return `the prune would also delete ${describeResource(lost.ref)}, which holds data`;
  const barred = added.find((ref) => unlistedKind(app, ref, true));
  if (barred) return `project ${app.application.spec.project} does not list the kind ${barred.kind}`;
  const kept = removed.find((ref) => {
    const live = liveSecret(evidence, ref);
    return live && guardOf('Prune', evidence, live);
  });
  return kept && `a Prune option keeps a sync from removing the old Secret ${kept.name}`;
}
