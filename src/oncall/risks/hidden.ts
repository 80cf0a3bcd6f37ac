// An ignore rule hides a difference, but without RespectIgnoreDifferences a sync still writes git's value.
import { syncOptionsOf } from '../../evidence/application.ts';
import type { AppEvidence, ResourceEvidence } from '../../evidence/evidence.ts';
import { meansTheSame } from '../../findings/values.ts';
import { contains, entriesOf, equal, isList, isObject, type Json, textAt } from '../../object/json.ts';
import { childAt, type FieldPath, type Step, valueAt } from '../../object/path.ts';

function stepsIn(value: Json): [Step, Json][] {
  if (!isList(value)) return entriesOf(value);
  return value.map((item, index) => {
    const name = textAt(item, 'name');
    return [name === undefined ? { index } : { key: { name } }, item];
  });
}

function differingLeaves(path: FieldPath, git: Json, live: Json | undefined): FieldPath[] {
  if (live === undefined || git === null || contains(live, git)) return [];
  if (!isObject(git) && !isList(git)) return meansTheSame(git, live) ? [] : [path];
  return stepsIn(git).flatMap(([step, child]) => differingLeaves([...path, step], child, childAt(live, step)));
}

/** An ignored field is taken out of both sides, which may then both get its default. */
export const isAlikeOnBothSides = ({ compared }: ResourceEvidence, path: FieldPath): boolean =>
  Boolean(compared?.normalizedLive) &&
  equal(valueAt(compared?.normalizedLive, path), valueAt(compared?.predictedLive, path));

export const respectsRules = ({ application }: AppEvidence): boolean =>
  syncOptionsOf(application).includes('RespectIgnoreDifferences=true');

/** The fields where git and the cluster differ, and that Argo CD left out of its comparison. */
export function hiddenDifferences(resource: ResourceEvidence): FieldPath[] {
  const { target, live, compared } = resource;
  if (!target || !live) return [];
  return differingLeaves([], { ...target, status: undefined }, live).filter(
    (path) =>
      isAlikeOnBothSides(resource, path) && !equal(valueAt(compared?.normalizedLive, path), valueAt(live, path)),
  );
}
