// Judges a typed rule by what it does in the model, never by how it is written.
import { ignoredPaths } from '../../compare/ignore.ts';
import type { IgnoreRule } from '../../evidence/application.ts';
import { laterChanges } from '../../fixes/later-changes.ts';
import { compareOn, type Stage } from '../../fixes/stage.ts';
import { isWithin, shortPath, toPointer } from '../../object/path.ts';
import { reviewRules } from '../../rules/review.ts';
import { series } from '../../text/words.ts';
import type { Release, RuleExercise } from '../lesson.ts';
import type { Verdict } from '../play.ts';
import type { Scene } from '../scene.ts';
import { hiddenRelease, stageWith } from './releases.ts';

function syntaxFault({ jq }: Scene, { jqPathExpressions = [] }: IgnoreRule): Verdict | undefined {
  for (const text of jqPathExpressions) {
    const error = jq.compileError(text);
    if (!error) continue;
    const found = `jq cannot compile this: ${error.message}. Argo CD would call the whole app Unknown.`;
    return { right: false, found, fault: { text, column: error.column ?? 1 } };
  }
  return undefined;
}

/** What `check-rule` would say is wrong with it. */
function firstError({ diagnosis, jq }: Scene, rule: IgnoreRule): string | undefined {
  const { rules } = reviewRules(diagnosis.evidence, { jq, proposed: { rules: [rule], replaces: true, warnings: [] } });
  return rules
    .filter(({ source }) => source === 'proposed')
    .flatMap(({ problems, entries }) => [...problems, ...entries.flatMap((entry) => entry.problems)])
    .find(({ id, severity }) => severity === 'error' || id === 'no-field')?.message;
}

/** A commit to each field around the one in question, for a breadth that the lesson did not foresee. */
function otherReleases({ resource: { target }, settled, others, schema }: Stage): Release[] {
  const spoken = [...settled, ...others].map(({ path }) => path);
  return (target ? laterChanges(target, settled, schema) : [])
    .filter(({ path }) => !spoken.some((each) => isWithin(path, each)))
    .map(({ path, value }) => ({ story: 'Someone commits a change.', pointer: toPointer(path, target), value }));
}

/** Another finding's difference keeps the app OutOfSync either way, so only the rule's reach shows that it is hidden. */
function alsoCovered(stage: Stage): string[] {
  const { target, live } = stage.resource;
  const removed = ignoredPaths({ ...stage, target, live }).live.map((path) => `${toPointer(path, live)}/`);
  return stage.others
    .filter(({ pointer }) => removed.some((each) => `${pointer}/`.startsWith(each)))
    .map(({ path }) => shortPath(path));
}

export function judgeRule(scene: Scene, exercise: RuleExercise, rule: IgnoreRule): Verdict {
  const unparsed = syntaxFault(scene, rule);
  if (unparsed) return unparsed;
  const stage = stageWith(scene, { addRules: [rule] }, exercise.field);
  const { status, remaining } = compareOn(stage, stage.resource.target, stage.resource.live);
  if (status !== 'Synced') {
    const fields = series(remaining.map(({ path }) => shortPath(path))) || 'the object';
    return {
      right: false,
      found: `Still ${status}. ${firstError(scene, rule) ?? `The two sides differ in ${fields}.`}`,
    };
  }
  const hidden = hiddenRelease(stage, [...exercise.releases, ...otherReleases(stage)]);
  if (hidden) return { right: false, found: 'The difference is gone, but the rule hides more than that.', hidden };
  const covered = alsoCovered(stage);
  if (covered.length > 0) return { right: false, found: `The rule also hides ${series(covered)}.` };
  const isWide = /[*?]/.test(`${rule.group}${rule.kind}`) || !rule.name;
  const remark = isWide ? ' With an exact group, kind and name, it could never cover another object.' : '';
  return { right: true, found: `The difference is gone, and other changes in git still show.${remark}` };
}
