// A refused apply or dry run, read once into data.

export type RefusalKind =
  /** Argo CD's project, or its list of excluded kinds, keeps it from the object. */
  | 'project'
  | 'excluded'
  | 'rbac'
  /** FailOnSharedResource. */
  | 'shared'
  | 'webhook-down'
  | 'denied'
  | 'quota'
  | 'missing-kind'
  | 'missing-namespace'
  /** The manifest does not fit into the last-applied annotation. */
  | 'too-large'
  /** Force=true under server-side apply. */
  | 'force'
  | 'immutable'
  /** Two fields exclude each other. */
  | 'exclusive'
  | 'wrong-type'
  | 'unknown-field'
  /** Server-side apply cannot merge it, as when a list repeats a key. */
  | 'unmergeable'
  /** A time-out, a conflict or a lost connection. */
  | 'passing'
  | 'invalid'
  | 'other';

export interface Refusal {
  readonly kind: RefusalKind;
  /** Absent where the API server or Argo CD itself refused. */
  readonly by?: { readonly type: 'webhook' | 'admission-policy'; readonly name: string };
  /** As the API server names it: `spec.ports[0].nodePort`. */
  readonly field?: string;
  /** The part of the project that is in the way. */
  readonly limit?: 'repository' | 'destination' | 'kind';
  /** The labels that argocd-cm asks for, and the object lacks. */
  readonly selector?: string;
  readonly forbidden?: { readonly group: string; readonly kind: string };
  /** For people, without what Argo CD wraps around it. */
  readonly message: string;
}

/** Each phrase has a space in it, which no object's name can have.  */
const PHRASES: readonly (readonly [RefusalKind, RegExp, Refusal['limit']?])[] = [
  ['project', /repo \S+ is not permitted in project/, 'repository'],
  ['project', /resource \S+ is not permitted in project/, 'kind'],
  ['project', /not permitted in project|do not match any of the allowed destinations/, 'destination'],
  ['excluded', /is excluded in the settings/],
  ['shared', /^Shared resource found/],
  ['rbac', /forbidden: [Uu]ser "" (cannot|.* is attempting to grant RBAC permissions)/],
  ['quota', /(exceeded|failed) quota|usage per \w+ is/],
  ['missing-kind', /Kubernetes API could not find|no matches for kind|failed to discover server resources/],
  ['missing-namespace', /namespaces "" not found|because it is being terminated/],
  ['force', /--force cannot be used with --server-side/],
  ['too-large', /metadata\.annotations: Too long/],
  [
    'immutable',
    /is immutable|are immutable|updates to .* are forbidden|may not change|cannot change|not be less than (previous|status)/,
  ],
  ['exclusive', /may not (be (specified|used|set) when|specify more than|have more than one)|mutually exclusive/],
  ['unknown-field', /field not declared in schema|unknown field /],
  [
    'wrong-type',
    /cannot (convert|unmarshal) |must be of type |expected (string|numeric|boolean|map|list)\b|unrecognized type: /,
  ],
  ['unmergeable', /failed to create (typed|manager)|duplicate entries for key/],
  [
    'passing',
    /etcdserver: |timed out|deadline exceeded|(i\/o|handshake) timeout|connection (refused|reset|lost)|unexpected EOF/,
  ],
  ['passing', /object has been modified|too many requests|currently unable to handle|did not complete within/i],
  ['invalid', / is invalid[:,]|is forbidden: |: (Invalid|Required|Duplicate|Unsupported) value|: Forbidden|: Too long/],
];

/** Argo CD wraps the API server's words in its own, with the name of a temporary file. Those can quote a whole Pod template, or end in a diff. */
export const coreOfMessage = (message: string): string =>
  message
    .replace(/^.*?error when \w+ "[^"]*": /s, '')
    .replace(/rpc error: code = \w+ desc = /g, '')
    .replace(/\n@@ -\d.*/s, '')
    .replace(/\s+/g, ' ')
    .replace(/Invalid value: \S{0,40}\{(?:…|(?:(?!: Invalid value: ).){120,})\}: (?=field is immutable)/, '')
    .replace(/[.\s]+$/, '')
    .trim();

/** What a webhook or a policy says is its own free text, so only its name is read. */
function byAdmission(message: string): Pick<Refusal, 'kind' | 'by'> | undefined {
  const [, policy, denier, unreachable] =
    /AdmissionPolicy '([^']+)'|admission webhook "([^"]+)" denied|failed calling webhook "([^"]+)"/.exec(message) ?? [];
  if (policy) return { kind: 'denied', by: { type: 'admission-policy', name: policy } };
  if (denier) return { kind: 'denied', by: { type: 'webhook', name: denier } };
  return unreachable ? { kind: 'webhook-down', by: { type: 'webhook', name: unreachable } } : undefined;
}

/** One message can list several faults, each after its field. */
const NEXT_FAULT =
  /, (?=[\w.[\]/-]+: (?:Invalid value|Forbidden|Required value|Duplicate value|Unsupported value|Too long|field is))/;

function faultIn(words: string): Omit<Refusal, 'message'> {
  const [kind = 'other', , limit] = PHRASES.find(([, phrase]) => phrase.test(words)) ?? [];
  const [, field] =
    /(?:^|is invalid: \[?)([\w.[\]/-]+): (?=[A-Z])/.exec(words) ??
    /\.([\w.[\]/-]+): field not declared/.exec(words) ??
    [];
  const [, group = '', forbiddenKind] = /resource (\S*):(\w+) is not permitted/.exec(words) ?? [];
  return {
    kind,
    ...(field && { field }),
    ...(limit && { limit }),
    ...(forbiddenKind && { forbidden: { group, kind: forbiddenKind } }),
  };
}

export function readRefusal(text: string): Refusal {
  const message = coreOfMessage(text);
  const admission = byAdmission(message);
  if (admission) return { ...admission, message };
  // Names and values are quoted, and may say anything.
  const words = message.replace(/"(?:[^"\\]|\\.)*"/g, '""');
  const faults = words.split(NEXT_FAULT).map(faultIn);
  // Creating an object anew helps only where immutable fields are all that is wrong.
  return { ...(faults.find(({ kind }) => kind !== 'immutable') ?? faults[0] ?? { kind: 'other' }), message };
}

export const isAboutPermission = ({ kind }: Refusal): boolean => ['project', 'excluded', 'rbac'].includes(kind);

/** With Force, an update that is invalid only beside the live object deletes that object and creates it anew. */
export const yieldsToForce = ({ kind }: Refusal): boolean => kind === 'immutable' || kind === 'exclusive';
