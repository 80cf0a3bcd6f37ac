// What managedFields still show of a server-side apply.

import { leavesOf } from '../../../kube/leaves.ts';
import { roleOf } from '../../../kube/managers.ts';
import { type FieldPath, valueAt, withValueAt } from '../../../kube/path.ts';
import type { KubeObject } from '../../../kube/resource.ts';
import { type Schema, schemaFor } from '../../../kube/schema.ts';
import { groupBy } from '../../../util/group-by.ts';
import { inferredSchema } from '../inferred-schema.ts';
import { ancestorsOf, type FieldSet, minus, pathsOfMembers, withoutMembers } from '../merge/field-set.ts';
import { fieldsOwnedBy, type Owner, ownersIn } from './owners.ts';
import { stored } from './store.ts';

const isArgoCds = ({ manager }: Owner): boolean => roleOf(manager) === 'argocd';

const schemaOfLive = (live: KubeObject) => schemaFor(live) ?? inferredSchema(live);

function othersFields(live: KubeObject, among: (owner: Owner) => boolean): FieldSet {
  const owners = ownersIn(live);
  const applied = fieldsOwnedBy(owners, isArgoCds);
  return minus(minus(fieldsOwnedBy(owners, among), applied), ancestorsOf(applied));
}

/** Live without what only others own. Undefined where Argo CD has not applied it on the server side. */
export function appliedPart(live: KubeObject): KubeObject | undefined {
  if (!ownersIn(live).some((owner) => isArgoCds(owner) && owner.operation === 'Apply')) return undefined;
  const others = othersFields(live, () => true);
  const { status: _, metadata, ...body } = withoutMembers(live, others, schemaOfLive(live));
  const { name, namespace, labels, annotations } = metadata;
  return { ...body, metadata: { name, namespace, labels, annotations } };
}

/** Where a manager has written what Argo CD does not own. If git declares one of these, it differs. */
export function writesOfOthers(live: KubeObject): { readonly manager: string; readonly paths: FieldPath[] }[] {
  const managers = new Set(
    ownersIn(live).flatMap((owner) => (isArgoCds(owner) || owner.subresource === 'status' ? [] : owner.manager)),
  );
  return [...managers]
    .map((manager) => {
      const fields = othersFields(live, (owner) => owner.manager === manager && owner.subresource !== 'status');
      return { manager, paths: pathsOfMembers(live, fields, schemaOfLive(live)).filter(([top]) => top !== 'status') };
    })
    .filter(({ paths }) => paths.length > 0);
}

/** Values that the server would fill in, inside lists and maps that Argo CD owns whole. If git lacks one, it differs. */
export function defaultsInWholes(live: KubeObject, schema: Schema | undefined): FieldPath[] {
  const applied = fieldsOwnedBy(ownersIn(live), isArgoCds);
  const inside = pathsOfMembers(live, minus(applied, ancestorsOf(applied)), schema).flatMap((whole) =>
    leavesOf(valueAt(live, whole), whole).filter(({ path }) => path.length > whole.length),
  );
  // One of each field is tried, however long the lists are.
  return groupBy(inside, ({ path }) => path.filter((step) => typeof step === 'string').join('.'))
    .map(([first]) => first)
    .filter(({ path, value }) => valueAt(stored(withValueAt(live, path, undefined), schema), path) === value)
    .flatMap(({ path }) => (typeof path.at(-1) === 'string' ? [path] : []));
}
