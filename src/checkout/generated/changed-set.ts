// Changes an ApplicationSet so that one of its apps changes and the others do not, and expands it to prove that.
import { type Application, appKey } from '../../evidence/application.ts';
import { fieldName, valueAt, withValueAt } from '../../kube/path.ts';
import { type KubeObject, nameOf } from '../../kube/resource.ts';
import { dig, equal, fingerprint, isObject, type Json, type JsonObject, listAt, textAt } from '../../util/json.ts';
import { stringifyJson } from '../../util/json-text.ts';
import { someOf } from '../../util/words.ts';
import { type Expansion, expandSet } from '../apps/sets/expand.ts';
import { unlessBroken } from '../broken.ts';
import type { Draft } from '../draft.ts';
import { type Job, needsPerson, type Placed, type Unplaced } from '../job.ts';
import { valueChanges } from '../objects.ts';
import { wishesOf } from '../sharing.ts';
import type { Comments } from '../yaml/style.ts';
import { byOwnGenerator } from './own-generator.ts';
import { byParameter } from './parameter.ts';
import { withSharedRules } from './shared-rule.ts';
import { byTemplatePatch } from './template-patch.ts';
import type { ChildChange, Way } from './way.ts';

type Change = (application: JsonObject) => JsonObject;

const listedBy = ({ owners: [owner] }: Job): string[] =>
  listAt(owner?.object as Json, 'status', 'resources').flatMap((each) => textAt(each, 'name') ?? []);

/** From the checkout, from Argo CD's list, and from the set's own status. */
function siblingsOf(job: Job, set: KubeObject, { apps }: Expansion): string[] {
  const { app, fleet } = job;
  const isOwned = ({ metadata }: Application): boolean =>
    metadata.namespace === app.metadata.namespace &&
    Boolean(metadata.ownerReferences?.some(({ kind, name }) => kind === set.kind && name === nameOf(set)));
  const names = [
    ...apps.map(({ object }) => nameOf(object)),
    ...fleet.filter(isOwned).map(({ metadata }) => metadata.name),
    ...listedBy(job),
  ];
  return [...new Set(names)].filter((name) => name !== app.metadata.name);
}

/** Rules count as alike when they differ only in the object that they name. */
function askedFor(job: Job, name: string, isOfSource: boolean): string {
  const key = appKey({ ...job.app, metadata: { ...job.app.metadata, name } });
  if (isOfSource) return wishesOf(job, key);
  const unnamed = (field: string, value: unknown): unknown => (/^name(space)?$/.test(field) ? undefined : value);
  return fingerprint([...new Set(job.configured?.get(key)?.map((each) => JSON.stringify(each, unnamed)))].sort());
}

const placeholders = (value: Json): number => stringifyJson(value).split('{{').length;

export async function changedSet(
  job: Job,
  draft: Draft,
  set: KubeObject,
  change: Change,
  comments?: Comments,
): Promise<(Placed & { readonly object: JsonObject; readonly comments?: Comments }) | Unplaced> {
  const { name } = job.app.metadata;
  const title = `ApplicationSet ${nameOf(set)}`;
  const before = await expandSet(job.context, draft, set);
  const child = before.apps.find(({ object }) => nameOf(object) === name);
  const current = child?.object ?? (job.app as JsonObject);
  const wanted = change(current);
  const changes = valueChanges(current, wanted);
  if (child && changes.length === 0) return { draft, object: set };
  const isOfSource = changes.some(({ path }) => String(path[1]).startsWith('source'));
  const siblings = siblingsOf(job, set, before);
  const isWhole = child !== undefined && before.failures.length === 0;
  const objecting = siblings.filter(
    (each) => !job.isCommon && askedFor(job, each, isOfSource) !== askedFor(job, name, isOfSource),
  );
  // A rule names its object, but a value would reach any app that is not known here.
  const suitsAll = objecting.length === 0 && (isWhole || job.knowsFleet || job.isCommon || !isOfSource);
  // A snapshot may hold one app of many. Only an expansion or the set's status shows that there is no other.
  const mayHaveOthers = siblings.length === 0 && !isWhole && !job.isCommon && listedBy(job).length === 0;

  const shared =
    suitsAll && !mayHaveOthers
      ? undefined
      : withSharedRules({ job, set, expansion: before, current, wanted, comments });
  if (shared?.isComplete) return { ...shared, draft };
  if (shared && !equal(shared.object, set)) {
    const rest = await changedSet(job, draft, shared.object, change, comments);
    return rest.draft ? { ...rest, notes: [...shared.notes, ...(rest.notes ?? [])] } : rest;
  }

  const written = dig(set, 'spec', 'template');
  const template = isObject(written) ? written : {};
  const edited = unlessBroken(() => change(template), undefined);
  const isFilledIn = !edited || (isOfSource && placeholders(edited) < placeholders(template));
  const asked: ChildChange = {
    draft,
    roots: job.context.workspace.checkouts.map(({ root }) => root),
    set,
    name,
    current,
    siblings,
    child,
    hasOwnGenerator: before.apps.filter(({ generator }) => generator === child?.generator).length === 1,
    changes,
    templateChanges: edited && valueChanges(template, edited),
    comments,
  };
  // Without an expansion, nothing shows whether the templatePatch replaces what the template gains.
  const patchText = textAt(set, 'spec', 'templatePatch') ?? '';
  const isOverridden = changes.some(({ path }) => path.slice(-1).some((key) => patchText.includes(`${key}:`)));
  const inTemplate: Way[] =
    suitsAll && edited && !isFilledIn
      ? [{ draft, object: withValueAt(set, ['spec', 'template'], edited), via: '', needsProof: isOverridden }]
      : [];

  const isProved = async (way: Way): Promise<boolean> => {
    const after = await expandSet(job.context, way.draft, way.object as KubeObject);
    const made = new Map(after.apps.map(({ object }) => [nameOf(object), object]));
    const isAsMeant = (object: KubeObject): boolean =>
      nameOf(object) === name
        ? valueChanges(wanted, made.get(name)).length === 0
        : inTemplate.includes(way) || valueChanges(object, made.get(nameOf(object))).length === 0;
    return after.apps.length === before.apps.length && before.apps.every(({ object }) => isAsMeant(object));
  };
  const narrow = [...byParameter(asked), ...byTemplatePatch(asked), ...byOwnGenerator(asked)];
  const isInTemplate = edited !== undefined && equal(edited, template);
  for (const way of mayHaveOthers && !isInTemplate ? [...narrow, ...inTemplate] : [...inTemplate, ...narrow]) {
    if (child ? !(await isProved(way)) : way.needsProof) continue;
    const { draft, object, via } = way;
    if (inTemplate.includes(way)) {
      const reach = `The change is in the template of ${title}, so every app that it generates gets it.`;
      return { draft, object, notes: isWhole && siblings.length === 0 ? [] : [reach] };
    }
    const others = before.apps.length > 2 ? `${before.apps.length - 1} other apps` : 'other app';
    const checks =
      child && before.apps.length > 1 ? [`Expanded ${title}: ${name} changes, and not its ${others}.`] : [];
    const notes = child ? [] : [`${title} could not be expanded here, so its change is unchecked.`];
    const copied = changes
      .filter(({ path }) => way.repeatsLists && listAt(valueAt(template, path)).length > 0)
      .map(({ path }) => fieldName(path));
    if (copied.length)
      notes.push(`${name} gets its own copy of ${someOf(copied)}, which later changes to the template's do not reach.`);
    return { draft, object, via: [via], checks, notes };
  }
  if (isFilledIn) return needsPerson(`A generator of ${title} fills it in.`);
  if (suitsAll) return needsPerson(`The templatePatch of ${title} would replace the change; make it there.`);
  return needsPerson(
    objecting.length
      ? `The template of ${title} also serves ${someOf(objecting)}; export the apps together if all need it.`
      : `${title} generates it, and its template may serve other apps too.`,
  );
}
