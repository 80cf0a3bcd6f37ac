// An ignore rule hides a difference, but without RespectIgnoreDifferences a sync still writes git's value.
import { syncOptionsOf } from '../../evidence/application.ts';
import type { AppEvidence, ResourceEvidence } from '../../evidence/evidence.ts';
import { contains, entriesOf, isList, isObject, type Json, textAt } from '../../object/json.ts';
import { childAt, type FieldPath, type Step } from '../../object/path.ts';

function stepsIn(value: Json): [Step, Json][] {
  if (!isList(value)) return entriesOf(value);
  return value.map((item, index) => {
    const name = textAt(item, 'name');
    return [name === undefined ? { index } : { key: { name } }, item];
  });
}

function hiddenBelow(path: FieldPath, git: Json, live: Json | undefined, compared: Json | undefined): FieldPath[] {
  if (live === undefined || git === null || contains(live, git)) return [];
  if (!isObject(git) && !isList(git)) return compared === undefined ? [path] : [];
  return stepsIn(git).flatMap(([step, child]) =>
    hiddenBelow([...path, step], child, childAt(live, step), childAt(compared, step)),
  );
}

export const respectsRules = ({ application }: AppEvidence): boolean =>
  syncOptionsOf(application).includes('RespectIgnoreDifferences=true');

/** The fields where git and the cluster differ, and that Argo CD left out of its comparison. */
export function hiddenDifferences({ target, live, compared }: ResourceEvidence): FieldPath[] {
  if (!target || !live || !compared?.normalizedLive) return [];
  return hiddenBelow([], { ...target, status: undefined }, live, compared.normalizedLive);
}
