import { isBuiltIn } from '../../argocd/compare/built-in.ts';
import { configOf } from '../../argocd/compare/config.ts';
import { schemaOf } from '../../argocd/compare/reproduce.ts';
import { misfitsOf } from '../../argocd/compare/server/decode.ts';
import { applyModeOf } from '../../argocd/compare/strategy.ts';
import type { Evidence, ResourceEvidence } from '../../evidence/evidence.ts';
import { describePath, shortPath } from '../../kube/path.ts';
import { describeResource } from '../../kube/resource.ts';
import { schemaAt } from '../../kube/schema.ts';
import type { AuditCheck, Hit } from '../check.ts';
import { TARGETS } from '../needs.ts';

function hitsIn(evidence: Evidence, resource: ResourceEvidence): Hit[] {
  const { ref, target } = resource;
  // A server-side apply refuses the field, and any other misfit makes Argo CD show this one too.
  if (!target || !isBuiltIn(target) || applyModeOf(configOf(evidence), resource) === 'server-side') return [];
  const schema = schemaOf(evidence, resource);
  const misfits = misfitsOf(target, schema);
  return (misfits.every(({ miscased }) => miscased) ? misfits : []).map(({ path }) => {
    const fields = Object.keys(schemaAt(schema, path.slice(0, -1))?.node.fields ?? {});
    const meant = fields.find((each) => each.toLowerCase() === String(path.at(-1)).toLowerCase());
    return {
      severity: 'medium',
      resource: ref,
      key: describePath(path),
      headline: `The API server drops ${shortPath(path)} from ${describeResource(ref)}, and Argo CD does not notice.`,
      reason: 'What the field says never reaches the cluster, and the app still says Synced.',
      change: { text: `Spell it ${meant}.` },
    };
  });
}

export const miscasedField: AuditCheck = {
  id: 'miscased-field',
  title: 'Fields in the wrong case',
  topic: 'blind-spot',
  needs: [TARGETS],
  app: ({ evidence }): Hit[] => evidence.app.resources.flatMap((each) => hitsIn(evidence, each)),
};
