// The ways to make an edit in a chart: a switch that it has, a value, and last its template, if that is the team's own.
import { applyEdits, type ManifestEdit } from '../../kube/edit.ts';
import { type FieldPath, fieldName, isItemStep, valueAt } from '../../kube/path.ts';
import type { KubeObject } from '../../kube/resource.ts';
import { isList, isScalar, type Json } from '../../util/json.ts';
import { capitalised } from '../../util/words.ts';
import { type Draft, withText } from '../draft.ts';
import { valueChanges } from '../objects.ts';
import type { Candidate, Task } from '../source.ts';
import { type Assignment, assign, otherValueFiles } from './assign.ts';
import { chartText } from './chart.ts';
import { compose } from './compose.ts';
import { type Passage, passages, type Round, scalarControls, switches } from './controls.ts';
import { isForeign } from './foreign.ts';
import { isSet, withOptionalLine } from './optional-line.ts';
import { fieldIn, type Prober } from './probe.ts';
import { fieldInTemplate, templateFor } from './template.ts';
import { editedTemplates, guarded } from './template-edits.ts';

/** The edit, moved from the object into the value that is copied there. */
function assignmentsThrough(
  { value, depth, offset }: Passage,
  edit: ManifestEdit,
  { values, subject }: Prober,
): Assignment[] {
  const [step, ...rest] = edit.path.slice(depth);
  const steps =
    step === undefined ? [] : [isItemStep(step) && 'index' in step ? { index: step.index - offset } : step, ...rest];
  const path = [...value.path, ...steps];
  const whole = valueAt(subject.object, edit.path);
  const own = isList(value.value) ? value.value.length : 0;
  let moved: ManifestEdit = { ...edit, path };
  if (moved.op === 'insert' && step === undefined) moved = { ...moved, index: Math.max(0, moved.index - offset) };
  if (moved.op === 'set' && step === undefined && isList(moved.value) && isList(whole)) {
    moved = { ...moved, value: moved.value.slice(offset, moved.value.length - (whole.length - offset - own)) };
  }
  return valueChanges(values, applyEdits(values as KubeObject, [moved])).map((change) => ({
    path: change.path,
    value: change.after,
  }));
}

const reference = (path: FieldPath): string | undefined =>
  path.every((step) => typeof step === 'string' && /^[A-Za-z_]\w*$/.test(step))
    ? `$.Values.${path.join('.')}`
    : undefined;

export async function* helmCandidates(prober: Prober, task: Task): AsyncIterable<Candidate> {
  const { release, values, subject } = prober;
  const [edit] = task.edits;
  const { path } = edit;
  const current = valueAt(subject.object, path);
  const place = isForeign(release, subject.template) ? undefined : release.chart.places.get(subject.template);
  const template = place && templateFor(chartText(release.chart, subject.template), subject.object);
  const assigning = (assignments: readonly Assignment[], draft?: Draft): Iterable<Candidate> =>
    assign(release, values, assignments, { draft, comments: task.comments });
  const inTemplate = (text: string): Draft =>
    place ? withText(release.draft, place, text.trim() ? text : null) : release.draft;
  const edited = template ? editedTemplates(template, edit, task.comments) : [];
  const isLiteral = template && path.length > 0 && fieldInTemplate(template, path).isLiteral;

  async function* bySwitch(which: 'near' | 'far', wanted?: Json): AsyncIterable<Candidate> {
    for await (const hit of switches(prober, path, which, wanted)) {
      const flips = hit.values.map((each) => ({ path: each.path, value: each.probe }));
      for (const candidate of assigning(flips)) yield { ...candidate, sideEffects: 'none' };
    }
  }
  async function* byText(wanted: Json, ...rounds: Round[]): AsyncIterable<Candidate> {
    for (const round of rounds) {
      for await (const hit of scalarControls(prober, path, round)) {
        if (!hit.object) continue;
        const assignments = compose(fieldIn(hit.object, subject.object, path), hit.values, current, wanted);
        for (const each of assigning(assignments)) yield { ...each, mayAddObjects: typeof wanted === 'number' };
      }
    }
  }
  async function* byPassage(): AsyncIterable<Candidate> {
    const item =
      edit.op === 'insert' ? edit.value : edit.op === 'set' && isList(edit.value) ? edit.value[0] : undefined;
    for await (const passage of passages(prober, path, item))
      yield* assigning(assignmentsThrough(passage, edit, prober));
  }
  function* byCondition(condition: string, assignment: Assignment): Iterable<Candidate> {
    const text = template && edited[0] !== undefined ? guarded(template.text, edited[0], condition) : undefined;
    if (text) yield* assigning([assignment], inTemplate(text));
  }
  const byTemplate = edited.map((text): Candidate => ({ draft: inTemplate(text) }));

  if (edit.op !== 'remove') {
    const wanted = edit.op === 'set' && isScalar(edit.value) ? edit.value : undefined;
    // What the template spells out may still be one branch of a switch.
    if (isLiteral && wanted !== undefined) yield* bySwitch('near', wanted);
    if (isLiteral) yield* byTemplate;
    if (wanted !== undefined && current !== undefined) yield* byText(wanted, 'matching', 'blank');
    yield* byPassage();
    if (wanted !== undefined) yield* byText(wanted, current === undefined ? 'blank' : 'other');
    if (!isLiteral) yield* byTemplate;
    return;
  }

  yield* bySwitch('near');
  if (!isLiteral && path.length > 0) {
    for await (const hit of scalarControls(prober, path, 'matching')) {
      const [value] = hit.values;
      if (!value || !hit.object) continue;
      yield* assigning([{ path: value.path }]);
      // A template that writes the key whatever the value leaves `key: null`, which Argo CD still applies.
      const unset = { path: value.path, value: null };
      for (const draft of withOptionalLine(prober, path, value.path)) yield* assigning([unset], draft);
      const name = reference(value.path);
      if (name) yield* byCondition(isSet(name), unset);
      if (typeof value.value === 'string') yield* assigning([{ path: value.path, value: '' }]);
      break;
    }
    yield* byPassage();
  }
  if (!isLiteral) yield* bySwitch('far');
  const omit = `omit${capitalised((path.length ? fieldName(path) : subject.object.kind).replace(/\W/g, ''))}`;
  const narrowly = byCondition(`not $.Values.${omit}`, { path: [omit], value: true });
  for (const way of otherValueFiles(release).length ? [narrowly, byTemplate] : [byTemplate, narrowly]) yield* way;
}
