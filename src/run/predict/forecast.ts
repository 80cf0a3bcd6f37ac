// Follows one app's render through a sync, and has the diagnosis explain what is left. `predict` and --revision share it.

import type { Jq } from '../../argocd/jq/jq.ts';
import { valueChanges } from '../../checkout/objects.ts';
import { diagnose } from '../../diagnose/diagnose.ts';
import type { Plan } from '../../diagnose/diagnosis.ts';
import type { Finding } from '../../diagnose/finding.ts';
import { instanceName } from '../../evidence/application.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import { resourceIn } from '../../evidence/lookup.ts';
import { toPointer } from '../../kube/path.ts';
import { isSecret, refOf, resourceKey } from '../../kube/resource.ts';
import { afterSync, type Sequel } from '../../predict/after-sync.ts';
import { isDefinition } from '../../predict/definitions.ts';
import { accessDoubts, doubtsAbout, hookDoubts, projectDoubts } from '../../predict/doubts.ts';
import { exclusionOf } from '../../predict/exclusions.ts';
import { asPrediction, type Grounds } from '../../predict/findings.ts';
import type { Forecast } from '../../predict/outcome.ts';
import { inItsNamespace, ownerOf, targetsOf } from '../../predict/targets.ts';
import { actsAgain, doubtsFromToday, lastingFindings } from '../../predict/today.ts';
import { wrongTypeIn } from '../../predict/validation.ts';
import type { Source } from '../../sources/source.ts';
import { completePlan } from '../investigate.ts';
import { type Prepared, prepare, type Render, type Setting } from './prepare.ts';

export interface Followed extends Forecast, Pick<Source, 'run'> {
  readonly grounds: Grounds;
}

function nextRenderOf(evidence: Evidence, render: Render, { redactor }: Setting): Partial<Sequel> {
  if (!render.nextManifests) return {};
  const nextRender = targetsOf(evidence, redactor.redact(render.nextManifests)).objects;
  const unstable = [...nextRender].flatMap(([key, next]) => {
    const first = resourceIn(evidence, refOf(next))?.target;
    return first ? [[key, valueChanges(first, next).map(({ path }) => toPointer(path, next))]] : [];
  });
  const declared = [...nextRender].filter(([, next]) => !exclusionOf(evidence, next));
  return { nextRender: new Map(declared), unstableFields: Object.fromEntries(unstable) };
}

function sequelOf({ evidence, observed }: Prepared, render: Render, setting: Setting): Sequel {
  const own = instanceName(evidence.app.application);
  const rivals = evidence.app.resources.flatMap(({ ref, target, live }): [string, string][] => {
    const key = resourceKey(ref);
    const marked = live && observed.has(key) ? ownerOf(evidence, live) : undefined;
    const rival =
      target && !isDefinition(target) && setting.neighbours.rivalFor(key, marked === own ? undefined : marked);
    return rival ? [[key, rival]] : [];
  });
  const refusals = render.manifests.flatMap((manifest): [string, string][] => {
    const refusal = isSecret(refOf(manifest)) && wrongTypeIn(manifest);
    return refusal ? [[resourceKey(refOf(inItsNamespace(evidence, manifest))), refusal]] : [];
  });
  return { rivals: new Map(rivals), refusals: new Map(refusals), ...nextRenderOf(evidence, render, setting) };
}

export async function forecast(render: Render, setting: Setting): Promise<Followed> {
  const { destination, jq, atBase } = setting;
  const prepared = await prepare(render, setting);
  const { evidence, observed, run } = prepared;
  const before = await diagnose(evidence, { jq });
  const today = destination.deployed && { ...evidence, app: destination.deployed };
  const lasting = lastingFindings(before, observed, today);
  const seen = lasting.filter(actsAgain);
  const synced = afterSync({ evidence, findings: seen }, sequelOf(prepared, render, setting), jq);

  const earlier = atBase ?? today;
  const untried = evidence.app.resources.filter(
    ({ ref, status }) => status !== 'Synced' || !observed.has(resourceKey(ref)),
  );
  const doubts = [
    ...(destination.failure ? [{ text: destination.failure, isDecisive: true }] : []),
    ...doubtsFromToday(evidence, { today, atBase, lasting, isOwnRender: render.sourceTypes !== undefined }, jq),
    ...(await Promise.all(untried.map((resource) => doubtsAbout(evidence, resource, earlier)))).flat(),
    ...accessDoubts(evidence),
    ...projectDoubts(evidence),
    ...hookDoubts(evidence),
  ];
  const hasBase = atBase !== undefined || setting.isNew;
  const undeployed = evidence.app.resources.filter(
    ({ ref, live }) => !live && (hasBase || (destination.isCurrent && !isSecret(ref))),
  );
  const grounds = {
    ...synced,
    seen: new Map(lasting.map((finding) => [finding.id, finding])),
    undeployed: new Set(undeployed.map(({ ref }) => resourceKey(ref))),
  };
  return { before, after: await diagnose(synced.evidence, { jq }), doubts, grounds, run };
}

/** With the fixes of the wanted findings, and without the others. */
export async function withFixes(followed: Followed, wanted: readonly Finding[], jq: Jq): Promise<Forecast<Plan>> {
  const { after, grounds } = followed;
  if (wanted.length === 0) return { ...followed, after: { ...after, findings: [], allFindings: after.findings } };
  const plan = await completePlan(followed, after, { jq });
  const ids = new Set(wanted.map(({ id }) => id));
  const findings = plan.findings.filter(({ id }) => ids.has(id)).map((finding) => asPrediction(finding, grounds));
  return { ...followed, after: { ...plan, findings, allFindings: plan.findings } };
}
