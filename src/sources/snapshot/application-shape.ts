// What an Application must look like for the rest to trust its type. Unknown keys are allowed.
import * as v from 'valibot';
import { isObject } from '../../util/json.ts';

export const anyObject = v.custom(isObject, 'an object');
export const text = v.optional(v.string());
export const texts = v.optional(v.array(v.string()));
export const textMap = v.optional(v.record(v.string(), v.string()));
export const listOf = <Item extends v.GenericSchema>(item: Item) => v.optional(v.array(item));
export const part = <Entries extends v.ObjectEntries>(entries: Entries) => v.optional(v.object(entries));

export const ruleBody = { jsonPointers: texts, jqPathExpressions: texts, managedFieldsManagers: texts };
export const health = part({ status: text, message: text, lastTransitionTime: text });

const ref = { group: text, kind: text, namespace: text, name: text };
const rules = listOf(v.object({ ...ref, ...ruleBody }));
const source = v.object({ repoURL: text, path: text, targetRevision: text, chart: text, ref: text, name: text });
const sources = { source: v.optional(source), sources: listOf(source) };
const revisions = { revision: text, revisions: texts };
const initiatedBy = part({ username: text });

const operationState = part({
  phase: text,
  message: text,
  startedAt: text,
  finishedAt: text,
  operation: part({
    initiatedBy,
    sync: part({
      ...revisions,
      resources: listOf(v.object(ref)),
      autoHealAttemptsCount: v.optional(v.number()),
      syncOptions: texts,
    }),
  }),
  syncResult: part({ ...revisions, ...sources, resources: listOf(v.object({ ...ref, status: text, message: text })) }),
});

export const applicationShape = v.object({
  metadata: v.object({
    name: v.string(),
    namespace: v.string(),
    labels: textMap,
    annotations: textMap,
    finalizers: texts,
    ownerReferences: listOf(v.object({ kind: v.string(), name: v.string() })),
  }),
  spec: v.object({
    ...sources,
    project: text,
    destination: part({ server: text, name: text, namespace: text }),
    syncPolicy: part({ automated: v.optional(anyObject), syncOptions: texts }),
    ignoreDifferences: rules,
  }),
  status: part({
    sync: part({ ...revisions, status: text, comparedTo: part({ ...sources, ignoreDifferences: rules }) }),
    health,
    resources: listOf(v.object({ ...ref, version: text, status: text, health })),
    conditions: listOf(v.object({ type: v.string(), message: text, lastTransitionTime: text })),
    history: listOf(v.object({ ...revisions, ...sources, deployedAt: text, deployStartedAt: text, initiatedBy })),
    operationState,
    reconciledAt: text,
    sourceType: text,
    sourceTypes: texts,
    controllerNamespace: text,
  }),
});
