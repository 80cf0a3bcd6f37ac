import type { IgnoreRule } from '../evidence/application.ts';

/** A change to how an app is compared or synced. What it does not name stays as it is. */
export interface ConfigChange {
  readonly addRules?: readonly IgnoreRule[];
  /** Rules of the Application, by equality. */
  readonly removeRules?: readonly IgnoreRule[];
  readonly addSyncOptions?: readonly string[];
  readonly removeSyncOptions?: readonly string[];
  /** For the Application's compare-options annotation. */
  readonly addCompareOptions?: readonly string[];
  readonly removeCompareOptions?: readonly string[];
  /** Keys of argocd-cm, with their whole new values. */
  readonly settings?: Readonly<Record<string, string>>;
  /** Keys of argocd-cmd-params-cm. */
  readonly parameters?: Readonly<Record<string, string>>;
}
