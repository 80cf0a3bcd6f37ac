// Redis holds only the hooks that still exist in the cluster. The last sync's result names those that it ran.
import { type Application, revisionsOf } from '../../evidence/application.ts';
import { dig, equal, type Json, textAt } from '../../object/json.ts';
import { tryParseJson } from '../../object/json-text.ts';
import { isKubeObject, type KubeObject } from '../../object/resource.ts';

const HOOK = 'argocd.argoproj.io/hook';

/** Undefined where none is found and that does not show that there is none. */
export function knownHooks({ status }: Application, items: readonly Json[]): KubeObject[] | undefined {
  const { phase, operation, syncResult } = status?.operationState ?? {};
  const ran = (syncResult?.resources ?? []).flatMap(({ group, kind = '', name, namespace, hookType }): KubeObject[] =>
    hookType
      ? [
          {
            apiVersion: group ? `${group}/v1` : 'v1',
            kind,
            metadata: { name, namespace, annotations: { [HOOK]: hookType } },
          },
        ]
      : [],
  );
  if (ran.length > 0) return ran;
  const isWhole = phase === 'Succeeded' && !operation?.sync?.resources?.length;
  if (isWhole && equal(revisionsOf(syncResult), revisionsOf(status?.sync))) return [];
  const present = items
    .filter((item) => dig(item, 'hook'))
    .map((item) => tryParseJson(textAt(item, 'liveState')))
    .filter(isKubeObject);
  return present.length > 0 ? present : undefined;
}
