import type { Jq } from '../argocd/jq/jq.ts';
import type { ArgoEvidence, Evidence } from '../evidence/evidence.ts';
import type { KubeObject, ResourceRef } from '../kube/resource.ts';
import { oncePer } from '../util/once-per.ts';
import type { AuditFinding, Topic } from './result.ts';

/** What a check says. The audit adds the subject, the id and any acceptance. */
export interface Hit
  extends Pick<
    AuditFinding,
    'severity' | 'field' | 'headline' | 'reason' | 'change' | 'drift' | 'fix' | 'declaration' | 'isIdle'
  > {
  readonly resource?: ResourceRef;
  /** Tells it from the check's other hits on the same resource, in every run. Without one, the field does. */
  readonly key?: string;
}

/** Says why the evidence is not enough, or nothing where it is. */
export type Need = (context: AppContext) => string | undefined;

/** One for each app. Checks use it as the key for what they work out once and share. */
export interface AppContext {
  readonly evidence: Evidence;
  readonly jq: Jq;
  /** In a checkout: why the app was not rendered, or what the render shows beyond its resources. */
  readonly render?: {
    readonly lacks?: string;
    /** Argo CD would render the same objects, whatever the cluster has. */
    readonly isExact?: boolean;
    /** The objects that have several manifests. */
    readonly repeated?: readonly ResourceRef[];
  };
}

export interface ProjectContext {
  readonly project: KubeObject;
  /** Those that add their lists to its own. */
  readonly globalProjects?: readonly KubeObject[];
  /** The kinds that its apps are known to have. */
  readonly deployedKinds?: ReadonlySet<string>;
}

/** Of argocd-cm's entries, by `ruleKey`. */
export interface RuleUse {
  /** Those whose rule matches a resource. */
  readonly matching: Set<string>;
  /** Those that take a field out of one, or may. */
  readonly hiding: Set<string>;
  /** The apps whose resources were seen. */
  apps: number;
}

/** A check looks at one or more kinds of subject. */
export interface AuditCheck {
  readonly id: string;
  /** The heading of its findings. */
  readonly title: string;
  readonly topic: Topic;
  /** Without these, `app` is not called. */
  readonly needs?: readonly Need[];
  /** Without these, `app` reports what it can, and the check is still listed as not run. */
  readonly wants?: readonly Need[];
  readonly app?: (context: AppContext) => readonly Hit[] | Promise<readonly Hit[]>;
  readonly project?: (context: ProjectContext) => readonly Hit[];
  /** argocd-cm. `use` is given once every app has been seen. */
  readonly settings?: (argocd: ArgoEvidence, jq: Jq, use?: RuleUse) => readonly Hit[];
  /** The data of argocd-rbac-cm. */
  readonly rbac?: (data: Readonly<Record<string, string>>, argocd: ArgoEvidence) => readonly Hit[];
}

/** Works a thing out once for each app, however many checks ask. */
export const oncePerApp = <Value>(work: (context: AppContext) => Value): ((context: AppContext) => Value) =>
  oncePer(work);
