// What the Application's conditions say about a comparison that failed, read once into data.

import type { Application } from '../evidence/application.ts';
import { type FieldPath, fieldName } from '../kube/path.ts';
import { coreOfMessage, type Refusal, readRefusal } from './refusal.ts';

export interface ComparisonError {
  /** The step that failed. */
  readonly step: 'rule' | 'revision' | 'repository' | 'render' | 'cluster' | 'schema' | 'manifest' | 'other';
  readonly message: string;
  /** The message without what Argo CD and the renderers put around the reason. */
  readonly reason: string;
  readonly dryRun?: RefusedDryRun;
}

/** The dry run that server-side diff made of an object. Argo CD does not tell its group or namespace. */
export interface RefusedDryRun {
  readonly kind: string;
  readonly name: string;
  readonly refusal: Refusal;
}

/** The first that fits the message. */
const STEPS: readonly (readonly [ComparisonError['step'], RegExp])[] = [
  ['rule', /diff normalizer/],
  ['revision', /unable to resolve '.*' to a commit/i],
  [
    'repository',
    /authentication required|repository not found|unable to resolve|failed to (list refs|fetch|checkout)/i,
  ],
  ['repository', /connection refused.*generate|dial tcp.*:8081/i],
  ['render', /Failed to load target state/],
  ['cluster', /Failed to load live state/],
  ['schema', /structured merge diff.*from live resource.*not declared in schema/s],
  ['manifest', /typed (value|patch)|not declared in schema|server.?side diff|serverSideDiff/i],
];

/** Helm's command line alone can fill a headline. */
const WRAPPERS = [
  /^Failed to [^:]+: (failed to (generate manifest|create diff|calculate diff)[^:]*: )?/,
  /^error calculating [^:]+: (serverSideDiff error: )?(error building typed value from (config|live) resource: )?/,
  /^.*?`(helm|kustomize) .*?` failed exit status \d+: (Error: )?/,
  / Use --debug flag to render out invalid YAML$/,
  /<path to cached source>\/?/g,
];

const DRY_RUN = /^error running server side apply in dryrun mode for resource (\w+)\/(\S+): (.+)$/;

const errorTextOf = ({ status }: Application): string | undefined =>
  status?.conditions?.find(({ type }) => ['ComparisonError', 'InvalidSpecError', 'UnknownError'].includes(type))
    ?.message;

export function comparisonErrorOf(app: Application): ComparisonError | undefined {
  const text = errorTextOf(app);
  if (text === undefined) return undefined;
  const [step = 'other'] = STEPS.find(([, phrase]) => phrase.test(text)) ?? [];
  const message = coreOfMessage(text);
  const reason = WRAPPERS.reduce((rest, wrapper) => rest.replace(wrapper, ''), message);
  const [, kind, name, refused] = DRY_RUN.exec(reason) ?? [];
  return kind && name && refused
    ? { step, message, reason: refused, dryRun: { kind, name, refusal: readRefusal(refused) } }
    : { step, message, reason };
}

/** Whether it failed on a field that the schema lacks; with a path, on that one. */
export const isCalledUndeclared = (app: Application, path?: FieldPath): boolean =>
  errorTextOf(app)?.includes(`${path ? `.${fieldName(path)}` : ''}: field not declared in schema`) ?? false;
