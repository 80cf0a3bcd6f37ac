// Renders the finished patch, and says what it does to its own apps and to others.
import { appKey, qualifiedName } from '../evidence/application.ts';
import { UserError } from '../util/errors.ts';
import { groupBy } from '../util/group-by.ts';
import { count, series, someOf } from '../util/words.ts';
import { errorIfBroken } from './broken.ts';
import { MOST_NEIGHBOURS_RENDERED } from './choose.ts';
import { type Draft, editsBetween } from './draft.ts';
import { helmFor } from './helm/program.ts';
import { type Job, sourcesFor, wantedBy } from './job.ts';
import { declaredAs } from './known-apps.ts';
import { type Effect, effectOn, neighboursOf } from './neighbours.ts';
import { describeChange } from './objects.ts';
import type { FileEdit, OtherApp, Patch } from './patch.ts';
import type { Source } from './source.ts';
import { unwantedChanges } from './unstable.ts';

const HOW = { directory: 'Read again', helm: 'Rendered with helm', kustomize: 'Rendered with kustomize', other: '' };

const NOT_RENDERED = 'It was not rendered, so the effect on it is unknown.';

/** A chart may serve a hundred apps, and a line for each would bury the rest. */
const together = (same: readonly [OtherApp, ...OtherApp[]]): OtherApp => ({
  name: same.map(({ name }) => name).join(', '),
  files: same[0].files,
  effect: 'They were not rendered, so the effect on them is unknown.',
});

function describeEffect({ changes, harm, whyNotRendered }: Effect): string {
  if (harm) return harm;
  if (!changes) return `${NOT_RENDERED} ${whyNotRendered ?? ''}`.trim();
  const more = changes.length > 3 ? [`makes ${count(changes.length - 3, 'more change')}`] : [];
  return `The patch ${series([...changes.slice(0, 3).map(describeChange), ...more])}.`;
}

function addsNull({ before, after }: FileEdit): boolean {
  const [from = 0, to = 0] = [before, after].map(
    (bytes) =>
      Buffer.from(bytes ?? [])
        .toString()
        .split(/\bnull\b/).length,
  );
  return to > from;
}

async function otherAppsOf(
  jobs: readonly Job[],
  before: Draft,
  after: Draft,
): Promise<{ otherApps: OtherApp[]; spared: string[] }> {
  const seen = new Set(jobs.map(({ app }) => appKey(app)));
  const [otherApps, spared]: [OtherApp[], string[]] = [[], []];
  for (const job of jobs) {
    const neighbours = await neighboursOf(job.context, before, job.app, job.fleet, editsBetween(before, after));
    for (const neighbour of neighbours.filter(({ app }) => !seen.has(appKey(app)))) {
      const { name, files } = neighbour;
      const isRendered = otherApps.length + spared.length < MOST_NEIGHBOURS_RENDERED;
      const effect = isRendered ? await effectOn(neighbour, before, after, () => false) : {};
      if (effect.changes?.length === 0 && !effect.harm) spared.push(name);
      else otherApps.push({ name, files, effect: describeEffect(effect) });
    }
    for (const { app } of neighbours) seen.add(appKey(app));
  }
  const alike = groupBy(otherApps, ({ files, effect }) => JSON.stringify([files, effect]));
  return {
    otherApps: alike.flatMap((same) => (same[0].effect === NOT_RENDERED && same.length > 3 ? [together(same)] : same)),
    spared,
  };
}

/** One job for each app, with all that is wanted of it. */
const merged = (jobs: readonly Job[]): Job[] =>
  groupBy(jobs, ({ app }) => appKey(app)).map((same) => {
    const key = appKey(same[0].app);
    return { ...same[0], wanted: new Map([[key, [...new Set(jobs.flatMap(({ wanted }) => wanted.get(key) ?? []))]]]) };
  });

type Proof = Pick<Patch, 'checked' | 'checks' | 'sideEffects'> & { readonly doubt?: string };

async function proofOf(job: Job, source: Source, before: Draft, after: Draft): Promise<Proof> {
  const name = qualifiedName(job.app);
  const from = await source.render(before).catch(errorIfBroken);
  if (from instanceof UserError)
    return { checked: false, checks: [`The patch for ${name} is unchecked: ${from.message}`], sideEffects: [] };
  const to = await source.render(after).catch(errorIfBroken);
  if (to instanceof UserError) throw new UserError(`With the patch: ${to.message}`);
  const unwanted = await unwantedChanges(source, before, from, to, wantedBy(job, job.app));
  const sideEffects = unwanted.map((change) => `In ${name}, it also ${describeChange(change)}.`);
  const rest = unwanted.length ? `and in ${count(unwanted.length, 'other place')}` : 'and in nothing else';
  const checks = [`${HOW[source.kind]}: ${name} changes as intended, ${rest}.`];
  const { mismatch } = source.runsHelm?.(before) ? await helmFor(job.context) : {};
  if (!mismatch) return { checked: true, checks, sideEffects };
  const { used, wanted } = mismatch;
  const isAtRisk = editsBetween(before, after).some(addsNull);
  const risk = isAtRisk ? ', where a null value may do something else' : '';
  const doubt = `That was Helm ${used}, but Argo CD runs Helm ${wanted}${risk}. To prove it, put helm${wanted} on PATH.`;
  return { checked: !isAtRisk, checks, sideEffects, doubt };
}

async function notesOn({ context, app, owners: [owner], knowsFleet }: Job): Promise<string[]> {
  const branch = app.spec.sourceHydrator?.hydrateTo?.targetBranch;
  const hasUnknownSiblings = owner?.kind === 'ApplicationSet' && !knowsFleet && !(await declaredAs(context, app));
  return [
    ...(branch
      ? [`Argo CD hydrates ${qualifiedName(app)} to the branch ${branch}. Promote that for the change to arrive.`]
      : []),
    ...(hasUnknownSiblings
      ? [`ApplicationSet ${owner.name} may generate other apps from the same files; they were not checked.`]
      : []),
  ];
}

export async function prove(
  all: readonly Job[],
  before: Draft,
  after: Draft,
): Promise<Proof & Pick<Patch, 'otherApps' | 'notes'>> {
  const jobs = merged(all);
  const files = editsBetween(before, after);
  const [proofs, notes]: [Proof[], string[]] = [[], []];
  for (const job of jobs) {
    for (const source of await sourcesFor(job, before)) {
      const isEdited = files.some((place) => source.uses(before, place));
      if (source.kind === 'other' || !(isEdited || after.sources.has(`${appKey(job.app)}#${source.site.index}`)))
        continue;
      notes.push(...(await notesOn(job)));
      proofs.push(await proofOf(job, source, before, after));
    }
  }
  const { otherApps, spared } = await otherAppsOf(jobs, before, after);
  const unchanged = spared.length ? [`Rendered too, and unchanged: ${someOf(spared)}.`] : [];
  return {
    checked: proofs.every(({ checked }) => checked),
    checks: [
      ...new Set(proofs.flatMap(({ checks }) => checks)),
      ...unchanged,
      ...new Set(proofs.flatMap(({ doubt }) => doubt ?? [])),
    ],
    sideEffects: proofs.flatMap(({ sideEffects }) => sideEffects),
    notes,
    otherApps,
  };
}
