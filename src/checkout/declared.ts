import { inContext } from '../diagnose/contexts.ts';
import { type Application, appKey } from '../evidence/application.ts';
import type { AppOwner } from '../evidence/evidence.ts';
import type { ManifestEdit } from '../kube/edit.ts';
import { withValueAt } from '../kube/path.ts';
import { type KubeObject, type ResourceRef, refOf, sameResource } from '../kube/resource.ts';
import type { UserError } from '../util/errors.ts';
import { shellCommand } from '../util/escape.ts';
import { dig, type JsonObject } from '../util/json.ts';
import { series } from '../util/words.ts';
import type { Declaration } from './apps/types.ts';
import { errorIfBroken, unlessBroken } from './broken.ts';
import { type Draft, textIn } from './draft.ts';
import { editsMaking } from './edits-making.ts';
import { filesHolding } from './git.ts';
import { followedBy, type Job, needsPerson, type Placement, type Step, sourcesFor, type Unplaced } from './job.ts';
import { declaredAs, knownApps, likeliestFor, setDeclaredAs } from './known-apps.ts';
import { type Manifest, manifestsIn, objectAtSpot, withSpot } from './manifest-files.ts';
import { valueChanges } from './objects.ts';
import { producerOf } from './open-sources.ts';
import { withFellows } from './sharing.ts';
import { cached } from './source.ts';
import { overlaid } from './source-spec.ts';
import { checkoutsOf } from './workspace.ts';
import type { Comments } from './yaml/style.ts';

/** For a manifest that no app of the checkout is made from, such as an ApplicationSet that needs a server. */
async function manifestsOf({ context, app }: Job, draft: Draft, ref: ResourceRef): Promise<readonly Manifest[]> {
  const own = await checkoutsOf(context.workspace, app);
  const found: Manifest[] = [];
  for (const checkout of context.workspace.checkouts.filter((each) => each.named || own.includes(each))) {
    const { root } = checkout;
    const files = await cached(context, `declarations ${root}`, () =>
      filesHolding(checkout, `kind["']? *: *["']?Application`, ['*.yaml', '*.yml', '*.json']),
    );
    found.push(...files.flatMap((file) => unlessBroken(() => manifestsIn(draft, { root, file }), [])));
  }
  const named = [...new Map(found.map((each) => [each.object, each])).values()].filter(
    ({ object }) =>
      sameResource(refOf(object), { ...ref, namespace: refOf(object).namespace && ref.namespace }) &&
      (dig(object, 'spec', 'destination') ?? dig(object, 'spec', 'template')) !== undefined,
  );
  return likeliestFor(app, named, ({ object }) => object.spec as Application['spec']);
}

/** The Application or its ApplicationSet as git has it, and how to make it another. */
interface Declared {
  readonly object: KubeObject;
  readonly write: (draft: Draft, wanted: JsonObject, comments?: Comments) => Promise<Placement> | Placement;
  /** Where no parent syncs it. */
  readonly byHand?: Step;
}

export interface Search {
  readonly job: Job;
  readonly draft: Draft;
  readonly ref: ResourceRef;
  readonly placeInParent: (
    parent: Job,
    draft: Draft,
    edits: readonly ManifestEdit[],
    comments?: Comments,
  ) => Promise<Placement>;
}

type Parent = Pick<Job, 'app' | 'owners' | 'sources'>;

const askedOf = (job: Job, parent: Parent, edits: readonly ManifestEdit[]): Job => ({
  ...job,
  sources: undefined,
  ...parent,
  targets: [],
  wanted: new Map(job.wanted).set(appKey(parent.app), [...(job.wanted.get(appKey(parent.app)) ?? []), ...edits]),
});

async function inRender({ job, draft, ref, placeInParent }: Search, of: Parent): Promise<Declared | undefined> {
  const { object } = await producerOf(await sourcesFor(askedOf(job, of, []), draft), draft, ref, []);
  if (!object) return undefined;
  const write: Declared['write'] = async (later, wanted, comments) => {
    const edits = editsMaking(ref, object, wanted);
    const asked = askedOf({ ...job, wanted: await withFellows(job, edits) }, of, edits);
    const placement = await placeInParent(asked, later, edits, comments);
    return placement.draft ? followedBy(placement, { draft: placement.draft, parents: [asked] }) : placement;
  };
  return { object, write };
}

/** The argocd-apps chart takes a spec as it is, so that chart need not be fetched. */
function inAppsChart({ job, draft, ref }: Search, { object, specSpot, parent }: Declaration): Declared | undefined {
  if (!specSpot) return undefined;
  const entry = objectAtSpot(draft, specSpot);
  const current = { ...object, spec: overlaid(object.spec, entry) };
  const write: Declared['write'] = (later, wanted, comments) => {
    const changes = valueChanges(current, wanted).map(({ path: [part, key, ...rest], after }) => ({
      path: [part === 'spec' ? (key ?? '') : 'additionalAnnotations', ...rest],
      after,
    }));
    const parents = parent && [
      askedOf(job, { app: parent.application, owners: parent.owners }, editsMaking(ref, current, wanted)),
    ];
    const changed = changes.reduce((each, { path, after }) => withValueAt(each, path, after), entry);
    return { draft: withSpot(later, specSpot, changed, comments), via: ['argocd-apps values'], parents };
  };
  return { object: current, write };
}

async function inManifest({ job, draft, ref }: Search, parent?: AppOwner): Promise<Declared | Unplaced> {
  const { kind, name, namespace } = ref;
  const [manifest, ...others] = await manifestsOf(job, draft, ref);
  if (!manifest) {
    const { gaps } = await knownApps(job.context);
    const broken = gaps.find(
      (gap) => gap.kind === 'broken' && unlessBroken(() => textIn(draft, gap.place).includes(name), false),
    );
    if (broken)
      return needsPerson(
        `${[broken.place.file, broken.line].filter(Boolean).join(':')} may declare ${kind} ${name}, but is broken. ${broken.message}`,
      );
    const hint = parent ? `It comes from the source of ${parent.name}; name that` : 'If one is in git, name its';
    return {
      status: 'no-source',
      reason: `No file in the checkout declares ${kind} ${name}. ${hint} checkout with --repo.`,
    };
  }
  if (others.length) {
    const files = [manifest, ...others].map(({ place }) => place.file);
    return needsPerson(`${series(files)} each declare ${kind} ${name}, and nothing tells which is in use.`);
  }
  const apply = shellCommand('kubectl', 'apply', '-n', namespace);
  return {
    object: manifest.object,
    write: (later, wanted, comments) => ({ draft: withSpot(later, manifest, wanted, comments) }),
    byHand: {
      text: 'Apply what changed, unless something syncs it from git.',
      command: inContext({ ...job.context, app: { application: job.app } }, apply, 'argocd'),
      file: manifest.place,
    },
  };
}

/** A parent may fail to render for a remote base or a chart that has no bearing on the manifest. */
async function despite(error: UserError, search: Search): Promise<Declared> {
  const declared = await inManifest(search);
  if ('reason' in declared) throw error;
  const { kind, name } = search.ref;
  const notes = [`What deploys ${kind} ${name} was not rendered, and may override the change. ${error.message}`];
  const write: Declared['write'] = async (...given) => ({ ...(await declared.write(...given)), notes });
  return { object: declared.object, write };
}

const asOwner = (object: Application): AppOwner => ({
  kind: 'Application',
  name: object.metadata.name,
  namespace: object.metadata.namespace,
  object,
});

/** Evidence from files names no owner, and a token may not be allowed to read one. The checkout then tells. */
export async function findDeclared(
  start: Omit<Search, 'ref'>,
): Promise<(Declared & { readonly parent?: AppOwner }) | Unplaced> {
  const { context, app, owners } = start.job;
  const known = await declaredAs(context, app);
  const set = [owners[0], known?.owners[0]].find((owner) => owner?.kind === 'ApplicationSet');
  const { name, namespace } = set ?? app.metadata;
  const ref = {
    group: 'argoproj.io',
    kind: set?.kind ?? 'Application',
    name,
    namespace: namespace || app.metadata.namespace,
  };
  const search = { ...start, ref };
  const declaration = known?.declaration ?? (await setDeclaredAs(context, ref));
  const { parent: above, source } = declaration ?? {};
  const told = owners.slice(owners[0]?.kind === 'ApplicationSet' ? 1 : 0);
  const [parent, ...higher] = above && !told[0]?.object ? [asOwner(above.application), ...above.owners] : told;
  const inParent = async (): Promise<Declared | undefined> =>
    (parent?.kind === 'Application' && parent.object
      ? await inRender(search, { app: parent.object, owners: higher })
      : undefined) ??
    (source && !above ? await inRender(search, { app: source.site.app, owners: [], sources: [source] }) : undefined);
  const declared =
    (declaration && inAppsChart(search, declaration)) ??
    (await inParent().catch((error) => despite(errorIfBroken(error), search))) ??
    (await inManifest(search, parent));
  return 'reason' in declared ? declared : { ...declared, parent };
}
