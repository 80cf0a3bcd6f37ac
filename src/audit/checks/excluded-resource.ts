import type { AuditCheck, Hit } from '../check.ts';
import { STATUS } from '../needs.ts';

export const excludedResource: AuditCheck = {
  id: 'excluded-resource',
  title: 'Manifests that Argo CD excludes',
  topic: 'blind-spot',
  needs: [STATUS],
  app: ({ evidence }): Hit[] =>
    (evidence.app.application.status?.conditions ?? [])
      .filter(({ type }) => type === 'ExcludedResourceWarning')
      .map(({ message = 'A resource is excluded in the settings' }) => ({
        severity: 'medium',
        key: message,
        headline: `${message.replace(/\.$/, '')}.`,
        reason: 'It is in git, but Argo CD neither applies nor compares it, and the app can still say Synced.',
        change: {
          text: message.includes('resource selector')
            ? 'Label the manifest to match, widen resource.selectors in argocd-cm, or take the manifest out of git.'
            : 'Narrow resource.exclusions or widen resource.inclusions in argocd-cm, or take the manifest out of git.',
        },
      })),
};
